package score

import (
	"cmp"
	"errors"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
)

// Rules say how one reviewer's answers are read.
type Rules struct {
	// Format is the configured one, which may be "" or "auto".
	Format string
	// RefuseProse, if not nil, is asked when an answer turns out to be prose.
	RefuseProse func() bool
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
		reading.Findings, reading.Invalid = nil, "the answer is prose, where all the baseline's were structured; if that is intended, set format: markdown"
	}
	return reading, nil
}
