// Package logistic fits a logistic regression.
package logistic

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A Sample is one observation. Its first feature is 1, for the bias.
type Sample struct {
	Features []float64
	Holds    bool
	Weight   float64
}

// Fit returns the weights of the features, to two decimals, by Newton's method. Ridge is
// the penalty on the squared weights of standardised features.
func Fit(samples []Sample, ridge float64) []float64 {
	n := len(samples[0].Features)
	penalty, column := make([]float64, n), make([]float64, len(samples))
	for k := range penalty {
		for i, s := range samples {
			column[i] = s.Features[k]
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
			x := mat.NewVecDense(n, s.Features)
			p := 1 / (1 + math.Exp(-mat.Dot(weights, x)))
			hessian.SymRankOne(hessian, s.Weight*p*(1-p), x)
			if s.Holds {
				p--
			}
			gradient.AddScaledVec(gradient, s.Weight*p, x)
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
