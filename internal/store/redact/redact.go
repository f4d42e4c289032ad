// Package redact keeps keys out of all that is stored or shown, even when a
// server or a reviewer echoes them.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// A Redactor knows a suite's secrets. The zero value knows none.
type Redactor struct {
	// secrets is longest first, so that none is left in part.
	secrets []string
}

// New collects the secrets in env, and those that the reviewers' settings name.
func New(env environ.Env, reviewers ...*config.Reviewer) *Redactor {
	r := &Redactor{}
	for _, pair := range env {
		// Among all of a machine's variables, short values are seldom keys.
		if name, value, _ := strings.Cut(pair, "="); len(value) >= 8 {
			r.addNamed(name, value)
		}
	}
	for _, rv := range reviewers {
		r.addWhole(env.Get(rv.APIKeyEnv))
		for _, vars := range []map[string]string{rv.Env, rv.Headers} {
			for name, value := range vars {
				r.addNamed(name, env.Expand(value))
			}
		}
		for _, value := range rv.Headers {
			for _, name := range environ.References(value) {
				if !number.MatchString(env.Get(name)) {
					r.addWhole(env.Get(name))
				}
			}
		}
		for _, address := range []string{env.Expand(rv.URL), env.Expand(rv.BaseURL)} {
			r.addWithin(address)
			r.add(queryCode(address))
		}
		for _, c := range []config.Command{rv.Command, rv.GitHubBot} {
			r.addCommand(c, env.With(rv.Env))
		}
	}
	slices.SortFunc(r.secrets, func(a, b string) int { return len(b) - len(a) })
	return r
}

// addCommand takes the secrets on a command line, and the passwords that its variables fill in.
func (r *Redactor) addCommand(c config.Command, env environ.Env) {
	line := c.Shell
	for _, arg := range c.Args {
		if !strings.HasPrefix(arg, "-") {
			arg = "'" + arg + "'"
		}
		line += " " + arg
	}
	r.addWithin(line)
	expanded := os.Expand(line, func(name string) string { return cmp.Or(env.Get(name), "$"+name) })
	for _, l := range logins(expanded) {
		r.addEscaped(l.secrets())
		r.add(l.header())
	}
}

// addNamed takes what is secret of a variable or a header.
func (r *Redactor) addNamed(name, value string) {
	r.addWithin(value)
	// Paths and numbers are often named like secrets.
	switch kind := KindOf(name, value); {
	case kind == Setting, isPath(value), kind == Doubtful && number.MatchString(value):
	default:
		r.addWhole(value)
	}
}

// addWhole takes a value that is secret, and the parts of it that may be echoed alone.
func (r *Redactor) addWhole(value string) {
	value = strings.TrimSpace(value)
	if words := strings.Fields(value); len(words) == 2 && isIdentifier(words[0]) {
		value = words[1] // what follows "Bearer"
	}
	r.add(value)
	for _, item := range items(value) {
		r.add(item)
	}
}

// addWithin takes the secrets that a text marks as such, as a URL does its password.
func (r *Redactor) addWithin(text string) {
	r.addEscaped(find(text))
	for _, l := range logins(text) {
		r.add(l.header())
	}
}

// addEscaped takes secrets that may be written with a URL's escapes.
func (r *Redactor) addEscaped(secrets []string) {
	for _, secret := range secrets {
		r.add(secret)
		if decoded, err := url.PathUnescape(secret); err == nil {
			r.add(decoded)
		}
	}
}

// add takes a secret in the spellings that an echo may have.
func (r *Redactor) add(secret string) {
	if isPlaceholder(secret) {
		return
	}
	quoted, _ := json.Marshal(secret) // a string always marshals
	for _, s := range []string{
		secret, string(quoted[1 : len(quoted)-1]), strings.ReplaceAll(secret, "/", `\/`),
		url.QueryEscape(secret), base64.RawStdEncoding.EncodeToString([]byte(secret)),
	} {
		if !slices.Contains(r.secrets, s) {
			r.secrets = append(r.secrets, s)
		}
	}
}

// Text returns s with every secret replaced by Mark. If s is JSON, so is the result.
func (r *Redactor) Text(s string) string { return r.TextExcept(s, func(string) bool { return false }) }

// TextExcept is Text, but leaves those secrets in s that turn out to be public.
func (r *Redactor) TextExcept(s string, public func(secret string) bool) string {
	for _, secret := range r.secrets {
		if strings.Contains(s, secret) && !public(secret) {
			s = strings.ReplaceAll(quoteNumbers(s, secret), secret, Mark)
		}
	}
	return s
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|[:,\[]\s*-?\d[\d.]*`)

// quoteNumbers turns each number of a JSON value in s into a string if it holds the
// secret, since Mark is no number.
func quoteNumbers(s, secret string) string {
	if strings.Trim(secret, "0123456789.") != "" || !strings.Contains(s, `":`) {
		return s
	}
	return jsonScalar.ReplaceAllStringFunc(s, func(scalar string) string {
		if scalar[0] == '"' || !strings.Contains(scalar, secret) {
			return scalar
		}
		at := strings.IndexAny(scalar, "-0123456789")
		return scalar[:at] + `"` + scalar[at:] + `"`
	})
}
