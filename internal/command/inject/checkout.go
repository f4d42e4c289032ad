package inject

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A checkout is a scratch repository that reads the objects of the user's. Unlike
// a worktree, it leaves no trace there.
type checkout struct {
	from *git.Repo
	env  environ.Env
	// dir is the same for every commit, so that build caches keep working.
	dir string
	// remove deletes the scratch folder.
	remove func() error
}

func newCheckout(from *git.Repo, env environ.Env) (*checkout, error) {
	parent, remove, err := proc.TempDir(env)
	if err != nil {
		return nil, fmt.Errorf("--verify needs a scratch folder: %w", err)
	}
	return &checkout{from, env, filepath.Join(parent, "checkout"), remove}, nil
}

// reset makes the folder anew, with the files of a commit. Nothing is kept from the
// last run: a compiled file of the real code could hide the defect.
func (c *checkout) reset(ctx context.Context, hash string) error {
	if err := os.RemoveAll(c.dir); err != nil {
		return err
	}
	out, err := c.from.Output(ctx, "rev-parse", "--show-object-format", "--path-format=absolute",
		"--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	answers := strings.Split(strings.TrimSpace(out), "\n")
	if len(answers) != 3 {
		return errors.New("--verify needs git 2.31 or later")
	}
	format, objects, shallow := answers[0], answers[1], answers[2]
	if _, err := c.from.Output(ctx, "init", "--quiet", "--template=", "--object-format="+format, c.dir); err != nil {
		return err
	}
	gitDir := filepath.Join(c.dir, ".git")
	alternates := filepath.Join(gitDir, "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(objects+"\n"), 0o666); err != nil {
		return err
	}
	if cut, err := os.ReadFile(shallow); err == nil {
		if err := os.WriteFile(filepath.Join(gitDir, "shallow"), cut, 0o666); err != nil {
			return err
		}
	}
	scratch, err := git.Open(ctx, c.dir, c.env)
	if err != nil {
		return err
	}
	// Neither the user's hooks nor a download by Git LFS may run.
	_, err = scratch.Output(ctx, "-c", "core.hooksPath="+os.DevNull, "-c", "core.autocrlf=false",
		"-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=", "-c", "filter.lfs.required=false",
		"checkout", "--quiet", "--force", "--no-recurse-submodules", "--detach", hash)
	return err
}

// write replaces the content of one of the commit's files.
func (c *checkout) write(path, text string) error {
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.WriteFile(filepath.FromSlash(path), []byte(text), 0o666)
}
