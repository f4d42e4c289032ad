package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// This file finds secrets by the text around them.

var (
	userInfo = regexp.MustCompile(`://([^\s/?#"']+)@`)
	scheme   = regexp.MustCompile(`(?i)\b(?:bearer|basic)\s+([\w.~+/=-]{8,})`)
	// A name is given a value in a query, a header, a connection string, an option or a
	// file of settings. A value that goes on with a bracket is code.
	assignment = regexp.MustCompile(`(?:([A-Za-z][\w.-]*)["']?[ \t]*[:=][ \t]*|--([\w-]+)[ \t]+)["']?`)
	literal    = regexp.MustCompile(`^[^\s"'&;,<>(){}\[\]$]+[(\[]?`)
	issuedKey  = regexp.MustCompile(`\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|AIza|AKIA|eyJ)[\w.-]{16,}`)
	// A hole is where a template or a shell puts the secret.
	hole     = regexp.MustCompile(`^(\$\w+|\$?\{.*\}|<.*>)$`)
	listItem = regexp.MustCompile(`[^\s"',;|\[\]{}]+`)
)

// find returns the secrets that text marks as such, as they are written there.
func find(text string) (secrets []string) {
	for _, m := range userInfo.FindAllStringSubmatch(text, -1) {
		user, password, _ := strings.Cut(m[1], ":")
		if password == "" || looksGenerated(user) {
			secrets = append(secrets, user)
		}
		secrets = append(secrets, password)
	}
	for _, m := range scheme.FindAllStringSubmatch(text, -1) {
		if isKeyLike(m[1]) {
			secrets = append(secrets, m[1])
		}
	}
	for _, at := range assignment.FindAllStringSubmatchIndex(text, -1) {
		name, value := text[max(at[2], at[4]):max(at[3], at[5])], literal.FindString(text[at[1]:])
		if strings.ContainsAny(value, "([") || isPath(value) {
			continue
		}
		kind := KindOf(name, value)
		if kind == Credential && !isIdentifier(value) || kind == Doubtful && isKeyLike(value) {
			secrets = append(secrets, value)
		}
	}
	for _, key := range issuedKey.FindAllString(text, -1) {
		if hasDigit(key) {
			secrets = append(secrets, key)
		}
	}
	return slices.DeleteFunc(secrets, func(s string) bool { return isPlaceholder(s) || hole.MatchString(s) })
}

// HoldsSecret reports whether a file's text seems to hold a password or a key.
func HoldsSecret(text string) bool {
	return strings.Contains(text, "PRIVATE KEY-----") || len(find(text)) > 0
}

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
