package hosted

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
		strings.Contains(err.Error(), w.hub.Token) {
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

func TestATrial(t *testing.T) {
	w := newWorld(t)
	w.dir = filepath.Join(w.dir, "suite")
	w.write("../.bot/rules.md", "Flag injection.\n")
	w.write("AGENTS.md", "ours\n")
	w.cfg.Watch, w.cfg.Trigger = []string{"../.bot/rules.md", "AGENTS.md"}, "@helper review"
	w.hub.SetPageSize(2)
	main := w.hub.Git("rev-parse", "main")
	w.hub.On(func(e hubtest.Event) {
		if e.Kind != "comment" || e.Text != "@helper review" {
			return
		}
		e.Pull.Comment("other[bot]", "db.py", 2, 2, "Not the bot under test.")
		e.Pull.Comment("helper", "db.py", 2, 2, strings.Repeat("A person of the same name. ", 2))
		end := e.Pull.Check(login, "Review")
		ids := e.Pull.Review(login, "COMMENT", "", unsafe, unsafe, unsafe)
		e.Pull.Reply(login, ids[0], "This also leaks the connection.")
		end("neutral", "3 problems")
	})
	w.cfg.Bot = login
	b, req := w.connect(), request()
	req.Title, req.Body = "Fix #12 for @ann", "See https://github.com/o/r/issues/3, GH-4 and @org/team."
	req.Base = fstest.MapFS{
		"db.py": {Data: []byte("a\nb\n")}, "AGENTS.md": {Data: []byte("theirs\n")},
		".github/CODEOWNERS": {Data: []byte("* @ann\n")}, ".github/workflows/deploy.yml": {Data: []byte("on: push\n")},
	}
	first, err := b.Ask(t.Context(), req)
	w.mustFind(first, err, 3)
	second, err := b.Ask(t.Context(), req)
	if err != nil || second.Text != first.Text {
		t.Errorf("an equal review gave %s, %v", second.Text, err)
	}

	d, head := w.hub.Pull(1).Details(), w.hub.Pull(1).Head()
	for what, test := range map[string][2]string{
		"files":   {w.hub.Git("ls-tree", "-r", "--name-only", head+"^"), ".bot/rules.md\nAGENTS.md\ndb.py"},
		"watched": {w.hub.Git("show", head+":AGENTS.md"), "ours"},
		"change":  {w.hub.Git("diff", "--numstat", head+"^", head), "2\t1\tdb.py"},
		"main":    {w.hub.Git("rev-parse", "main"), main},
		"title":   {strings.ReplaceAll(d.Title, "\u200b", ""), req.Title},
	} {
		if test[0] != test[1] {
			t.Errorf("%s: got %q, want %q", what, test[0], test[1])
		}
	}
	shown := fmt.Sprint(d, w.hub.Git("log", "--format=%B", head))
	for _, word := range []string{req.Fixture, "@ann", "@org", "#12", "GH-4", "issues/3"} {
		if strings.Contains(shown, word) {
			t.Errorf("%q is in %s", word, shown)
		}
	}
	if head == w.hub.Pull(2).Head() {
		t.Error("two trials share a commit, and so its checks")
	}
}

func TestCopilotIsAddedAsAReviewer(t *testing.T) {
	w := newWorld(t)
	w.cfg.Bot = "Copilot"
	w.hub.On(func(e hubtest.Event) {
		if e.Kind == "review_requested" && e.Text == copilot.Login {
			e.Pull.Comment("Copilot", unsafe.Path, 2, 2, unsafe.Body)
			e.Pull.Review(copilot.Login, "COMMENT", "Copilot reviewed 1 out of 1 changed files.")
		}
	})
	a, err := w.ask()
	w.mustFind(a, err, 1)
}

func TestRefusalsWriteNothing(t *testing.T) {
	for words, prepare := range map[string]func(*world){
		"has not agreed to be a sandbox": func(w *world) { w.hub.Commit(hubtest.Main, "No", hubtest.Files{marker: ""}) },
		"is public":                      func(w *world) { w.hub.SetPublic(true) },
		"wrong, expired or revoked":      func(w *world) { w.env = append(w.env, "GITHUB_TOKEN=wrong") },
		"not found":                      func(w *world) { w.cfg.Hosted = "example/other" },
		"allowed to write the repository's contents": func(w *world) {
			w.hub.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
				if strings.Contains(r.URL.Path, ".git/") {
					http.Error(out, "denied to "+w.hub.Token, http.StatusForbidden)
					return
				}
				next.ServeHTTP(out, r)
			})
		},
		"where the token is not sent": func(w *world) {
			elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
				w.t.Error("a request went to the other server")
			}))
			w.t.Cleanup(elsewhere.Close)
			w.hub.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
				r.Host = strings.TrimPrefix(elsewhere.URL, "http://") // the hub's addresses repeat it
				next.ServeHTTP(out, r)
			})
		},
	} {
		t.Run(words, func(t *testing.T) {
			w := newWorld(t)
			prepare(w)
			_, err := w.ask()
			w.mustFail(err, call.Fatal, words)
			if slices.ContainsFunc(w.hub.Exchanges(), func(x hubtest.Exchange) bool { return x.Method != "GET" }) {
				t.Error("it sent a write")
			}
		})
	}
}

