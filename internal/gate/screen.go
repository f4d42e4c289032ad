package gate

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/stats"
)

// This file decides where trials are worth their price. It proves nothing, so its
// model and constants bear on cost and power, never on false alarms.

// drops are the alternatives weighed against no change: the chance that a trial
// that would have been good is now bad.
var drops = [...]float64{0.025, 0.05, 0.1, 0.2, 0.4, 0.7, 0.95}

// odds holds a log Bayes factor for each of drops.
type odds [len(drops)]float64

// The Bayes factors at which a move is worth more trials.
var (
	// suspectFixture and suspectGroup are for losses that could fail the run.
	suspectFixture = 2.0
	suspectGroup   = 1.0
	suspectSuite   = 1.0
	// suspectAside is for gains, and for losses in scopes that are not gated.
	suspectAside = 8.0
	// noteworthy is for mentioning a loss that can no longer be proven.
	noteworthy = 10.0
)

// A screen weighs the evidence for a move in one measure and direction.
type screen struct {
	measure   measure
	direction direction
	prior     stats.Beta
	known     map[cell]odds
	cells     []cell // scratch
}

// newScreen learns from the baseline how steady this reviewer is, so that one
// miss means more from a steady reviewer than from an erratic one.
func newScreen(m measure, d direction, groups []*group) *screen {
	s := &screen{measure: m, direction: d, known: map[cell]odds{}}
	var tallies []stats.Tally
	for _, g := range groups {
		if of := g.members[0]; g.labels[0].scope == ScopeFixture && len(of.entries) <= 1 {
			for _, c := range s.cellsOf(of) {
				tallies = append(tallies, c.before)
			}
		}
	}
	s.prior = stats.FitBeta(tallies)
	return s
}

// cellsOf's result is good until the next call.
func (s *screen) cellsOf(of member) []cell {
	s.cells = s.measure.cells(s.cells[:0], of)
	for i, c := range s.cells {
		s.cells[i] = c.toward(s.direction)
	}
	return s.cells
}

// weigh gives the log Bayes factor for all members having dropped alike.
func (s *screen) weigh(members []member) float64 {
	var total odds
	for _, of := range members {
		cells := s.cellsOf(of)
		// The cells of one trial go together, so each counts for less than one.
		weight := 1 / math.Sqrt(float64(len(cells)))
		for _, c := range cells {
			for i, x := range s.odds(c) {
				total[i] += weight * x
			}
		}
	}
	return stats.LogSum(total[:]) - math.Log(float64(len(total)))
}

func (s *screen) odds(c cell) odds {
	o, ok := s.known[c]
	if !ok {
		belief := s.prior.After(c.before)
		for i, drop := range drops {
			o[i] = belief.LogThinned(c.after, drop)
		}
		s.known[c] = o
	}
	return o
}

// blind reports whether the member lost everything, from a baseline that was
// always good.
func (s *screen) blind(of member) bool {
	lost := false
	for _, c := range s.cellsOf(of) {
		if c.fall() == 1 {
			lost = true
		} else if c.fall() > 0 {
			return false
		}
	}
	return lost
}

// provable reports whether the test could still reject at level alpha, if every
// trial up to the limit went its way.
func (s *screen) provable(members []member, limit int, alpha float64) bool {
	const plenty = 50 // members, beyond which the answer is not worth its cost
	if len(members) > plenty {
		return true
	}
	strata := make([]stats.Stratum, 0, len(members))
	for _, of := range members {
		st := s.measure.stratum(of, limit, s.direction)
		if len(st.Before) == 0 {
			continue
		}
		extreme := 0
		switch {
		case s.measure.kind == NoiseBuried:
			extreme = slices.Min(slices.Concat(st.Before, st.After)) - 1
		case s.direction == worse:
			extreme = -max(1, len(of.entries))
		}
		for n := len(of.After); n < limit; n++ {
			st.After = append(st.After, extreme)
		}
		strata = append(strata, st)
	}
	return stats.Lower(strata) <= alpha
}
