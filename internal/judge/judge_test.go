package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func decide(ctx context.Context, j *Judge, p match.Pair) (match.Ruling, error) {
	err := j.Decide(ctx, []match.Pair{p})
	r, _ := j.Ruling(j.Key(p))
	return r, err
}

// serve returns a connected judge whose server always gives the same response.
func serve(t *testing.T, content, finish string) *Judge {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":%q}],`+
			`"usage":{"prompt_tokens":30,"completion_tokens":5}}`, content, finish)
	}))
	t.Cleanup(server.Close)
	j := Open(&config.Judge{Model: config.Model{Model: "openai/judge", BaseURL: server.URL}}, store.Dir(t.TempDir()))
	t.Cleanup(func() { _ = j.Close() })
	if err := j.Connect(environ.Env{}, 4, call.NewBudget(call.Limits{})); err != nil {
		t.Fatal(err)
	}
	return j
}

func TestABadReplyIsPaidForOnceAndIsNoRuling(t *testing.T) {
	for content, finish := range map[string]string{`{"match":true}`: "length", "It depends.": "stop"} {
		j := serve(t, content, finish)
		for range 2 {
			if r, err := decide(t.Context(), j, match.Pair{Message: "m"}); err == nil || r.Match {
				t.Errorf("%s: got %+v, %v", content, r, err)
			}
		}
		if calls, usage := j.Spent(); calls != 1 || usage.Output != 5 {
			t.Errorf("%s: %d calls, %+v", content, calls, usage)
		}
	}
}

func TestCallersShareOneCallForAReview(t *testing.T) {
	j := serve(t, `{"rulings":[{"id":1,"match":false},{"id":2,"reason":"Both\nleak.","match":true}]}`, "stop")
	pairs := []match.Pair{{Message: "a"}, {Message: "b"}, {Message: "a"}}
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			err := j.Decide(t.Context(), pairs)
			if r, _ := j.Ruling(j.Key(pairs[1])); err != nil || r != (match.Ruling{Match: true, Reason: "Both leak."}) {
				t.Errorf("got %+v, %v", r, err)
			}
		})
	}
	wg.Wait()
	if calls, _ := j.Spent(); calls != 1 {
		t.Errorf("%d calls", calls)
	}
}

func TestALoneYesIsAskedAgainForEachPair(t *testing.T) {
	j := serve(t, "Yes.", "stop")
	err := j.Decide(t.Context(), []match.Pair{{Message: "a"}, {Message: "b"}})
	if calls, _ := j.Spent(); err != nil || calls != 3 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestServerThatTakesNoSchema(t *testing.T) {
	for _, c := range []struct{ maxCalls, verdicts, requests int }{{1, 0, 1}, {2, 1, 2}, {9, 3, 4}} {
		var requests, withSchema atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "json_schema") {
				withSchema.Add(1)
				http.Error(w, `{"error":{"message":"response_format json_schema is not supported by this model"}}`,
					http.StatusBadRequest)
				return
			}
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"match\":true}"},"finish_reason":"stop"}]}`)
		}))
		t.Cleanup(server.Close)
		j := Open(&config.Judge{Model: config.Model{Model: "openai/judge", BaseURL: server.URL}},
			store.Dir(t.TempDir()))
		if err := j.Connect(environ.Env{}, 1, call.NewBudget(call.Limits{Calls: &c.maxCalls})); err != nil {
			t.Fatal(err)
		}
		verdicts := 0
		for _, message := range []string{"a", "b", "c"} {
			if v, err := decide(t.Context(), j, match.Pair{Description: "d", Message: message}); v.Match {
				verdicts++
			} else if !errors.Is(err, call.ErrBudget) {
				t.Errorf("with %d calls: %v", c.maxCalls, err)
			}
		}
		if calls, _ := j.Spent(); verdicts != c.verdicts || calls != c.requests || int(requests.Load()) != calls ||
			withSchema.Load() != 1 {
			t.Errorf("%+v: %d verdicts, %d calls, %d requests, %d with the schema", c, verdicts, calls, requests.Load(),
				withSchema.Load())
		}
		if err := j.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestACancelledCallerDoesNotSpoilThePair(t *testing.T) {
	first, cancel := context.WithCancel(t.Context())
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if requests.Add(1) == 1 {
			cancel()
			<-r.Context().Done()
			return
		}
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"match\":true}"},"finish_reason":"stop"}]}`)
	}))
	defer server.Close()
	j := Open(&config.Judge{Model: config.Model{Model: "openai/judge", BaseURL: server.URL}}, store.Dir(t.TempDir()))
	defer j.Close()
	if err := j.Connect(environ.Env{}, 1, call.NewBudget(call.Limits{})); err != nil {
		t.Fatal(err)
	}
	p := match.Pair{Description: "d", Message: "m"}
	if _, err := decide(first, j, p); !errors.Is(err, context.Canceled) {
		t.Fatalf("with a cancelled context: %v", err)
	}
	if r, err := decide(t.Context(), j, p); err != nil || !r.Match {
		t.Errorf("with a live context: %+v, %v", r, err)
	}
}
