package field

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lines reads "12", "12-14", "L12-L14", "lines 12 to 14" and the like. The end
// is 0 if there is one line.
func Lines(text string) (start, end int) {
	text = strings.TrimLeft(text, " `*[(~#")
	for _, prefix := range []string{"lines", "line"} {
		if rest, ok := cutPrefixFold(text, prefix); ok {
			text = strings.TrimLeft(rest, " :`*")
			break
		}
	}
	start, end, _ = cutLines(text)
	return start, end
}

// cutLines reads a line or a range from the very start of text.
func cutLines(text string) (start, end int, rest string) {
	start, rest = cutNumber(strings.TrimPrefix(text, "L"))
	if start == 0 {
		return 0, 0, text
	}
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) && rest[1] != '0' {
		return 0, 0, text
	}
	for _, dash := range []string{"-", "–", "—", "..", "〜", "～", "~", " - ", " – ", " to ", " through "} {
		if after, ok := strings.CutPrefix(rest, dash); ok {
			// In "db.py:12 - 3 queries run", the 3 is not a line.
			if n, after := cutNumber(strings.TrimPrefix(after, "L")); n >= start || n > 0 && dash[0] != ' ' {
				return start, n, after
			}
		}
	}
	return start, 0, rest
}

// cutNumber reads a number of at most nine digits from the start of text.
func cutNumber(text string) (n int, rest string) {
	i := 0
	for ; i < len(text) && isDigit(text[i]); i++ {
		if i == 9 {
			return 0, text
		}
		n = n*10 + int(text[i]-'0')
	}
	return n, text[i:]
}

// cutSuffix reads the lines that directly follow a path.
func cutSuffix(text string) (start, end int, rest string) {
	rest = strings.TrimLeft(Head(text, 80), "`*\"'")
	skipped := func() string { return text[len(Head(text, 80))-len(rest):] }
	for _, mark := range []string{":", "#", "(", " (", " [", ", L", " L"} {
		after, ok := strings.CutPrefix(rest, mark)
		if !ok {
			continue
		}
		start, end, after = cutLines(after)
		inBrackets := strings.ContainsAny(mark, "([")
		if start > 0 && (!inBrackets || after != "" && strings.Contains("),]", after[:1])) {
			rest = after
			return start, end, skipped()
		}
	}
	rest = strings.TrimLeft(rest, " ,:([*`-–—，：（")
	for _, word := range []string{"at ", "on ", "around ", "near "} {
		rest = strings.TrimPrefix(rest, word)
	}
	start, end, rest = cutCounted(rest)
	if start == 0 {
		start, end, rest = cutMention(rest)
	}
	if start > 0 {
		return start, end, skipped()
	}
	return 0, 0, text
}

// lineWords returns the word for "line" in the languages that write it before
// the number. A plural stands before its singular.
func lineWords() []string {
	return []string{
		"lines", "line", "zeilen", "zeile", "lignes", "ligne", "líneas", "línea", "linhas", "linha", "righe", "riga",
		"строки", "строка", "라인",
	}
}

// lineCounters returns the word for "line" in the languages that write it after
// the number.
func lineCounters() []string { return []string{"行目", "行", "번째 줄", "줄", "행"} }

// cutMention reads "line 12", "lines 12-14", "L12" or "Zeile 12" from the
// start of text.
func cutMention(text string) (start, end int, rest string) {
	if text == "" {
		return 0, 0, text
	}
	rest = text
	for _, word := range lineWords() {
		if text[0] < utf8.RuneSelf && text[0]|0x20 != word[0] {
			continue
		}
		if after, ok := cutPrefixFold(text, word); ok {
			rest = strings.TrimLeft(after, " :=*`~#")
			break
		}
	}
	if len(rest) == len(text) && text[0] != 'L' {
		return 0, 0, text
	}
	start, end, rest = cutLines(rest)
	if start == 0 {
		return 0, 0, text
	}
	return start, end, rest
}

// cutCounted reads "12行目" or "第 12-14 行" from the start of text. It can also
// be a number of lines, so it counts only directly after a path.
func cutCounted(text string) (start, end int, rest string) {
	start, end, rest = cutLines(strings.TrimLeft(text, "の的第 "))
	for _, counter := range lineCounters() {
		if after, ok := strings.CutPrefix(strings.TrimPrefix(rest, " "), counter); ok && start > 0 {
			return start, end, after
		}
	}
	return 0, 0, text
}

// cutMoreLines reads the next entry of a list of lines, as in "12-14, 40 and 52".
// A number that a word follows, as in "db.py:12, 3 queries run", is no line.
func cutMoreLines(text string) (start, end int, rest string) {
	rest = strings.TrimLeft(text, "`")
	before := len(rest)
	for _, separator := range []string{",", "、", "，", " and ", " & "} {
		rest = strings.TrimPrefix(rest, separator)
	}
	if len(rest) == before {
		return 0, 0, text
	}
	start, end, rest = cutLines(strings.TrimLeft(rest, " `:"))
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, " "))
	isColumn := len(text) > 1 && text[0] == ',' && isDigit(text[1]) && strings.HasPrefix(rest, ")") // x.cs(7,3)
	if start == 0 || isColumn || unicode.IsLetter(next) && !strings.HasPrefix(rest, " and ") {
		return 0, 0, text
	}
	return start, end, rest
}
