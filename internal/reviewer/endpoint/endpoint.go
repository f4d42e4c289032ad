// Package endpoint is the url reviewer: an HTTP service that is posted a
// change and answers with its review.
package endpoint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

type endpoint struct {
	address *httpcall.Address
	client  *httpcall.Client
}

// Check says what is wrong with a URL, unless that depends on the environment.
func Check(url string) error {
	if len(environ.References(url)) > 0 {
		return nil
	}
	_, err := httpcall.ParseAddress(url, nil)
	return err
}

// New takes each ${NAME} in the URL and the headers from env. It makes no call.
func New(_ string, cfg *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	env = env.With(cfg.Env)
	address, err := httpcall.ParseAddress(cfg.URL, env)
	if err != nil {
		return nil, fmt.Errorf("url: %w", err)
	}
	header := http.Header{}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(cfg.Headers)) {
		value, err := address.Expand(strings.TrimSpace(cfg.Headers[name]), env)
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			errs = append(errs, fmt.Errorf("headers: %q is not a header's name; use letters, digits and hyphens", name))
		case err != nil:
			errs = append(errs, fmt.Errorf("headers: %s: %w", name, err))
		case !httpguts.ValidHeaderFieldValue(value):
			errs = append(errs,
				fmt.Errorf("headers: %s: the value holds a line break or a control character; remove it", name))
		}
		header.Set(name, value)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	client, err := httpcall.New(address, header, env)
	if err != nil {
		return nil, err
	}
	return &endpoint{address, client}, nil
}

func (e *endpoint) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	resp, err := e.client.Post(ctx, req.Change)
	switch {
	case err != nil:
		return reviewer.Answer{}, err
	case !resp.OK() || resp.IsPage() || resp.Status == http.StatusAccepted:
		// A sign-in page, or word that the job is queued, would otherwise be read as prose.
		return reviewer.Answer{}, e.failure(resp)
	case resp.Oversize() != "":
		return reviewer.Answer{Invalid: resp.Oversize()}, nil
	}
	return reviewer.Answer{Text: textfile.Decode(resp.Body)}, nil
}

func (e *endpoint) failure(resp *httpcall.Response) error {
	message := fmt.Sprintf("%s answered %s", e.address, httpcall.StatusText(resp.Status))
	if said := e.address.Excerpt(resp.Text()); said != "" {
		message += " (" + said + ")"
	}
	switch {
	case resp.OK():
		message += ", which is no review; check url, and the credentials in headers"
	case resp.Status == http.StatusUnauthorized || resp.Status == http.StatusForbidden:
		message += "; check the credentials in headers"
	case resp.Status == http.StatusNotFound || resp.Status == http.StatusMethodNotAllowed:
		message += "; check that url is the address that takes a POST"
	}
	return &call.Error{Kind: httpcall.Kind(resp.Status), Wait: resp.Wait(), Err: errors.New(message)}
}

func (e *endpoint) Close() error {
	e.client.Close()
	return nil
}
