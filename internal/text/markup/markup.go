// Package markup puts untrusted text into GitHub's Markdown, where it must not
// format, link, mention anyone, refer to an issue or break a table.
package markup

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// joiner is invisible. Mentions and references are looked for after escapes have
// been resolved, so only a character between their parts defeats them.
const joiner = "\u2060"

// Text returns s on one line that reads as s does, at the start of a block,
// within one, or in a table's cell.
func Text(s string) string {
	return escape(plain.Isolate(plain.Line(s)))
}

func escape(s string) string {
	var b strings.Builder
	for i := range len(s) {
		before, c, after := s[:i], s[i], s[i+1:]
		if splits(before, c, after) {
			b.WriteString(joiner)
		}
		switch {
		case c == '<':
			b.WriteString("&lt;") // which, unlike a backslash, any renderer obeys
		case formats(before, c, after):
			b.Write([]byte{'\\', c})
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// splits reports whether c would complete a mention, a reference, a link or an
// emoji's name.
func splits(before string, c byte, after string) bool {
	switch {
	case c == ' ':
		return false
	case endsIn(before, "@"):
		return true
	case endsIn(before, "#"), endsIn(before, "gh-"):
		return isDigit(c)
	case endsIn(before, ":"):
		return c == '/' || !isDigit(c) && strings.Contains(firstWord(after), ":")
	}
	return c == '.' && endsIn(before, "www")
}

// formats reports whether Markdown could take c for syntax.
func formats(before string, c byte, after string) bool {
	switch c {
	case '\\', '`', '*', '[', ']', '>', '&', '|', '~', '$', '#':
		return true
	case '_':
		return before == "" || after == "" || !isWord(before[len(before)-1]) || !isWord(after[0])
	case '-', '+', '=':
		return before == ""
	case '.', ')':
		const longestNumber = 9 // of a list's item
		return before != "" && len(before) <= longestNumber && strings.Trim(before, "0123456789") == ""
	}
	return false
}

func endsIn(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// firstWord looks no further than an emoji's name is long.
func firstWord(s string) string {
	word, _, _ := strings.Cut(s[:min(len(s), 64)], " ")
	return word
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isWord(c byte) bool  { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// Code returns s as code on one line, for the same places as Text.
func Code(s string) string {
	s = plain.Line(s)
	switch {
	case s == "":
		return ""
	case strings.Contains(s, "|"):
		// Between backticks, no spelling of a bar is right both in and out of a table.
		return "<code>" + escape(s) + "</code>"
	case strings.Contains(s, "`"):
		s = " " + s + " "
	}
	fence := strings.Repeat("`", longestFence(s)+1)
	return fence + s + fence
}

// Block returns s as a fenced block, without a final line break. The language is
// trusted, and may be "".
func Block(language, s string) string {
	s = plain.Text(strings.TrimRight(s, "\n"))
	fence := strings.Repeat("`", max(3, longestFence(s)+1))
	return fence + language + "\n" + s + "\n" + fence
}

func longestFence(s string) (longest int) {
	run := 0
	for i := range len(s) {
		run++
		if s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
