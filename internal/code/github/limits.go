package github

import (
	"net/http"
	"strconv"
	"strings"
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
