package lang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// This file holds the match functions of the forms whose marks vary, or depend on
// what stands around them.

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || isLetter(c) || c >= utf8.RuneSelf
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// byteAt returns 0 outside of text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func firstWord(text string) string {
	n := 0
	for isWordByte(byteAt(text, n)) {
		n++
	}
	return text[:n]
}

func lastWord(text string) string {
	i := len(text)
	for isWordByte(byteAt(text, i-1)) {
		i--
	}
	return text[i:]
}

func leading(text, chars string) string { return text[:len(text)-len(strings.TrimLeft(text, chars))] }

func oneOf(c byte, chars string) bool { return strings.IndexByte(chars, c) >= 0 }

func notInWord(f form, line string, i int) (form, bool) { return f, !isWordByte(byteAt(line, i-1)) }

func firstColumn(f form, _ string, i int) (form, bool) { return f, i == 0 }

func notTriple(f form, line string, i int) (form, bool) {
	return f, !strings.HasPrefix(line[i+1:], `"""`)
}

// oneCharacter tells 'a' and '\n' from Rust's lifetime 'a and the number 1'000.
func oneCharacter(f form, line string, i int) (form, bool) {
	r, size := utf8.DecodeRuneInString(line[i+1:])
	return f, r == '\\' || byteAt(line, i+1+size) == '\''
}

// pythonPrefix gives an f-string or t-string its holes.
func pythonPrefix(f form, line string, i int) (form, bool) {
	switch strings.ToLower(lastWord(line[:i])) {
	case "f", "fr", "rf", "t", "tr", "rt":
		f.hole = "{"
	}
	return f, true
}

// luaBrackets matches [[, [=[ and so on.
func luaBrackets(f form, line string, i int) (form, bool) {
	rest := line[i+len(f.start):]
	level := leading(rest, "=")
	f.start, f.end = f.start+level+"[", "]"+level+"]"
	return f, byteAt(rest, len(level)) == '['
}

// hashedRaw matches Rust's r"…" and r#"…"#, and Swift's #"…"#.
func hashedRaw(f form, line string, i int) (form, bool) {
	prefix := strings.TrimSuffix(f.start, "#")
	hashes := leading(line[i+len(prefix):], "#")
	f.start, f.end = prefix+hashes+`"`, `"`+hashes
	return f, strings.HasPrefix(line[i:], f.start)
}

// cppRaw matches R"tag(…)tag".
func cppRaw(f form, line string, i int) (form, bool) {
	tag := firstWord(line[i+len(f.start):])
	f.start, f.end = f.start+tag+"(", ")"+tag+`"`
	return f, strings.HasPrefix(line[i:], f.start)
}

// delimitedBy returns f with a start mark whose last byte chooses the end mark.
func (f form) delimitedBy(start string) form {
	f.start, f.end, f.nest = start, start[len(start)-1:], ""
	if k := strings.Index("([{<", f.end); k >= 0 {
		f.nest, f.end = f.end, ")]}>"[k:k+1]
	}
	return f
}

// rubyPercent matches %w(…), %r{…} and their like.
func rubyPercent(f form, line string, i int) (form, bool) {
	n := 1
	if oneOf(byteAt(line, i+1), "qQwWiIrsx") {
		n = 2
	}
	before := byteAt(line, i-1)
	if !oneOf(byteAt(line, i+n), "([{<|!/") || isWordByte(before) || oneOf(before, ")]}:") {
		return f, false
	}
	return f.delimitedBy(line[i : i+n+1]), true
}

func perlPod(f form, line string, i int) (form, bool) {
	return f, i == 0 && isLetter(byteAt(line, 1)) && !strings.HasPrefix(line, f.end)
}

// perlOperator matches m{…}, s/…/…/, qw(…) and their like.
func perlOperator(f form, line string, i int) (form, bool) {
	if before := byteAt(line, i-1); !oneOf(line[i], "mqsty") || isWordByte(before) || oneOf(before, "$@%&*>:-") {
		return f, false
	}
	word := firstWord(line[i:])
	f.twoParts = slices.Contains([]string{"s", "tr", "y"}, word)
	if !f.twoParts && !slices.Contains([]string{"m", "q", "qq", "qr", "qw", "qx"}, word) {
		return f, false
	}
	space := leading(line[i+len(word):], " ")
	at := i + len(word) + len(space)
	delimiters := `/([{<|!#'"~@%^:,`
	if space != "" {
		delimiters = "/([{"
	}
	if !oneOf(byteAt(line, at), delimiters) {
		return f, false
	}
	return f.delimitedBy(line[i : at+1]), true
}

// heredocStart returns the word that ends the here-document that text starts, and
// the length of the start mark. A word in lower case needs quotes or a dash, so
// that a shift such as 1 <<n is not taken for one.
func heredocStart(text string) (word string, n int) {
	if !strings.HasPrefix(text, "<<") {
		return "", 0
	}
	n = len(leading(text, "<"))
	marks := leading(text[n:], "-~")
	n += len(marks)
	if byteAt(text, n) == ' ' {
		n++
	}
	quoted := oneOf(byteAt(text, n), `'"`)
	if quoted {
		n++
	}
	word = firstWord(text[n:])
	n += len(word)
	if quoted {
		if byteAt(text, n) != text[n-len(word)-1] {
			return "", 0
		}
		n++
	}
	spaced := strings.Contains(text[:n], " ")
	capitals := word == strings.ToUpper(word) && len(word) > 1
	if word == "" || word[0] <= '9' || !capitals && (spaced || !quoted && marks == "") {
		return "", 0
	}
	return word, n
}

// regexpLength returns the length of the regular expression at the start of text,
// with its slashes, or 0 if the line does not close it.
func regexpLength(text string) int {
	if strings.HasPrefix(text, "//") {
		return 0
	}
	inClass := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1
		}
	}
	return 0
}

// expectsValue reports whether a slash after some code cannot be a division.
func expectsValue(code string) bool {
	switch lastWord(code) {
	case "":
		ends := func(s string) bool { return strings.HasSuffix(code, s) }
		return code == "" || ends("=>") || oneOf(code[len(code)-1], "(,=:[!&|?{;~+") && !ends("++")
	case "return", "case", "typeof", "yield", "await", "if", "elsif", "unless", "when", "while", "and", "or", "not",
		"split", "grep":
		return !oneOf(byteAt(code, len(code)-len(lastWord(code))-1), ".$")
	}
	return false
}
