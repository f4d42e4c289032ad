package meaning

import (
	"maps"
	"slices"
	"strings"
)

// A text is a message or a description, scanned.
type text struct {
	tokens   []token
	mentions []mention // in the order of their last parts
	// denied holds the stems of harms that the text names only to rule them out.
	denied []string
}

// readDescription reads all of a description as a statement of its defect:
// "prevents a race", in a commit message, is about a race.
func (s *scanner) readDescription(description string) text {
	var b strings.Builder
	for line := range strings.Lines(description) {
		if key, _, ok := strings.Cut(line, ": "); !ok || b.Len() == 0 || !isTrailer(strings.ToLower(key)) {
			b.WriteString(line)
		}
	}
	tokens := s.scan(b.String())
	for i := range tokens {
		tokens[i].quoted = false
	}
	return text{tokens: tokens, mentions: findMentions(tokens)}
}

// readMessage reads the part of a message that reports something. It leaves out
// reassurances and generic checklists.
func (s *scanner) readMessage(message string) text {
	t := text{tokens: s.scan(message)}
	if reassuring, denied := reassurances(t.tokens); len(reassuring) > 0 {
		if t.tokens = without(t.tokens, reassuring); !complains(t.tokens) {
			return text{}
		}
		for _, word := range t.tokens {
			delete(denied, word.stem)
		}
		t.denied = slices.Collect(maps.Keys(denied))
	}
	t.mentions = findMentions(t.tokens)
	if listing := checklist(t.tokens, t.mentions); listing != nil {
		t.tokens = without(t.tokens, listing)
		t.mentions = findMentions(t.tokens)
	}
	return t
}

// without removes the given spans, which are in order, from tokens.
func without(tokens []token, spans []span) []token {
	kept, from := tokens[:0], 0
	for _, s := range spans {
		kept = append(kept, tokens[from:s.start]...)
		from = s.end
	}
	return append(kept, tokens[from:]...)
}

// window is the most tokens that are weighed together. A longer message is
// read in overlapping windows, so that it neither dilutes what it says nor
// matches by words scattered all over it.
const window = 100

func (t *text) whole() span { return span{0, len(t.tokens)} }

func (t *text) windows() []span {
	var spans []span
	for start := 0; ; start += window / 2 {
		// Later windows open with a sentence, if one begins close by.
		ahead := t.tokens[start:min(start+window/4, len(t.tokens))]
		start += max(0, slices.IndexFunc(ahead, func(t token) bool { return t.gap == sentenceGap }))
		end := min(start+window, len(t.tokens))
		if slices.ContainsFunc(t.tokens[start:end], func(t token) bool { return !t.quoted }) {
			spans = append(spans, span{start, end})
		}
		if end == len(t.tokens) {
			return spans
		}
	}
}

// mentionsIn returns the mentions that end in the span, or just after it.
func (t *text) mentionsIn(s span) []mention {
	at := func(i int) int {
		n, _ := slices.BinarySearchFunc(t.mentions, i, func(m mention, i int) int { return m.last.start - i })
		return n
	}
	return t.mentions[at(s.start):at(s.end)]
}

// phrase returns the words of a span as they were written.
func (t *text) phrase(s span) string {
	var words []string
	for _, token := range t.tokens[s.start:s.end] {
		words = append(words, token.word)
	}
	return strings.Join(slices.Compact(words), " ")
}
