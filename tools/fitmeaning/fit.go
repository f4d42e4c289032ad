package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
)

// fit fits the weights of a description, and then those of examples, few and many.
func fit(cases, short []calibrate.Case, common map[int]string) meaning.Model {
	model := meaning.Model{Common: common}
	cases = slices.Concat(cases, short)
	// The weights pick the best passage of a long message, so fit them twice.
	for range 2 {
		copy(model.Pair[:], regress(samples(model, cases, func(e *meaning.Evidence) []float64 { return e.Pair[:] })))
	}
	taught := slices.Concat(calibrate.WithExamples(cases, 1), calibrate.WithExamples(cases, 3), calibrate.WithExamples(cases, calibrate.OtherReviews))
	copy(model.Examples[:], regress(samples(model, taught, func(e *meaning.Evidence) []float64 { return e.Examples[:] })))
	return model
}

// A sample is a pair with its label. The first feature is 1, for the bias.
type sample struct {
	features []float64
	matches  bool
}

// samples returns the pairs whose label is known: the finding that caught a
// defect, and every finding of a review that missed it.
func samples(model meaning.Model, cases []calibrate.Case, features func(*meaning.Evidence) []float64) []sample {
	matcher := meaning.New(model)
	var all []sample
	for _, c := range cases {
		set := matcher.Prepare(c.Meanings())
		for j, finding := range c.Findings {
			for i, evidence := range set.Evidence(finding) {
				matched := c.Expectations[i].Matched
				if x := features(&evidence); evidence.Weighed && x[0] == 1 && (matched == j || matched == calibrate.Missed) {
					all = append(all, sample{x, matched == j})
				}
			}
		}
	}
	return all
}

// ridge is the penalty on the squared weights of standardised features.
const ridge = 4

// regress fits a logistic regression by Newton's method.
func regress(samples []sample) []float64 {
	n := len(samples[0].features)
	penalty, column := make([]float64, n), make([]float64, len(samples))
	for k := range penalty {
		for i, s := range samples {
			column[i] = s.features[k]
		}
		penalty[k] = ridge*stat.Variance(column, nil) + 1e-6
	}
	weights := mat.NewVecDense(n, nil)
	for range 15 {
		gradient, hessian := mat.NewVecDense(n, nil), mat.NewSymDense(n, nil)
		for k, p := range penalty {
			gradient.SetVec(k, p*weights.AtVec(k))
			hessian.SetSym(k, k, p)
		}
		for _, s := range samples {
			x := mat.NewVecDense(n, s.features)
			p := 1 / (1 + math.Exp(-mat.Dot(weights, x)))
			hessian.SymRankOne(hessian, p*(1-p), x)
			if s.matches {
				p--
			}
			gradient.AddScaledVec(gradient, p, x)
		}
		var step mat.VecDense
		if step.SolveVec(hessian, gradient) != nil {
			break
		}
		weights.SubVec(weights, &step)
	}
	rounded := make([]float64, n)
	for k := range rounded {
		rounded[k] = math.Round(100*weights.AtVec(k)) / 100
	}
	return rounded
}
