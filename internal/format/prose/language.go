package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// isForeign reports whether text, apart from its code, is not in English: many of
// its letters are not ASCII, or few of its words are in the word lists.
func isForeign(text string) bool {
	v := vocabulary()
	var ascii, other, words, known int
	for i, part := range strings.Split(field.Head(text, 4000), "`") {
		if i%2 == 1 {
			continue
		}
		for _, r := range part {
			switch {
			case !unicode.IsLetter(r):
			case r < utf8.RuneSelf:
				ascii++
			default:
				other++
			}
		}
		for _, word := range tokens(part) {
			if len(word) < 2 || strings.ContainsAny(word, "./_0123456789") {
				continue
			}
			words++
			if v.neutral[word] || v.continuations[word] || v.negations[word] || v.groups[word] || v.harms[word] ||
				v.hints[word] {
				known++
			}
		}
	}
	return 8*other > ascii || words >= 8 && 6*known < words
}

// spaceScripts puts a space around each Latin word in Chinese, Japanese or Korean.
func spaceScripts(text string) string {
	var b strings.Builder
	start, previous := 0, ' '
	for i, r := range text {
		if field.ScriptChanges(previous, r) {
			b.WriteString(text[start:i] + " ")
			start = i
		}
		previous = r
	}
	if start == 0 {
		return text
	}
	return b.String() + text[start:]
}
