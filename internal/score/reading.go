package score

import (
	"cmp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/review"
)

// A Reading is an answer that has been read but not matched.
type Reading struct {
	format.Review
	// Text is the raw answer.
	Text string
	// Invalid is why the answer does not count, or "".
	Invalid string
}

// source returns the text that a judge is given to read.
func (r *Reading) source() string { return cmp.Or(r.Source, r.Text) }

// adopt replaces the findings by the judge's. As in any prose, a field that none of them
// has is one that the answer lacks.
func (r *Reading) adopt(read format.Review) {
	r.Findings, r.OtherPlaces = read.Findings, read.OtherPlaces
	r.Lacks = []string{"category", "severity"}
	if !slices.ContainsFunc(r.Findings, func(f review.Finding) bool { return f.File != "" }) {
		r.Lacks = append(r.Lacks, "file")
	}
	if !slices.ContainsFunc(r.Findings, func(f review.Finding) bool { return f.LineStart > 0 }) {
		r.Lacks = append(r.Lacks, "lines")
	}
	slices.Sort(r.Lacks)
}

func (r *Reading) forMatching() match.Review {
	others := make(map[int][]fixture.Place, len(r.OtherPlaces))
	for j, places := range r.OtherPlaces {
		for _, p := range places {
			others[j] = append(others[j],
				fixture.Place{File: p.File, Lines: fixture.Lines{Start: p.LineStart, End: p.LineEnd}})
		}
	}
	return match.Review{Findings: r.Findings, OtherPlaces: others, Lacks: r.Lacks}
}
