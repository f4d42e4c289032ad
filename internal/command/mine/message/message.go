// Package message reads what people write about defects, in commit messages and
// review comments.
package message

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// A Reference names a commit by a hash, its subject or both; or by the number of
// its pull request.
type Reference struct{ Hash, Subject, Pull string }

const cause = `\b(?:introduced|caused|broken|broke|regressed|regression)\s+(?:in|by|with|from|since|after)\s+`

const commitName = `(?:(?:the )?(?:commit|revision|rev)s?:?\s+)?(?:\S+/commits?/|` +
	`[\w./-]+@)?[\x60(\[]?([0-9a-f]{7,64})\b(?:\s+\("(.+)"\))?`

var (
	trailer = pattern(`(?im)^[ \t]*(?:fixes|regressed-by|introduced-by|introduced-in|caused-by|broken-by):?\s+` +
		commitName)
	reverts  = pattern(`(?i)\breverts\s+` + commitName)
	causedBy = pattern(`(?i)` + cause + commitName)
	broke    = pattern(`(?i)(?:^|\s)` + commitName +
		`[\x60)\]]?\s+(?:\w+ly\s+)?(?:broke|introduced an? (?:bug|regression)|caused)\b`)
	pull     = pattern(`(?i)` + cause + `(?:PR |pull request )?(?:#|\S+/pull/)(\d+)`)
	reverted = pattern(`^Revert "(.+)"(?: \(#\d+\))?$`)
)

// NamedCauses returns the commits that a message holds responsible for the defect
// that it fixes, in a Fixes trailer, as a revert or in so many words.
func NamedCauses(message string) []Reference {
	var refs []Reference
	for _, re := range []*regexp.Regexp{trailer(), reverts(), causedBy(), broke()} {
		for _, m := range re.FindAllStringSubmatch(message, 10) {
			refs = append(refs, Reference{Hash: m[1], Subject: m[2]})
		}
		if len(refs) > 0 {
			break
		}
	}
	subject, _, _ := strings.Cut(message, "\n")
	if m := reverted().FindStringSubmatch(strings.TrimSpace(subject)); m != nil && len(refs) <= 1 {
		refs = append(refs, Reference{})[:1]
		refs[0].Subject = m[1]
	}
	if m := pull().FindStringSubmatch(message); m != nil && len(refs) == 0 {
		return []Reference{{Pull: m[1]}}
	}
	return refs
}

var regression = pattern(`(?i)\b(?:regress(?:ion|ed)|broke|stopped working|no longer works?|(?:previous|last|` +
	`recent) (?:commit|change|refactor\w*))\b`)

// IsRegression reports whether a fix's message says that the code used to work.
func IsRegression(message string) bool {
	return regression().MatchString(strings.ReplaceAll(strings.ToLower(message), "regression test", ""))
}

var sentence = pattern(`(?s).+?(?:[.!?](?:\s+|$)|$)`)

// FirstSentences returns, on one line, as many of the first sentences as fit in limit
// characters.
func FirstSentences(text string, limit int) string {
	var out string
	for _, s := range sentence().FindAllString(plain.Clip(text, 4*limit), -1) {
		if out != "" && utf8.RuneCountInString(out+s) > limit {
			break
		}
		out += s
	}
	return plain.Clip(out, limit)
}

// Words returns the lower-case words of text.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '_'
	})
}

// Topics returns the distinct words of text that say what it is about.
func Topics(text string) []string {
	words := slices.DeleteFunc(Words(text), func(w string) bool {
		switch w {
		case "the", "and", "for", "with", "from", "that", "this", "when", "not", "was", "are", "but", "has", "have",
			"can", "should", "into", "only", "some", "add", "use", "make", "fix", "fixes", "fixed", "bug", "issue",
			"error", "update", "change", "commit", "revert", "introduced", "regression", "code":
			return true
		}
		return len(w) < 3
	})
	slices.Sort(words)
	return slices.Compact(words)
}

// Vague reports whether a description says too little to recognise a finding by.
func Vague(description string) bool {
	return SaysNothing(description) || len(Topics(description)) < 3
}

// SaysNothing reports whether a description does not even tell what the defect is
// about: besides a ticket or an advisory, it names no more than one thing.
func SaysNothing(description string) bool {
	topics := slices.DeleteFunc(Topics(advisory().ReplaceAllString(description, "")), func(w string) bool {
		return strings.Trim(w, "0123456789") == ""
	})
	return len(topics) < 2
}

var advisory = pattern(`(?i)\b(?:cve|ghsa)(?:-\w+)+`)

// Hints reports whether a title would tell a reviewer to expect a defect.
func Hints(title string) bool {
	return Kind(title) != "" || slices.ContainsFunc(Words(title), func(w string) bool {
		switch w {
		case "bug", "bugs", "buggy", "fix", "fixes", "fixed", "hotfix", "bugfix", "revert", "regression", "broken",
			"break", "breaks", "unsafe", "insecure", "vulnerable", "wrong", "incorrect", "defect", "flaw", "oops",
			"hack", "cve", "guilty", "culprit":
			return true
		}
		return false
	})
}

// IsProse reports whether the content of a string is a sentence for people, unlike
// a query, a pattern or a format, which have signs of their own.
func IsProse(text string) bool {
	return len(strings.Fields(text)) >= 4 && !strings.ContainsAny(text, `=<>*|\^$%{}?`)
}
