package message

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

// Defect returns the description in a fix's message, or "" if nothing shows that it tells
// of the defect. Words about the work, such as who sent which patch, cannot be listed. So
// a description has to name a kind of defect, a harm, or something in the fixed code.
// names are the words of that code.
func Defect(message string, names []string) string {
	description := Describe(message)
	if isRevert(description) && !GivesReason(message) {
		return ""
	}
	text := withoutPointers(advisory().ReplaceAllString(description, ""))
	kind := Kind(text)
	if kind != "" && !slices.Contains(broadKinds, kind) {
		return description
	}
	// Next to a ticket, which may hold all that there is to know, one shared word is too little.
	needed := 1
	if text != description {
		needed = 2
	}
	harm := kind != "" || slices.ContainsFunc(Words(text), IsHarmWord)
	if SaysNothing(text) || !harm && sharedStems(text, names) < needed {
		return ""
	}
	return description
}

// sharedStems counts the stems of a text that are in some names too, or in their parts.
func sharedStems(text string, names []string) int {
	own := map[string]bool{}
	for _, t := range prose.Scan(text) {
		if !t.IsStop() && len(Topics(t.Word)) > 0 {
			own[t.Stem] = true
		}
	}
	all := len(own)
	for _, t := range prose.ScanCode(strings.Join(names, " ")) {
		delete(own, t.Stem)
	}
	return all - len(own)
}

var (
	quoted = pattern(`".*"`)
	reason = pattern(`(?i)\b(?:because|since|due to|as it|which|caus(?:e[sd]|ing)|broke|breaks)\b.*`)
)

// GivesReason reports whether the message of a revert says why, and not only what it takes
// back. That takes a body, or a clause of its own in the subject.
func GivesReason(message string) bool {
	description := Describe(message)
	if isRevert(description) {
		description = reason().FindString(quoted().ReplaceAllString(description, ""))
	}
	return !SaysNothing(withoutPointers(description))
}

// namesTest matches a subject's first clause, up to a word for tests.
var namesTest = pattern(`(?i)^(?:[^,;.&+]*? )?tests?\b`)

// IsAboutTests reports whether a subject names a test as what is repaired, unlike
// one that comes along with the fix.
func IsAboutTests(subject string) bool {
	start := Words(namesTest().FindString(subject))
	return len(start) > 0 && !slices.ContainsFunc(start, func(w string) bool {
		return w == "and" || w == "with" || strings.HasPrefix(w, "add")
	})
}

// IsHarmWord reports whether a lower-case word names what a defect does.
func IsHarmWord(w string) bool {
	switch w {
	case "crash", "crashes", "panic", "segfault", "regression", "leak", "race", "deadlock", "hang", "corruption",
		"overflow", "wrong", "incorrect", "npe", "dereference", "injection", "xss", "csrf", "ssrf", "traversal",
		"bypass", "vulnerability", "cve", "security":
		return true
	}
	return false
}
