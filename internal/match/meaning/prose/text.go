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
}

// ReadDescription reads all of a description as a statement of its defect:
// "prevents a race", in a commit message, is about a race.
func (s *Scanner) ReadDescription(description string) Text {
	var b strings.Builder
	for line := range strings.Lines(description) {
		if key, _, ok := strings.Cut(line, ": "); !ok || b.Len() == 0 || !isTrailer(strings.ToLower(key)) {
			b.WriteString(line)
		}
	}
	tokens := s.scan(b.String())
	for i := range tokens {
		tokens[i].Quoted = false
	}
	return Text{Tokens: tokens, mentions: findMentions(tokens)}
}

// ReadMessage reads the part of a message that reports something. It leaves out
// reassurances and generic checklists.
func (s *Scanner) ReadMessage(message string) Text {
	t := Text{Tokens: s.scan(message)}
	if reassuring, denied := reassurances(t.Tokens); len(reassuring) > 0 {
		if t.Tokens = without(t.Tokens, reassuring); !complains(t.Tokens) {
			return Text{}
		}
		for _, word := range t.Tokens {
			delete(denied, word.Stem)
		}
		t.Denied = slices.Collect(maps.Keys(denied))
	}
	t.mentions = findMentions(t.Tokens)
	if listing := checklist(t.Tokens, t.mentions); listing != nil {
		t.Tokens = without(t.Tokens, listing)
		t.mentions = findMentions(t.Tokens)
	}
	return t
}

// without removes the given spans, which are in order, from tokens.
func without(tokens []Token, spans []Span) []Token {
	kept, from := tokens[:0], 0
	for _, s := range spans {
		kept = append(kept, tokens[from:s.Start]...)
		from = s.End
	}
	return append(kept, tokens[from:]...)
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
func (t *Text) MentionsIn(s Span) []Mention {
	at := func(i int) int {
		n, _ := slices.BinarySearchFunc(t.mentions, i, func(m Mention, i int) int { return m.Last.Start - i })
		return n
	}
	return t.mentions[at(s.Start):at(s.End)]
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
	tokens := new(Scanner).scan(text)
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
