package message

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match/category"
)

// Kind guesses the kind of defect that a text is about, as the category table
// names it, or returns "". The first specific kind wins over any broad one.
func Kind(text string) string {
	words := Words(text[:min(len(text), 2000)])
	broad := ""
	for i := range words {
		// What leaks across or into something is state, and no resource that is lost.
		if strings.HasPrefix(words[i], "leak") && i+1 < len(words) && slices.Contains(directions, words[i+1]) {
			continue
		}
		for n := min(4, len(words)-i); n > 0; n-- {
			switch kind := kindOf(strings.Join(words[i:i+n], " "), n); {
			case kind == "":
				continue
			case slices.Contains(broadKinds, kind):
				if broad == "" || broad == "security" {
					broad = kind
				}
			default:
				return kind
			}
			break
		}
	}
	return broad
}

// kindOf returns the kind that a phrase of n words names. The category table is
// made for labels; in running text most of its single words mean something else.
func kindOf(phrase string, n int) string {
	switch phrase {
	case "cve", "ghsa", "exploit":
		return "security"
	case "nullpointerexception", "nullreferenceexception", "nonetype", "null deref", "null ptr", "is none",
		"is null", "is nil", "returns none", "returns null", "returns nil", "is undefined", "of undefined":
		return "null-handling"
	case "leaks", "leaked", "leaking", "memleak", "never closed", "not closed":
		return "resource-leak"
	case "racy", "races":
		return "race-condition"
	case "uaf", "overread", "overrun":
		return "memory-safety"
	case "swallowed", "swallowing", "swallows":
		return "swallowed-error"
	case "not awaited", "never awaited", "unawaited":
		return "missing-await"
	case "unauthorized", "unauthorised", "permission check", "ownership check":
		return "authorization"
	case "parameterize", "parameterise", "parameterized query", "parameterized queries", "parameterised query",
		"parameterised queries":
		return "sql-injection"
	case "divide by zero", "zerodivisionerror", "underflow":
		return "arithmetic"
	case "hardcoded", "hard coded":
		return ""
	}
	if n == 1 && !slices.Contains(telling, phrase) {
		return ""
	}
	kind := category.Kind(phrase)
	if slices.Contains(notDefects, kind) || n > 1 && kind == "security" && !strings.HasPrefix(phrase, "cwe") {
		return ""
	}
	return kind
}

// broadKinds name a field more than a defect.
var broadKinds = []string{"security", "injection", "auth", "concurrency", "performance", "error-handling",
	"input-validation"}

var directions = []string{"across", "between", "into", "to"}

var telling = []string{
	"security", "vulnerability", "injection", "sqli", "rce", "ssti", "xss", "xxe", "ssrf", "csrf", "idor", "redos",
	"authorization", "authorisation", "deserialization", "npe", "null", "nil", "overflow", "rounding", "race", "toctou",
	"deadlock", "await", "leak", "n+1", "performance", "concurrency", "validation",
}

var notDefects = []string{"correctness", "maintainability", "style", "naming", "formatting", "duplication",
	"complexity", "dead-code", "documentation", "testing"}

// IsSecurity reports whether a kind is one of vulnerability.
func IsSecurity(kind string) bool {
	return kind != "" && kind != "input-validation" && category.New(nil).Relate(kind, "security") == category.Within
}
