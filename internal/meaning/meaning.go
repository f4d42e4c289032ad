// Package meaning decides, offline, whether a message reports a described
// defect.
package meaning

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// An Expectation is a defect as its fixture describes it. Any field may be
// empty.
type Expectation struct {
	Description string
	// Examples and Counterexamples are messages known to report it, and not to.
	Examples, Counterexamples []string
}

// A Verdict says whether one message reports one expectation.
type Verdict struct {
	// Confidence estimates the probability that it does.
	Confidence float64
	// Match is the best guess.
	Match bool
	// Uncertain marks a guess, either way, that is worth putting to a judge.
	Uncertain bool
	// Exact is set if the message equals an example or a counterexample.
	Exact bool
	// Words are the message's words that counted most, weightiest first.
	Words []string
}

// A Set is the expectations of one fixture. It is safe for concurrent use.
type Set struct{ exps []Expectation }

// Prepare analyses the expectations of one fixture.
func Prepare(exps []Expectation) *Set { return &Set{exps} }

// Compare judges the messages of one answer. The result is indexed by
// expectation, then by message.
func (s *Set) Compare(messages []string) [][]Verdict {
	said := make([][]string, len(messages))
	for j, m := range messages {
		said[j] = stems(m)
	}
	out := make([][]Verdict, len(s.exps))
	for i, e := range s.exps {
		out[i] = make([]Verdict, len(messages))
		want := stems(e.Description)
		for j, m := range messages {
			v := &out[i][j]
			if no := slices.Contains(e.Counterexamples, m); no || slices.Contains(e.Examples, m) {
				v.Exact, v.Match = true, !no
				if !no {
					v.Confidence = 1
				}
				continue
			}
			for _, w := range want {
				if slices.Contains(said[j], w) {
					v.Words = append(v.Words, w)
					v.Confidence = float64(len(v.Words)) / float64(len(want))
				}
			}
			v.Match, v.Uncertain = v.Confidence >= 0.5, v.Confidence > 0.2 && v.Confidence < 0.8
		}
	}
	return out
}

func stems(text string) (out []string) {
	for _, w := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !english.IsStopWord(w) {
			out = append(out, english.Stem(w, false))
		}
	}
	return out
}
