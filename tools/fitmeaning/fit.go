package main

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/tools/internal/logistic"
)

// fit fits the weights of a description, and then those of examples, few and many.
func fit(cases, short []calibrate.Case, common map[int]string) meaning.Model {
	model := meaning.Model{Common: common}
	cases = slices.Concat(cases, short)
	// The weights pick the best passage of a long message, so fit them twice.
	for range 2 {
		copy(model.Pair[:], regress(samples(model, cases, func(e *meaning.Evidence) []float64 { return e.Pair[:] })))
	}
	taught := slices.Concat(calibrate.WithExamples(cases, 1), calibrate.WithExamples(cases, 3),
		calibrate.WithExamples(cases, calibrate.OtherReviews))
	copy(model.Examples[:], regress(samples(model, taught, func(e *meaning.Evidence) []float64 {
		return e.Examples[:]
	})))
	return model
}

// samples returns the pairs whose label is known: the finding that caught a
// defect, and every finding of a review that missed it.
func samples(model meaning.Model, cases []calibrate.Case,
	features func(*meaning.Evidence) []float64) []logistic.Sample {
	matcher := meaning.New(model)
	var all []logistic.Sample
	for _, c := range cases {
		set := matcher.Prepare(c.Meanings())
		for j, finding := range c.Findings {
			for i, evidence := range set.Evidence(finding) {
				matched := c.Expectations[i].Matched
				if x := features(&evidence); evidence.Weighed && x[0] == 1 &&
					(matched == j || matched == calibrate.Missed) {
					all = append(all, logistic.Sample{Features: x, Holds: matched == j, Weight: 1})
				}
			}
		}
	}
	return all
}

func regress(samples []logistic.Sample) []float64 {
	const ridge = 4
	return logistic.Fit(samples, ridge)
}
