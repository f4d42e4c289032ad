package hosted

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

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
		"has not agreed to be a sandbox": func(w *world) {
			w.hub.Commit(hubtest.Main, "No", hubtest.Files{marker: ""})
		},
		"is public":                 func(w *world) { w.hub.SetPublic(true) },
		"wrong, expired or revoked": func(w *world) { w.env = append(w.env, "GITHUB_TOKEN=wrong") },
		"not found":                 func(w *world) { w.cfg.Hosted = "example/other" },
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
		{"Review skipped", call.Failed, func(p *hubtest.Pull) {
			p.Status(login, "Helper", "success", "Review skipped")
		}},
		{"run again when", call.Fatal, func(p *hubtest.Pull) {
			p.Say(login, "You have reached your daily quota limit.")
		}},
		{"Monthly quota used up", call.Fatal, func(p *hubtest.Pull) {
			p.Check(login, "Review")("success", "Monthly quota used up")
		}},
		{"no sign that it made a review: Ask an admin for a seat.", call.Failed, func(p *hubtest.Pull) {
			p.Say(login, "<p>Ask an admin for a <b>seat</b>.</p>")
			p.Status(login, "Helper", "success", "")
		}},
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
	w.onOpen(func(p *hubtest.Pull) { p.Say(login, `<!-- hi --><p align="left">Hi, <b>welcome</b>!</p>`) })
	w.mustFail(w.start(w.connect())(), call.Failed, "its last word was: Hi, welcome!")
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
