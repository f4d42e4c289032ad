package feedback_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/cli"
	"github.com/reviewtest/reviewtest/internal/command/feedback"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

const (
	bot    = "helper[bot]"
	author = hubtest.Author
)

type files = hubtest.Files

// A world is a repository on the stand-in, and an empty suite.
type world struct {
	t     *testing.T
	hub   *hubtest.Hub
	suite string
	env   []string
}

func newWorld(t *testing.T, initial files) *world {
	t.Parallel()
	hub := hubtest.New(t, initial)
	return &world{t: t, hub: hub, suite: t.TempDir(), env: hub.Env()}
}

// command runs reviewtest in the suite, and requires an exit code.
func (w *world) command(code int, args ...string) (stdout, stderr string) {
	w.t.Helper()
	var out, errs strings.Builder
	got := cli.Main(w.t.Context(), append(args, "-C", w.suite), w.env, strings.NewReader(""), &out, &errs)
	if got != code {
		w.t.Fatalf("%v: exit code %d, want %d\n%s%s", args, got, code, &out, &errs)
	}
	return out.String(), errs.String()
}

// feedback returns the JSON of a run, and its text.
func (w *world) feedback(code int, clone string, args ...string) (*feedback.Result, string) {
	w.t.Helper()
	stdout, text := w.command(code, append([]string{"feedback", "--repo", clone, "--bot", "helper", "--json", "-"},
		args...)...)
	var r feedback.Result
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		w.t.Fatal(err)
	}
	return &r, text
}

// export saves the review comments as gh does: one list for each page.
func (w *world) export() string {
	var saved []byte
	for page := 1; ; page++ {
		var list json.RawMessage
		w.hub.Do(author, fmt.Sprintf("GET pulls/comments?per_page=7&page=%d", page), nil, &list)
		saved = append(saved, list...)
		if len(list) < 5 {
			return w.write("comments.json", string(saved))
		}
	}
}

func (w *world) write(name, text string) string {
	path := filepath.Join(w.suite, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		w.t.Fatal(err)
	}
	return path
}

// code returns a file of twelve distinct lines. Each edit is a line's number and its new text.
func code(edits ...any) string {
	lines := make([]string, 12)
	for i := range lines {
		lines[i] = fmt.Sprintf("value%d = read(%d)", i+1, i+1)
	}
	for i := 0; i < len(edits); i += 2 {
		lines[edits[i].(int)-1] = edits[i+1].(string)
	}
	return strings.Join(lines, "\n") + "\n"
}

// A want is a comment's outcome, and a part of its evidence.
type want struct {
	outcome  feedback.Outcome
	evidence string
}

func check(t *testing.T, r *feedback.Result, wants map[int]want) {
	t.Helper()
	if len(r.Comments) != len(wants) {
		t.Errorf("got %d comments, want %d", len(r.Comments), len(wants))
	}
	for _, c := range r.Comments {
		w, evidence := wants[int(c.ID)], strings.Join(c.Evidence, " ")
		if c.Outcome != w.outcome || !strings.Contains(evidence, w.evidence) {
			t.Errorf("%s:%d is %s: %s\nwant %v", c.File, c.LineEnd, c.Outcome, evidence, w)
		}
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
