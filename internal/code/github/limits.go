package github

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/httpcall"
)

// isLimit reports whether a reply is a rate limit. The primary limit is on the
// requests of an hour, and the secondary limits are on bursts and on new content.
func isLimit(r *httpcall.Response) bool {
	text := strings.ToLower(r.Text())
	switch r.Status {
	case http.StatusTooManyRequests:
		return true
	case http.StatusForbidden:
		return usedUp(r) || r.Header.Get("Retry-After") != "" || strings.Contains(text, "rate limit")
	case http.StatusUnprocessableEntity:
		return strings.Contains(text, "submitted too quickly")
	}
	return false
}

func usedUp(r *httpcall.Response) bool { return r.Header.Get("X-RateLimit-Remaining") == "0" }

// limitWait returns how long a rate limit lasts. Every reply says when the hour
// ends, but that matters only if no request is left. Otherwise GitHub asks for a
// minute, and for more each time.
func limitWait(r *httpcall.Response, attempt int) time.Duration {
	if r.Header.Get("Retry-After") != "" {
		return max(r.Wait(), time.Second)
	}
	reset, err := strconv.ParseInt(r.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || !usedUp(r) {
		return time.Minute << (attempt - 1)
	}
	// The server's own clock, where it gives one, is free of skew.
	now, err := http.ParseTime(r.Header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(time.Unix(reset+1, 0).Sub(now), time.Second)
}

// A pacer spaces the writes to one server. GitHub allows 80 a minute and 500 an
// hour, and asks for a second between them where there are many.
type pacer struct {
	mu sync.Mutex
	// unlimited is set while the server reports no rate limit, as GitHub
	// Enterprise Server does by default.
	unlimited bool
	buckets   []bucket
}

// A bucket allows burst writes at once, and then one in each interval.
type bucket struct {
	burst    int
	interval time.Duration
	// full is when all of the burst is available again.
	full time.Time
}

func newPacer() *pacer {
	return &pacer{buckets: []bucket{
		{burst: 10, interval: time.Second},     // at most 70 in a minute
		{burst: 99, interval: 9 * time.Second}, // at most 499 in an hour
	}}
}

// pacers holds the pacer of each host. It belongs to the process because the limits
// belong to the account, however many clients use it.
var pacers sync.Map

func pacerFor(host string) *pacer {
	p, _ := pacers.LoadOrStore(strings.ToLower(host), newPacer())
	return p.(*pacer)
}

// observe learns from a reply whether the server has limits. A gateway's error
// page says nothing about that, and has no request id.
func (p *pacer) observe(h http.Header) {
	if h.Get("X-GitHub-Request-Id") == "" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unlimited = h.Get("X-RateLimit-Limit") == ""
}

// wait returns when the next write may be sent.
func (p *pacer) wait(ctx context.Context) error {
	return sleep(ctx, time.Until(p.reserve(time.Now())))
}

// reserve returns the time of the next write, which is now or later.
func (p *pacer) reserve(now time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unlimited {
		return now
	}
	at := now
	for _, b := range p.buckets {
		at = later(at, b.full.Add(-time.Duration(b.burst-1)*b.interval))
	}
	for i, b := range p.buckets {
		p.buckets[i].full = later(b.full, at).Add(b.interval)
	}
	return at
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
