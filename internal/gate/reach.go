package gate

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// ReachOf estimates what the gate could prove with this baseline. It ignores
// After, except that a Spent fixture is taken to be unable ever to have more
// trials than it has: do not mark the fixtures of a stored run Spent for it.
// It is zero if no fixture has both a baseline and an expectation.
func ReachOf(fixtures []Fixture, s Settings) Reach {
	groups := groupsOf(fixtures, everyExpectation, (*Fixture).comparable)
	if len(groups) == 0 {
		return Reach{}
	}
	apportion(groups, s.Gates)
	r := reacher{s}
	var reach Reach
	reach.Blind, reach.BaselineTrials = r.blind(groups)

	// A fall in the whole suite is caught by the widest group that is gated.
	var suite, widest *group
	for _, g := range groups {
		if g.holdsSuite() {
			suite = g
		}
		if g.gated && (widest == nil || len(g.members) >= len(widest.members)) {
			widest = g
		}
	}
	if suite.gated {
		widest = suite
	}
	if widest != nil {
		before, _ := recall.rates(suite.members)
		reach.Drop = before.Value * r.thinning(widest, newScreen(recall, worse, groups).prior)
	}
	return reach
}

type reacher struct {
	settings Settings
}

func (r reacher) alpha(g *group) float64 {
	return r.settings.ShiftAlarm() * recall.share * g.share
}

// blind answers for the middle fixture by baseline trials, in the gated group
// with the least alpha.
func (r reacher) blind(groups []*group) (provable bool, needs int) {
	var members []member
	alpha := math.Inf(1)
	for _, g := range groups {
		if g.labels[0].scope == ScopeFixture {
			members = append(members, g.members[0])
		}
		if g.gated {
			alpha = min(alpha, r.alpha(g))
		}
	}
	if math.IsInf(alpha, 1) {
		return false, 0
	}
	slices.SortStableFunc(members, func(a, b member) int { return len(a.Before) - len(b.Before) })
	typical := members[(len(members)-1)/2]

	// When a fixture goes wholly blind, its p-value is the least possible, so
	// every look inherits the level of those before it.
	if stats.Separated(len(typical.Before), r.settings.mostFor(typical.Fixture)) <= alpha {
		return true, 0
	}
	const most = 1000 // a larger baseline is no advice; the cap is then too low
	for n := len(typical.Before); n <= most; n++ {
		after := r.settings.Most()
		if typical.Spent {
			after = min(after, max(n, len(typical.After)))
		}
		if stats.Separated(n, after) <= alpha {
			return false, n
		}
	}
	return false, 0
}

// thinning is the least share of its catches that the group must lose, at
// random, to be suspected in the first pass and then proven, four times in five.
// It is 0 if losing them all could not be proven.
func (r reacher) thinning(g *group, prior stats.Beta) float64 {
	var total []stats.Stratum
	counts := map[Part]int{}
	var parts []Part
	for _, of := range g.members {
		st := recall.stratum(of, 0, worse)
		st.After = slices.Repeat([]int{-len(of.entries)}, r.settings.mostFor(of.Fixture))
		if len(total) < 100 && st.Varies() { // enough to prove anything
			total = append(total, st)
		}
		for _, c := range recall.cells(nil, of) {
			p := NewPart(of.Fixture, len(of.entries), c.before, prior, r.settings)
			if counts[p] == 0 {
				parts = append(parts, p)
			}
			counts[p]++
		}
	}
	if stats.Lower(total) > r.alpha(g) {
		return 0
	}
	for i, p := range parts {
		parts[i].Count = float64(counts[p])
	}
	for drop := leastDrop; drop < 1; drop *= 1.03 {
		if Catches(parts, drop, r.alpha(g), r.settings) {
			return drop
		}
	}
	return 1
}

// A Part stands for some like expectations in an estimate of power.
type Part struct {
	// Count is how many there are. It may be a fraction.
	Count float64
	// Baseline counts the catches of each, and Chance is the estimate from that.
	Baseline stats.Tally
	Chance   float64
	// Together is how many expectations of the group share each one's fixture.
	Together int
	// First and Most are the trials in the first pass and at the cap.
	First, Most int
}

// NewPart describes one expectation of the fixture. prior says how the suite's
// chances are spread.
func NewPart(f *Fixture, together int, baseline stats.Tally, prior stats.Beta, s Settings) Part {
	p := Part{1, baseline, prior.After(baseline).Mean(), together, s.FirstFor(f), s.mostFor(f)}
	if f.Spent {
		p.First = p.Most
	}
	return p
}

// Catches estimates whether a group that loses a share of its catches at random
// is suspected in the first pass and then proven, four times in five. alpha is
// the group's part of the false-alarm rate.
func Catches(parts []Part, drop, alpha float64, s Settings) bool {
	// passes uses the normal approximation to the test at one look.
	passes := func(z float64, trials func(Part) int) bool {
		const usually = 1.3 // standard deviations: both stages must succeed
		var gap, null, actual float64
		for _, p := range parts {
			m, n := float64(p.Baseline.Trials), float64(trials(p))
			now := p.Chance * (1 - drop)
			mixed := (m*p.Chance + n*now) / (m + n)
			size := m * n / (m + n)
			spread := p.Count * math.Sqrt(float64(p.Together))
			gap += p.Count * size * p.Chance * drop
			null += spread * size * mixed * (1 - mixed)
			actual += spread * size * size * (p.Chance*(1-p.Chance)/m + now*(1-now)/n)
		}
		return gap >= z*math.Sqrt(null)+usually*math.Sqrt(actual)
	}
	proof := stats.UpperQuantile(alpha * 2 / float64(len(s.Looks())+1))
	return passes(suspicion(parts, alpha, s), func(p Part) int { return p.First }) &&
		passes(proof, func(p Part) int { return p.Most })
}

// suspicion is about the z that the first pass must show to be followed up. After
// a short baseline, later trials add little, so the screen asks for more at once.
func suspicion(parts []Part, alpha float64, s Settings) float64 {
	const least, slack = 1.0, 0.7
	var count, baseline float64
	for _, p := range parts {
		count += p.Count
		baseline += p.Count * float64(p.Baseline.Trials)
	}
	b := smallBar
	if count > smallGroup {
		b = largeBar
	}
	return max(least, b.course(alpha, progress(baseline/count, s.First(), s.Most()))-slack)
}

// Typical is how a reviewer's chances of catching each defect are spread. It was
// fitted to recorded reviews: most defects are nearly always or never caught.
var Typical = stats.Beta{A: 0.194, B: 0.224}