func TestPublicSandboxIfTold(t *testing.T) {
	w := newWorld(t)
	w.hub.SetPublic(true)
	w.cfg.AllowPublic = true
	w.onOpen(func(p *hubtest.Pull) { p.Check(login, "Review")("success", "No issues found.") })
	a, err := w.ask()
	w.mustFind(a, err, 0)
}

func TestWhatIsNoReview(t *testing.T) {
	for _, test := range []struct {
		words string
		kind  call.Kind
		play  func(*hubtest.Pull)
	}{
		{"Review skipped", call.Failed, func(p *hubtest.Pull) { p.Status(login, "Helper", "success", "Review skipped") }},
		{"run again when", call.Fatal, func(p *hubtest.Pull) { p.Say(login, "You have reached your daily quota limit.") }},
		{"something pushed", call.Failed, func(p *hubtest.Pull) {
			p.ForcePush("Fix", hubtest.Files{"db.py": "safe\n"})
			p.Review(login, "APPROVE", "")
		}},
		{"closed or merged", call.Failed, func(p *hubtest.Pull) { p.Merge("squash") }},
	} {
		t.Run(test.words, func(t *testing.T) {
			w := newWorld(t)
			w.onOpen(test.play)
			_, err := w.ask()
			w.mustFail(err, test.kind, test.words)
		})
	}
}

// start begins a trial in which the bot stays silent, and returns once it has looked twice.
// The function that it returns interrupts the trial.
func (w *world) start(b *bot) (interrupt func() error) {
	looks := func() int {
		path := fmt.Sprintf("/pulls/%d", len(w.hub.Pulls("all")))
		return len(slices.DeleteFunc(w.hub.Exchanges(), func(x hubtest.Exchange) bool {
			return !strings.HasSuffix(x.URL.Path, path)
		}))
	}
	before := len(w.hub.Pulls("all"))
	ctx, cancel := context.WithCancel(w.t.Context())
	done := make(chan error, 1)
	go func() {
		_, err := b.Ask(ctx, request())
		done <- err
	}()
	for len(done) == 0 && (len(w.hub.Pulls("all")) == before || looks() < 2) {
		time.Sleep(10 * time.Millisecond)
	}
	return func() error {
		cancel()
		return <-done
	}
}

func TestSilenceIsAnError(t *testing.T) {
	w := newWorld(t)
	w.mustFail(w.start(w.connect())(), call.Failed, "silence is not a clean review")
	w.onOpen(func(p *hubtest.Pull) { p.Review("helper-app[bot]", "APPROVE", "") })
	w.mustFail(w.start(w.connect())(), call.Failed, "only from helper-app[bot]; check the setting bot")
}

func TestAPaidReviewOutlastsGitHubsTrouble(t *testing.T) {
	w := newWorld(t)
	w.hub.Limit(5000, time.Hour)
	w.hub.On(func(e hubtest.Event) {
		w.hub.Throttle(1, time.Second)
		e.Pull.Review(login, "COMMENT", "One problem.", unsafe)
	})
	var outages atomic.Int32
	w.hub.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/check-runs"):
			http.Error(out, `{"message": "Resource not accessible by personal access token"}`, http.StatusForbidden)
		case strings.HasSuffix(r.URL.Path, "/reviews") && outages.Add(1) <= 5:
			out.WriteHeader(http.StatusBadGateway)
		default:
			next.ServeHTTP(out, r)
		}
	})
	a, err := w.ask()
	w.mustFind(a, err, 1)
	if len(w.hub.Pulls("all")) != 1 || len(a.Notes) != 1 {
		t.Errorf("opened %d pull requests, with the notes %q", len(w.hub.Pulls("all")), a.Notes)
	}
}

