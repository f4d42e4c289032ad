package match

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// A Pair is one question for a judge: does Message report the defect that the other fields
// describe?
type Pair struct {
	Description string
	// Examples and Counterexamples are messages known to report it, and not to.
	Examples, Counterexamples []string
	Message                   string
}

// A Ruling is the judge's answer.
type Ruling struct {
	Match  bool   `json:"match" yaml:"match"`
	Reason string `json:"reason,omitempty" yaml:"reason"`
}

// Key identifies the question as put to model. The order of the examples does
// not count.
//
// Rulings are committed under their keys, so the recipe must never change.
// It leaves the prompt out: a new release must not make users pay again.
func (p Pair) Key(model string) string {
	h := sha256.New()
	for _, texts := range [][]string{{model, p.Description, p.Message}, sorted(p.Examples), sorted(p.Counterexamples)} {
		fmt.Fprintf(h, "%d;", len(texts))
		for _, text := range texts {
			fmt.Fprintf(h, "%d:%s", len(text), text)
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

func sorted(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
