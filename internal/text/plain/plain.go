// Package plain makes untrusted text safe to print. Reviewers' answers, diffs
// and file names pass through it on their way to a terminal or a CI log.
package plain

import (
	"fmt"
	"strings"
)

// Text keeps the lines and tabs of s, drops colour codes, replaces whatever else a
// terminal or a CI runner would act on, and names the characters that cannot be seen.
// A second call changes nothing.
func Text(s string) string {
	s = reveal(StripColours(s))
	// Runners take "##[" and "##vso[" as a command anywhere in a line, and "::"
	// at its start.
	s = strings.ReplaceAll(strings.ReplaceAll(s, "##[", "## ["), "##vso[", "## vso[")
	if !strings.Contains(s, "::") {
		return s
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = strings.Replace(line, "::", ": :", 1)
		}
	}
	return strings.Join(lines, "\n")
}

// Line is Text on one line, with runs of white space made one space.
func Line(s string) string {
	if isLine(s) {
		return s
	}
	return Text(strings.Join(strings.Fields(s), " "))
}

// isLine quickly recognises most of the texts that Line would leave as they are.
func isLine(s string) bool {
	last := byte(' ')
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == last && (c == ' ' || c == '#' || c == ':') {
			return false
		}
		last = c
	}
	return last != ' '
}

// Clip returns Line(s), cut to at most n characters.
func Clip(s string, n int) string {
	// White space aside, no more than this can show.
	s = Line(s[:min(len(s), 64*n)])
	count := 0
	for i := range s {
		count++
		if count == n && len([]rune(s[i:])) > 1 {
			return strings.TrimRight(s[:i], " ") + "…"
		}
	}
	return s
}

// Count returns n with its noun, as in "1 trial" and "2 trials".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins at most limit items with commas, and counts the rest.
func List(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Percent formats a share as a whole percentage. Only none is 0%, and only all
// is 100%.
func Percent(share float64) string {
	const epsilon = 1e-9
	percent := 100 * share
	if share > epsilon && share < 1-epsilon {
		percent = min(max(percent, 1), 99)
	}
	return fmt.Sprintf("%.0f%%", percent)
}
