package github

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const token = "dummy-token"

func serve(t *testing.T, h http.HandlerFunc) *Client {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	c, err := New(nil, environ.Env{"GITHUB_API_URL=" + server.URL, "GITHUB_TOKEN=" + token}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestLimitWait(t *testing.T) {
	const date = "Thu, 01 Jan 1970 00:16:40 GMT" // 1000
	for _, test := range []struct {
		name, remaining, after string
		attempt                int
		want                   time.Duration
	}{
		{"primary, by the server's clock", "0", "", 1, 3001 * time.Second},
		{"secondary", "4000", "", 1, time.Minute},
		{"secondary again", "4000", "", 2, 2 * time.Minute},
		{"secondary with a time", "4000", "7", 1, 7 * time.Second},
	} {
		r := &httpcall.Response{Status: 403, Header: http.Header{}, Body: []byte("a secondary rate limit")}
		r.Header.Set("Date", date)
		r.Header.Set("X-RateLimit-Reset", "4000")
		r.Header.Set("X-RateLimit-Remaining", test.remaining)
		r.Header.Set("Retry-After", test.after)
		if got := limitWait(r, test.attempt); !isLimit(r) || got != test.want {
			t.Errorf("%s: waits %s, want %s", test.name, got, test.want)
		}
	}
}

func TestWritesKeepToTheLimitsOnContent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := newPacer(), time.Now()
		var times []time.Time
		for range 1200 {
			if err := p.wait(t.Context(), http.MethodPost, false); err != nil {
				t.Fatal(err)
			}
			times = append(times, time.Now())
		}
		for window, most := range map[time.Duration]int{time.Minute: 80, time.Hour: 500} {
			for i := most; i < len(times); i++ {
				if times[i].Sub(times[i-most]) <= window {
					t.Fatalf("write %d is one too many in %s", i, window)
				}
			}
		}
		if !times[9].Equal(start) || times[1199].Sub(times[1198]) > 10*time.Second {
			t.Error("writes wait longer than the limits require")
		}
	})
	first := pacerFor("api.example.com")
	if first != pacerFor("API.example.com") {
		t.Error("two clients of one server have separate limits")
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		status       int
		header, body string
		kind         call.Kind
		want         string
	}{
		{401, "", `{"message": "Bad credentials"}`, call.Fatal, "wrong, expired or revoked"},
		{403, "X-Accepted-GitHub-Permissions", `{"message": "No"}`, call.Fatal, "No; give the token the permission"},
		{403, "X-GitHub-SSO", "{}", call.Fatal, "single sign-on"},
		{403, "", `{"message": "a secondary rate limit"}`, call.Throttled, "try again in 1m0s"},
		{422, "", `{"errors": [{"message": "was submitted too quickly"}]}`, call.Throttled, "rate limit"},
		{422, "", `{"message": "Failed", "errors": ["a", {"field": "b", "code": "c"}]}`, call.Failed, "Failed: a: b c"},
		{400, "", "echo " + token, call.Failed, "echo [redacted]"},
		{502, "", "<html><title>Down</title>", call.Transient, `titled "Down"`},
		{301, "Location", "", call.Failed, "not sent on"},
	} {
		var requests atomic.Int32
		c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			if test.header != "" {
				w.Header().Set(test.header, "/x")
			}
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		c.MaxWait = time.Second
		err := c.Write(t.Context(), http.MethodPost, "/things", map[string]int{"a": 1}, nil)
		if err == nil || !strings.Contains(err.Error(), test.want) || call.KindOf(err) != test.kind {
			t.Errorf("%d: got %v of kind %d, want %q", test.status, err, call.KindOf(err), test.want)
		}
		if requests.Load() != 1 {
			t.Errorf("%d: a POST was sent %d times", test.status, requests.Load())
		}
	}
}

func TestEachReadsOnlyThePagesThatAreUsed(t *testing.T) {
	var requests atomic.Int32
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		w.Header().Set("Link", fmt.Sprintf(`<x>; rel="prev", </things?labels=a,b&page=%d>; rel="next"`, page+1))
		fmt.Fprintf(w, "[%d, %d]", 2*page, 2*page+1)
	})
	var got []int
	for n, err := range Each[int](t.Context(), c, "/things?labels=a,b") {
		if err != nil || n == 3 {
			break
		}
		got = append(got, n)
	}
	if !slices.Equal(got, []int{0, 1, 2}) || requests.Load() != 3 {
		t.Errorf("got %v in %d requests", got, requests.Load())
	}
}

func TestPollingAsksOnlyForChanges(t *testing.T) {
	var full atomic.Int32
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/runs":
			http.NotFound(w, r)
		case r.Header.Get("If-None-Match") == `"a"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			full.Add(1)
			w.Header().Set("ETag", `"a"`)
			fmt.Fprint(w, `{"runs": [7]}`)
		}
	}).Polling()
	for range 3 {
		if got, err := ListIn[int](t.Context(), c, "/runs", "runs"); err != nil || !slices.Equal(got, []int{7}) {
			t.Fatalf("got %v, %v", got, err)
		}
	}
	if err := c.Get(t.Context(), "/other", new(int)); !errors.Is(err, ErrNotFound) || full.Load() != 1 {
		t.Errorf("got %v after %d full replies", err, full.Load())
	}
}

func TestUserIs(t *testing.T) {
	for _, test := range []struct {
		user  User
		login string
		want  bool
	}{
		{User{"coderabbitai[bot]", "Bot"}, "@CodeRabbitAI", true},
		{User{"Copilot", "Bot"}, "copilot-pull-request-reviewer[bot]", true},
		{User{"copilot-pull-request-reviewer[bot]", "Bot"}, "Copilot", true},
		{User{"cursor", "User"}, "cursor[bot]", false},
		{User{"review-account", "User"}, "review-account", true},
		{User{}, "", false},
	} {
		if got := test.user.Is(test.login); got != test.want {
			t.Errorf("%v.Is(%q) = %v", test.user, test.login, got)
		}
	}
}
