package hosted

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

const (
	login = "helper[bot]"
	patch = "--- a/db.py\n+++ b/db.py\n@@ -1,2 +1,3 @@\n a\n-b\n+query\n+more\n"
)

var unsafe = hubtest.Note{Path: "db.py", Start: 2, End: 3, Body: "This query is open to SQL injection."}

// A world is a sandbox, and the settings of a reviewer for it.
type world struct {
	t   *testing.T
	hub *hubtest.Hub
	dir string
	cfg config.Reviewer
	env environ.Env
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	hub := hubtest.New(t, hubtest.Files{marker: "\n"})
	return &world{
		t: t, hub: hub, dir: t.TempDir(), env: append(hub.Env(), "TMPDIR="+t.TempDir()),
		cfg: config.Reviewer{Hosted: hubtest.Repository, Bot: "helper"},
	}
}

func (w *world) connect() *bot {
	b, err := newBot(w.dir, new(w.cfg), w.env)
	if err != nil {
		w.t.Fatal(err)
	}
	b.pace = pace{poll: 10 * time.Millisecond, short: 20 * time.Millisecond, long: 100 * time.Millisecond}
	w.t.Cleanup(func() { _ = b.Close() })
	return b
}

// onOpen plays the bot. No client sees the pull request until play has returned.
func (w *world) onOpen(play func(*hubtest.Pull)) {
	w.hub.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(out, r)
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/pulls") {
			open := w.hub.Pulls("open")
			play(open[len(open)-1])
		}
	})
}

func request() reviewer.Request {
	return reviewer.Request{
		Change:  review.Change{Title: "Look up users", Diff: patch},
		Base:    fstest.MapFS{"db.py": {Data: []byte("a\nb\n")}},
		Fixture: "sql-injection", Trial: 1,
	}
}

func (w *world) ask() (reviewer.Answer, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	defer cancel()
	return w.connect().Ask(ctx, request())
}

func (w *world) mustFind(a reviewer.Answer, err error, want int) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
	r, err := format.Read(a.Text, a.Format)
	if err != nil || len(r.Findings) != want {
		w.t.Fatalf("read %+v, %v; want %d findings in %s", r.Findings, err, want, a.Text)
	}
	w.isTidy()
}

func (w *world) mustFail(err error, kind call.Kind, words string) {
	w.t.Helper()
	if err == nil || call.KindOf(err) != kind || !strings.Contains(err.Error(), words) ||
		strings.Contains(err.Error(), w.hub.Token) || strings.Contains(err.Error(), leftBehind) {
		w.t.Errorf("got %v of kind %d, want %q of kind %d", err, call.KindOf(err), words, kind)
	}
	w.isTidy()
}

func (w *world) isTidy() {
	w.t.Helper()
	if branches, open := w.hub.Branches(), w.hub.Pulls("open"); len(branches) != 1 || len(open) != 0 {
		w.t.Errorf("left the branches %v, and %d open pull requests", branches, len(open))
	}
}

func (w *world) write(name, text string) {
	path := filepath.Join(w.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		w.t.Fatal(err)
	}
}
