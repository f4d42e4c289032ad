// Package field reads the fields of a finding from the many ways in which
// reviewers write them. What cannot be read comes back as the zero value.
package field

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/review"
)

// Severity reads a label such as "HIGH", "P1", "🟠 Major" or "Medium Severity".
func Severity(label string) review.Severity {
	if len(label) > 60 {
		return 0
	}
	if s := severityWord(label); s != 0 || label == "" {
		return s
	}
	var found review.Severity
	for _, word := range Words(label) {
		switch word {
		case "severity", "priority", "risk", "impact", "badge", "level", "issue", "issues", "security":
		default:
			s := severityWord(word)
			if s == 0 {
				return 0
			}
			found = max(found, s)
		}
	}
	return found
}

func severityWord(word string) review.Severity {
	switch word {
	case "critical", "blocker", "blockers", "fatal", "p0":
		return review.Critical
	case "high", "major", "error", "failure", "severe", "serious", "important", "blocking", "p1":
		return review.High
	case "medium", "med", "moderate", "warning", "warnings", "warn", "p2":
		return review.Medium
	case "low", "minor", "note", "suggestion", "p3":
		return review.Low
	case "info", "information", "informational", "notice", "hint", "trivial", "nit", "nits", "nitpick", "nitpicks",
		"none", "p4":
		return review.Info
	}
	return 0
}

// Words returns the runs of letters and digits in text, in lower case.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// maxCWEs is more than any one finding has.
const maxCWEs = 16

// CWEs returns the weaknesses that text names, each once and as "CWE-89".
func CWEs(text string) []string {
	var found []string
	for rest := text; len(found) < maxCWEs; {
		i := strings.IndexAny(rest, "cC")
		if i < 0 {
			break
		}
		after, ok := cutPrefixFold(rest[i:], "cwe")
		if !ok {
			rest = rest[i+1:]
			continue
		}
		var n int
		n, rest = cutNumber(strings.TrimLeft(after, "-_: "))
		if n == 0 {
			continue
		}
		if id := "CWE-" + strconv.Itoa(n); !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	return found
}

func hasCapital(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return 'A' <= r && r <= 'Z' })
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// Inherit gives f the file, severity and category of what it stands under, where
// it has none of its own.
func Inherit(f, shared review.Finding) review.Finding {
	f.File, f.Severity, f.Category = cmp.Or(f.File, shared.File), cmp.Or(f.Severity, shared.Severity),
		cmp.Or(f.Category, shared.Category)
	return f
}

// Join joins the parts that are not empty, leaving out repeats.
func Join(sep string, parts ...string) string {
	var joined string
	for i, part := range parts {
		switch {
		case part == "" || slices.Contains(parts[:i], part):
		case joined == "":
			joined = part
		default:
			joined += sep + part
		}
	}
	return joined
}

// Head returns at most the first n bytes of text, ending between characters.
func Head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && text[n]&0xC0 == 0x80 {
		n--
	}
	return text[:n]
}

// Set returns the set of the words in a list that is separated by space.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
