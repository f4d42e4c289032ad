package httpcall

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
)

// A Response is what a server answered.
type Response struct {
	Status int
	Header http.Header
	// Body stops one byte after call.MaxAnswer.
	Body []byte
}

// OK reports whether the status is one of success.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// Oversize returns why the body is too large to count, or "".
func (r *Response) Oversize() string {
	if len(r.Body) <= call.MaxAnswer {
		return ""
	}
	return call.TooLarge
}

// IsPage reports whether the body is a web page, as a gateway or a sign-in
// screen sends in place of an API.
func (r *Response) IsPage() bool { return IsPage(r.Body) }

// IsPage reports whether text is a web page.
func IsPage(text []byte) bool {
	start := bytes.ToLower(bytes.TrimSpace(text[:min(len(text), 128)]))
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}

// Text returns the body for a message: of a web page, only the title.
func (r *Response) Text() string {
	text := string(r.Body)
	if !r.IsPage() {
		return text
	}
	_, rest, _ := strings.Cut(text, "<title>")
	if title, _, ok := strings.Cut(rest, "</title>"); ok {
		return `a web page titled "` + strings.TrimSpace(title) + `"`
	}
	return "a web page"
}

// Wait returns the pause that the server asked for, or 0.
func (r *Response) Wait() time.Duration {
	if wait := duration(r.Header.Get("Retry-After-Ms"), time.Millisecond); wait > 0 {
		return wait
	}
	after := r.Header.Get("Retry-After")
	until, err := http.ParseTime(after)
	if err != nil {
		return duration(after, time.Second)
	}
	// The server's own clock, where it gives one, is free of skew.
	now, err := http.ParseTime(r.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}

func duration(number string, unit time.Duration) time.Duration {
	const longest = 365 * 24 * time.Hour // Keeps the conversion from overflowing.
	if n, err := strconv.ParseFloat(number, 64); err == nil && n > 0 {
		return time.Duration(min(n*float64(unit), float64(longest)))
	}
	return 0
}

// Kind says what to do about an HTTP status of failure when nothing more is
// known.
func Kind(status int) call.Kind {
	switch status {
	case http.StatusTooManyRequests:
		return call.Throttled
	case http.StatusRequestTimeout, http.StatusConflict:
		return call.Transient
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound,
		http.StatusMethodNotAllowed, http.StatusProxyAuthRequired, http.StatusGone:
		return call.Fatal
	}
	if status >= http.StatusInternalServerError {
		return call.Transient
	}
	return call.Failed
}

// StatusText returns a status in the form "HTTP 404 Not Found".
func StatusText(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}
