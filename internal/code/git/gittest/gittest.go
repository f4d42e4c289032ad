// Package gittest builds git histories for tests.
package gittest

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Files maps paths to their new content. Empty content deletes the file.
type Files map[string]string

// A Step is one commit.
type Step struct {
	Message string
	Files   Files
}

// A History is a repository without checked-out files, on branch main.
type History struct {
	*git.Repo
	// Hashes holds the commit of each step.
	Hashes []string
	// Env keeps the machine's git settings out.
	Env environ.Env
	t   testing.TB
}

// New commits the steps, a day apart.
func New(t testing.TB, steps ...Step) *History {
	t.Helper()
	h := &History{Repo: &git.Repo{Dir: t.TempDir()}, t: t, Env: environ.Env{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=" + git.NoFile,
	}}
	var script strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata %d\n%s\n",
			1_700_000_000+i*86400, len(step.Message), step.Message)
		for _, path := range slices.Sorted(maps.Keys(step.Files)) {
			if text := step.Files[path]; text == "" {
				fmt.Fprintf(&script, "D %s\n", path)
			} else {
				fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
			}
		}
	}
	h.Git("init", "--quiet", "--template=", "--initial-branch=main")
	h.run(script.String(), "fast-import", "--quiet")
	h.Hashes = strings.Fields(h.Git("rev-list", "--reverse", "--all"))
	var err error
	h.Repo, err = git.Open(t.Context(), h.Dir, h.Env)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// Git runs git in the repository, and returns its trimmed output.
func (h *History) Git(args ...string) string {
	h.t.Helper()
	return h.run("", args...)
}

func (h *History) run(stdin string, args ...string) string {
	h.t.Helper()
	cmd := exec.Command("git",
		append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = h.Dir, h.Env, strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		h.t.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(string(out))
}

// Reword gives the newest commit another message, which may name older ones.
func (h *History) Reword(message string) {
	h.t.Helper()
	hash := h.Git("commit-tree", "-p", "HEAD^", "-m", message, "HEAD^{tree}")
	h.Git("update-ref", "HEAD", hash)
	h.Hashes[len(h.Hashes)-1] = hash
}
