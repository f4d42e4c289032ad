package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A Kind says what a named value is, as far as its name and its shape can tell.
type Kind int

const (
	// Setting is no secret.
	Setting Kind = iota
	// Doubtful is named like a secret, but may well steer the reviewer, as MODEL_KEY=large
	// does.
	Doubtful
	// Credential only grants access, so another one makes no other reviewer.
	Credential
)

var (
	secretName = regexp.MustCompile(`(?i)(^|[^a-z])(keys?|auth|authorization|pass|pat|sig|cookie|dsn)($|[^a-z])|` +
		`apikey|token($|[^a-z])|secret|passw|passphrase|credential|[^a-z]pwd($|[^a-z])`)
	// credentialName matches the names that have no other meaning.
	credentialName = regexp.MustCompile(`(?i)((api|access|secret|private)[^a-z]?keys?|passw(or)?d|passphrase|pwd|` +
		`secret|token|credentials?|authorization|cookie|dsn)$`)
	// tokenCount matches the names in which a token is a unit of text.
	tokenCount = regexp.MustCompile(`(?i)^max[^a-z]?token$|token[^a-z]`)

	number    = regexp.MustCompile(`^-?(\d{1,9}|\d{0,9}\.\d+)[kKmM]?$`)
	boolean   = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|0|1)$`)
	longPiece = regexp.MustCompile(`[A-Za-z0-9+/]{16,}`)
)

// IsSecret reports whether the name of a variable, header or parameter marks its
// value as one that may be secret.
func IsSecret(name string) bool { return secretName.MatchString(name) }

// hasSecretStem is true of every name that IsSecret accepts, and is fast enough for each word of a file.
func hasSecretStem(name string) bool {
	name = strings.ToLower(name)
	stems := []string{"key", "auth", "pass", "pat", "sig", "cookie", "dsn", "token", "secret", "credential", "pwd"}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) })
}

// KindOf classes the value of a variable, header or parameter.
func KindOf(name, value string) Kind {
	value = strings.TrimSpace(value)
	switch {
	case !IsSecret(name), boolean.MatchString(value), number.MatchString(value) && tokenCount.MatchString(name):
		return Setting
	case credentialName.MatchString(name), looksGenerated(value):
		return Credential
	}
	return Doubtful
}

// looksGenerated reports whether a value has a long run of letters and digits, as the
// keys that services issue do, and names that people choose do not.
func looksGenerated(value string) bool {
	for _, piece := range longPiece.FindAllString(value, -1) {
		if hasDigit(piece) && !isPath(value) {
			return true
		}
	}
	return false
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func isPath(value string) bool {
	return strings.HasPrefix(value, "/") && strings.Count(value, "/") > 1 && !strings.ContainsAny(value, "+=")
}
