// Package redact keeps keys out of all that is stored or shown, even when a
// server or a reviewer echoes them.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

var secretName = regexp.MustCompile(`(?i)(^|[^a-z])(keys?|auth|authorization|pass|pat|sig|cookie|dsn)($|[^a-z])|` +
	`apikey|token($|[^a-z])|secret|passw|credential`)

// IsSecret reports whether the name of a variable, header or parameter marks its
// value as secret.
func IsSecret(name string) bool { return secretName.MatchString(name) }

// A Redactor knows a suite's secrets. The zero value knows none.
type Redactor struct {
	// secrets is longest first, so that none is left in part.
	secrets []string
}

// New collects the secrets in env, and those that the reviewers' settings name.
func New(env environ.Env, reviewers ...*config.Reviewer) *Redactor {
	r := &Redactor{}
	for _, pair := range env {
		// Among all of a machine's variables, paths are often named like secrets.
		if name, value, _ := strings.Cut(pair, "="); len(value) >= 8 && IsSecret(name) && !isPath(value) {
			r.add(value)
		}
	}
	for _, rv := range reviewers {
		r.add(env.Get(rv.APIKeyEnv))
		for _, vars := range []map[string]string{rv.Env, rv.Headers} {
			for name, value := range vars {
				value = env.Expand(value)
				if IsSecret(name) && !isPath(value) {
					r.add(value[strings.LastIndexByte(strings.TrimSpace(value), ' ')+1:]) // what follows "Bearer"
				}
			}
		}
		for _, value := range rv.Headers {
			for _, name := range environ.References(value) {
				r.add(env.Get(name))
			}
		}
		r.addURL(env.Expand(rv.URL))
		r.addURL(env.Expand(rv.BaseURL))
	}
	slices.SortFunc(r.secrets, func(a, b string) int { return len(b) - len(a) })
	return r
}

func isPath(value string) bool {
	return strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 && !strings.ContainsAny(value, "+=")
}

func (r *Redactor) addURL(address string) {
	u, err := url.Parse(address)
	if err != nil {
		return
	}
	password, given := u.User.Password()
	if !given {
		password = u.User.Username()
	}
	r.add(password)
	for name, values := range u.Query() {
		if IsSecret(name) || name == "code" {
			r.add(values[0])
		}
	}
}

// add takes a secret in the spellings that an echo may have. Placeholders such
// as "dummy" or "password" are left alone: removing a common word from findings
// would change how they match.
func (r *Redactor) add(secret string) {
	secret = strings.TrimSpace(secret)
	if len(secret) < 6 || len(secret) < 12 && strings.Trim(secret, "abcdefghijklmnopqrstuvwxyz") == "" {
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

// Text returns s with every secret replaced by Mark.
func (r *Redactor) Text(s string) string { return r.TextExcept(s, func(string) bool { return false }) }

// TextExcept is Text, but leaves those secrets in s that turn out to be public.
func (r *Redactor) TextExcept(s string, public func(secret string) bool) string {
	for _, secret := range r.secrets {
		if strings.Contains(s, secret) && !public(secret) {
			s = strings.ReplaceAll(s, secret, Mark)
		}
	}
	return s
}
