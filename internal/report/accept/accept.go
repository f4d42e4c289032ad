// Package accept finds the comments that a person may accept as the catch of a missed
// defect. The page shows the command for each, and label asks about each.
package accept

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

const idLength = 10

// ID names a finding for label. It depends on neither the labels nor the run.
func ID(fixtureName string, f review.Finding) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", fixtureName, match.PlaceOf(f), Fold(f.Message)))
	return hex.EncodeToString(sum[:])[:idLength]
}

// IsID reports whether an argument has the form of an ID.
func IsID(arg string) bool {
	return len(arg) == idLength && strings.Trim(arg, "0123456789abcdef") == ""
}

// Fold removes what the comparison of a message with an example ignores.
func Fold(message string) string { return strings.ToLower(strings.Join(strings.Fields(message), " ")) }

// Holds reports whether message is among an entry's examples or counterexamples.
func Holds(messages []string, message string) bool {
	if len(messages) == 0 {
		return false
	}
	folded := Fold(message)
	return slices.ContainsFunc(messages, func(m string) bool { return Fold(m) == folded })
}

// An Offer is a finding that might be the catch of a must_flag entry that was missed.
// Both are indexes.
type Offer struct{ Entry, Finding int }

// Offers returns, for each missed entry, the findings that are at its place or in doubt.
// It leaves out those that catch another entry, and those that the labels already name.
func Offers(f *fixture.Fixture, r *match.Result) []Offer {
	var offers []Offer
	for k, catch := range r.MustFlag {
		if catch.Caught {
			continue
		}
		var found []int
		if catch.AtPlace {
			found = nearest(f, &f.MustFlag[k], r.Findings)
		}
		for _, d := range r.Doubts {
			if d.List == "must_flag" && d.Entry == k && !slices.Contains(found, d.Finding) {
				found = append(found, d.Finding)
			}
		}
		for _, j := range found {
			if r.Findings[j].Role != match.Hit && !filed(f, &f.MustFlag[k], r.Findings[j].Message) {
				offers = append(offers, Offer{k, j})
			}
		}
	}
	return offers
}

// Command returns the command that accepts an offer from the run in log.
func Command(dir, log string, f *fixture.Fixture, r *match.Result, o Offer) string {
	flags := []string{"--as", "this", "--entry", f.MustFlag[o.Entry].ID}
	id := ID(f.Name, r.Findings[o.Finding].Finding)
	return plain.Command(dir, "label", append(flags, plain.Operands(log, id)...)...)
}

// nearest returns the findings that are the fewest lines from the entry, of those that
// are no catch.
func nearest(f *fixture.Fixture, e *fixture.Entry, findings []match.Finding) (indexes []int) {
	least := math.MaxInt
	for j, found := range findings {
		gap, ok := distance(f, e, found.Finding)
		if !ok || found.Role == match.Hit || gap > least {
			continue
		}
		if gap < least {
			least, indexes = gap, nil
		}
		indexes = append(indexes, j)
	}
	return indexes
}

// distance is not ok for a finding that has no line, or is in another file.
func distance(f *fixture.Fixture, e *fixture.Entry, found review.Finding) (gap int, ok bool) {
	gap = math.MaxInt
	lines := match.LinesOf(found)
	for _, p := range e.Places() {
		file, _ := f.Resolve(p.File)
		sameFile := p.File == "" || found.File == "" || found.File == file
		if sameFile && lines.Start > 0 && p.Lines.Start > 0 {
			gap = min(gap, max(0, lines.Start-max(p.Lines.Start, p.Lines.End), p.Lines.Start-lines.End))
		}
	}
	return gap, gap < math.MaxInt
}

// filed reports whether a person has said that a message is another entry, or is not e.
func filed(f *fixture.Fixture, e *fixture.Entry, message string) bool {
	for _, list := range f.Lists() {
		for i := range list.Entries {
			if other := &list.Entries[i]; other != e && Holds(other.Examples, message) {
				return true
			}
		}
	}
	return Holds(e.Counterexamples, message)
}
