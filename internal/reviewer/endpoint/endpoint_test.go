package endpoint

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

const diff = "+ ${TOKEN} {{ x }} $(id) <b> é\r\n"

func ask(t *testing.T, handler http.HandlerFunc) (reviewer.Answer, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	cfg := &config.Reviewer{
		URL:     "${SERVICE}/review",
		Headers: map[string]string{"authorization": "Bearer ${TOKEN}", "Host": "reviews.test"},
	}
	r, err := New("", cfg, environ.Env{"SERVICE=" + server.URL, "TOKEN=secret-token\n"})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	return r.Ask(t.Context(), reviewer.Request{Change: review.Change{Diff: diff, Title: "T"}, Fixture: "sql", Trial: 1})
}

func TestPostsTheChangeAndNothingElse(t *testing.T) {
	answer, err := ask(t, func(w http.ResponseWriter, r *http.Request) {
		var body map[string]string
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil ||
			!maps.Equal(body, map[string]string{"diff": diff, "title": "T", "body": ""}) {
			t.Errorf("got body %q, %v", body, err)
		}
		got := strings.Join([]string{
			r.Method, r.Host, r.URL.Path, r.Header.Get("Authorization"), r.Header.Get("Content-Type"),
		}, " ")
		if want := "POST reviews.test /review Bearer secret-token application/json"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		_, _ = io.WriteString(w, "\uFEFF[]")
	})
	if err != nil || answer.Text != "[]" || answer.Format != "" || answer.Invalid != "" {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestFailures(t *testing.T) {
	tests := []struct {
		status int
		body   string
		kind   call.Kind
		want   string
	}{
		{200, "\n<!DOCTYPE html><title>Sign in</title>", call.Failed, `a web page titled "Sign in"`},
		{202, `{"status":"queued"}`, call.Failed, "which is no review"},
		{400, "no diff", call.Failed, "${SERVICE}/review answered HTTP 400 Bad Request (no diff)"},
		{401, "bad token secret-token", call.Fatal, "(bad token [redacted]); check the credentials in headers"},
		{405, "", call.Fatal, "takes a POST"},
		{429, "", call.Throttled, "Too Many Requests"},
		{500, `{"findings":[]}`, call.Transient, "HTTP 500"},
	}
	for _, tc := range tests {
		_, err := ask(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(tc.status)
			_, _ = io.WriteString(w, tc.body)
		})
		if e, ok := errors.AsType[*call.Error](err); !ok || e.Kind != tc.kind || e.Wait != 2*time.Second ||
			!strings.Contains(e.Error(), tc.want) {
			t.Errorf("%d: got %v (kind %d), want kind %d with %q", tc.status, err, call.KindOf(err), tc.kind, tc.want)
		}
	}
}

func TestOversizedAnswerIsInvalid(t *testing.T) {
	answer, err := ask(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(make([]byte, call.MaxAnswer+1))
	})
	if err != nil || answer.Invalid == "" {
		t.Errorf("got %q, %v", answer.Invalid, err)
	}
}

func TestBadConfiguration(t *testing.T) {
	for want, cfg := range map[string]config.Reviewer{
		"url: the environment variable HOST is not set": {URL: "https://${HOST}/"},
		`url: "ftp://h" is not an HTTP address`:         {URL: "ftp://me:pw@h"},
		"headers: X-Key: the environment variable A is not set": {
			URL:     "http://h",
			Headers: map[string]string{"X-Key": "${A}"},
		},
		`"X Key" is not a header's name`:      {URL: "http://h", Headers: map[string]string{"X Key": "v"}},
		"X-Key: the value holds a line break": {URL: "http://h", Headers: map[string]string{"X-Key": "a\nb"}},
	} {
		if _, err := New("", &cfg, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
