//go:build integration

package programs

import (
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

// example returns a copy of examples/python-reviewer that talks to m.
func example(t *testing.T, m model) *suite {
	t.Helper()
	s := emptySuite(t)
	if err := os.CopyFS(s.dir, os.DirFS("../../examples/python-reviewer")); err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "OPENAI_API_KEY=dummy-key", "OPENAI_BASE_URL="+serve(t, m, "/chat/completions")+"/v1")
	return s
}

func TestExamplePasses(t *testing.T) {
	t.Parallel()
	s := example(t, func(w http.ResponseWriter, body string) {
		if !strings.Contains(body, `"json_schema"`) || !strings.Contains(body, "You review pull requests") {
			t.Errorf("the request lacks the schema or the prompt: %s", body)
		}
		var findings []review.Finding
		for code, finding := range map[string]review.Finding{
			"{status}": {Category: "security", File: "shop/orders.py", LineStart: 14, LineEnd: 14,
				Message: remark, Severity: review.High},
			"if not in_stock": {Category: "bug", File: "shop/checkout.py", LineStart: 24, LineEnd: 24,
				Message: "The call is never awaited.", Severity: review.High},
		} {
			if strings.Contains(body, code) {
				findings = append(findings, finding)
			}
		}
		chatReply(w, object{"content": format.Write(findings)}, "stop")
	})
	s.reviewtest(0, "lint")
	s.wantPass(2)
}

func TestExampleFaults(t *testing.T) {
	answering := func(message object, finish string) model {
		return func(w http.ResponseWriter, _ string) { chatReply(w, message, finish) }
	}
	failing := func(status int, code string) model {
		return func(w http.ResponseWriter, _ string) {
			w.Header().Set("X-Should-Retry", "false")
			reply(w, status, object{"error": object{"message": "No.", "code": code}})
		}
	}
	for name, tc := range map[string]struct {
		model  model
		exit   int
		reason string
	}{
		"wrong shape":  {answering(object{"content": `{"findings": 1}`}, "stop"), 1, "ValidationError"},
		"refusal":      {answering(object{"refusal": "I cannot help."}, "stop"), 1, "ValidationError"},
		"cut off":      {answering(object{"content": `{"findings": [`}, "length"), 1, "LengthFinishReasonError"},
		"rejected key": {failing(http.StatusUnauthorized, "invalid_api_key"), 3, "AuthenticationError"},
		"spent quota":  {failing(http.StatusTooManyRequests, "insufficient_quota"), 3, "RateLimitError"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			example(t, func(w http.ResponseWriter, body string) {
				requests.Add(1)
				tc.model(w, body)
			}).wantExit(tc.exit, tc.reason, "clean_rename")
			if n := requests.Load(); n != 1 {
				t.Errorf("%d requests, want no second try", n)
			}
		})
	}
	t.Run("missing package", func(t *testing.T) {
		t.Parallel()
		s := example(t, rejecting)
		write(t, s.dir, "reviewer.py", "import no_such_package\n")
		s.wantExit(2, "install what it needs")
	})
}
