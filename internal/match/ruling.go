package match

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/review"
)

// A Pair is one thing for a judge to decide: does Message report what the other fields
// describe?
type Pair struct {
	Description string
	// Examples and Counterexamples are messages known to report it, and not to.
	Examples, Counterexamples []string
	Message                   string
	// Context is nil for a pair of bare texts.
	Context *Context
}

// Context is all that a judge is told of a pair beside its texts.
type Context struct {
	Change   *Change
	Keywords []string
	// Places are the entry's, and At is the finding's.
	Places []fixture.Place
	At     fixture.Place
	// Forbidden is set for an entry of must_not_flag, which is a remark and no defect.
	Forbidden bool
	// Fixed is set if the change's fix is that of this defect.
	Fixed bool
}

// A Change is a fixture's code. Either patch may be empty.
type Change struct {
	Diff, Fix string
	digest    string
}

func newChange(diff, fix string) *Change {
	// Line endings do not count, since git changes them from one checkout to the next.
	lf := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	return &Change{Diff: diff, Fix: fix, digest: digest([]string{lf(diff), lf(fix)})}
}

// A Ruling is the judge's answer on a pair, or its reading of a whole answer.
type Ruling struct {
	Match  bool   `json:"match" yaml:"match"`
	Reason string `json:"reason,omitempty" yaml:"reason"`
	// Reading is set in place of the others for an answer that the judge has split into
	// findings. It is JSON, in the form that package judge gives it.
	Reading string `json:"reading,omitempty" yaml:"reading"`
	// Merit is set in place of Match for a finding that meets no entry. No baseline holds one.
	Merit Merit `json:"merit,omitempty" yaml:"-"`
}

// A Merit is what a judge makes of a finding that no label covers.
type Merit string

// The merits.
const (
	Right Merit = "right"
	Nit   Merit = "nit"
	Wrong Merit = "wrong"
)

// MeritKey identifies a finding on a change, as given to a judge of that name to sort. As
// with Pair.Key, the recipe must never change.
func MeritKey(judge string, f *fixture.Fixture, finding review.Finding) string {
	return digest([]string{judge, "merit", f.Hash, PlaceOf(finding).String(), finding.Message})
}

// Key identifies the pair, with its context, as put to a judge of that name. The order
// of the examples does not count.
//
// Rulings are committed under their keys, so the recipe must never change.
// It leaves the prompt out: a new release must not make users pay again.
func (p Pair) Key(judge string) string {
	lists := [][]string{{judge, p.Description, p.Message}, sorted(p.Examples), sorted(p.Counterexamples)}
	if c := p.Context; c != nil {
		places := make([]string, len(c.Places))
		for i, place := range c.Places {
			places[i] = place.String()
		}
		facts := []string{c.Change.digest, c.At.String(), strconv.FormatBool(c.Forbidden), strconv.FormatBool(c.Fixed)}
		lists = append(lists, facts, sorted(c.Keywords), sorted(places))
	}
	return digest(lists...)
}

// Bare returns the pair without its context.
func (p Pair) Bare() Pair {
	p.Context = nil
	return p
}

// ReadingKey identifies a raw answer, as given to a judge of that name to read. As with
// Pair.Key, the recipe must never change.
func ReadingKey(judge, answer string) string { return digest([]string{judge, answer}) }

func digest(lists ...[]string) string {
	h := sha256.New()
	for _, texts := range lists {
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
