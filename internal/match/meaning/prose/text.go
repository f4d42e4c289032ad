// Package prose reads what a description or a review comment says.
//
// A text is scanned into tokens (scan.go, lines.go), less whatever reassures
// (stance.go) or merely lists (checklist.go). A vocabulary finds the concepts that
// they mention (vocabulary.go).
package prose

import (
	"maps"
	"slices"
	"strings"
)

// A Text is a message or a description, scanned.
type Text struct {
	Tokens   []Token
	mentions []Mention // in the order of their last parts
	// Denied holds the stems of harms that the text names only to rule them out.
	Denied []string
	// Foreign is set for a text that is not in English, the one language in which
	// the rules know defects, synonyms and denials.
	Foreign bool
	// dismissed holds the reassurances and checklists that are left out of Tokens,
	// and rest what is left out with them because it finds no fault.
	dismissed, rest []Token
}

// Scan returns the tokens of a text.
func Scan(text string) []Token {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	return s.scan(text)
}

// ScanCode returns the tokens of a line of code.
func ScanCode(line string) []Token {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.tokens = make([]Token, 0, len(line)/5)
	s.line(line, true)
	return s.tokens
}

// ReadDescription reads all of a description as a statement of its defect:
// "prevents a race", in a commit message, is about a race.
func ReadDescription(description string) Text {
	var b strings.Builder
	for line := range strings.Lines(description) {
		if key, _, ok := strings.Cut(line, ": "); !ok || b.Len() == 0 || !isTrailer(strings.ToLower(key)) {
			b.WriteString(line)
		}
	}
	tokens := Scan(b.String())
	for i := range tokens {
		tokens[i].Quoted = false
	}
	return Text{Tokens: tokens, mentions: findMentions(tokens), Foreign: isForeign(tokens)}
}

// ReadMessage reads the part of a message that reports something. It leaves out
// reassurances and generic checklists.
func ReadMessage(message string) Text {
	t := Text{Tokens: Scan(message)}
	t.Foreign = isForeign(t.Tokens)
	t.mentions = findMentions(t.Tokens)
	if reassuring, denied := reassurances(t.Tokens, t.mentions); len(reassuring) > 0 {
		t.dismiss(reassuring)
		if !complains(t.Tokens) {
			return Text{Foreign: t.Foreign, dismissed: t.dismissed, rest: t.Tokens}
		}
		for _, word := range t.Tokens {
			delete(denied, word.Stem)
		}
		t.Denied = slices.Collect(maps.Keys(denied))
	}
	if listing := checklist(t.Tokens, t.mentions); listing != nil {
		t.dismiss(listing)
	}
	return t
}

// dismiss takes the given spans, which are in order, out of the text.
func (t *Text) dismiss(spans []Span) {
	kept, from := t.Tokens[:0], 0
	for _, s := range spans {
		t.dismissed = append(t.dismissed, t.Tokens[s.Start:s.End]...)
		kept = append(kept, t.Tokens[from:s.Start]...)
		from = s.End
	}
	t.Tokens = append(kept, t.Tokens[from:]...)
	t.mentions = findMentions(t.Tokens)
}

// Window is the most tokens that are weighed together. A longer message is
// read in overlapping windows, so that it neither dilutes what it says nor
// matches by words scattered all over it.
const Window = 100

// Whole returns the span of all tokens.
func (t *Text) Whole() Span { return Span{0, len(t.Tokens)} }

// Windows returns the passages to weigh. Those of nothing but code are left out.
func (t *Text) Windows() []Span {
	var spans []Span
	for start := 0; ; start += Window / 2 {
		// Later windows open with a sentence, if one begins close by.
		ahead := t.Tokens[start:min(start+Window/4, len(t.Tokens))]
		start += max(0, slices.IndexFunc(ahead, func(t Token) bool { return t.gap == sentenceGap }))
		end := min(start+Window, len(t.Tokens))
		if slices.ContainsFunc(t.Tokens[start:end], func(t Token) bool { return !t.Quoted }) {
			spans = append(spans, Span{start, end})
		}
		if end == len(t.Tokens) {
			return spans
		}
	}
}

// MentionsIn returns the mentions that end in the span, or just after it.
func (t *Text) MentionsIn(s Span) []Mention { return mentionsIn(t.mentions, s) }

func mentionsIn(mentions []Mention, s Span) []Mention {
	at := func(i int) int {
		n, _ := slices.BinarySearchFunc(mentions, i, func(m Mention, i int) int { return m.Last.Start - i })
		return n
	}
	return mentions[at(s.Start):at(s.End)]
}

// Phrase returns the words of a span as they were written.
func (t *Text) Phrase(s Span) string {
	var words []string
	for _, token := range t.Tokens[s.Start:s.End] {
		words = append(words, token.Word)
	}
	return strings.Join(slices.Compact(words), " ")
}

// Complains reports whether a span holds any sign of finding fault.
func (t *Text) Complains(s Span) bool { return complains(t.Tokens[s.Start:s.End]) }

// Terms returns the distinct terms of text: the stems of its prose, and the keys of
// the concepts that it mentions.
func Terms(text string) []string {
	tokens := Scan(text)
	var keys []string
	for _, t := range tokens {
		if !t.Quoted && !t.IsStop() {
			keys = append(keys, t.Stem)
		}
	}
	for _, m := range findMentions(tokens) {
		keys = append(keys, m.Concept.Key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
