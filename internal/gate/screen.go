package gate

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// This file decides where trials are worth their price. It proves nothing, so its
// model and constants bear on cost and power, never on false alarms.

// alternatives are weighed against no change. In each, some share of the cells
// drop: a trial that would have been good is now bad with that chance.
var alternatives = [...]struct{ drop, share float64 }{
	{leastDrop, 1}, {0.05, 1}, {0.1, 1}, {0.2, 1}, {0.4, 1}, {0.7, 1}, {0.95, 1}, {0.95, 0.3},
}

const leastDrop = 0.025

// odds holds a log Bayes factor for each of the alternatives.
type odds [len(alternatives)]float64

// A bar is what a lead must show to be given more trials.
type bar struct {
	// factor is the least Bayes factor.
	factor float64
	// pace bends the path along which the test's z must grow towards a proof:
	// 0.5 is that of a drop just large enough, and less asks for more early on.
	pace float64
}

var (
	// A small group's recall is given the benefit of the doubt: a category that
	// falls to 60% may show one miss in the first pass. A large group costs more.
	smallBar   = bar{1, 0.55}
	largeBar   = bar{2.5, 0.65}
	fixtureBar = bar{6, 0.5}
	// faultBar is for the other metrics, which have many tests to recall's one.
	faultBar = bar{10, 0.4}
	// countBar is for amounts of noise and misplaced catches, whose Bayes factors
	// are too sure: they choose a bar from the data, or count catches as trials.
	countBar = bar{100, 0.25}
	// asideBar is for leads that cannot change the verdict.
	asideBar = bar{20, 0.45}
)

// course is the z that a lead must show after this much progress.
func (b bar) course(alpha, progress float64) float64 {
	return min(stats.UpperQuantile(alpha), farthestGoal) * math.Pow(progress, b.pace)
}

// smallGroup is the most fixtures that a small group has.
const smallGroup = 10

// farthestGoal caps the z that a lead must be on course for, so that a miss is
// followed up in a large suite as it is in a small one.
const farthestGoal = 4

// noteworthy reports whether a loss that can no longer be proven is still mentioned.
func (l *lead) noteworthy() bool {
	const leastFactor, leastZ = 15, 2
	if l.factor < math.Log(leastFactor) {
		return false
	}
	// The share of misplaced catches also moves with which defects are caught.
	// The test's z does not.
	return l.measure.metric != Misplaced ||
		stats.Shortfall(l.measure.strata(l.group.members, math.MaxInt, l.direction)) >= leastZ
}

// promising reports whether these members of the lead make it worth more trials.
func (l *lead) promising(members []member, looks []int, aside bool) bool {
	b := smallBar
	switch {
	case l.measure.kind.IsAmount() || l.measure.metric == Misplaced:
		b = countBar
	case aside:
		b = asideBar
	case l.measure.metric != Recall:
		b = faultBar
	case l.group.breadth() == oneFixture:
		b = fixtureBar
	case len(l.group.members) > smallGroup:
		b = largeBar
	}
	limit := looks[len(looks)-1]
	if l.direction == worse && l.measure.readsInvalid() {
		members = withoutEndedBurst(members, looks)
	}
	if !slices.ContainsFunc(members, func(of member) bool { return !l.blind(of) }) {
		return l.provable(limit)
	}
	n, progress := depth(members, looks)
	strata := l.measure.strata(members, n, l.direction)
	// The Bayes factor trusts a model of the reviewer, and z does not. Ask both.
	onCourse := stats.Shortfall(strata) >= b.course(l.alpha, progress)
	if onCourse && l.weigh(members) >= math.Log(b.factor) {
		return l.provable(limit)
	}
	// Where the baseline is too short for the model, the test itself may be sure.
	return significant(strata, l.alpha)
}

// depth gives the number of trials that most members have: those with more were
// picked for looking bad. It also gives their progress.
func depth(members []member, looks []int) (int, float64) {
	counts := make([]int, len(members))
	baseline := 0.0
	for i, of := range members {
		counts[i] = len(of.After)
		baseline += float64(len(of.Before)) / float64(len(members))
	}
	slices.Sort(counts)
	limit := looks[len(looks)-1]
	n := min(max(counts[len(counts)/4], looks[0]), limit)
	return n, progress(baseline, n, limit)
}

// progress is the share of the last look's information that n trials hold. It
// stops short of 1 so that a near miss goes on.
func progress(baseline float64, n, limit int) float64 {
	information := func(n int) float64 { return float64(n) / (baseline + float64(n)) }
	return min(information(n)/information(limit), 0.8)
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
		case l.measure.kind == NoiseBuried || l.measure.kind.IsAmount() || l.measure.metric == Misplaced:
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

// weigh gives the log Bayes factor for the members having dropped.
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
		for i, a := range alternatives {
			dropped := math.Log(a.share) + belief.LogThinned(c.after, a.drop)
			o[i] = stats.LogSum([]float64{dropped, math.Log1p(-a.share)})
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
