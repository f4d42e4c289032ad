package hosted

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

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
		w.hub.Do(hubtest.Author, "POST pulls",
			map[string]string{"title": "T", "base": b.base(), "head": b.head()}, &made)
		return made.Number
	}
	live := w.start(w.connect())
	killed := w.connect().owner
	killed.announce()
	if err := killed.lock.Close(); err != nil {
		t.Fatal(err)
	}
	want := map[int]string{
		1:                                    "open", // another configuration in this process
		leave(killed, time.Hour):             "closed",
		leave(w.connect().owner, time.Hour):  "open", // a shard on another machine
		leave(w.connect().owner, -time.Hour): "closed",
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

func TestWhatCouldNotBeRemovedIsToldAndClearedNextTime(t *testing.T) {
	w := newWorld(t)
	w.onOpen(func(p *hubtest.Pull) {
		p.Review(login, "APPROVE", "")
		w.hub.Intercept(func(out http.ResponseWriter, r *http.Request, next http.Handler) {
			if r.Method != http.MethodGet {
				out.WriteHeader(http.StatusBadRequest)
				return
			}
			next.ServeHTTP(out, r)
		})
	})
	b := w.connect()
	a, err := b.Ask(t.Context(), request())
	if err := errors.Join(err, b.Close()); err != nil || !slices.Contains(a.Notes, leftBehind) {
		t.Fatalf("got %+v, %v", a, err)
	}
	w.onOpen(func(p *hubtest.Pull) { p.Review(login, "APPROVE", "") })
	a, err = w.ask()
	w.mustFind(a, err, 0)
}