func TestALongRateLimitLeavesNothingBehind(t *testing.T) {
	w := newWorld(t)
	w.hub.Limit(5, time.Hour)
	_, err := w.ask()
	w.mustFail(err, call.Throttled, "the rate limit is used up")
	if len(w.hub.Pulls("closed")) != 1 {
		t.Error("the limit did not come after the pull request")
	}
}

func TestAPullRequestWhoseReplyWasLostIsClosed(t *testing.T) {
	w := newWorld(t)
	w.hub.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/pulls") {
			out.WriteHeader(http.StatusBadGateway)
		}
		next.ServeHTTP(out, r)
	})
	_, err := w.ask()
	w.mustFail(err, call.Transient, "502")
	if len(w.hub.Pulls("all")) != 1 {
		t.Errorf("opened %d pull requests", len(w.hub.Pulls("all")))
	}
}

func TestClearingLeavesWhatMayBeInUse(t *testing.T) {
	w := newWorld(t)
	leave := func(o *owner, expires time.Duration) int {
		b := o.nextBranches(time.Now().Add(expires))
		w.hub.Git("branch", b.base(), "main")
		w.hub.Git("branch", b.head(), "main")
		w.hub.Commit(b.head(), "Change", hubtest.Files{"a": "1\n"})
		var made struct{ Number int }
		w.hub.Do(hubtest.Author, "POST pulls", map[string]string{"title": "T", "base": b.base(), "head": b.head()}, &made)
		return made.Number
	}
	killed := newOwner(w.env)
	killed.announce()
	if err := killed.lock.Close(); err != nil {
		t.Fatal(err)
	}
	live := w.start(w.connect())
	want := map[int]string{
		1:                                  "open", // another configuration in this process
		leave(killed, time.Hour):           "closed",
		leave(newOwner(w.env), time.Hour):  "open", // a shard on another machine
		leave(newOwner(w.env), -time.Hour): "closed",
		w.hub.Open("A person's", hubtest.Files{"b": "1\n"}).Number: "open",
	}
	w.hub.Git("branch", branchPrefix+"notes", "main")

	var wg sync.WaitGroup
	w.hub.On(func(e hubtest.Event) { e.Pull.Review(login, "APPROVE", "") })
	for _, b := range []*bot{w.connect(), w.connect()} {
		wg.Go(func() {
			if _, err := b.Ask(t.Context(), request()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	for number, state := range want {
		if got := w.hub.Pull(number).Details().State; got != state {
			t.Errorf("pull request %d is %s, want %s", number, got, state)
		}
	}
	if branches := w.hub.Branches(); len(branches) != 7 {
		t.Errorf("the branches are %v", branches)
	}
	if err := live(); !errors.Is(err, context.Canceled) {
		t.Errorf("the live trial ended with %v", err)
	}
}

func TestChangesThatCannotBePushed(t *testing.T) {
	w := newWorld(t)
	w.write("db.py", "rules\n")
	w.cfg.Watch = []string{"db.py"}
	_, err := w.ask()
	w.mustFail(err, call.Failed, "also a watched file")

	req := request()
	req.Diff = "--- a/CODEOWNERS\n+++ b/CODEOWNERS\n@@ -1 +1 @@\n-* @ann\n+* @bob\n"
	_, err = w.connect().Ask(t.Context(), req)
	w.mustFail(err, call.Failed, "would notify")
}

func TestSettingsThatAreRefused(t *testing.T) {
	w := newWorld(t)
	w.write("a", "1")
	for words, cfg := range map[string]config.Reviewer{
		"replace OWNER/REPO": {Hosted: placeholder},
		"as OWNER/REPO":      {Hosted: "https://github.com/o/r"},
		"would both be a":    {Hosted: "o/r", Watch: []string{"a", "../a"}},
		"notify its owners":  {Hosted: "o/r", Watch: []string{"../.github/CODEOWNERS"}},
		"set GITHUB_TOKEN":   {Hosted: "o/r", Env: map[string]string{"GITHUB_TOKEN": "${UNSET}"}},
	} {
		if _, err := New(w.dir, &cfg, w.env); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
