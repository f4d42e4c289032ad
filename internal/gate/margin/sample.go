package margin

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// A sample sums up the trials that one look reads.
type sample struct {
	// a and b are the recalls, and variance the estimated variance of b less a.
	a, b, variance float64
	// unseen times a change in recall is the most variance that the change can add.
	unseen float64
	// trials is the fewer side's trials a fixture, on average.
	trials float64
	// differences has each fixture's recall in B less that in A, and weights each
	// one's share of the defects.
	differences, weights []float64
}

// sampleOf reads the first n trials of each side that is not stored.
func sampleOf(fixtures []gate.Fixture, s Settings, n int) (x sample) {
	defects := 0.0
	for i := range fixtures {
		f := &fixtures[i]
		var entries []int
		for e, expectation := range f.Expectations {
			if !expectation.KnownMiss {
				entries = append(entries, e)
			}
		}
		a, b := sideOf(f.Before, entries, s.StoredA, n), sideOf(f.After, entries, s.StoredB, n)
		if len(entries) == 0 || a.trials == 0 || b.trials == 0 {
			continue
		}
		weight, fewer := float64(len(entries)), min(a.trials, b.trials)
		defects += weight
		x.a += a.mean
		x.b += b.mean
		x.variance += varianceOfDifference(a, b)
		x.unseen += weight * weight / fewer
		x.trials += fewer
		x.differences = append(x.differences, (b.mean-a.mean)/weight)
		x.weights = append(x.weights, weight)
	}
	if defects == 0 {
		return x
	}
	x.a, x.b = x.a/defects, x.b/defects
	x.variance, x.unseen = x.variance/(defects*defects), x.unseen/(defects*defects)
	x.trials /= float64(len(x.weights))
	for i := range x.weights {
		x.weights[i] /= defects
	}
	return x
}

// A side sums up one reviewer's catches a trial on one fixture.
type side struct {
	// squares is the sum of squared distances from the mean.
	trials, mean, squares float64
}

func sideOf(trials []gate.Trial, entries []int, stored bool, n int) (s side) {
	if !stored {
		trials = trials[:min(n, len(trials))]
	}
	for i := range trials {
		caught := 0.0
		for _, e := range entries {
			caught += float64(gate.CatchesOf(trials[i:i+1], e).Hits)
		}
		s.trials++
		step := caught - s.mean
		s.mean += step / s.trials
		s.squares += step * (caught - s.mean)
	}
	return s
}

// varianceOfDifference estimates the variance of the difference of the means. One
// trial shows no spread, so the squared difference stands in, which is never too
// low on average.
func varianceOfDifference(a, b side) float64 {
	if a.trials == 1 || b.trials == 1 {
		return (b.mean - a.mean) * (b.mean - a.mean)
	}
	return a.squares/(a.trials-1)/a.trials + b.squares/(b.trials-1)/b.trials
}

// halfWidth is the distance h at which h = z·√(variance + h·unseen), for a sample
// so many times as large. As in Wilson's interval, the variance is the one that a
// true difference so far away could have, so a few steady trials do not look certain.
func (x sample) halfWidth(z, times float64) float64 {
	half := z * z * x.unseen / times / 2
	return half + math.Sqrt(half*half+z*z*x.variance/times)
}

// halfWidthForOthers takes the fixtures for a random draw, by Student's t. As in
// halfWidth, it allows for fixtures that differ and were not drawn.
func (x sample) halfWidthForOthers(level float64) float64 {
	n := float64(len(x.differences))
	if n < 2 {
		return 2
	}
	var others sample
	for i, d := range x.differences {
		away := x.weights[i] * (d - (x.b - x.a))
		others.variance += away * away * n / (n - 1)
		others.unseen += x.weights[i] * x.weights[i]
	}
	t := math.Sqrt((n - 1) * (1/mathext.InvRegIncBeta((n-1)/2, 0.5, 2*level) - 1))
	return others.halfWidth(t, 1)
}

// needs gives the trials a fixture, or the fixtures, with which a difference that
// is gap away from the margin would be settled four times in five.
func (x sample) needs(gap, z float64) (trials, fixtures int) {
	const mostTimes = 100
	luck := stats.UpperQuantile(0.2)
	for times := 1.05; times <= mostTimes; times *= 1.05 {
		if x.halfWidth(z, times)+luck*math.Sqrt(x.variance/times) <= gap {
			return int(math.Ceil(times * x.trials)), int(math.Ceil(times * float64(len(x.differences))))
		}
	}
	return 0, 0
}
