package hubtest

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// limits are off at first. The hub then reports no rate limit, as GitHub Enterprise
// Server does by default, and so clients do not space their writes.
type limits struct {
	pageSize int

	// The primary limit. used counts the requests until reset.
	allowed, used int
	window        time.Duration
	reset         time.Time

	// The secondary limit refuses the next throttled requests.
	throttled  int
	retryAfter time.Duration
}

// SetPageSize makes each page of a list hold so many items, whatever a client asks for.
func (h *Hub) SetPageSize(items int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.limits.pageSize = items
}

// Limit starts a primary rate limit of so many requests in each window. 0 ends it.
func (h *Hub) Limit(requests int, window time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.limits.allowed, h.limits.window, h.limits.reset = requests, window, time.Time{}
}

// Throttle refuses the next requests with a secondary rate limit. If retryAfter is 0,
// the replies do not say for how long.
func (h *Hub) Throttle(requests int, retryAfter time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.limits.throttled, h.limits.retryAfter = requests, retryAfter
}

// admit counts a request. It returns why that is refused, or "".
func (l *limits) admit(header http.Header) string {
	if now := time.Now(); !now.Before(l.reset) {
		l.used, l.reset = 0, now.Add(l.window)
	}
	switch {
	case l.throttled > 0:
		l.throttled--
		if l.retryAfter > 0 {
			header.Set("Retry-After", strconv.Itoa(int(l.retryAfter.Seconds())))
		}
		return "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
	case l.allowed > 0 && l.used >= l.allowed:
		return "API rate limit exceeded for user ID 2."
	}
	l.used++
	return ""
}

func (l *limits) report(header http.Header) {
	for name, value := range map[string]int64{
		"X-RateLimit-Limit":     int64(l.allowed),
		"X-RateLimit-Remaining": int64(l.allowed - l.used),
		"X-RateLimit-Reset":     l.reset.Unix(),
	} {
		header.Del(name)
		if l.allowed > 0 {
			header.Set(name, strconv.FormatInt(value, 10))
		}
	}
}

// serveWithLimits adds to the API its limits, and the ETags that save a client from them.
func (h *Hub) serveWithLimits(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-GitHub-Request-Id", "0")
	h.mu.Lock()
	refusal, pageSize := h.limits.admit(w.Header()), h.limits.pageSize
	h.mu.Unlock()

	x := Exchange{
		Status:      http.StatusForbidden,
		ReplyHeader: http.Header{"Content-Type": {"application/json; charset=utf-8"}},
		Reply:       fmt.Appendf(nil, `{"message": %q, "documentation_url": "https://docs.github.com/rest"}`, refusal),
	}
	if refusal == "" {
		if query := r.URL.Query(); pageSize > 0 {
			query.Set("per_page", strconv.Itoa(pageSize))
			r.URL.RawQuery = query.Encode()
		}
		x = h.exchange(r, h.api)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if r.Method == http.MethodGet && x.Status == http.StatusOK {
		// The tag is of the body, so a full page keeps it when a next page appears. A client
		// cannot know that a page is full at a size that it did not ask for.
		tagged := string(x.Reply)
		if pageSize > 0 {
			tagged += x.ReplyHeader.Get("Link")
		}
		tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256([]byte(tagged)))
		x.ReplyHeader.Set("ETag", tag)
		if r.Header.Get("If-None-Match") == tag {
			x = Exchange{Status: http.StatusNotModified, ReplyHeader: http.Header{"Etag": {tag}}}
			h.limits.used = max(h.limits.used-1, 0)
		}
	}
	h.limits.report(x.ReplyHeader)
	send(w, x)
}
