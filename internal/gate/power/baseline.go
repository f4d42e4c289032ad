package power

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// assumedTrials is the length of the baseline that a fixture without one is given.
const assumedTrials = 10

// A baseline is the suite's, with its gaps filled.
type baseline struct {
	// In fixtures, those that are assumed have blank trials for a baseline.
	fixtures []gate.Fixture
	assumed  []bool
	// prior is how the chances of a catch are spread in the real baseline.
	prior stats.Beta
}

func newBaseline(fixtures []gate.Fixture) *baseline {
	b := &baseline{fixtures: slices.Clone(fixtures), assumed: make([]bool, len(fixtures))}
	blank := make([]gate.Trial, assumedTrials)
	var tallies []stats.Tally
	for i, f := range fixtures {
		if len(f.Before) == 0 {
			b.fixtures[i].Before, b.assumed[i] = blank, true
			b.fixtures[i].Spent = f.Spent && len(f.After) > 0
			continue
		}
		for e, x := range f.Expectations {
			if !x.KnownMiss {
				tallies = append(tallies, gate.CatchesOf(f.Before, e))
			}
		}
	}
	b.prior = stats.FitBeta(tallies)
	return b
}

// parts describes the question's expectations, with like ones counted together.
func (b *baseline) parts(q gate.Question, s gate.Settings) []gate.Part {
	var parts []gate.Part
	position := map[gate.Part]int{}
	add := func(p gate.Part, count float64) {
		if _, ok := position[p]; !ok {
			position[p] = len(parts)
			parts = append(parts, p)
			parts[len(parts)-1].Count = 0
		}
		parts[position[p]].Count += count
	}
	for member, i := range q.Members {
		f, entries := &b.fixtures[i], q.Entries(member)
		for _, e := range entries {
			if !b.assumed[i] {
				add(gate.NewPart(f, len(entries), gate.CatchesOf(f.Before, e), b.prior, s), 1)
				continue
			}
			unrecorded := *f
			unrecorded.Before = nil
			for hits := range assumedTrials + 1 {
				t := stats.Tally{Hits: hits, Trials: assumedTrials}
				add(gate.NewPart(&unrecorded, len(entries), t, gate.Typical, s), gate.Typical.Chance(t))
			}
		}
	}
	return parts
}
