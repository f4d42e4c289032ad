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

// A bar is what a lead must show to be given more trials.
type bar struct {
	// factor is the least Bayes factor.
	factor float64
	// pace bends the path along which the test's z must grow towards a proof:
	// 0.5 is that of a drop just large enough, and less asks for more early on.
	pace float64
}

var (
	// A group's recall is given the benefit of the doubt: a category that falls
	// to 60% may show one miss in the first pass.
	groupBar   = bar{1.2, 0.55}
	suiteBar   = bar{1.5, 0.55}
	fixtureBar = bar{6, 0.5}
	// faultBar is for noise and invalid answers, which have five tests to recall's one.
	faultBar = bar{6, 0.45}
	// asideBar is for leads that cannot change the verdict.
	asideBar = bar{20, 0.45}
)

// noteworthy is the Bayes factor at which a loss that can no longer be proven is
// still mentioned.
const noteworthy = 15

// promising reports whether these members of the lead make it worth more trials.
func (l *lead) promising(members []member, looks []int, aside bool) bool {
	b := groupBar
	switch {
	case aside:
		b = asideBar
	case l.measure.metric != Recall:
		b = faultBar
	case l.group.breadth() == oneFixture:
		b = fixtureBar
	case l.group.breadth() == wholeSuite:
		b = suiteBar
	}
	if !slices.ContainsFunc(members, func(of member) bool { return !l.blind(of) }) ||
		l.weigh(members) >= math.Log(b.factor) && l.onCourse(members, looks, b.pace) {
		return l.provable(looks[len(looks)-1])
	}
	// The Bayes factor expects a common drop. A few steep ones, against a baseline
	// too short to show that the rest are steady, show in the test itself.
	return len(members) > 1 && significant(l.measure.strata(members, looks[0], l.direction), l.alpha)
}

// onCourse reports whether the test has come far enough for the trials it has had.
// Unlike the Bayes factor, it is not misled by a reviewer that fits no model.
func (l *lead) onCourse(members []member, looks []int, pace float64) bool {
	counts := make([]int, len(members))
	baseline := 0.0
	for i, of := range members {
		counts[i] = len(of.After)
		baseline += float64(len(of.Before)) / float64(len(members))
	}
	// Read only as far as most members go. The rest were picked for looking bad.
	slices.Sort(counts)
	limit := looks[len(looks)-1]
	n := min(max(counts[len(counts)/4], looks[0]), limit)
	information := func(n int) float64 { return float64(n) / (baseline + float64(n)) }
	progress := min(information(n)/information(limit), 0.8)
	z := stats.Shortfall(l.measure.strata(members, n, l.direction))
	return z >= stats.UpperQuantile(l.alpha)*math.Pow(progress, pace)
}

// provable reports whether the lead could still be proven, if every trial up to
// the limit went its way.
func (l *lead) provable(limit int) bool {
	members := l.group.members
	const plenty = 50 // members, beyond which the answer is not worth its cost
	if len(members) > plenty {
		return true
	}
	strata := make([]stats.Stratum, 0, len(members))
	for _, of := range members {
		st := l.measure.stratum(of, limit, l.direction)
		if len(st.Before) == 0 {
			continue
		}
		extreme := 0
		switch {
		case l.measure.kind == NoiseBuried:
			extreme = slices.Min(slices.Concat(st.Before, st.After)) - 1
		case l.direction == worse:
			extreme = -max(1, len(of.entries))
		}
		for n := len(of.After); n < limit; n++ {
			st.After = append(st.After, extreme)
		}
		strata = append(strata, st)
	}
	return stats.Lower(strata) <= l.alpha
}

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

// blind reports whether the member has losses, and all of them are from always
// good to never.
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
