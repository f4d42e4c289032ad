package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
)

const (
	maxAttempts = 4
	// maxReply is the size in bytes of the largest reply that is read.
	maxReply = 32 << 20
)

type request struct {
	method, address, accept string
	body                    []byte
}

// do returns a reply of success. It waits out short rate limits and outages.
func (c *Client) do(ctx context.Context, req request) (*httpcall.Response, error) {
	for attempt := 1; ; attempt++ {
		r, err := c.once(ctx, req)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil && r.OK() {
			return r, nil
		}
		wait := time.Duration(attempt) * 250 * time.Millisecond
		if err == nil && isLimit(r) {
			wait = limitWait(r, attempt)
			if wait > c.MaxWait || attempt == maxAttempts {
				return nil, c.limited(wait)
			}
			if c.notify != nil {
				c.notify(fmt.Sprintf("GitHub's rate limit is used up; waiting %s.", wait.Round(time.Second)))
			}
		} else {
			if err == nil {
				err = c.refusal(r)
			}
			if call.KindOf(err) != call.Transient || req.method == http.MethodPost || attempt == maxAttempts {
				return nil, err
			}
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// once makes one attempt, and returns a reply of any status.
func (c *Client) once(ctx context.Context, req request) (*httpcall.Response, error) {
	sent, err := http.NewRequestWithContext(ctx, req.method, req.address, bytes.NewReader(req.body))
	if err != nil {
		return nil, fmt.Errorf("a request to %s: %s", c.api, c.api.Excerpt(err.Error()))
	}
	sent.Header = http.Header{"Accept": {req.accept}, "User-Agent": {"reviewtest"}}
	if c.token != "" {
		sent.Header.Set("Authorization", "Bearer "+c.token)
	}
	if req.body != nil {
		sent.Header.Set("Content-Type", "application/json")
	}
	earlier := c.seen.get(req)
	if earlier != nil {
		sent.Header.Set("If-None-Match", earlier.Header.Get("ETag"))
	}
	if err := c.pacer.wait(ctx, req.method, c.seen != nil); err != nil {
		return nil, err
	}

	resp, err := c.http.Do(sent)
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err)
		return nil, call.Errorf(call.Transient, "cannot reach %s: %s", c.api, c.api.Excerpt(cause.Error()))
	}
	defer resp.Body.Close()
	c.pacer.observe(resp.Header)
	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		c.ahead.Store(int64(time.Until(date)))
	}
	if resp.StatusCode == http.StatusNotModified && earlier != nil {
		return earlier, nil
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if err != nil {
		return nil, call.Errorf(call.Transient, "reading from %s: %w", c.api, err)
	}
	if len(body) > maxReply {
		return nil, fmt.Errorf("%s sent more than %d MiB: %w", c.api, maxReply>>20, ErrTooLarge)
	}
	r := &httpcall.Response{Status: resp.StatusCode, Header: resp.Header, Body: body}
	c.seen.put(req, r)
	return r, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
