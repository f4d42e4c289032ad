package gate

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// blindOdds is the Bayes factor, for each fixture in the suite, at which a total
// loss stands out from an erratic reviewer's ups and downs.
const blindOdds = 5

// untestable lists the losses that were left unproven for want of trials, and
// that are too plain to pass over. With few trials an erratic reviewer always has
// some fixture that fell, so a loss must be one of these:
//   - The whole suite lost half of what it had.
//   - Fixtures went from always good to never, and no other fixture got better,
//     or the odds against luck are long even for a suite of this size.
func (d *decider) untestable(losses, gains []*lead, fixtures int) []Shift {
	gained := map[measure]bool{}
	for _, l := range gains {
		gained[l.measure] = true
	}
	var found []finding
	for _, l := range losses {
		if !l.group.gated {
			continue
		}
		moved := slices.DeleteFunc(slices.Clone(l.group.members), func(of member) bool {
			return l.measure.fall([]member{of}, worse) < tiny
		})
		if slices.ContainsFunc(moved, func(of member) bool { return d.testable(l, of) }) {
			continue
		}
		total := !slices.ContainsFunc(moved, func(of member) bool { return !l.blind(of) })
		standsOut := !gained[l.measure] || l.factor >= math.Log(blindOdds*float64(fixtures))
		if total && standsOut || l.group.holdsSuite() && l.lostHalf() {
			found = l.findings(found, d.settings.Gates)
		}
	}
	return Headlines(story{}.tell(found))
}

// testable reports whether the member could have had trials enough to prove the
// lead by itself. A lead that was pursued has had all the trials there are.
func (d *decider) testable(l *lead, of member) bool {
	trials := d.looks[len(d.looks)-1]
	if l.pursued {
		trials = min(trials, len(of.After))
	}
	return stats.Separated(len(of.Before), trials) <= l.alpha
}

// lostHalf reports whether at least half of what was good in the baseline is gone.
func (l *lead) lostHalf() bool {
	var had, lost float64
	for _, of := range l.group.members {
		for _, c := range l.cellsOf(of) {
			had += c.before.Share()
			lost += c.fall()
		}
	}
	return lost >= had/2-tiny
}
