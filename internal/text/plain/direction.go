package plain

import (
	"regexp"
	"strings"
	"unicode"
)

// These characters set a text apart from what is around it, and give it a direction.
const (
	startRight = "\u2067"
	startLeft  = "\u2066"
	endIsolate = "\u2069"
)

const rightToLeft = `[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}\p{Adlam}]`

var (
	rightToLeftLetter = regexp.MustCompile(rightToLeft)
	rightToLeftRun    = regexp.MustCompile(rightToLeft + `(?:[^\pL"]*` + rightToLeft + `)*\pM*`)
	codeInProse       = regexp.MustCompile("`[^`]+`|" + `\w[\w.]*\(\)`)
)

// Isolate prepares the result of Line for a browser. It marks what is written from right
// to left, such as a quoted comment in Arabic, so that its words keep their order and
// the numbers and punctuation around it stay in place. It is not for terminals, many of
// which would print the marks.
func Isolate(line string) string {
	if isLine(line) || !rightToLeftLetter.MatchString(line) {
		return line
	}
	runs := func(s string) string { return rightToLeftRun.ReplaceAllString(s, startRight+"$0"+endIsolate) }
	start, end := strings.Index(line, `"`)+1, strings.LastIndex(line, `"`)
	switch {
	case start < end && mostlyRightToLeft(line[start:end]) && !mostlyRightToLeft(line[:start]):
		return runs(line[:start]) + fromTheRight(line[start:end]) + runs(line[end:])
	case mostlyRightToLeft(line):
		return fromTheRight(line)
	}
	return runs(line)
}

// fromTheRight marks right-to-left prose, in which a piece of code still reads from the left.
func fromTheRight(s string) string {
	return startRight + codeInProse.ReplaceAllString(s, startLeft+"$0"+endIsolate) + endIsolate
}

// mostlyRightToLeft counts words. The first letter would mislead, since a comment in any
// language often starts with a name from the code.
func mostlyRightToLeft(s string) bool {
	lead := 0
	for word := range strings.FieldsSeq(s) {
		if rightToLeftLetter.MatchString(word) {
			lead++
		} else if strings.ContainsFunc(word, unicode.IsLetter) {
			lead--
		}
	}
	return lead > 0
}
