package workspace

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func findGit(env environ.Env) (string, error) {
	git, err := proc.Resolve(config.Command{Args: []string{"git"}}, ".", env)
	if err != nil {
		return "", call.Errorf(call.Fatal, "git is needed to make a scratch repository, and is not on PATH; install it")
	}
	return git.Args[0], nil
}

// A repository is written with two runs of git, whatever its size.
type repository struct {
	git, dir string
	env      environ.Env
}

func (r repository) write(ctx context.Context, before, after tree, message string) (baseSHA, headSHA string, err error) {
	if err := r.init(before.linksStayInside() && after.linksStayInside()); err != nil {
		return "", "", err
	}
	in, out := io.Pipe()
	written := make(chan error, 1)
	go func() {
		written <- writeHistory(out, before, after, message)
		out.Close()
	}()
	shas, err := r.run(ctx, in, "fast-import", "--quiet", "--done")
	in.Close()
	if writeErr := <-written; writeErr != nil {
		return "", "", writeErr
	}
	if err != nil {
		return "", "", err
	}
	if _, err := r.run(ctx, nil, "read-tree", "--reset", "-u", "HEAD"); err != nil {
		return "", "", err
	}
	baseSHA, headSHA, _ = strings.Cut(strings.TrimSpace(shas), "\n")
	return baseSHA, headSHA, nil
}

// The repository's own settings outrank the user's, so they also hold for the
// reviewer's git.
const settings = `[core]
	repositoryformatversion = 0
	bare = false
	filemode = %t
	symlinks = %t
	autocrlf = false
	fsmonitor = false
	hooksPath = .git/hooks
	protectHFS = true
	protectNTFS = true
[diff]
	noprefix = false
	mnemonicPrefix = false
[color]
	ui = auto
[commit]
	gpgSign = false
[gc]
	auto = 0
[maintenance]
	auto = false
[user]
	name = Developer
	email = developer@example.com
[remote "origin"]
	url = .
	fetch = +refs/heads/*:refs/remotes/origin/*
`

// init does the work of git init, without a process or the user's templates.
// Without links, git checks a link out as a plain file that holds its target.
func (r repository) init(links bool) error {
	unix := runtime.GOOS != "windows"
	for name, text := range map[string]string{
		"HEAD":                     "ref: refs/heads/pr\n",
		"config":                   fmt.Sprintf(settings, unix, unix && links),
		"refs/remotes/origin/HEAD": "ref: refs/remotes/origin/main\n",
		"objects/info/packs":       "",
		// The change's own .gitattributes must not rewrite its bytes.
		"info/attributes": "* -text -ident -filter !eol !working-tree-encoding\n",
	} {
		path := filepath.Join(r.dir, ".git", filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// run runs git where it sees none of the user's settings or variables.
func (r repository) run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	// An unpackLimit of 0 keeps the objects in one pack, and saves a process.
	cmd := exec.CommandContext(ctx, r.git, append([]string{"-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = r.dir, stdin, time.Second
	cmd.Env = []string{"GIT_DIR=.git", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ATTR_NOSYSTEM=1"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DEVELOPER_DIR", "SYSTEMROOT"} {
		if value := r.env.Get(name); value != "" {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

// A fixed date gives a change the same hashes in every trial.
const committer = "committer Developer <developer@example.com> 1735732800 +0000"

// writeHistory writes the two commits in the language of git fast-import.
func writeHistory(out io.Writer, before, after tree, message string) error {
	w := bufio.NewWriter(out)
	commit := func(mark int, branch, message, from string, old, next tree) error {
		fmt.Fprintf(w, "commit refs/heads/%s\nmark :%d\n%s\ndata %d\n%s%s", branch, mark, committer, len(message), message, from)
		for path := range old {
			if next[path] == nil {
				fmt.Fprintf(w, "D %s\n", quote(path))
			}
		}
		for _, path := range slices.Sorted(maps.Keys(next)) {
			if old[path] == next[path] {
				continue
			}
			if err := writeFile(w, path, next[path]); err != nil {
				return err
			}
		}
		fmt.Fprintf(w, "\nreset refs/remotes/origin/%s\nfrom :%d\n\nget-mark :%[2]d\n", branch, mark)
		return nil
	}
	if err := commit(1, "main", "Initial commit\n", "", nil, before); err != nil {
		return err
	}
	if err := commit(2, "pr", message, "from :1\n", before, after); err != nil {
		return err
	}
	fmt.Fprintln(w, "done")
	_ = w.Flush() // it fails only if git has, and git says why
	return nil
}

func writeFile(w io.Writer, path string, f *file) error {
	text, err := f.read()
	if err != nil {
		return err
	}
	if f.mode == diff.ModeSubmodule {
		fmt.Fprintf(w, "M %o %s %s\n", f.mode, submoduleCommit(text), quote(path))
	} else {
		fmt.Fprintf(w, "M %o inline %s\ndata %d\n%s\n", f.mode, quote(path), len(text), text)
	}
	return nil
}

// submoduleCommit returns the hash in "Subproject commit HASH", as 40 digits.
func submoduleCommit(text string) string {
	hash := strings.TrimPrefix(text, "Subproject commit ")
	hash = hash[:len(hash)-len(strings.TrimLeft(hash, "0123456789abcdef"))]
	return (hash + strings.Repeat("1", 40))[:40]
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quote(path string) string { return `"` + escapes.Replace(path) + `"` }
