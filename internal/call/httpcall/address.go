package httpcall

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const (
	maxExcerpt = 500
	// minSecret keeps a value such as "1" or "v2" from being blanked out
	// wherever it happens to occur.
	minSecret = 6
)

// An Address is a URL that may hold credentials. Only String is fit to print.
type Address struct {
	// URL may be changed until the address is given to New.
	URL     *url.URL
	shown   string
	secrets []string
}

// ParseAddress reads an http or https URL, taking each ${NAME} from env.
func ParseAddress(written string, env environ.Env) (*Address, error) {
	written = strings.TrimSpace(written)
	a := &Address{shown: public(written)}
	expanded, err := a.Expand(written, env)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(expanded)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, fmt.Errorf("%q is not an HTTP address; write it as http://host:port/path or https://host/path",
			a.shown)
	}
	a.URL = u
	if u.User != nil {
		password, _ := u.User.Password()
		a.Hide(cmp.Or(password, u.User.Username()))
		a.Hide(base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password)))
	}
	for name, values := range u.Query() {
		if name != "api-version" {
			a.Hide(values...)
		}
	}
	return a, nil
}

// String returns the address as it was written, less its user, password and
// query.
func (a *Address) String() string { return a.shown }

// public works on text, because an address that does not parse is shown too.
func public(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if ok {
		scheme += "://"
	} else {
		scheme, rest = "", address
	}
	// A password may hold an unescaped "/" or "#", so the last "@" counts,
	// unless it is in a query.
	at := strings.LastIndexByte(rest, '@')
	if query := strings.IndexByte(rest, '?'); query >= 0 && query < at && strings.Contains(rest[query:at], "=") {
		at = strings.LastIndexByte(rest[:query], '@')
	}
	rest = rest[at+1:]
	if i := strings.IndexAny(rest, "?#"); i >= 0 {
		rest = rest[:i]
	}
	return scheme + rest
}

// Expand replaces each ${NAME} in text with its value, which it hides from
// excerpts. A name without a value is an error.
func (a *Address) Expand(text string, env environ.Env) (string, error) {
	var trimmed environ.Env
	for _, name := range environ.References(text) {
		// A secret pasted into a CI setting often ends in a line break.
		value := strings.TrimSpace(env.Get(name))
		if value == "" {
			return "", fmt.Errorf("the environment variable %s is not set; export it before the run", name)
		}
		trimmed = append(trimmed, name+"="+value)
		a.Hide(value)
	}
	return trimmed.Expand(text), nil
}

// Hide keeps secrets out of excerpts, for servers that echo the request.
func (a *Address) Hide(secrets ...string) {
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			a.secrets = append(a.secrets, secret, url.QueryEscape(secret), url.PathEscape(secret))
		}
	}
	// One secret may hold another.
	slices.SortFunc(a.secrets, func(x, y string) int { return len(y) - len(x) })
}

// Excerpt returns the start of a server's text, on one line and without the
// secrets that were sent to it.
func (a *Address) Excerpt(text string) string {
	for _, secret := range a.secrets {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	var b strings.Builder
	for word := range strings.FieldsSeq(text) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		if room := maxExcerpt - b.Len(); len(word) > room {
			b.WriteString(word[:max(room, 0)] + "...")
			break
		}
		b.WriteString(word)
	}
	return strings.ToValidUTF8(b.String(), "")
}
