package prose

import (
	"unicode"
	"unicode/utf8"
)

// longWithoutGrammar is the number of words from which English prose has some stop words.
const longWithoutGrammar = 7

// isForeign reports whether tokens are in another language than English: much of
// their prose is in another script, or it has next to none of English's grammar.
func isForeign(tokens []Token) bool {
	words, otherScript, grammar := 0, 0, 0
	for _, t := range tokens {
		first, _ := utf8.DecodeRuneInString(t.lower)
		if t.Name || t.Quoted || !unicode.IsLetter(first) {
			continue
		}
		words++
		switch {
		case !unicode.Is(unicode.Latin, first):
			otherScript++
		// The shortest words, such as "a", "in" and "no", are in many languages.
		case len(t.lower) > 2 && (isStop(t.lower) || isComplaint(t.lower)),
			t.lower == "is", t.lower == "of", t.lower == "to":
			grammar++
		}
	}
	return 3*otherScript > words || words >= longWithoutGrammar && 15*grammar < words
}
