package carve

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// repairs gives the kinds of defect that show in the lines which a fix adds.
var repairs = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"missing-await":  regexp.MustCompile(`\bawait\b`),
		"null-handling":  regexp.MustCompile(`\bis (?:not )?None\b|[!=]= *(?:null|NULL|nullptr|undefined)\b|\?\.\w`),
		"race-condition": regexp.MustCompile(`\.R?[lL]ock\(|_lock\w*\(|\bsynchronized\b`),
		"deadlock":       regexp.MustCompile(`\.R?[uU]nlock\(|_unlock\w*\(`),
		"resource-leak":  regexp.MustCompile(`\.[cC]lose\(\)|\bk?free\(|\bfclose\(`),
	}
})

// kindOfRepair guesses the kind of defect from a small fix, or returns "".
func kindOfRepair(patch string) string {
	text := map[byte]string{}
	// In a longer fix, a sign is as likely to be a detail of the new code.
	const small, fewLines = 4000, 6
	for _, f := range diff.Parse(patch[:min(len(patch), small)]) {
		for _, h := range f.Hunks {
			for _, l := range h.Lines {
				text[l.Op] += l.Text + "\n"
			}
		}
	}
	var kinds []string
	few := strings.Count(text['+']+text['-'], "\n") <= fewLines
	for kind, sign := range repairs() {
		if few && sign.MatchString(text['+']) && !sign.MatchString(text['-']) {
			kinds = append(kinds, kind)
		}
	}
	if len(kinds) == 2 && slices.Contains(kinds, "race-condition") { // a new lock comes with its release
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "deadlock" })
	}
	if bindsQuery(text['-'], text['+']) {
		kinds = append(kinds, "sql-injection")
	}
	if len(kinds) != 1 || len(patch) > small {
		return ""
	}
	return kinds[0]
}

var builtQuery = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:select|update|delete)\b.*\bwhere\b.*(?:["'] *(?:%|\+|\.format\()|\{\w)`)
})

var boundQuery = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bwhere\b.*(?:=|like|in) *\(?(?:\?|\$\d|:\w|%s)`)
})

// bindsQuery reports whether a query that was put together from values now has
// placeholders for them.
func bindsQuery(before, after string) bool {
	return builtQuery().MatchString(before) && !builtQuery().MatchString(after) && boundQuery().MatchString(after)
}
