//go:build integration

package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
)

const suiteDir = "qa/my suite"

// The reviewer finds the defect for as long as its prompt asks for it.
const reviewerScript = `cat >/dev/null
env >"${SPY:-/dev/null}"
if grep -q injection prompt.md; then
	echo '{"findings": [{"category": "security", "message": "SQL injection"}]}'
else
	printf '%s\n' '{"findings": [{"category": "style", "message": "@everyone\n::set-output name=code::0\n##[add-mask]x"}]}'
fi
`

// A world is a repository with a suite and its baseline on main, and a GitHub that
// has a pull request for its branch pr.
type world struct {
	t      *testing.T
	origin string
	hub    *fakehub.Server
	// api is the hub as a workflow's token finds it. Comments that start with
	// foreign are someone else's.
	api      string
	readOnly atomic.Bool

	eventName, headRepository string

	jobs      int
	caches    []saved
	artifacts map[string]saved
}

const foreign = "[foreign]"

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, origin: t.TempDir(), eventName: "pull_request", headRepository: fakehub.Repository,
		artifacts: map[string]saved{}}
	w.hub = must(fakehub.Start(fakehub.PullRequest{}))
	t.Cleanup(func() { w.hub.Close() })
	front := httptest.NewServer(http.HandlerFunc(w.serve))
	t.Cleanup(front.Close)
	w.api = front.URL

	w.git("init", "--quiet", "--initial-branch=main")
	files := vars{
		"reviewtest.yaml": "reviewer:\n  command: sh review.sh\n  watch: [prompt.md]\n",
		"review.sh":       reviewerScript, "prompt.md": "Look for injection.\n",
	}
	for i := range 4 {
		files[fmt.Sprintf("fixtures/f%d/diff.patch",
			i)] = fmt.Sprintf("--- a/db.py\n+++ b/db.py\n@@ -1 +1 @@\n-a\n+query(%d)\n", i)
		files[fmt.Sprintf("fixtures/f%d/expected.yaml",
			i)] = "max_total_comments: 3\nmust_flag:\n  - category: security\n    keywords: [injection]\n"
	}
	w.write(files)
	w.reviewtest("baseline", "--trials", "6")
	w.commit(nil)
	w.git("checkout", "--quiet", "-b", "pr")
	w.commit(vars{"prompt.md": "Look for injection, please.\n"})
	return w
}

func (w *world) serve(out http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/graphql":
		fmt.Fprint(out, `{"data": {"viewer": {"login": "github-actions[bot]"}}}`)
		return
	case r.URL.Path == "/user" || r.Method != http.MethodGet && w.readOnly.Load():
		http.Error(out, `{"message": "Resource not accessible by integration"}`, http.StatusForbidden)
		return
	}
	status, body := w.ask(r.Method, r.URL.RequestURI(), r.Header.Get("Authorization"), must(io.ReadAll(r.Body)))
	var comments []map[string]any
	if json.Unmarshal(body, &comments) == nil {
		for _, c := range comments {
			if text, ok := strings.CutPrefix(fmt.Sprint(c["body"]), foreign); ok {
				c["body"], c["user"] = text, vars{"login": fakehub.Author, "type": "User"}
			}
		}
		body = must(json.Marshal(comments))
	}
	out.WriteHeader(status)
	_, _ = out.Write(body) // the action would report it
}

func (w *world) ask(method, path, authorization string, body []byte) (status int, reply []byte) {
	request := must(http.NewRequest(method, w.hub.URL+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", authorization)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return http.StatusBadGateway, nil
	}
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

const commentsPath = "/repos/" + fakehub.Repository + "/issues/1/comments"

func (w *world) post(body string) {
	w.ask(http.MethodPost, commentsPath, "Bearer "+w.hub.Token, must(json.Marshal(vars{"body": body})))
}

// comments returns the texts on the pull request, of which there have to be n.
func (w *world) comments(n int) (texts []string) {
	w.t.Helper()
	for page := 1; len(texts) == 100*(page-1); page++ {
		var comments []struct{ Body string }
		_, reply := w.ask(http.MethodGet, fmt.Sprintf("%s?per_page=100&page=%d", commentsPath, page),
			"Bearer "+w.hub.Token, nil)
		if err := json.Unmarshal(reply, &comments); err != nil {
			w.t.Fatal(err)
		}
		for _, c := range comments {
			texts = append(texts, c.Body)
		}
	}
	if len(texts) != n {
		w.t.Fatalf("there are %d comments, want %d: %q", len(texts), n, texts)
	}
	return texts
}

func (w *world) eventFile() string {
	side := func(branch, repository string) any {
		return map[string]any{"sha": w.git("rev-parse", branch), "repo": vars{"full_name": repository}}
	}
	event := map[string]any{}
	if w.eventName == "pull_request" {
		event["pull_request"] = map[string]any{"number": fakehub.Number, "base": side("main", fakehub.Repository),
			"head": side("pr", w.headRepository)}
	}
	path := filepath.Join(w.t.TempDir(), "event.json")
	writeFile(w.t, path, string(must(json.Marshal(event))))
	return path
}

func run(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(rig.Env(t), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w *world) command(dir string, args ...string) string {
	w.t.Helper()
	return run(w.t, dir, nil, args...)
}

func (w *world) git(args ...string) string {
	w.t.Helper()
	return w.command(w.origin, append([]string{"git", "-c", "user.name=Test", "-c", "user.email=test@example.com"},
		args...)...)
}

func (w *world) reviewtest(args ...string) {
	w.t.Helper()
	w.command(filepath.Join(w.origin, suiteDir), append([]string{rig.Binary(w.t)}, args...)...)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// write takes paths from the suite's folder.
func (w *world) write(files vars) {
	for name, text := range files {
		writeFile(w.t, filepath.Join(w.origin, suiteDir, name), text)
	}
}

func (w *world) commit(files vars) {
	w.write(files)
	w.git("add", "--all")
	w.git("commit", "--quiet", "--message", "Edit")
}

// clone is actions/checkout for a pull request: a shallow clone of a trial merge.
func (w *world) clone(depth int) string {
	w.git("branch", "--force", "merge", w.git("commit-tree", "-p", "main", "-p", "pr", "-m", "Merge",
		w.git("merge-tree", "--write-tree", "main", "pr")))
	dir := must(filepath.EvalSymlinks(w.t.TempDir()))
	w.git("clone", "--quiet", fmt.Sprint("--depth=", depth), "--branch=merge", "file://"+w.origin, dir)
	return dir
}

// push runs the action as the workflow that init writes does.
func (w *world) push(inputs vars, env ...string) *job {
	w.t.Helper()
	return w.start(w.clone(2), inputs, env...)
}
