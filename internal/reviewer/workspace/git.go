package workspace

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func findGit(env environ.Env) (git.Scratch, error) {
	scratch, err := git.NewScratch(env)
	if err != nil {
		return scratch, call.Errorf(call.Fatal,
			"git is needed to make a scratch repository, and is not on PATH; install it")
	}
	return scratch, nil
}

// A repository is written with two runs of git, whatever its size.
type repository struct {
	git git.Scratch
	dir string
}

// messages are those of the two commits.
type messages struct{ base, head string }

func (r repository) write(ctx context.Context, before, after tree, m messages) (base, head string, err error) {
	if err := r.init(before.linksStayInside() && after.linksStayInside()); err != nil {
		return "", "", err
	}
	in, out := io.Pipe()
	written := make(chan error, 1)
	go func() {
		written <- writeHistory(out, before, after, m)
		out.Close()
	}()
	shas, err := r.git.Output(ctx, r.dir, in, "fast-import", "--quiet", "--done")
	in.Close()
	if writeErr := <-written; writeErr != nil {
		return "", "", writeErr
	}
	if err != nil {
		return "", "", err
	}
	if _, err := r.git.Output(ctx, r.dir, nil, "read-tree", "--reset", "-u", "HEAD"); err != nil {
		return "", "", err
	}
	base, head, _ = strings.Cut(strings.TrimSpace(shas), "\n")
	return base, head, nil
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

// A fixed date gives a change the same hashes in every trial.
const committer = "committer Developer <developer@example.com> 1735732800 +0000"

// writeHistory writes the two commits in the language of git fast-import.
func writeHistory(out io.Writer, before, after tree, m messages) error {
	w := bufio.NewWriter(out)
	commit := func(mark int, branch, message, from string, old, next tree) error {
		fmt.Fprintf(w, "commit refs/heads/%s\nmark :%d\n%s\ndata %d\n%s%s", branch, mark, committer, len(message),
			message, from)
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
	if err := commit(1, "main", m.base, "", nil, before); err != nil {
		return err
	}
	if err := commit(2, "pr", m.head, "from :1\n", before, after); err != nil {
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
