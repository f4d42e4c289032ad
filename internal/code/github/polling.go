package github

import (
	"encoding/json"
	"net/http"
	"sync"

	"github.com/reviewtest/reviewtest/internal/call/httpcall"
)

// Polling returns a client for reading the same paths again and again. It keeps
// each reply and asks only whether that has changed, which GitHub does not count
// against the rate limit. The replies are held for as long as the client is.
func (c *Client) Polling() *Client {
	polling := *c
	polling.seen = &replies{latest: map[replyKey]*httpcall.Response{}}
	return &polling
}

// replies holds the latest reply to each read. A nil value holds nothing.
type replies struct {
	mu     sync.Mutex
	latest map[replyKey]*httpcall.Response
}

type replyKey struct{ address, accept string }

func (s *replies) get(req request) *httpcall.Response {
	if s == nil || req.method != http.MethodGet {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest[replyKey{req.address, req.accept}]
}

func (s *replies) put(req request, r *httpcall.Response) {
	if s == nil || req.method != http.MethodGet || !r.OK() || r.Header.Get("ETag") == "" || mayGainPage(r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest[replyKey{req.address, req.accept}] = r
}

// mayGainPage reports whether a reply is a full page. Such a page stays
// the same when the list grows, so that only a new reply tells of the next one.
func mayGainPage(r *httpcall.Response) bool {
	var items []json.RawMessage
	return json.Unmarshal(r.Body, &items) == nil && len(items) >= pageSize
}
