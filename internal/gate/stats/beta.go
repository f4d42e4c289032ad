package stats

import "math"

// A Tally is Hits successes in Trials trials.
type Tally struct {
	Hits, Trials int
}

// Share is Hits over Trials, and 0 without trials.
func (t Tally) Share() float64 {
	return float64(t.Hits) / float64(max(t.Trials, 1))
}

// Misses is the tally of the opposite outcome.
func (t Tally) Misses() Tally {
	return Tally{t.Trials - t.Hits, t.Trials}
}

// Plus is the tally of both.
func (t Tally) Plus(o Tally) Tally {
	return Tally{t.Hits + o.Hits, t.Trials + o.Trials}
}

// A Beta distribution is a belief about a chance of success.
type Beta struct {
	A, B float64
}

// FitBeta estimates, by moments, how the chances behind the tallies are spread.
// Little data gives a U shape, in which most chances are near 0 or 1. However
// much there is, the result never outweighs a few trials.
func FitBeta(tallies []Tally) Beta {
	const (
		leastWeight, mostWeight = 0.4, 6.0
		leastShape              = 0.2
	)
	// Start from two imagined tallies: one of all hits and one of all misses.
	hits, disagree, n := 1.0, 0.0, 2.0
	for _, t := range tallies {
		if t.Trials > 1 {
			hits += t.Share()
			disagree += t.Share() * float64(t.Trials-t.Hits) / float64(t.Trials-1)
			n++
		}
	}
	mean := hits / n
	within := min(disagree/n/(mean*(1-mean)), 0.99)
	weight := min(max(within/(1-within), leastWeight), mostWeight)
	return Beta{max(mean*weight, leastShape), max((1-mean)*weight, leastShape)}
}

// After is the belief once t has been seen.
func (b Beta) After(t Tally) Beta {
	return Beta{b.A + float64(t.Hits), b.B + float64(t.Trials-t.Hits)}
}

// Chance is how likely so many trials are to have so many hits.
func (b Beta) Chance(t Tally) float64 {
	seen := b.After(t)
	return math.Exp(logChoose(t.Trials, t.Hits) + LogBeta(seen.A, seen.B) - LogBeta(b.A, b.B))
}

// Mean is the expected chance of success.
func (b Beta) Mean() float64 {
	return b.A / (b.A + b.B)
}

// LogThinned is the log Bayes factor, given t, for each success now being lost
// with chance drop, against no change. drop lies strictly between 0 and 1.
func (b Beta) LogThinned(t Tally, drop float64) float64 {
	misses := t.Trials - t.Hits
	seen := b.After(t)
	unchanged := LogBeta(seen.A, seen.B)
	// Sum over how many of the misses are lost successes.
	terms := make([]float64, misses+1)
	for lost := range terms {
		k := float64(lost)
		terms[lost] = logChoose(misses, lost) + k*math.Log(drop) + LogBeta(seen.A+k, seen.B-k) - unchanged
	}
	return float64(t.Hits)*math.Log1p(-drop) + LogSum(terms)
}

// LogSum is the log of the sum of the numbers with these logs.
func LogSum(logs []float64) float64 {
	top := math.Inf(-1)
	for _, x := range logs {
		top = max(top, x)
	}
	total := 0.0
	for _, x := range logs {
		total += math.Exp(x - top)
	}
	return top + math.Log(total)
}
