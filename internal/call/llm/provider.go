package llm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
)

// A provider is one model API.
type provider struct {
	// name is what stands before the slash in "provider/name".
	name string
	// baseURL is "" if every user has their own.
	baseURL string
	// domain is that of the provider's own servers, which need a key.
	domain string
	// keyEnvs are the variables to look for a key in, in order.
	keyEnvs []string

	// path returns the path to post to, given the base URL's path without a
	// final slash.
	path func(base string, query url.Values, model string) string
	// sign adds the provider's headers. The key may be "".
	sign   func(header http.Header, key string)
	encode func(m *model, req Request) any
	// join, if set, turns a body of server-sent events into the one that is sent unstreamed.
	join func(events []byte) []byte
	// decode reports false if a body holds an error, or is not a reply.
	decode func(body []byte) (Reply, bool)
	// verify, if set, rejects a reply that cannot be to the request as sent.
	verify func(m *model, req Request, reply Reply) error
}

var providers = []*provider{&openAI, &responses, &anthropic, &gemini, &azure, &ollama, &openRouter}

func (p *provider) hosts(u *url.URL) bool {
	return strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+p.domain)
}

// A model is the user's settings with "provider/name" taken apart.
type model struct {
	settings config.Model
	provider *provider
	name     string
}

func resolve(cfg config.Model) (model, error) {
	prefix, name, _ := strings.Cut(strings.TrimSpace(cfg.Model), "/")
	i := slices.IndexFunc(providers, func(p *provider) bool { return strings.EqualFold(p.name, prefix) })
	if i < 0 || name == "" {
		return model{}, badModel(cfg.Model, prefix, name)
	}
	m := model{settings: cfg, provider: providers[i], name: name}
	return m, m.check()
}

func badModel(written, prefix, name string) error {
	names := make([]string, len(providers))
	for i, p := range providers {
		names[i] = p.name
	}
	if name == "" {
		return fmt.Errorf("model %q is not of the form provider/name, such as openai/%s; the providers are %s",
			written, DefaultModel("openai"), strings.Join(names, ", "))
	}
	if near := suggest.Nearest(prefix, names); near != "" {
		return fmt.Errorf("model %q has the unknown provider %q; did you mean %q?", written, prefix, near)
	}
	return fmt.Errorf("model %q has the unknown provider %q; "+
		"use one of %s, or for a server that is compatible with OpenAI, openai/NAME and base_url",
		written, prefix, strings.Join(names, ", "))
}

func (m *model) check() error {
	switch t := m.settings.Temperature; {
	case m.settings.BaseURL == "" && m.provider.baseURL == "":
		return fmt.Errorf("%s needs base_url, such as https://RESOURCE.openai.azure.com", m.settings.Model)
	case t != nil && (*t < 0 || math.IsNaN(*t) || math.IsInf(*t, 0)):
		return errors.New("temperature must be a number of 0 or more; leave it out for the model's default")
	case m.settings.ContextWindow != 0 && m.provider != &ollama:
		return fmt.Errorf("context_window is for ollama only, and %s cannot set it; remove it", m.provider.name)
	}
	return nil
}

// address returns where requests go. A query in base_url is kept.
func (m *model) address(env environ.Env) (*httpcall.Address, error) {
	a, err := httpcall.ParseAddress(cmp.Or(m.settings.BaseURL, m.provider.baseURL), env)
	if err != nil {
		return nil, fmt.Errorf("base_url: %w", err)
	}
	a.URL.Path = m.provider.path(strings.TrimRight(a.URL.Path, "/"), a.URL.Query(), m.name)
	return a, nil
}

// without removes each suffix in turn, so that base_url may be the root of an
// API or the whole address of its endpoint.
func without(path string, suffixes ...string) string {
	for _, suffix := range suffixes {
		path = strings.TrimSuffix(path, suffix)
	}
	return path
}

func bearer(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}
