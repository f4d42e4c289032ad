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
	apportion(groups, s.gates)
	r := reacher{s, s.looks()}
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
	looks    []int
}

func (r reacher) alpha(g *group) float64 {
	return r.settings.shiftAlarm() * recall.share * g.share
}

// limit is the most trials that the member can get.
func (r reacher) limit(of member) int {
	limit := r.looks[len(r.looks)-1]
	if of.Spent {
		return min(limit, len(of.After))
	}
	return limit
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
	if stats.Separated(len(typical.Before), r.limit(typical)) <= alpha {
		return true, 0
	}
	const most = 1000 // a larger baseline is no advice; the cap is then too low
	for n := len(typical.Before); n <= most; n++ {
		after := r.looks[len(r.looks)-1]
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
	type part struct{ chance, weight, before, first, limit float64 }
	parts := map[part]int{}
	var order []part
	for _, of := range g.members {
		st := recall.stratum(of, 0, worse)
		st.After = slices.Repeat([]int{-len(of.entries)}, r.limit(of))
		if len(total) < 100 && st.Varies() { // enough to prove anything
			total = append(total, st)
		}
		first := r.settings.firstFor(of.Fixture)
		if of.Spent {
			first = r.limit(of)
		}
		for _, c := range recall.cells(nil, of) {
			p := part{
				chance: prior.After(c.before).Mean(), weight: math.Sqrt(float64(len(of.entries))),
				before: float64(len(of.Before)), first: float64(first), limit: float64(r.limit(of)),
			}
			parts[p]++
			if parts[p] == 1 {
				order = append(order, p)
			}
		}
	}
	if stats.Lower(total) > r.alpha(g) {
		return 0
	}

	// caught uses the normal approximation to the test at one look.
	caught := func(drop, z float64, trials func(part) float64) bool {
		const usually = 1.3 // standard deviations: both stages must succeed
		var gap, null, actual float64
		for _, p := range order {
			count, m, n := float64(parts[p]), p.before, trials(p)
			now := p.chance * (1 - drop)
			mixed := (m*p.chance + n*now) / (m + n)
			size := m * n / (m + n)
			gap += count * size * p.chance * drop
			null += count * p.weight * size * mixed * (1 - mixed)
			actual += count * p.weight * size * size * (p.chance*(1-p.chance)/m + now*(1-now)/n)
		}
		return gap >= z*math.Sqrt(null)+usually*math.Sqrt(actual)
	}
	proof := stats.UpperQuantile(r.alpha(g) * 2 / float64(len(r.looks)+1))
	const suspicion = 1.0 // about where the screen's bar lies
	for drop := leastDrop; drop < 1; drop *= 1.03 {
		if caught(drop, suspicion, func(p part) float64 { return p.first }) &&
			caught(drop, proof, func(p part) float64 { return p.limit }) {
			return drop
		}
	}
	return 1
}
