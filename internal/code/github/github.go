// Package github is the one client of GitHub's REST API.
//
// It talks to one server and sends the token nowhere else. It follows pages,
// waits out short rate limits and outages, and keeps to GitHub's limits on
// creating content. Callers name the paths, and the fields that they need.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// The media types of the API.
const (
	AsJSON = "application/vnd.github+json"
	AsDiff = "application/vnd.github.v3.diff"
	AsRaw  = "application/vnd.github.raw"
)

// A Client is safe for concurrent use. A path that is given to it starts with a
// slash, is escaped, and may have a query.
type Client struct {
	// MaxWait is the longest pause for a rate limit. A longer limit is an error,
	// so that the user decides. It may be changed before the first request.
	MaxWait time.Duration

	api   *httpcall.Address
	token string
	// advice says how to get a token sent, if none is.
	advice string
	http   *http.Client
	notify func(string)
	pacer  *pacer
	// ahead is how far the server's clock is from this machine's, in nanoseconds.
	ahead *atomic.Int64
	// seen is nil unless the client came from Polling.
	seen *replies
}

// New returns a client for the API behind a page on GitHub. A nil page stands for
// github.com, and $GITHUB_API_URL takes precedence over any page.
//
// The token, from $GITHUB_TOKEN or $GH_TOKEN, goes only to github.com or to the
// API that the environment names: a pasted link must not be able to collect it.
// notify, which may be nil, is told of each wait for a rate limit.
func New(page *url.URL, env environ.Env, notify func(string)) (*Client, error) {
	c := &Client{
		MaxWait: 90 * time.Second,
		token:   strings.TrimSpace(cmp.Or(env.Get("GITHUB_TOKEN"), env.Get("GH_TOKEN"))),
		advice:  "set GITHUB_TOKEN",
		notify:  notify,
		ahead:   new(atomic.Int64),
	}
	base := env.Get("GITHUB_API_URL")
	if base == "" {
		base = apiBehind(page)
		if base != publicAPI {
			c.token = ""
			c.advice = "set GITHUB_TOKEN, and GITHUB_API_URL=" + base + " to have it sent there"
		}
	}
	var err error
	c.api, err = httpcall.ParseAddress(strings.TrimRight(base, "/"), env)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	c.api.Hide(c.token, c.basicCredentials())
	c.pacer = pacerFor(c.api.URL.Host)
	c.http = &http.Client{
		Timeout: 2 * time.Minute,
		Transport: &http.Transport{
			Proxy:               func(r *http.Request) (*url.URL, error) { return httpcall.ProxyFor(r.URL, env) },
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     90 * time.Second,
		},
		CheckRedirect: c.checkRedirect,
	}
	return c, nil
}

const publicAPI = "https://api.github.com"

func apiBehind(page *url.URL) string {
	if page == nil {
		return publicAPI
	}
	switch host := strings.ToLower(page.Host); {
	case host == "github.com" || host == "www.github.com":
		return publicAPI
	case strings.HasSuffix(host, ".ghe.com"):
		return "https://api." + host
	default:
		return page.Scheme + "://" + host + "/api/v3"
	}
}

// checkRedirect follows a repository that was renamed. It stops at another server,
// and where a write would turn into a read and so seem to succeed.
func (c *Client) checkRedirect(r *http.Request, via []*http.Request) error {
	if len(via) > 5 || !c.owns(r.URL) || r.Method != via[0].Method {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c *Client) owns(u *url.URL) bool {
	return u.Scheme == c.api.URL.Scheme && strings.EqualFold(u.Host, c.api.URL.Host)
}

// String returns the address of the API, without any credentials.
func (c *Client) String() string { return c.api.String() }

// HasToken reports whether requests carry a token.
func (c *Client) HasToken() bool { return c.token != "" }

// Now returns the time by the server's clock, as far as its replies have told it. Machines
// that share a repository agree on that, however wrong their own clocks are.
func (c *Client) Now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

// Close closes the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Get reads JSON into v.
func (c *Client) Get(ctx context.Context, path string, v any) error {
	r, err := c.do(ctx, request{method: http.MethodGet, address: c.address(path), accept: AsJSON})
	if err != nil {
		return err
	}
	return c.decode(r.Body, v)
}

// Text reads something in a media type such as AsDiff.
func (c *Client) Text(ctx context.Context, path, media string) (string, error) {
	r, err := c.do(ctx, request{method: http.MethodGet, address: c.address(path), accept: media})
	if err != nil {
		return "", err
	}
	return string(r.Body), nil
}

// Write sends body as JSON, and reads the reply into v. Either may be nil.
//
// A POST that may have arrived is not sent again, so after an error of the kind
// call.Transient, what it asked for may exist.
func (c *Client) Write(ctx context.Context, method, path string, body, v any) error {
	req := request{method: method, address: c.address(path), accept: AsJSON}
	if body != nil {
		var err error
		req.body, err = json.Marshal(body)
		if err != nil {
			return fmt.Errorf("encoding a request to GitHub: %w", err)
		}
	}
	r, err := c.do(ctx, req)
	if err != nil || v == nil {
		return err
	}
	return c.decode(r.Body, v)
}

func (c *Client) address(path string) string {
	return strings.TrimRight(c.api.URL.String(), "/") + path
}

func (c *Client) decode(body []byte, v any) error {
	if err := json.Unmarshal(body, v); err != nil {
		return c.notGitHub()
	}
	return nil
}
