package pull

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A client reads from one GitHub API, and from no other server.
type client struct {
	api   *httpcall.Address
	token string
	// advice says how to get a token sent, if none is.
	advice string
	http   http.Client
	notify func(string)
}

// newClient returns a client for the API behind a page on GitHub. The token
// goes to github.com or to the API that the environment names: a pasted link
// must not be able to collect it.
func newClient(page *url.URL, env environ.Env, notify func(string)) (*client, error) {
	c := &client{token: strings.TrimSpace(cmp.Or(env.Get("GITHUB_TOKEN"), env.Get("GH_TOKEN"))),
		advice: "set GITHUB_TOKEN", notify: notify}
	base := env.Get("GITHUB_API_URL")
	switch host := strings.ToLower(page.Host); {
	case base != "":
	case host == "github.com" || host == "www.github.com":
		base = "https://api.github.com"
	default:
		base = page.Scheme + "://" + host + "/api/v3"
		if strings.HasSuffix(host, ".ghe.com") {
			base = "https://api." + host
		}
		c.token, c.advice = "", "set GITHUB_TOKEN, and GITHUB_API_URL="+base+" to have it sent there"
	}
	var err error
	c.api, err = httpcall.ParseAddress(strings.TrimRight(base, "/"), env)
	if err != nil {
		return nil, fmt.Errorf("GITHUB_API_URL: %w", err)
	}
	c.api.Hide(c.token)
	c.http = http.Client{
		Timeout: 2 * time.Minute,
		Transport: &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) {
			return httpcall.ProxyFor(r.URL, env)
		}},
		CheckRedirect: func(r *http.Request, via []*http.Request) error {
			if len(via) > 5 || !c.owns(r.URL) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
	return c, nil
}

func (c *client) owns(u *url.URL) bool {
	return u.Scheme == c.api.URL.Scheme && strings.EqualFold(u.Host, c.api.URL.Host)
}

// The media types of the API.
const (
	asJSON = "application/vnd.github+json"
	asDiff = "application/vnd.github.v3.diff"
	asRaw  = "application/vnd.github.raw"
)

const (
	maxAttempts = 4
	// maxWait is the longest pause for a rate limit. Past it, the user decides.
	maxWait = 90 * time.Second
)

// errMissing is in the chain of the error for what the server does not have.
var errMissing = errors.New("not found")

// get reads a path below the API, or a whole address on its server. It waits out
// short rate limits and outages.
func (c *client) get(ctx context.Context, path, accept string) (*httpcall.Response, error) {
	if strings.HasPrefix(path, "/") {
		path = strings.TrimRight(c.api.URL.String(), "/") + path
	}
	for attempt := 1; ; attempt++ {
		r, err := c.once(ctx, path, accept)
		wait := time.Duration(attempt) * 250 * time.Millisecond
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
		case r.OK() && len(r.Body) > fixture.MaxDiff:
			return nil, fmt.Errorf("%s sent more than %d MiB, which is too much for a fixture", c.api,
				fixture.MaxDiff>>20)
		case r.OK():
			return r, nil
		case isLimit(r):
			wait, err = max(limitWait(r), time.Second), fmt.Errorf("%s: the rate limit is used up", c.api)
			if wait > maxWait || attempt == maxAttempts {
				return nil, c.withRemedy(fmt.Errorf("%w; try again in %s", err, wait.Round(time.Second)))
			}
			c.notify(fmt.Sprintf("GitHub's rate limit is used up; waiting %s.", wait.Round(time.Second)))
		case r.Status >= http.StatusInternalServerError:
			err = c.refusal(r)
		default:
			return nil, c.refusal(r)
		}
		if attempt == maxAttempts {
			return nil, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
}

func (c *client) once(ctx context.Context, address, accept string) (*httpcall.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Accept": {accept}, "User-Agent": {"reviewtest"}}
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %s", c.api, c.api.Excerpt(cmp.Or(errors.Unwrap(err), err).Error()))
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, fixture.MaxDiff+1))
	if err != nil {
		return nil, fmt.Errorf("reading from %s: %w", c.api, err)
	}
	return &httpcall.Response{Status: resp.StatusCode, Header: resp.Header, Body: body}, nil
}

func isLimit(r *httpcall.Response) bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusForbidden &&
		(r.Header.Get("X-RateLimit-Remaining") == "0" || r.Header.Get("Retry-After") != "" ||
			strings.Contains(r.Text(), "rate limit"))
}

// limitWait returns how long a rate limit lasts. Where GitHub does not say, it
// asks for a minute.
func limitWait(r *httpcall.Response) time.Duration {
	if r.Header.Get("Retry-After") != "" {
		return r.Wait()
	}
	if reset, err := strconv.ParseInt(r.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil {
		return time.Until(time.Unix(reset+1, 0))
	}
	return time.Minute
}

func (c *client) refusal(r *httpcall.Response) error {
	var body struct{ Message string }
	_ = json.Unmarshal(r.Body, &body) // a gateway's page has no message
	said := fmt.Sprintf("%s answered %s", c.api, httpcall.StatusText(r.Status))
	switch r.Status {
	case http.StatusNotFound:
		return c.withRemedy(fmt.Errorf("%s: %w; check the address, and that the token may read the repository", c.api,
			errMissing))
	case http.StatusUnauthorized:
		return c.withRemedy(fmt.Errorf("%s; it needs a valid token", said))
	case http.StatusNotAcceptable:
		return fmt.Errorf("%s: the diff is too large for its API; save a part of it, and use add --diff", said)
	}
	if r.Status/100 == 3 {
		return fmt.Errorf("%s, and requests are not sent on to another host", said)
	}
	return fmt.Errorf("%s: %s", said, c.api.Excerpt(cmp.Or(body.Message, r.Text())))
}

func (c *client) withRemedy(err error) error {
	if c.token != "" {
		return err
	}
	return fmt.Errorf("%w (no token was sent: %s)", err, plain.Line(c.advice))
}

func (c *client) decode(r *httpcall.Response, v any) error {
	if err := json.Unmarshal(r.Body, v); err != nil {
		return fmt.Errorf("%s does not answer as GitHub's API does; check GITHUB_API_URL", c.api)
	}
	return nil
}

// list reads every page of a list.
func list[T any](ctx context.Context, c *client, path string) ([]T, error) {
	const maxPages = 100
	var all []T
	for next, pages := path+"?per_page=100", 0; next != ""; pages++ {
		if pages == maxPages {
			return nil, fmt.Errorf("%s: the list has more than %d pages", c.api, maxPages)
		}
		r, err := c.get(ctx, next, asJSON)
		if err != nil {
			return nil, err
		}
		var page []T
		if err := c.decode(r, &page); err != nil {
			return nil, err
		}
		all, next = append(all, page...), ""
		for link := range strings.SplitSeq(r.Header.Get("Link"), ",") {
			target, rel, _ := strings.Cut(link, ";")
			if !strings.Contains(rel, `rel="next"`) {
				continue
			}
			u, err := c.api.URL.Parse(strings.Trim(target, " <>"))
			if err != nil || !c.owns(u) {
				return nil, fmt.Errorf("%s put the next page on another host, where requests are not sent", c.api)
			}
			next = u.String()
		}
	}
	return all, nil
}
