package snapshot

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// This file holds what is needed to compare with a snapshot of the first release. Baselines
// depend on it, so it must not follow later changes to what counts as a secret.

var oldSecretName = regexp.MustCompile(`(?i)(^|[^a-z])(keys?|auth|authorization|pass|pat|sig|cookie|dsn)($|[^a-z])|` +
	`apikey|token($|[^a-z])|secret|passw|credential`)

// oldEnvDigests returns what the EnvDigest of the first release may have been. That release
// removed only some of the secrets within values: chiefly those that are a variable of their own.
func oldEnvDigests(r *config.Reviewer, env environ.Env, secrets *redact.Redactor) []string {
	known := map[string]bool{env.Get(r.APIKeyEnv): true}
	for _, pair := range env.With(r.Env) {
		if name, value, _ := strings.Cut(pair, "="); oldSecretName.MatchString(name) {
			known[value] = true
		}
	}
	for _, header := range r.Headers {
		for _, name := range environ.References(header) {
			known[env.Get(name)] = true
		}
	}
	withoutKnown := func(value string) string {
		return secrets.TextExcept(value, func(secret string) bool { return !known[secret] })
	}
	whole := func(value string) string { return value }
	return []string{oldEnvDigest(r, env, secrets.Text), oldEnvDigest(r, env, withoutKnown), oldEnvDigest(r, env, whole)}
}

func oldEnvDigest(r *config.Reviewer, env environ.Env, clean func(value string) string) string {
	var values []string
	resolve := func(name, value string) {
		for _, ref := range environ.References(value) {
			if !oldSecretName.MatchString(name) && !oldSecretName.MatchString(ref) && !slices.Contains(places, ref) {
				values = append(values, ref, clean(env.Get(ref)))
			}
		}
	}
	for _, vars := range []map[string]string{r.Env, r.Headers} {
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			values = append(values, name, vars[name])
			resolve(name, vars[name])
		}
	}
	resolve("", r.URL+r.BaseURL)
	if len(values) == 0 {
		return ""
	}
	return digest(values)
}

// oldEnvDiffers reports whether the values of env are known to differ between two snapshots,
// of which at least one is of the first release.
func oldEnvDiffers(a, b *Snapshot) bool {
	if a.Method > b.Method {
		a, b = b, a
	}
	if a.Method == b.Method {
		return a.EnvDigest != b.EnvDigest
	}
	return b.oldEnvDigests != nil && !slices.Contains(b.oldEnvDigests, a.EnvDigest)
}

// sameText compares a setting or a prompt of two snapshots. If they are of mixed releases,
// one may have a word where the other has removed it as a secret.
func sameText(a, b string, mixed bool) bool {
	covers := func(redacted, whole string) bool {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(redacted), regexp.QuoteMeta(redact.Mark), `\S+`)
		matched, _ := regexp.MatchString(`\A`+pattern+`\z`, whole) // too long a pattern matches nothing
		return matched
	}
	return a == b || mixed && strings.Contains(a+b, redact.Mark) && (covers(a, b) || covers(b, a))
}
