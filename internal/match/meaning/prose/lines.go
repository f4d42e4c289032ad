package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is a line of a message.
type line struct {
	text    string
	code    bool // quoted code, which shows where a defect is but reports none
	wrapped bool // continues the sentence of the line before
}

// splitLines tells a text's prose from the code that it quotes, whether in
// fences, as a diff or bare.
func splitLines(text string) []line {
	var lines []line
	fenced, inDiff, open := false, false, false
	for raw := range strings.Lines(text) {
		trimmed := strings.TrimSpace(raw)
		if isFence(trimmed) {
			if before, _, _ := strings.Cut(trimmed, "```"); !strings.HasPrefix(trimmed, "~~~") {
				lines = append(lines, line{text: before, code: fenced})
			}
			fenced, open = !fenced, false
			continue
		}
		inDiff = strings.HasPrefix(raw, "@@ ") || strings.HasPrefix(raw, "diff --git ") ||
			inDiff && (strings.ContainsAny(raw[:1], "+- \\") || strings.HasPrefix(raw, "index "))
		code := fenced || inDiff || looksLikeCode(trimmed)
		first, _ := utf8.DecodeRuneInString(trimmed)
		lines = append(lines, line{text: trimmed, code: code, wrapped: open && !code && unicode.IsLower(first)})
		open = !code && trimmed != ""
	}
	return lines
}

// isFence reports whether a line opens or closes a block of code.
func isFence(text string) bool {
	if strings.HasPrefix(text, "~~~") {
		return true
	}
	_, info, _ := strings.Cut(text, "```")
	return strings.Count(text, "```") == 1 && (strings.HasPrefix(text, "```") || !strings.Contains(info, " "))
}

// looksLikeCode reports whether a line outside any fence is source code: it is
// punctuated as code, and has no run of plain words outside its strings.
func looksLikeCode(text string) bool {
	text = strings.TrimLeft(text, "+-> \t")
	if strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") {
		return true
	}
	if !strings.ContainsAny(text, "=(){}[];.") || strings.Contains(text, "`") {
		return false
	}
	text = withoutStrings(text)
	for _, comment := range []string{" // ", " # "} {
		text, _, _ = strings.Cut(text, comment)
	}
	fields := strings.Fields(text)
	if len(fields) == 0 {
		return false
	}
	statement := isKeyword(fields[0]) || strings.ContainsAny(text[len(text)-1:], ";{}") ||
		strings.Contains(text, " = ") || strings.Contains(text, " := ")
	plain, symbols := 0, 0
	for i, field := range fields {
		word := strings.Trim(field, ",.:!?*")
		switch {
		case isKeyword(word):
		case word != "" && strings.IndexFunc(word,
			func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' }) < 0:
			// "raise error" is code, and "await f() is missing" is not.
			prose := !isKeyword(fields[0]) || i > 0 && fields[i-1] == "is"
			plain++
			if !statement || prose && isComplaint(strings.ToLower(word)) || strings.IndexFunc(word, isIdeograph) >= 0 {
				return false
			}
		case strings.ContainsAny(word, "=(){}[];.+<>"):
			symbols++
		}
	}
	if symbols == 0 {
		return false
	}
	expression := plain == 0 && startsWord(text) && (len(fields) == 1 || strings.HasSuffix(text, ")"))
	return expression || statement && plain <= symbols+1
}

// withoutStrings empties the string literals of a line.
func withoutStrings(text string) string {
	var b strings.Builder
	for {
		i := strings.IndexAny(text, `"'`)
		if i < 0 {
			break
		}
		n := strings.IndexByte(text[i+1:], text[i])
		if n < 0 {
			break
		}
		b.WriteString(text[:i] + `""`)
		text = text[i+n+2:]
	}
	return b.String() + text
}
