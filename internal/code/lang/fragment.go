package lang

import "strings"

// ScannerFor returns a scanner for lines from the middle of a file, such as one
// side of a hunk. It has read none of them, but has guessed from them whether they
// start inside a block comment or a docstring. Prefer Scanner where the whole file
// is known: a comment with no mark in sight looks like code.
func (l Language) ScannerFor(lines []string) *Scanner {
	s := l.Scanner()
	if f, ok := s.syntax.blockComment(); ok && l.startsInComment(f, lines) {
		s.open = []frame{{form: f, class: Comment}}
	}
	if s.syntax.docstrings && startsInDocstring(lines) {
		s.open = []frame{{form: tripleDouble, class: Docstring}}
	}
	return s
}

// startsInComment looks for an end mark that nothing started, or else for a star
// at the start of every line.
func (l Language) startsInComment(f form, lines []string) bool {
	asCode := l.Scanner()
	stars, others := 0, 0
	for _, line := range lines {
		line = strings.TrimSpace(line)
		classes := asCode.Line(line)
		starred := f.end == "*/" && (line == "*" || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "*/"))
		start, end := strings.Index(line, f.start), strings.Index(line, f.end)
		switch {
		case starred && others == 0 && end >= 0:
			return true
		case starred:
			stars++
		case start >= 0 && (end < 0 || start < end):
			return false
		case line != "":
			others++
		}
		// An end mark counts if it is alone, or ends a line of what would be code. In
		// Lua, the latter is more likely to close two indexes.
		alone := strings.TrimLeft(line, "- ") == strings.TrimLeft(f.end, "-") && end >= 0
		if alone || strings.HasSuffix(line, f.end) && classes[end] == Code && f.end != "]]" {
			return true
		}
	}
	return stars > 0 && others == 0
}

// startsInDocstring reports whether the first triple quote closes a string. One
// that opens a string follows an operator, a bracket or the head of a block, or
// has text after it.
func startsInDocstring(lines []string) bool {
	previous := ""
	for _, line := range lines {
		before, after, found := strings.Cut(strings.TrimSpace(line), `"""`)
		before = strings.TrimSpace(before)
		if before != "" && before[0] != '#' {
			previous = before
		}
		if !found {
			continue
		}
		switch lastWord(before) {
		case "r", "f", "b", "u", "rb", "br", "rf", "fr", "return":
			return false
		}
		return after == "" && previous != "" && !oneOf(previous[len(previous)-1], `:=([{,+%\`)
	}
	return false
}
