package meaning

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

// A Message is a review comment that has been read. It is safe for concurrent use.
type Message struct {
	// Text is the part that reports something.
	Text prose.Text
	raw  string
}

// Read reads a review comment.
func Read(message string) *Message { return &Message{Text: prose.ReadMessage(message), raw: message} }

// A Term is a word's stem, or a whole identifier.
type Term struct {
	Key string
	// Word is the term as it was written.
	Word string
	// Rarity is 1 for a term that review comments hardly ever have, and less for others.
	Rarity float64
}

// Terms returns the distinct terms of some tokens, in the order of their keys.
func Terms(tokens []prose.Token) []Term {
	m := shipped()
	terms := make([]Term, 0, len(tokens))
	for _, t := range tokens {
		if t.Whole != "" {
			terms = append(terms, Term{Key: "=" + t.Whole, Word: t.Word, Rarity: 1})
		}
		if !t.IsStop() {
			terms = append(terms, Term{Key: t.Stem, Word: t.Word, Rarity: m.rarity(t.Stem)})
		}
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(terms, func(a, b Term) bool { return a.Key == b.Key })
}

// NamesNoDefect reports whether an expectation has only a description that names no
// kind of defect, as "Security patch for CVE-2024-51999" is, and whether that is brief.
func (s *Set) NamesNoDefect(expectation int) (none, brief bool) {
	e := &s.entries[expectation]
	if e.lessons != nil || e.references == nil || e.foreign {
		return false, false
	}
	r := s.references[e.references[0]]
	return r.defectShare == 0, r.weight < briefWeight
}
