package match

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
	"github.com/reviewtest/reviewtest/review"
)

// Fold returns text as keywords are compared: in lower case, with a wrapped line
// or any other run of white space as one space, and with the hyphens and quotation
// marks of a keyboard.
func Fold(text string) string { return strings.ToLower(asTyped(text)) }

// asTyped is Fold, but keeps the case.
func asTyped(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	afterSpace := false
	for _, r := range text {
		space := unicode.IsSpace(r)
		if !space {
			b.WriteRune(typed(r))
		} else if !afterSpace {
			b.WriteByte(' ')
		}
		afterSpace = space
	}
	return b.String()
}

// typed returns the key for a typographer's character, which models often write.
func typed(r rune) rune {
	switch r {
	case '\u2010', '\u2011', '–':
		return '-'
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	}
	return r
}

type keyword struct {
	word, folded string
	tokens       func() []prose.Token
}

func newKeyword(word string) keyword {
	return keyword{word, Fold(word), sync.OnceValue(func() []prose.Token { return prose.Phrase(word) })}
}

func (m *Matcher) keyword(word string) keyword {
	k, ok := m.keywords.Load(word)
	if !ok {
		k, _ = m.keywords.LoadOrStore(word, newKeyword(word))
	}
	return k.(keyword)
}

// has reports whether a token is a word of the keyword.
func (k *keyword) has(t prose.Token) bool {
	return slices.ContainsFunc(k.tokens(), func(own prose.Token) bool { return strings.HasPrefix(t.Stem, own.Stem) })
}

// A use is how a message has a keyword.
type use int

// The uses, from the weakest. Those from negated on count, and only asserted is certain.
const (
	absent use = iota
	// insideWord is "race" in "trace".
	insideWord
	// dismissed is "there is no race", or an item of a checklist.
	dismissed
	// negated is "no timeout", which finds fault, or "no jitter", which may not.
	negated
	// startsWord is "auth" in "authentication", and in "author".
	startsWord
	// foreign is any use in a language in which the rules know no denials.
	foreign
	asserted
)

// FindKeyword returns a keyword that holds in a message, or "".
func FindKeyword(keywords []string, message string) string {
	prepared := make([]keyword, len(keywords))
	for i, word := range keywords {
		prepared[i] = newKeyword(word)
	}
	if word, u := findKeyword(prepared, &candidate{Finding: review.Finding{Message: message}}); u >= negated {
		return word
	}
	return ""
}

// findKeyword returns the keyword of which a finding makes the strongest use.
func findKeyword(keywords []keyword, f *candidate) (word string, best use) {
	for i := range keywords {
		if u := keywords[i].useIn(f); u > best {
			word, best = keywords[i].word, u
		}
		if best == asserted {
			break
		}
	}
	return word, best
}

func (k *keyword) useIn(f *candidate) use {
	u := k.spellingIn(f.folded())
	if u <= insideWord {
		return u
	}
	text := &f.message().Text
	switch text.StanceOn(k.tokens()) {
	case prose.Dismissed:
		return dismissed
	case prose.Negated:
		return negated
	}
	if text.Foreign {
		return min(u, foreign)
	}
	return u
}

// spellingIn returns absent, insideWord, startsWord or asserted. Cased is the folded text in
// its own case, byte for byte, which shows where the parts of an identifier meet.
func (k *keyword) spellingIn(folded, cased string) use {
	best := absent
	for from := 0; best < asserted && from < len(folded); {
		i := strings.Index(folded[from:], k.folded)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(k.folded)
		switch {
		case !isBoundary(cased, start):
			best = max(best, insideWord)
		case isBoundary(cased, end) || isInflected(cased, start, end):
			best = asserted
		default:
			best = startsWord
		}
		from = start + 1
	}
	return best
}

// isBoundary reports whether a word, or a part of an identifier, starts or ends at i.
func isBoundary(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, size := utf8.DecodeRuneInString(text[i:])
	next, _ := utf8.DecodeRuneInString(text[i+size:])
	// Scripts without case, such as Chinese, may not mark their words at all.
	cased := func(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }
	if !cased(before) || !cased(after) {
		return !unicode.IsDigit(before) || !unicode.IsDigit(after)
	}
	return unicode.IsUpper(after) && (unicode.IsLower(before) || unicode.IsLower(next))
}

// isInflected reports whether the word that text[start:end] ends in is a form of what
// comes before end, as "leaks" is of "leak" and "sanitize" of "sanitiz".
func isInflected(text string, start, end int) bool {
	start += strings.LastIndexByte(text[start:end], ' ') + 1
	wordEnd := len(text)
	for i := range text[end:] {
		if isBoundary(text, end+i) {
			wordEnd = end + i
			break
		}
	}
	return strings.HasPrefix(strings.ToLower(text[start:end]), prose.Stem(text[start:wordEnd]))
}
