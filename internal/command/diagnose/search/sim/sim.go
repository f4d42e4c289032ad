// Package sim measures the search on simulated reviewers.
package sim

import (
	"math/rand/v2"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// Every case has 16 hunks, a baseline of 10 trials and a red run of 4.
const (
	hunks          = 16
	baselineTrials = 10
	runTrials      = 4
)

// A Case is a kind of regression. Its culprits fall on random hunks.
type Case struct {
	Name               string
	Fixtures, Culprits int
	// Before is the chance of a catch in the baseline, and Now that with the given
	// culprits applied.
	Before float64
	Now    func(fixture int, applied []bool) float64
	// Fluke, if not 0, is the chance in the red run, which was then bad luck.
	Fluke float64
}

// Cases returns the rows of the published table.
func Cases() []Case {
	when := func(before, after float64, hurt func(int, []bool) bool) func(int, []bool) float64 {
		return func(fixture int, applied []bool) float64 {
			if hurt(fixture, applied) {
				return after
			}
			return before
		}
	}
	one := func(_ int, a []bool) bool { return a[0] }
	both := func(_ int, a []bool) bool { return a[0] && a[1] }
	either := func(_ int, a []bool) bool { return a[0] || a[1] }
	apart := func(f int, a []bool) bool { return a[f%2] }
	always := func(chance float64) func(int, []bool) float64 { return func(int, []bool) float64 { return chance } }
	return []Case{
		{"One culprit", 5, 1, 0.9, when(0.9, 0.3, one), 0},
		{"No culprit: the change is upstream", 5, 0, 0.9, always(0.3), 0},
		{"No culprit: the red run was a fluke", 5, 0, 0.9, always(0.9), 0.3},
		{"Two that hurt only together", 5, 2, 0.9, when(0.9, 0.3, both), 0},
		{"Two that each hurt all fixtures", 5, 2, 0.9, when(0.9, 0.3, either), 0},
		{"Two that hurt different fixtures", 5, 2, 0.9, when(0.9, 0.3, apart), 0},
		{"One culprit, 1 fixture", 1, 1, 0.9, when(0.9, 0.3, one), 0},
		{"One culprit, 50 fixtures", 50, 1, 0.9, when(0.9, 0.3, one), 0},
		{"One culprit, 90% to 60%", 5, 1, 0.9, when(0.9, 0.6, one), 0},
		{"One culprit, 90% to 80%", 5, 1, 0.9, when(0.9, 0.8, one), 0},
		{"One culprit, 100% to 0%, 1 fixture", 1, 1, 1, when(1, 0, one), 0},
		{"One culprit, 100% to 0%", 5, 1, 1, when(1, 0, one), 0},
		{"One culprit, 100% to 0%, 50 fixtures", 50, 1, 1, when(1, 0, one), 0},
	}
}

// Figures are shares of runs, but for Calls, which is the mean.
type Figures struct {
	// Exact runs named all culprits and nothing else, Innocent ones named another
	// hunk, and Silent ones named nothing. Upstream ones are Silent, and said so.
	Exact, Innocent, Silent, Upstream, Calls float64
}

// Measure runs the search on a case.
func (c Case) Measure(runs int, seed uint64) (sum Figures) {
	count := func(share *float64, holds bool) {
		if holds {
			*share++
		}
	}
	for i := range runs {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		culprits := random.Perm(hunks)[:c.Culprits]
		result, _ := search.Run(c.problem(random, culprits, &sum.Calls)) // its Try never fails
		var named []int
		for _, cause := range result.Causes {
			for _, unit := range cause.Units {
				named = append(named, unit.Edits...)
			}
		}
		innocent := slices.ContainsFunc(named, func(e int) bool { return !slices.Contains(culprits, e) })
		count(&sum.Exact, !innocent && len(named) == len(culprits))
		count(&sum.Innocent, innocent)
		count(&sum.Silent, named == nil)
		count(&sum.Upstream, named == nil && result.Upstream != nil)
	}
	n := float64(runs)
	return Figures{sum.Exact / n, sum.Innocent / n, sum.Silent / n, sum.Upstream / n, sum.Calls / n}
}

func (c Case) problem(random *rand.Rand, culprits []int, calls *float64) search.Problem {
	draw := func(t stats.Tally, trials int, chance float64) stats.Tally {
		for ; t.Trials < trials; t.Trials++ {
			if random.Float64() < chance {
				t.Hits++
			}
		}
		return t
	}
	applied := func(reverted []int) (a []bool) {
		for _, e := range culprits {
			a = append(a, !slices.Contains(reverted, e))
		}
		return a
	}
	p := search.Problem{Hunks: make([]int, hunks)}
	for i := range p.Hunks {
		p.Hunks[i] = i
	}
	for len(p.Fixtures) < c.Fixtures {
		after := c.Fluke
		if after == 0 {
			after = c.Now(len(p.Fixtures), applied(nil))
		}
		// A fixture that did not fall would not be among the regressed.
		f := search.Fixture{Before: draw(stats.Tally{}, baselineTrials, c.Before),
			After: draw(stats.Tally{}, runTrials, after)}
		if f.After.Share() < f.Before.Share() {
			p.Fixtures = append(p.Fixtures, f)
		}
	}
	seen := map[string][]stats.Tally{}
	p.Try = func(v search.Variant, want []int) ([]stats.Tally, error) {
		key := v.Key() + v.Series
		if seen[key] == nil {
			seen[key] = make([]stats.Tally, c.Fixtures)
		}
		for f, t := range seen[key] {
			*calls += float64(max(want[f]-t.Trials, 0))
			seen[key][f] = draw(t, want[f], c.Now(f, applied(v.Reverted)))
		}
		return slices.Clone(seen[key]), nil
	}
	return p
}
