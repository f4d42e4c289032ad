package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// reveal drops carriage returns, replaces other control characters, and writes each
// character that has no shape of its own as its code, such as ‹U+200B›. Those can make
// two names look the same, or show code in another order than a compiler reads it.
func reveal(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }) {
		return s
	}
	var b strings.Builder
	var before rune
	for _, r := range s {
		switch {
		case r == '\r':
			continue
		case r != '\n' && r != '\t' && unicode.IsControl(r), r == 0xFFFE, r == 0xFFFF:
			r = unicode.ReplacementChar
		case isHidden(r) && !shapes(r, before):
			fmt.Fprintf(&b, "‹U+%04X›", r)
			before = 0
			continue
		}
		b.WriteRune(r)
		before = r
	}
	return b.String()
}

func isHidden(r rune) bool {
	return r >= utf8.RuneSelf && !unicode.Is(unicode.Prepended_Concatenation_Mark, r) &&
		unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector,
			unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether r only changes how the character before it is drawn, as the
// joiners do in Persian, in Indian scripts and in emoji.
func shapes(r, before rune) bool {
	const nonJoiner, joiner = '\u200c', '\u200d'
	switch {
	case before < utf8.RuneSelf:
		return false
	case r == nonJoiner || r == joiner:
		return before != nonJoiner && before != joiner
	}
	return unicode.Is(unicode.Variation_Selector, r) && !isHidden(before)
}
