package plain

import "strings"

const esc = "\x1b"

// StripEscapes removes a terminal's escape sequences from a program's output:
// colours, cursor movements, window titles and the addresses of links. No
// sequence reaches past its line, so one that is cut off costs no later text.
func StripEscapes(s string) string {
	return strip(s, func(string) bool { return true })
}

// StripColours removes only the sequences that a program adds to colour its
// output. It is for text such as a diff, in which any other may be content.
func StripColours(s string) string {
	return strip(s, func(sequence string) bool {
		// K erases the rest of the line, which grep and others do after a colour.
		rest, ok := strings.CutPrefix(sequence, esc+"[")
		rest = strings.TrimLeft(rest, "0123456789;:")
		return ok && (rest == "m" || rest == "K")
	})
}

// strip returns s without the escape sequences for which drop is true.
func strip(s string, drop func(sequence string) bool) string {
	start := strings.Index(s, esc)
	if start < 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for start >= 0 {
		end := start + sequenceLength(s[start:])
		b.WriteString(s[:start])
		if sequence := s[start:end]; !drop(sequence) {
			b.WriteString(sequence)
		}
		s = s[end:]
		start = strings.Index(s, esc)
	}
	b.WriteString(s)
	return b.String()
}

// sequenceLength returns the length of the escape sequence that s starts with.
// The escape character counts alone if no known sequence follows it.
func sequenceLength(s string) int {
	if len(s) == 1 {
		return 1
	}
	switch s[1] {
	case '[': // parameters, then one final character
		n := 2
		for n < len(s) && ' ' <= s[n] && s[n] < '@' {
			n++
		}
		if n < len(s) && '@' <= s[n] && s[n] <= '~' {
			return n + 1
		}
		return 2
	case ']': // a title or a link, ended by a bell or by the sequence ESC \
		n := strings.IndexAny(s[2:], "\a\n"+esc)
		if n < 0 {
			return len(s)
		}
		if s[2+n] == '\a' {
			n++
		}
		return 2 + n
	case '(', ')': // a character set, named by one character
		if len(s) > 2 && '0' <= s[2] && s[2] <= '~' {
			return 3
		}
		return 2
	case '\\', '7', '8', '=', '>': // the end of a title or link, the saved cursor, the keypad's mode
		return 2
	}
	return 1
}
