package httpcall

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func server(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s
}

func client(t *testing.T, written string, env ...string) *Client {
	t.Helper()
	address, err := ParseAddress(written, env)
	if err != nil {
		t.Fatal(err)
	}
	c, err := New(address, http.Header{"X-Token": {"secret"}}, env)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func wantError(t *testing.T, err error, kind call.Kind, text string) {
	t.Helper()
	if err == nil || call.KindOf(err) != kind || !strings.Contains(err.Error(), text) ||
		strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v (kind %d), want kind %d with %q and no secret", err, call.KindOf(err), kind, text)
	}
}

func TestRedirectToAnotherServerIsNotFollowed(t *testing.T) {
	other := server(t, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the other server was sent %v", r.Header)
	})
	for _, status := range []int{301, 302, 303, 307, 308} {
		s := server(t, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+"/x?sig=secret", status)
		})
		_, err := client(t, s.URL).Post(t.Context(), 1)
		wantError(t, err, call.Fatal, other.URL+"/x, and neither credentials")
	}
}

func TestRedirectWithinAServer(t *testing.T) {
	s := server(t, func(w http.ResponseWriter, r *http.Request) {
		if status := map[string]int{"/301": 301, "/303": 303, "/307": 307}[r.URL.Path]; status != 0 {
			http.Redirect(w, r, "/end", status)
		} else if r.URL.Path == "/loop" {
			http.Redirect(w, r, "/loop", http.StatusPermanentRedirect)
		} else {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "%s %s %s", r.Method, r.Header.Get("X-Token"), body)
		}
	})
	for path, want := range map[string]string{"/307": "POST secret \"<a>\"\n", "/303": "GET secret "} {
		if resp, err := client(t, s.URL+path).Post(t.Context(), "<a>"); err != nil || string(resp.Body) != want {
			t.Errorf("%s: got %+v, %v; want %q", path, resp, err, want)
		}
	}
	for path, want := range map[string]string{"/301": "drop the request's body", "/loop": "again and again"} {
		_, err := client(t, s.URL+path).Post(t.Context(), 1)
		wantError(t, err, call.Fatal, want)
	}
}

func TestSameServer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"https://a.test/x", "https://A.test:443/y"}:  true,
		{"http://a.test", "https://a.test"}:           true,
		{"https://a.test", "http://a.test"}:           false,
		{"https://a.test", "https://b.a.test"}:        false,
		{"https://a.test", "https://a.test:8443"}:     false,
		{"http://a.test:8080", "https://a.test:8443"}: false,
	} {
		from, _ := url.Parse(pair[0])
		to, _ := url.Parse(pair[1])
		if sameServer(from, to) != want {
			t.Errorf("%v: want %v", pair, want)
		}
	}
}

func TestLostResponses(t *testing.T) {
	post := func(address string) error {
		_, err := client(t, strings.Replace(address, "://", "://me:secret@", 1)+"/${P}?key=secret",
			"P=secret-path").Post(t.Context(), 1)
		return err
	}
	dropped := server(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	wantError(t, post(dropped.URL), call.Transient, "no response from "+dropped.URL+"/${P}:")
	wantError(t, post(strings.Replace(dropped.URL, "http", "https", 1)), call.Fatal, "does not speak HTTPS")

	short := server(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, "{}")
	})
	wantError(t, post(short.URL), call.Transient, "unexpected EOF")

	selfSigned := httptest.NewUnstartedServer(nil)
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	wantError(t, post(selfSigned.URL), call.Fatal, "certificate authority")
	selfSigned.Close()
	wantError(t, post(selfSigned.URL), call.Transient, "that the server is running")
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := server(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_ = http.NewResponseController(w).Flush()
		cancel()
		<-r.Context().Done()
	})
	if _, err := client(t, s.URL).Post(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestProxy(t *testing.T) {
	proxy := server(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL) })
	resp, err := client(t, "http://reviewer.invalid/x", "http_proxy="+proxy.URL).Post(t.Context(), 1)
	if err != nil || string(resp.Body) != "http://reviewer.invalid/x" {
		t.Errorf("got %+v, %v", resp, err)
	}
	env := environ.Env{"HTTPS_PROXY=proxy.test:3128", "NO_PROXY=.inside.test"}
	for host, want := range map[string]bool{"outside.test": true, "a.inside.test": false, "127.0.0.1": false} {
		if got, err := ProxyFor(&url.URL{Scheme: "https", Host: host}, env); err != nil || (got != nil) != want {
			t.Errorf("%s: got %v, %v", host, got, err)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	const width = 32
	var opened atomic.Int32
	var arrived sync.WaitGroup
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		arrived.Done()
		arrived.Wait()
		fmt.Fprint(w, "{}")
	}))
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	s.Start()
	defer s.Close()
	c := client(t, s.URL)
	for range 5 {
		arrived.Add(width)
		var calls sync.WaitGroup
		for range width {
			calls.Go(func() {
				if _, err := c.Post(t.Context(), 1); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
	}
	if n := opened.Load(); n > 2*width {
		t.Errorf("%d connections for %d calls at once", n, width)
	}
}

func TestWait(t *testing.T) {
	const noon = "Mon, 01 Jan 2024 12:00:00 GMT"
	tests := []struct {
		header http.Header
		want   time.Duration
	}{
		{http.Header{}, 0},
		{http.Header{"Retry-After": {"3"}}, 3 * time.Second},
		{http.Header{"Retry-After": {"0.25"}}, 250 * time.Millisecond},
		{http.Header{"Retry-After": {"3"}, "Retry-After-Ms": {"20"}}, 20 * time.Millisecond},
		{http.Header{"Retry-After": {"Mon, 01 Jan 2024 12:00:09 GMT"}, "Date": {noon}}, 9 * time.Second},
		{http.Header{"Retry-After": {noon}}, 0},
		{http.Header{"Retry-After": {"-1"}}, 0},
		{http.Header{"Retry-After": {"NaN"}}, 0},
		{http.Header{"Retry-After": {"soon"}}, 0},
		{http.Header{"Retry-After": {"1e30"}}, 365 * 24 * time.Hour},
	}
	for _, tc := range tests {
		if got := (&Response{Header: tc.header}).Wait(); got != tc.want {
			t.Errorf("%v: got %v, want %v", tc.header, got, tc.want)
		}
	}
}

func TestPublic(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@h/p?key=k#f":    "https://h/p",
		"https://me:p/w#x@h/p":         "https://h/p",
		"https://h/p?to=a@b.test&key=": "https://h/p",
		"me:pw@h:80":                   "h:80",
		"${REVIEWER}":                  "${REVIEWER}",
	} {
		if got := public(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestExcerpt(t *testing.T) {
	a, err := ParseAddress("https://me:password@h/${HOOK}?key=a%2Fb%20cdef&v=2", environ.Env{"HOOK=hook-token\n"})
	if err != nil {
		t.Fatal(err)
	}
	got := a.Excerpt("Cannot POST\n /hook-token?key=a%2Fb+cdef&v=2 as password (bWU6cGFzc3dvcmQ=)")
	if want := "Cannot POST /[redacted]?key=[redacted]&v=2 as [redacted] ([redacted])"; got != want {
		t.Errorf("got %s", got)
	}
	if got := a.Excerpt("x" + strings.Repeat("é", 1000)); len(got) > maxExcerpt+3 || !utf8.ValidString(got) ||
		!strings.HasSuffix(got, "...") {
		t.Errorf("got %q", got)
	}
}
