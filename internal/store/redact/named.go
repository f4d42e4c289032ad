package redact

import (
	"iter"
	"regexp"
	"strings"
)

// This file finds the values that a text gives to names that mark a secret.

var (
	// A name is given a value in a query, a header, a connection string, an option or a
	// file of settings. A value that goes on with a bracket is code.
	assignment = regexp.MustCompile(`(?:([A-Za-z][\w.-]*)["']?[ \t]*[:=][ \t]*|--([\w-]+)[ \t]+)["']?`)
	literal    = regexp.MustCompile(`^[^\s"'&;,<>(){}\[\]$]+[(\[]?`)
	// In quotes, a value may have the marks that would otherwise end it.
	quotedLiteral = regexp.MustCompile(`^(?:"([^\s"$({][^\s"]*)"|'([^\s'$({][^\s']*)')`)

	camelCase = regexp.MustCompile(`([a-z])([A-Z])`)
	// layouts matches the other ways from the end of a name to its value. Each has one group.
	layouts = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?: [^<>\n]*)?>\s*(?:<!\[CDATA\[)?([^\s<\]]+)[\s\]>]*</`, // <key>a</key>
		`["']?\s*(?:=>|:=|[:=])\s*[\[(]\s*(["'][^\])]*)`,          // keys = ["a", "b"]
		`:[ \t]*\[([^\]]*)`,                                   // keys: [a, b]
		`:[ \t]*((?:\r?\n[ \t]*- +\S+)+)`,                     // keys:, then "- a" on each line
		`:[ \t]*(?:[>|][-+]?[ \t]*)?\r?\n[ \t]+(\S+)`,         // key: >-, then the value
		`["']\s*,\s*(?:default\s*=\s*)?` + inQuotes,           // getenv("KEY", "a")
		`["'\])]*\s*(?:or|\|\||\?\?|\?:|=>|:=)\s*` + inQuotes, // env.KEY || "a", key := "a"
		`(?::[ \t]*|[ \t]+)[\w&\[\]| ]+=[ \t]*` + inQuotes,    // key: str = "a"
		`:[-=]([^\s}]+)\}`,                                    // ${KEY:-a}
		`["']?,?\s+["']?[vV]alue["']?[ \t]*[:=][ \t]*(\S+)`,   // name: KEY, then value: a
	}, "|") + `)`)
	layoutItem = regexp.MustCompile("[^\\s\"'`,]+")
)

const inQuotes = "[\"'`]([^\\s\"'`]+)[\"'`]"

// maxLayout is how far after its name a value is looked for, in bytes.
const maxLayout = 2000

// assigned returns the secrets in name=value, name: value and --name value.
func assigned(text string) (secrets []string) {
	for _, at := range assignment.FindAllStringSubmatchIndex(text, -1) {
		name := text[max(at[2], at[4]):max(at[3], at[5])]
		if !hasSecretStem(name) {
			continue
		}
		value := literal.FindString(text[at[1]:])
		if m := quotedLiteral.FindStringSubmatch(text[at[1]-1:]); m != nil && credentialName.MatchString(name) {
			if whole := m[1] + m[2]; whole != value && isKeyLike(whole) && !isPath(whole) && !isCode(whole) {
				secrets = append(secrets, whole)
			}
		}
		if strings.ContainsAny(value, "([") || isPath(value) {
			continue
		}
		if isCredential(name, value) && !isIdentifier(value) || KindOf(name, value) == Doubtful && isKeyLike(value) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// laidOut returns the secrets that follow their names in one of the layouts. Code and prose have
// the same layouts, so a value must also look like a key.
func laidOut(text string) (secrets []string) {
	for name, rest := range secretNames(text) {
		m := layouts.FindStringSubmatch(rest)
		if m == nil {
			continue
		}
		for _, value := range layoutItem.FindAllString(strings.Join(m[1:], ""), -1) {
			if isCredential(name, value) && isKeyLike(value) && !isPath(value) && !isCode(value) &&
				!variableName.MatchString(value) {
				secrets = append(secrets, value)
			}
		}
	}
	return secrets
}

// secretNames yields each name in text that may mark a secret, in the singular, with what follows it.
func secretNames(text string) iter.Seq2[string, string] {
	return func(yield func(name, rest string) bool) {
		start := 0
		for end := range len(text) + 1 {
			if end < len(text) && isNameByte(text[end]) {
				continue
			}
			name := text[start:end]
			start = end + 1
			if !hasSecretStem(name) {
				continue
			}
			if !IsSecret(name) {
				name = strings.TrimRight(snakeCase(name), "sS")
			}
			if IsSecret(name) && !yield(name, text[end:min(len(text), end+maxLayout)]) {
				return
			}
		}
	}
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '-'
}

// isCredential also reads names such as AccountKey. KindOf cannot, since a reviewer's stored
// identity depends on the kind of each variable.
func isCredential(name, value string) bool {
	return KindOf(name, value) == Credential || KindOf(snakeCase(name), value) == Credential
}

func snakeCase(name string) string { return camelCase.ReplaceAllString(name, "${1}_$2") }

var (
	code         = regexp.MustCompile(`^[\w.]+[(\[].*[)\]]$|\{\w*\}|\$[({]|^\$|:$`)
	variableName = regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
)

// isCode reports whether a value is a call, a template or the key of a nested setting.
func isCode(value string) bool { return code.MatchString(value) }
