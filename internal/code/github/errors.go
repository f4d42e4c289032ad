package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// The errors that callers tell apart, with errors.Is. An error of a request also
// has a kind, for call.KindOf: a bad token is call.Fatal, an outage is
// call.Transient, and a rate limit is call.Throttled.
var (
	// ErrNotFound is also how GitHub refuses what the token may not see.
	ErrNotFound = errors.New("not found")
	// ErrForbidden is a valid token that lacks a permission.
	ErrForbidden = errors.New(httpcall.StatusText(http.StatusForbidden))
	ErrRateLimit = errors.New("the rate limit is used up")
	// ErrTooLarge is a diff or another reply that is too large to be read.
	ErrTooLarge = errors.New("too large for the API")
)

func (c *Client) limited(wait time.Duration) error {
	err := fmt.Errorf("%s: %w; try again in %s%s", c.api, ErrRateLimit, wait.Round(time.Second), c.noToken())
	return &call.Error{Kind: call.Throttled, Wait: wait, Err: err}
}

func (c *Client) notGitHub() error {
	return call.Errorf(call.Fatal, "%s does not answer as GitHub's API does; check GITHUB_API_URL", c.api)
}

// noToken returns a remark to end an error with, or "" if a token was sent.
func (c *Client) noToken() string {
	if c.HasToken() {
		return ""
	}
	return " (no token was sent: " + plain.Line(c.advice) + ")"
}

// refusal explains a reply that is neither a success nor a rate limit.
func (c *Client) refusal(r *httpcall.Response) error {
	said := fmt.Sprintf("%s answered %s", c.api, httpcall.StatusText(r.Status))
	reason := c.api.Excerpt(reasonIn(r))
	switch {
	case r.Status == http.StatusNotFound:
		return fmt.Errorf("%s: %w; check the address, and that the token may read the repository%s",
			c.api, ErrNotFound, c.noToken())
	case r.Status == http.StatusUnauthorized && c.HasToken():
		return call.Errorf(call.Fatal,
			"%s; it needs a valid token, and the one in GITHUB_TOKEN or GH_TOKEN is wrong, expired or revoked", said)
	case r.Status == http.StatusUnauthorized:
		return call.Errorf(call.Fatal, "%s; it needs a valid token%s", said, c.noToken())
	case r.Status == http.StatusForbidden:
		return call.Errorf(call.Fatal, "%s answered %w: %s%s",
			c.api, ErrForbidden, reason, c.permissionAdvice(r.Header))
	case r.Status == http.StatusNotAcceptable:
		return fmt.Errorf("%s: the diff is %w", said, ErrTooLarge)
	case r.Status/100 == 3:
		return fmt.Errorf("%s, and requests are not sent on to another host", said)
	case r.Status >= http.StatusInternalServerError:
		return call.Errorf(call.Transient, "%s: %s", said, reason)
	}
	return fmt.Errorf("%s: %s", said, reason)
}

func (c *Client) permissionAdvice(h http.Header) string {
	if h.Get("X-GitHub-SSO") != "" {
		return "; authorize the token for the organization's single sign-on"
	}
	if needed := h.Get("X-Accepted-GitHub-Permissions"); needed != "" {
		return "; give the token the permission " + c.api.Excerpt(needed)
	}
	return c.noToken()
}

// reasonIn returns the message of a reply with its details, each of which is a
// string or an object.
func reasonIn(r *httpcall.Response) string {
	var body struct {
		Message string
		Errors  []json.RawMessage
	}
	_ = json.Unmarshal(r.Body, &body) // a gateway's page has no message
	parts := []string{cmp.Or(body.Message, r.Text())}
	for _, raw := range body.Errors {
		var detail struct{ Message, Field, Code string }
		if json.Unmarshal(raw, &detail) != nil {
			_ = json.Unmarshal(raw, &detail.Message) // what is neither adds nothing
		}
		if text := cmp.Or(detail.Message, strings.TrimSpace(detail.Field+" "+detail.Code)); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ": ")
}
