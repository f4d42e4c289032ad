package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// This file finds secrets by the text around them.

var (
	scheme    = regexp.MustCompile(`(?i)\b(?:bearer|basic)\s+([\w.~+/=-]{8,})`)
	issuedKey = regexp.MustCompile(`\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|AIza|AKIA|eyJ)[\w.-]{16,}`)
	// A hole is where a template or a shell puts the secret.
	hole     = regexp.MustCompile(`^(\$\w+|\$?\{.*\}|<.*>)$`)
	listItem = regexp.MustCompile(`[^\s"',;|\[\]{}]+`)
)

// find returns the secrets that text marks as such, as they are written there.
func find(text string) (secrets []string) {
	secrets = append(assigned(text), laidOut(text)...)
	for _, l := range logins(text) {
		secrets = append(secrets, l.secrets()...)
	}
	for _, m := range scheme.FindAllStringSubmatch(text, -1) {
		if isKeyLike(m[1]) {
			secrets = append(secrets, m[1])
		}
	}
	for _, key := range issuedKey.FindAllString(text, -1) {
		if hasDigit(key) {
			secrets = append(secrets, key)
		}
	}
	return slices.DeleteFunc(secrets, isNoSecret)
}

// isNoSecret reports whether s only stands where a secret would.
func isNoSecret(s string) bool { return isPlaceholder(s) || hole.MatchString(s) || s == Mark }

// HoldsSecret reports whether a file's text seems to hold a password or a key. Since nothing is
// cut from the text, it can suspect more than a Redactor does: in any syntax, a random string on
// the line of a name that marks a secret.
func HoldsSecret(text string) bool {
	for _, rest := range secretNames(text) {
		line, _, _ := strings.Cut(rest, "\n")
		if slices.ContainsFunc(longWord.FindAllString(line, -1), mixed.MatchString) {
			return true
		}
	}
	return strings.Contains(text, "PRIVATE KEY-----") || len(find(text)) > 0
}

var (
	longWord = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	// mixed needs more digits than a name such as sha256HexDigestOfFile has.
	mixed = regexp.MustCompile(`[A-Za-z](.*\d){4}`)
)

// items returns the secrets within the value of a secret variable: each key of a list,
// each value of a cookie, and what follows "Bearer".
func items(value string) (secrets []string) {
	for _, item := range listItem.FindAllString(value, -1) {
		_, after, _ := strings.Cut(strings.Replace(item, ":", "=", 1), "=")
		secrets = append(secrets, item, after)
	}
	return slices.DeleteFunc(secrets, func(s string) bool { return !isKeyLike(s) })
}

// queryCode returns the parameter by which an Azure function takes its key.
func queryCode(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Query().Get("code")
}

// isKeyLike tells a key from a word or a number beside it.
func isKeyLike(s string) bool {
	return len(s) >= 8 && hasDigit(s) && !number.MatchString(s) || len(s) >= 20 && !isIdentifier(s)
}

var identifier = regexp.MustCompile(`^([a-z_.]+|[A-Z_]+|[A-Z][a-z]+|[A-Za-z_]+(\.[A-Za-z_]+)+)$`)

// isIdentifier reports whether s reads as a word, or as the name of a variable.
func isIdentifier(s string) bool {
	return identifier.MatchString(s) && (len(s) < 12 || strings.ContainsAny(s, "_."))
}

// isPlaceholder reports whether a secret is a word such as "dummy" or "password".
// Removing a common word from findings would change how they match.
func isPlaceholder(secret string) bool {
	return len(secret) < 6 || len(secret) < 12 && strings.Trim(secret, "abcdefghijklmnopqrstuvwxyz") == ""
}
