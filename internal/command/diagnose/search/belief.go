package search

import (
	"math"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

const (
	// kinship is how many trials' worth the other fixtures say about one.
	kinship = 4
	// partial is the prior chance that a cause hurts only some of a round's fixtures.
	partial = 0.2
	// maxCheck bounds the trials that ask whether one fixture is still lost.
	maxCheck = 8
)

// A belief is how often a fixture's trials are good when it is sound, and when it
// is hurt.
type belief struct{ sound, hurt stats.Beta }

// beliefs returns one for each of the named fixtures, at its index.
func beliefs(sound, hurt []stats.Tally, fixtures []int) []belief {
	prior := func(tallies []stats.Tally) stats.Beta {
		all := pool(tallies, fixtures)
		mean := (float64(all.Hits) + 0.5) / float64(all.Trials+1)
		return stats.Beta{A: kinship * mean, B: kinship * (1 - mean)}
	}
	high, low := prior(sound), prior(hurt)
	out := make([]belief, len(sound))
	for _, f := range fixtures {
		out[f] = belief{high.After(sound[f]), low.After(hurt[f])}
	}
	return out
}

// odds is the log Bayes factor, given t, for the fixture being hurt.
func (b belief) odds(t stats.Tally) float64 {
	logBeta := func(of stats.Beta) float64 { return stats.LogBeta(of.A, of.B) }
	return logBeta(b.hurt.After(t)) - logBeta(b.hurt) - logBeta(b.sound.After(t)) + logBeta(b.sound)
}

// weigh returns the log Bayes factor for any of the fixtures being hurt, and those
// that then probably are.
func weigh(beliefs []belief, tallies []stats.Tally, fixtures []int) (odds float64, hurt []int) {
	// every is the factor for all being hurt, and some the sum of the factors of all
	// subsets but the empty one. A round has too few trials for either to overflow.
	every, some := 1.0, 0.0
	factors := make([]float64, len(fixtures))
	for i, f := range fixtures {
		factors[i] = math.Exp(beliefs[f].odds(tallies[f]))
		every, some = every*factors[i], some+(some+1)*factors[i]
	}
	every, weight := (1-partial)*every, partial/(math.Exp2(float64(len(fixtures)))-1)
	total := every + weight*some
	for i, f := range fixtures {
		if every+weight*(some+1)*factors[i]/(1+factors[i]) > total/2 {
			hurt = append(hurt, f)
		}
	}
	if hurt == nil {
		hurt = fixtures
	}
	return math.Log(total), hurt
}

// stillLost returns those of the fixtures on which a variant seems to do as the
// regressed run did, and not as the baseline. Past the first few, one good trial
// is enough to clear a fixture.
func (s *searcher) stillLost(v Variant, fixtures []int) (lost []int, err error) {
	before, after := make([]stats.Tally, len(s.problem.Fixtures)), make([]stats.Tally, len(s.problem.Fixtures))
	for i, f := range s.problem.Fixtures {
		before[i], after[i] = f.Before, f.After
	}
	known, sure := beliefs(before, after, fixtures), math.Log(15)
	last := fixtures[min(len(fixtures), maxFocus)-1]
	for n, open := 1, fixtures; len(open) > 0; n++ {
		tallies, err := s.try(v, open, n)
		if err != nil {
			return nil, err
		}
		var next []int
		for _, f := range open {
			switch odds := known[f].odds(tallies[f]); {
			case odds >= sure || odds > 0 && n == maxCheck:
				lost = append(lost, f)
			case odds > -sure && n < maxCheck && (odds > 0 || f <= last):
				next = append(next, f)
			}
		}
		open = next
	}
	return union(lost, nil), nil
}
