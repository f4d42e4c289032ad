// Package stats holds the probability behind the gate: an exact stratified
// permutation test, tail bounds for bounded scores, and intervals. It knows
// nothing of reviewers.
package stats

import (
	"math"
	"slices"
)

// A Stratum holds scores that are exchangeable between its two sides if nothing
// changed. Strata are independent of each other. Cost grows with the range of
// the scores, so they should be small counts or ranks.
type Stratum struct {
	Before, After []int
}

// Varies reports whether relabelling the scores could change the sum of After.
// A stratum that does not vary has no bearing on a test.
func (s Stratum) Varies() bool {
	if len(s.Before) == 0 || len(s.After) == 0 {
		return false
	}
	low, high := s.span()
	return low < high
}

func (s Stratum) span() (low, high int) {
	return min(slices.Min(s.Before), slices.Min(s.After)), max(slices.Max(s.Before), slices.Max(s.After))
}

// Variance is the sample variance of both sides' scores taken together. Neither
// side may be empty.
func (s Stratum) Variance() float64 {
	n := float64(len(s.Before) + len(s.After))
	mean := float64(sum(s.Before)+sum(s.After)) / n
	squares := 0.0
	for _, x := range slices.Concat(s.Before, s.After) {
		squares += (float64(x) - mean) * (float64(x) - mean)
	}
	return squares / (n - 1)
}

// Shortfall gives how many standard deviations the sum of all After scores lies
// under its mean over relabellings. It is 0 if no stratum varies.
func Shortfall(strata []Stratum) float64 {
	var gap, variance float64
	for _, s := range strata {
		if !s.Varies() {
			continue
		}
		m, n := float64(len(s.Before)), float64(len(s.After))
		gap += (n*float64(sum(s.Before)) - m*float64(sum(s.After))) / (m + n)
		variance += s.Variance() * m * n / (m + n)
	}
	if variance == 0 {
		return 0
	}
	return gap / math.Sqrt(variance)
}

// Lower is the exact one-sided p-value for After's scores being lower than
// Before's: the share of all relabellings within strata in which the After
// scores sum to no more than they do. With one stratum of zeros and ones it is
// Fisher's exact test. It takes time near-linear in the number of strata.
//
// Negligible tails are dropped on the way and then counted as extreme, so the
// result may be too high by about 1e-18 for each stratum, and is never too low.
func Lower(strata []Stratum) float64 {
	var parts []distribution
	observed := 0
	for _, s := range strata {
		if s.Varies() {
			parts = append(parts, s.distribution())
			observed += sum(s.After)
		}
	}
	if len(parts) == 0 {
		return 1
	}
	total := convolve(parts)
	p := total.dropped
	for i := 0; i < len(total.mass) && total.first+i <= observed; i++ {
		p += total.mass[i]
	}
	return min(p, 1)
}

// Separated is the least p-value that a stratum with sides of these sizes can
// have, which it has when every After score is under every Before score.
func Separated(before, after int) float64 {
	return math.Exp(-logChoose(before+after, after))
}

// Least is the least p-value, in either direction, that any relabelling of the
// strata could have. It depends on the pooled scores alone.
func Least(strata []Stratum) float64 {
	lowest, highest := 1.0, 1.0
	for _, s := range strata {
		if s.Varies() {
			low, high := s.distribution().ends()
			lowest *= low
			highest *= high
		}
	}
	return min(lowest, highest)
}

// A distribution gives mass[i] to the integer first+i.
type distribution struct {
	first   int
	mass    []float64
	dropped float64
}

// ends gives the masses of the least and the greatest possible value.
func (d distribution) ends() (low, high float64) {
	for _, p := range d.mass {
		if p > 0 {
			high = p
			if low == 0 {
				low = p
			}
		}
	}
	return low, high
}

// distribution is that of the sum of After over all relabellings.
func (s Stratum) distribution() distribution {
	low, high := s.span()
	size, n := len(s.Before)+len(s.After), len(s.After)
	if n > len(s.Before) {
		// The smaller side is cheaper to deal, and the other gets what is left.
		d := Stratum{Before: s.After, After: s.Before}.distribution()
		slices.Reverse(d.mass)
		d.first = sum(s.Before) + sum(s.After) - (d.first + len(d.mass) - 1)
		return d
	}
	excess := sum(s.Before) + sum(s.After) - size*low
	d := distribution{first: n * low, mass: make([]float64, min(excess, n*(high-low))+1)}
	if high-low == 1 {
		all := logChoose(size, n)
		for k := max(0, n-(size-excess)); k < len(d.mass); k++ {
			d.mass[k] = math.Exp(logChoose(excess, k) + logChoose(size-excess, n-k) - all)
		}
		return d
	}

	// Deal the scores one by one. chance[j*width+t] is the chance that j of those
	// dealt went to After, and that they sum to t.
	width := len(d.mass)
	chance := make([]float64, (n+1)*width)
	chance[0] = 1
	for i, x := range slices.Concat(s.Before, s.After) {
		for j := min(i, n-1); j >= 0; j-- {
			take := float64(n-j) / float64(size-i)
			for t, p := range chance[j*width : (j+1)*width] {
				if p > 0 {
					chance[(j+1)*width+t+x-low] += p * take
					chance[j*width+t] = p * (1 - take)
				}
			}
		}
	}
	copy(d.mass, chance[n*width:])
	return d
}

// convolve gives the distribution of the sum. Halving, with the tails trimmed,
// keeps each level linear: a sum of k parts is only about √k wide.
func convolve(parts []distribution) distribution {
	const negligible = 1e-18
	if len(parts) == 1 {
		return parts[0]
	}
	a, b := convolve(parts[:len(parts)/2]), convolve(parts[len(parts)/2:])
	d := distribution{a.first + b.first, make([]float64, len(a.mass)+len(b.mass)-1), a.dropped + b.dropped}
	for i, p := range a.mass {
		row := d.mass[i : i+len(b.mass)]
		for j, q := range b.mass {
			row[j] += p * q
		}
	}
	for d.mass[0] < negligible {
		d.dropped += d.mass[0]
		d.mass = d.mass[1:]
		d.first++
	}
	for last := len(d.mass) - 1; d.mass[last] < negligible; last-- {
		d.dropped += d.mass[last]
		d.mass = d.mass[:last]
	}
	return d
}

func sum(xs []int) int {
	total := 0
	for _, x := range xs {
		total += x
	}
	return total
}

func logChoose(n, k int) float64 {
	return -math.Log(float64(n+1)) - LogBeta(float64(k+1), float64(n-k+1))
}

// LogBeta is the logarithm of the beta function.
func LogBeta(a, b float64) float64 {
	x, _ := math.Lgamma(a)
	y, _ := math.Lgamma(b)
	z, _ := math.Lgamma(a + b)
	return x + y - z
}
