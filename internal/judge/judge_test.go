package judge

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func TestServerThatTakesNoSchema(t *testing.T) {
	for _, c := range []struct{ maxCalls, verdicts, requests int }{{1, 0, 1}, {2, 1, 2}, {9, 3, 4}} {
		var requests, withSchema atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "json_schema") {
				withSchema.Add(1)
				http.Error(w, `{"error":{"message":"response_format json_schema is not supported by this model"}}`, http.StatusBadRequest)
				return
			}
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"match\":true}"},"finish_reason":"stop"}]}`)
		}))
		t.Cleanup(server.Close)
		j := Open(&config.Judge{Model: config.Model{Model: "openai/judge", BaseURL: server.URL}}, store.Dir(t.TempDir()))
		if err := j.Connect(environ.Env{}, 1, call.NewBudget(call.Limits{Calls: &c.maxCalls})); err != nil {
			t.Fatal(err)
		}
		verdicts := 0
		for _, message := range []string{"a", "b", "c"} {
			if v, err := j.Decide(t.Context(), match.Pair{Description: "d", Message: message}); v.Match {
				verdicts++
			} else if !errors.Is(err, call.ErrBudget) {
				t.Errorf("with %d calls: %v", c.maxCalls, err)
			}
		}
		if calls, _ := j.Spent(); verdicts != c.verdicts || calls != c.requests || int(requests.Load()) != calls || withSchema.Load() != 1 {
			t.Errorf("%+v: %d verdicts, %d calls, %d requests, %d with the schema", c, verdicts, calls, requests.Load(), withSchema.Load())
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
	if _, err := j.Decide(first, p); !errors.Is(err, context.Canceled) {
		t.Fatalf("with a cancelled context: %v", err)
	}
	if r, err := j.Decide(t.Context(), p); err != nil || !r.Match {
		t.Errorf("with a live context: %+v, %v", r, err)
	}
}
