// Package workspace turns a change into a scratch git repository, for reviewers
// that read a checkout rather than a diff.
//
// Both commits are built in memory and handed to git, which alone writes the
// files. So a patch never touches the disk, and cannot write through a link.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

// A Workspace is a repository with two commits: the branch main before the
// change and the branch pr, which is checked out, after it. The remote origin
// is the repository itself, so origin/main and git fetch work as in CI.
type Workspace struct {
	// Dir is the root of the work tree: absolute, and free of links.
	Dir string
	// BaseSHA and HeadSHA name the commits of main and pr. They are the same
	// for the same change.
	BaseSHA, HeadSHA string

	git    git.Scratch
	remove func() error
}

// Check returns an error with a remedy if Create would not find git.
func Check(env environ.Env) error {
	_, err := findGit(env)
	return err
}

// Create builds the workspace for a change. Files that base lacks, or all if it
// is nil, are rebuilt from the hunks with their line numbers kept. Of env, only
// what locates git and the temporary folder is used.
func Create(ctx context.Context, change review.Change, base fs.FS, env environ.Env) (*Workspace, error) {
	return CreateWith(ctx, change, base, env, Extras{})
}

// CreateWith is Create for a repository that differs from the fixture's.
func CreateWith(
	ctx context.Context, change review.Change, base fs.FS, env environ.Env, extras Extras,
) (*Workspace, error) {
	ws, err := create(ctx, change, base, env, extras)
	if err != nil {
		return nil, fmt.Errorf("workspace: %w", err)
	}
	return ws, nil
}

func create(ctx context.Context, change review.Change, base fs.FS, env environ.Env, extras Extras) (*Workspace, error) {
	program, err := findGit(env)
	if err != nil {
		return nil, err
	}
	before, after, err := trees(change.Diff, base)
	if err != nil {
		return nil, err
	}
	if err := extras.apply(before, after); err != nil {
		return nil, err
	}
	scratch, remove, err := proc.TempDir(env)
	if err != nil {
		return nil, fmt.Errorf("%w; check TMPDIR", err)
	}
	ws := &Workspace{Dir: filepath.Join(scratch, "repo"), git: program, remove: remove}
	repo := repository{git: program, dir: ws.Dir}
	ws.BaseSHA, ws.HeadSHA, err = repo.write(ctx, before, after, messages{
		base: cmp.Or(extras.BaseMessage, "Initial commit") + "\n", head: message(change),
	})
	if err != nil {
		_ = remove()
		return nil, err
	}
	return ws, nil
}

// message returns the commit message of pr.
func message(change review.Change) string {
	title := strings.TrimSpace(change.Title)
	if title == "" {
		title = "Update files"
	}
	return strings.ReplaceAll(strings.TrimSpace(title+"\n\n"+change.Body), "\x00", "") + "\n"
}

// Git runs git in the workspace, without the user's settings, and returns what it
// printed.
func (w *Workspace) Git(ctx context.Context, args ...string) (string, error) {
	return w.git.Output(ctx, w.Dir, nil, args...)
}

// Close removes the workspace, whatever a reviewer has done to it.
func (w *Workspace) Close() error { return w.remove() }

// repositoryVariables lists the variables that would point a program at another
// repository than that of its folder. Git sets some of them for its hooks.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_ATTR_SOURCE", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS",
	"GIT_DIR", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE", "OLDPWD",
}

// Isolate returns a copy of env for a program that runs in a workspace: without
// GIT_DIR and the other variables that lead to the user's own repository.
func Isolate(env environ.Env) environ.Env {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(repositoryVariables, strings.ToUpper(name))
	})
}
