package search

import (
	"math"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// A comparison looks at 5, 10, 20, 40 and 80 trials a side.
const (
	firstLook = 5
	lastLook  = 80
)

// A threshold is how sure a comparison has to be.
type threshold struct {
	// level is the p-value that proves a gap at any one look.
	level float64
	// least is the part of the regression's size under which a gap is not worth
	// more trials.
	least float64
}

var (
	screening = threshold{level: 0.02, least: 0.6}
	// Over five looks, this proves a gap that is not there in at most 2% of tests.
	confirming = threshold{level: 0.004, least: 0.4}
)

type finding int

const (
	unclear finding = iota
	absent
	proven
)

// A side returns every fixture's tally, with n trials of those named if it can.
type side func(fixtures []int, n int) ([]stats.Tally, error)

func (s *searcher) side(v Variant) side {
	return func(fixtures []int, n int) ([]stats.Tally, error) { return s.try(v, fixtures, n) }
}

func (s *searcher) baseline([]int, int) ([]stats.Tally, error) {
	tallies := make([]stats.Tally, len(s.problem.Fixtures))
	for i, f := range s.problem.Fixtures {
		tallies[i] = f.Before
	}
	return tallies, nil
}

// compare says whether one side has more good trials than the other, by an exact
// test within fixtures.
func (s *searcher) compare(better, worse side, fixtures []int, by threshold) (finding, error) {
	size := 0.0
	for _, f := range fixtures {
		size += (s.problem.Fixtures[f].Before.Share() - s.problem.Fixtures[f].After.Share()) / float64(len(fixtures))
	}
	for total := firstLook; total <= lastLook; total *= 2 {
		n := (total + len(fixtures) - 1) / len(fixtures)
		high, err := better(fixtures, n)
		if err != nil {
			return unclear, err
		}
		low, err := worse(fixtures, n)
		if err != nil {
			return unclear, err
		}
		var strata []stats.Stratum
		for _, f := range fixtures {
			strata = append(strata, stratum(high[f], low[f]))
		}
		if stats.Lower(strata) <= by.level {
			return proven, nil
		}
		if widestGap(pool(high, fixtures), pool(low, fixtures)) < by.least*size {
			return absent, nil
		}
	}
	return unclear, nil
}

func stratum(high, low stats.Tally) stats.Stratum {
	scores := func(t stats.Tally) []int {
		s := make([]int, t.Trials)
		for i := range t.Hits {
			s[i] = 1
		}
		return s
	}
	return stats.Stratum{Before: scores(high), After: scores(low)}
}

func pool(tallies []stats.Tally, fixtures []int) (sum stats.Tally) {
	for _, f := range fixtures {
		sum = add(sum, tallies[f])
	}
	return sum
}

func add(a, b stats.Tally) stats.Tally {
	return stats.Tally{Hits: a.Hits + b.Hits, Trials: a.Trials + b.Trials}
}

// widestGap is the upper end of a one-sided 95% interval for a difference of shares.
func widestGap(high, low stats.Tally) float64 {
	const z = 1.645
	if high.Trials == 0 || low.Trials == 0 {
		return 1
	}
	p := float64(high.Hits+low.Hits+1) / float64(high.Trials+low.Trials+2)
	return high.Share() - low.Share() + z*math.Sqrt(p*(1-p)*(1/float64(high.Trials)+1/float64(low.Trials)))
}
