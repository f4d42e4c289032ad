package github

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"
)

// A pacer spaces the requests to one server, so that they stay below its secondary limits.
type pacer struct {
	mu sync.Mutex
	// unlimited is set while the server reports no rate limit, as GitHub Enterprise Server
	// does by default.
	unlimited                bool
	creations, writes, polls bucket
}

func newPacer() *pacer {
	return &pacer{
		// GitHub allows 500 pieces of new content an hour, and this 490.
		creations: bucket{burst: 90, interval: 9 * time.Second},
		// It allows 80 a minute, and asks for a second between writes where there are many.
		writes: bucket{burst: 10, interval: time.Second},
		// It allows 900 points a minute. A read costs 1, and the 70 writes cost 5 each.
		polls: bucket{burst: 50, interval: 120 * time.Millisecond},
	}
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

// wait returns when a request may be sent. Of reads, only polls are many enough to count.
func (p *pacer) wait(ctx context.Context, method string, polling bool) error {
	var buckets []*bucket
	switch {
	case method == http.MethodPost:
		buckets = []*bucket{&p.creations, &p.writes}
	case method != http.MethodGet:
		buckets = []*bucket{&p.writes}
	case polling:
		buckets = []*bucket{&p.polls}
	}
	for _, b := range buckets {
		if err := sleep(ctx, p.reserve(b)); err != nil {
			return err
		}
	}
	return nil
}

// reserve takes the next place in a bucket, and returns how long it is until then.
func (p *pacer) reserve(b *bucket) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unlimited {
		return 0
	}
	backlog := max(time.Until(b.full), 0) + b.interval
	b.full = time.Now().Add(backlog)
	return backlog - time.Duration(b.burst)*b.interval
}

// A bucket allows burst requests at once, and then one in each interval.
type bucket struct {
	burst    int
	interval time.Duration
	// full is when all of the burst is available again.
	full time.Time
}
