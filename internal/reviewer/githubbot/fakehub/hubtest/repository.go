package hubtest

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
)

// A repository is the hub's bare repository. It implements fakehub.Git.
type repository struct {
	t   testing.TB
	dir string
	env []string
	// commits holds each fakehub.Commit that was read, by its hash, and hashes each one
	// that was resolved.
	commits, hashes sync.Map
}

// As on GitHub, any commit can be fetched by its hash, and refs/pull cannot be pushed to.
const settings = `[uploadpack]
	allowAnySHA1InWant = true
[receive]
	hideRefs = refs/pull
	autogc = false
[http]
	receivepack = true
[core]
	fsync = none
`

func newRepository(t testing.TB) *repository {
	r := &repository{t: t, dir: t.TempDir()}
	global := filepath.Join(r.dir, "settings")
	if err := os.WriteFile(global, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	r.env = []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "GIT_TERMINAL_PROMPT=0",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + global,
	}
	r.line("init", "--quiet", "--bare", "--template=", "--initial-branch="+Main)
	return r
}

// try runs git with more variables, and leaves a failure to its caller.
func (r *repository) try(stdin string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.dir, slices.Concat(r.env, env)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}

func (r *repository) run(stdin string, env []string, args ...string) string {
	out, err := r.try(stdin, env, args...)
	if err != nil {
		r.t.Errorf("hubtest: %v", err)
	}
	return out
}

func (r *repository) line(args ...string) string { return strings.TrimSpace(r.run("", nil, args...)) }

// commit points a branch at a new commit. parent may be "".
func (r *repository) commit(branch, parent string, c fakehub.Commit, files Files) string {
	var script strings.Builder
	fmt.Fprintf(&script, "commit refs/heads/%s\nmark :1\ncommitter %s <%[2]s@example.com> %d +0000\ndata %d\n%s\n",
		branch, c.Author, c.Time.Unix(), len(c.Message), c.Message)
	if parent != "" {
		fmt.Fprintf(&script, "from %s\n", parent)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if text := files[path]; text == "" {
			fmt.Fprintf(&script, "D %s\n", path)
		} else {
			fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
		}
	}
	return strings.TrimSpace(r.run(script.String()+"\nget-mark :1\n", nil, "fast-import", "--quiet", "--force"))
}

func (r *repository) Tree(_ context.Context, commit string) ([]fakehub.Entry, error) {
	out, err := r.try("", nil, "ls-tree", "-r", "-t", "-l", "-z", commit)
	return fakehub.ParseTree(out), err
}

func (r *repository) Blob(_ context.Context, sha string) ([]byte, error) {
	out, err := r.try("", nil, "cat-file", "blob", sha)
	return []byte(out), err
}

// Resolve starts no process for a ref in full, or for a hash that it has seen. Clients
// that poll ask for those again and again.
func (r *repository) Resolve(ref string) string {
	if _, known := r.hashes.Load(ref); known {
		return ref
	}
	var sha string
	if strings.HasPrefix(ref, "refs/") && filepath.IsLocal(ref) {
		data, _ := os.ReadFile(filepath.Join(r.dir, ref)) // if it has no file, git is asked
		sha = string(data)
	}
	if sha == "" {
		sha, _ = r.try("", nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	}
	sha = strings.TrimSpace(sha)
	r.hashes.Store(sha, true)
	return sha
}

func (r *repository) Branches() []string {
	return strings.Fields(r.line("for-each-ref", "--format=%(refname:strip=2)", "refs/heads"))
}

func (r *repository) Commit(sha string) fakehub.Commit {
	if c, known := r.commits.Load(sha); known {
		return c.(fakehub.Commit)
	}
	fields := strings.SplitN(r.line("log", "-1", "--format=%ct%n%an%n%P%n%B", sha)+"\n\n\n", "\n", 4)
	seconds, _ := strconv.ParseInt(fields[0], 10, 64)
	c := fakehub.Commit{
		Time: time.Unix(seconds, 0), Author: fields[1], Parents: strings.Fields(fields[2]),
		Message: strings.TrimSpace(fields[3]),
	}
	r.commits.Store(sha, c)
	return c
}

func (r *repository) Log(base, head string) []string {
	args := []string{"rev-list", "--reverse", "--topo-order", head}
	if base != "" {
		args = append(args, "^"+base)
	}
	return strings.Fields(r.line(args...))
}

func (r *repository) MergeBase(a, b string) string {
	out, _ := r.try("", nil, "merge-base", a, b) // it fails if there is none
	return strings.TrimSpace(out)
}

func (r *repository) Diff(from, to string) string { return r.run("", nil, "diff", "-M", from, to) }

func (r *repository) SetRef(ref, sha string) { r.line("update-ref", ref, sha) }

func (r *repository) Merge(branch, head, method string, c fakehub.Commit) string {
	tip := r.Resolve("refs/heads/" + branch)
	switch method {
	case "merge":
		c.Parents = []string{tip, head}
		tip = r.replay(r.MergeBase(tip, head), head, c)
	case "squash":
		c.Parents = []string{tip}
		tip = r.replay(r.MergeBase(tip, head), head, c)
	case "rebase":
		for _, sha := range r.Log(tip, head) {
			old := r.Commit(sha)
			c.Message, c.Parents = old.Message, []string{tip}
			tip = r.replay(old.Parents[0], sha, c)
			if tip == "" {
				break
			}
		}
	}
	if tip != "" {
		r.SetRef("refs/heads/"+branch, tip)
	}
	return tip
}

// replay makes the commit c, which applies the change between two commits to its own
// first parent. It returns "" if there is a conflict.
func (r *repository) replay(from, to string, c fakehub.Commit) string {
	date := fmt.Sprintf("%d +0000", c.Time.Unix())
	env := []string{
		"GIT_INDEX_FILE=" + filepath.Join(r.dir, "merge-index"),
		"GIT_AUTHOR_NAME=" + c.Author, "GIT_AUTHOR_EMAIL=" + c.Author + "@example.com", "GIT_AUTHOR_DATE=" + date,
		"GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=noreply@example.com", "GIT_COMMITTER_DATE=" + date,
	}
	r.run("", env, "read-tree", c.Parents[0])
	if patch := r.run("", nil, "diff", "--binary", from, to); patch != "" {
		if _, err := r.try(patch, env, "apply", "--cached", "--3way"); err != nil {
			return ""
		}
	}
	args := []string{"commit-tree", strings.TrimSpace(r.run("", env, "write-tree"))}
	for _, parent := range c.Parents {
		args = append(args, "-p", parent)
	}
	return strings.TrimSpace(r.run(c.Message, env, args...))
}
