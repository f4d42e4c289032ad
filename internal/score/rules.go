package score

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/review"
)

// Rules say how one reviewer's answers are read.
type Rules struct {
	// Format is the configured one, which may be "" or "auto".
	Format string
	// RefuseProse, if not nil, is asked when an answer turns out to be prose.
	RefuseProse func() bool
	// Requires, if not nil, is asked about each field that an answer omits from all its
	// findings. If it says so, the field is checked although the format may lack it.
	Requires func(field string) bool
}

// Read reads an answer. Its error is a *format.Failure: the tool said that it
// could not review.
func (r Rules) Read(a *reviewer.Answer) (Reading, error) {
	if a.Invalid != "" {
		return Reading{Invalid: a.Invalid}, nil
	}
	if r.Format == "auto" {
		r.Format = ""
	}
	read, err := format.Read(a.Text, cmp.Or(r.Format, a.Format))
	if failure, ok := errors.AsType[*format.Failure](err); ok {
		return Reading{}, failure
	}
	reading := Reading{Review: read, Text: a.Text}
	switch {
	case err != nil:
		reading.Findings, reading.Invalid = nil, err.Error()
	case read.Prose && r.RefuseProse != nil && r.RefuseProse():
		reading.Findings = nil
		reading.Invalid = "the answer is prose, where all the baseline's were structured; " +
			"if that is intended, set format: markdown"
	case r.Requires != nil:
		reading.Lacks = slices.DeleteFunc(slices.Clone(read.Lacks), func(field string) bool {
			return reading.Omits(field) && r.Requires(field)
		})
	}
	return reading, nil
}

// LabelFields are those that Omits knows. A missing place is not among them, since it
// makes a catch misplaced.
var LabelFields = []string{"category", "severity"}

// Omits reports whether there are findings, and none of them gives the field.
func (r *Reading) Omits(field string) bool {
	gives := func(f review.Finding) bool {
		switch field {
		case "category":
			return f.Category != ""
		case "severity":
			return f.Severity.String() != ""
		}
		return true
	}
	return len(r.Findings) > 0 && !slices.ContainsFunc(r.Findings, gives)
}
