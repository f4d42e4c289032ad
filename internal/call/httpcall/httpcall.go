// Package httpcall posts JSON to one address, for the model clients and the
// url reviewer. It makes one attempt, bounds the response, and keeps
// credentials away from other hosts and out of error messages.
package httpcall

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const (
	// maxIdle is above any likely concurrency, so that connections are reused
	// rather than left by the thousand in TIME_WAIT.
	maxIdle      = 1024
	maxRedirects = 10
)

// A Client posts to one address. It is safe for concurrent use.
type Client struct {
	address *Address
	url     string
	header  http.Header
	http    http.Client
}

// New returns a client that sends header with each request, through the proxy
// that env names, if any.
func New(address *Address, header http.Header, env environ.Env) (*Client, error) {
	proxy, err := ProxyFor(address.URL, env)
	if err != nil {
		return nil, err
	}
	all := http.Header{"Content-Type": {"application/json"}, "User-Agent": {"reviewtest"}}
	for name, values := range header {
		all[http.CanonicalHeaderKey(name)] = values
	}
	return &Client{address: address, url: address.URL.String(), header: all, http: http.Client{
		CheckRedirect: checkRedirect,
		Transport: &http.Transport{
			Proxy:               http.ProxyURL(proxy),
			DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
			TLSHandshakeTimeout: 30 * time.Second,
			ForceAttemptHTTP2:   true,
			// All calls share one HTTP/2 connection; pings find out that it is dead.
			HTTP2:               &http.HTTP2Config{SendPingTimeout: time.Minute},
			MaxIdleConnsPerHost: maxIdle,
			WriteBufferSize:     32 << 10, // most requests then go in one write
			IdleConnTimeout:     90 * time.Second,
		},
	}}, nil
}

// ProxyFor returns the proxy that env names for u, or nil.
func ProxyFor(u *url.URL, env environ.Env) (*url.URL, error) {
	get := func(name string) string { return cmp.Or(env.Get(name), env.Get(strings.ToLower(name))) }
	settings := httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}
	proxy, err := settings.ProxyFunc()(u)
	if err != nil {
		// The cause would quote the value, which may hold a password.
		return nil, errors.New("HTTP_PROXY or HTTPS_PROXY is not an address; write it as http://host:port")
	}
	return proxy, nil
}

// Close closes the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Post sends body as JSON. A response of any status but a redirect is returned
// without error. The error is ctx's own if ctx is done.
func (c *Client) Post(ctx context.Context, body any) (*Response, error) {
	var sent bytes.Buffer
	encoder := json.NewEncoder(&sent)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, &sent)
	if err != nil {
		return nil, c.lost(ctx, err)
	}
	req.Header = c.header.Clone()
	req.Host = cmp.Or(c.header.Get("Host"), req.Host)
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, c.lost(ctx, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 == 3 {
		return nil, c.redirected(resp)
	}

	var got bytes.Buffer
	got.Grow(int(min(max(resp.ContentLength, 0), call.MaxAnswer)) + bytes.MinRead)
	if _, err := got.ReadFrom(io.LimitReader(resp.Body, call.MaxAnswer+1)); err != nil {
		return nil, c.lost(ctx, err)
	}
	return &Response{Status: resp.StatusCode, Header: resp.Header, Body: got.Bytes()}, nil
}

// lost explains a request that brought no whole response.
func (c *Client) lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // The wrapper quotes the whole URL.
	}
	cause := c.address.Excerpt(err.Error())
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return call.Errorf(call.Fatal,
			"%s: %s; add the server's certificate authority to those that this machine trusts", c.address, cause)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return call.Errorf(call.Fatal, "%s: the server does not speak HTTPS; start the address with http://", c.address)
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op == "dial" {
		return call.Errorf(call.Transient, "cannot reach %s: %s; check the address and that the server is running",
			c.address, cause)
	}
	return call.Errorf(call.Transient, "no response from %s: %s", c.address, cause)
}

// checkRedirect lets a request move only within its server, since both the
// headers and the diff are meant for that server alone. 301 and 302 are not
// followed at all: they would turn the request into a GET without the diff.
func checkRedirect(req *http.Request, via []*http.Request) error {
	status := req.Response.StatusCode
	if status == http.StatusMovedPermanently || status == http.StatusFound ||
		len(via) > maxRedirects || !sameServer(via[len(via)-1].URL, req.URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

// sameServer allows the step from HTTP to HTTPS on the usual ports, but not
// the step back.
func sameServer(from, to *url.URL) bool {
	if !strings.EqualFold(from.Hostname(), to.Hostname()) {
		return false
	}
	if from.Scheme == to.Scheme {
		return port(from) == port(to)
	}
	return to.Scheme == "https" && port(from) == "80" && port(to) == "443"
}

func port(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

func (c *Client) redirected(resp *http.Response) error {
	to, err := resp.Location()
	if err != nil {
		return call.Errorf(call.Failed, "%s answered %s with no address to go to", c.address,
			StatusText(resp.StatusCode))
	}
	why := "which would drop the request's body"
	switch {
	case !sameServer(resp.Request.URL, to):
		why = "and neither credentials nor code are sent on to another host"
	case resp.StatusCode != http.StatusMovedPermanently && resp.StatusCode != http.StatusFound:
		why = "again and again"
	}
	return call.Errorf(call.Fatal, "%s redirects (HTTP %d) to %s, %s; configure the final address instead",
		c.address, resp.StatusCode, c.address.Excerpt(public(to.String())), why)
}
