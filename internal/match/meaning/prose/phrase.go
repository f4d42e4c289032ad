package prose

import (
	"slices"
	"strings"
)

// A Stance is what a message says of a phrase that it holds.
type Stance int

// The stances, from the weakest report.
const (
	// Dismissed is for a phrase that is ruled out, or only listed in a checklist.
	Dismissed Stance = iota
	// Negated is for one that follows a negator. "No timeout" finds fault and "no
	// leak" does not, and the rules know only some words of either sort.
	Negated
	Asserted
)

// Phrase returns the tokens by which to look for a phrase. There are none for one that is
// itself a reassurance or a checklist, since any use of it is meant.
func Phrase(text string) []Token {
	if t := ReadMessage(text); len(t.dismissed) == 0 {
		return t.Tokens
	}
	return nil
}

// StanceOn returns the strongest stance that a message takes on a phrase.
func (t *Text) StanceOn(phrase []Token) Stance {
	if len(phrase) == 0 {
		return Asserted
	}
	kept, stance := occurrences(t.Tokens, phrase), Dismissed
	if len(kept) == 0 && len(occurrences(t.dismissed, phrase)) == 0 {
		return Asserted // It is in a part that has no tokens, such as an address.
	}
	for _, at := range kept {
		if !followsNegator(t.Tokens, at) {
			return Asserted
		}
		stance = Negated
	}
	if stance == Dismissed && len(occurrences(t.rest, phrase)) > 0 {
		return Asserted
	}
	return stance
}

// occurrences returns where a phrase starts. Its last word may go on.
func occurrences(tokens, phrase []Token) []int {
	var starts []int
	for i := 0; i+len(phrase) <= len(tokens); i++ {
		if slices.EqualFunc(tokens[i:i+len(phrase)], phrase,
			func(t, p Token) bool { return strings.HasPrefix(t.lower, p.lower) }) {
			starts = append(starts, i)
		}
	}
	return starts
}

// followsNegator reports whether tokens[at] is governed by a negator, as in "not a X".
func followsNegator(tokens []Token, at int) bool {
	for i := at - 1; i >= 0 && tokens[i+1].gap == noGap; i-- {
		if t := tokens[i]; t.Name || t.Quoted || !isLink(t.lower) {
			// The "not" that stands for the "un" of "unchecked" denies nothing.
			return !t.Name && !t.Quoted && isNegator(t.lower) && t.lower != "without" &&
				!isNegated(strings.ToLower(t.Word))
		}
	}
	return false
}

// longestName is the most tokens in the name of a kind of defect.
const longestName = 4

// Particulars returns the tokens of a text less the names of kinds of defect.
func (t *Text) Particulars() []Token {
	named := make([]bool, len(t.Tokens))
	for _, m := range t.mentions {
		if m.Concept.Defect && m.Last.End-m.First.Start <= longestName {
			for i := m.First.Start; i < m.Last.End; i++ {
				named[i] = !t.Tokens[i].Name
			}
		}
	}
	var rest []Token
	for i, token := range t.Tokens {
		if !named[i] {
			rest = append(rest, token)
		}
	}
	return rest
}
