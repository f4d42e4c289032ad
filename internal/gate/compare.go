package gate

import (
	"cmp"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// A Difference is one row of a comparison. Its Shift's Before is A and its After
// is B, and only a proven one can be a Headline.
type Difference struct {
	Shift
	// Delta is After.Value minus Before.Value. Low and High bound its paired 95%
	// interval, which holds for this row alone: it may exclude 0 in a row that is
	// not Proven.
	Delta, Low, High float64
	// P is the exact two-sided p-value of this row alone.
	P float64
	// Proven allows for all the rows, and Better says that B is the better one.
	Proven, Better bool
}

// Compare sets After against Before on the trials there are, for the fixtures
// that have both. If the two reviewers are alike, the chance that any row is
// Proven is at most falseAlarm, for which 0 means the default.
//
// Rows come by metric, recall first, and then from the widest scope. Recall has a
// row for every group, less known misses. The other metrics have one for each
// group in which either side had such a fault, and most have one for the suite.
//
// The bound assumes that the numbers of trials did not depend on the answers. Of
// a run that the gate extended, pass the first pass only.
func Compare(fixtures []Fixture, falseAlarm float64) []Difference {
	alpha := Settings{FalseAlarm: falseAlarm}.falseAlarm()
	paired := func(f *Fixture) bool { return len(f.Before) > 0 && len(f.After) > 0 }

	// A test that no relabelling could make significant needs no share of alpha
	// (Tarone, 1990). That depends on the pooled trials, which the tests take as given.
	groups := make([][]*group, len(measures))
	shares := 0.0
	for i, m := range measures {
		groups[i] = groupsOf(fixtures, m.population(), paired)
		testable := slices.DeleteFunc(slices.Clone(groups[i]), func(g *group) bool {
			return 2*stats.Least(m.strata(g.members, math.MaxInt, worse)) > alpha
		})
		apportion(testable, Settings{}.Gates)
		if len(testable) > 0 {
			shares += m.share
		}
	}

	var rows []Difference
	proven := map[direction][]finding{}
	for i, m := range measures {
		start := len(rows)
		for _, g := range groups[i] {
			row, way := m.difference(g)
			row.Proven = row.P <= alpha*g.share*m.share/shares
			for _, l := range g.labels {
				if !m.alwaysListed(l.scope) && row.Before.Count+row.After.Count == 0 {
					continue
				}
				row.Shift = row.labelled(l)
				rows = append(rows, row)
				if row.Proven {
					proven[way] = append(proven[way], finding{row.Shift, m, way, g.members})
				}
			}
		}
		slices.SortStableFunc(rows[start:], func(a, b Difference) int {
			order := []Scope{ScopeSuite, ScopeCategory, ScopeTag, ScopeFixture}
			return cmp.Or(slices.Index(order, a.Scope)-slices.Index(order, b.Scope), cmp.Compare(a.Name, b.Name))
		})
	}
	markHeadlines(rows, slices.Concat(story{}.tell(proven[worse]), story{}.tell(proven[better])))
	return rows
}

// alwaysListed reports whether the scope has a row even if neither side had a fault.
func (m measure) alwaysListed(scope Scope) bool {
	return m.metric == Recall || scope == ScopeSuite && m.metric != Misplaced && !m.kind.IsAmount()
}

func markHeadlines(rows []Difference, told []Shift) {
	type key struct {
		label
		metric Metric
		kind   NoiseKind
	}
	keyOf := func(s Shift) key { return key{label{s.Scope, s.Name, s.Expectation}, s.Metric, s.Kind} }
	headlines := map[key]bool{}
	for _, s := range told {
		headlines[keyOf(s)] = s.Headline
	}
	for i := range rows {
		rows[i].Headline = headlines[keyOf(rows[i].Shift)]
	}
}

// difference gives the group's row, without a label or a verdict, and its direction.
func (m measure) difference(g *group) (Difference, direction) {
	way := worse
	if m.fall(g.members, worse) < -tiny {
		way = better
	}
	row := Difference{Shift: m.shift(g, way), Better: way == better, P: 1}
	if delta := row.After.Value - row.Before.Value; math.Abs(delta) > tiny {
		row.Delta = delta
		row.P = min(1, 2*stats.Lower(m.strata(g.members, math.MaxInt, way)))
	}
	margin := m.margin(g.members)
	row.Low, row.High = max(-1, row.Delta-margin), min(1, row.Delta+margin)
	return row, way
}

// margin is half the width of the paired interval. Each fixture's variance is
// taken from both sides together, which works with one trial a side. One imagined
// contrary trial on each side keeps a few steady trials from looking certain.
func (m measure) margin(members []member) float64 {
	var variance, imagined, weight, fixtures float64
	for _, of := range members {
		cells := m.cells(nil, of)
		c := pooled(cells)
		if c.before.Trials == 0 || c.after.Trials == 0 {
			continue
		}
		a, b, w := float64(c.before.Trials), float64(c.after.Trials), float64(len(cells))
		share := float64(c.before.Hits+c.after.Hits) / (a + b)
		spread := share * (1 - share) * (a + b) / (a + b - 1)
		if m.metric == Recall {
			spread = m.stratum(of, math.MaxInt, worse).Variance()
		}
		variance += spread * (1/a + 1/b)
		imagined += w * (1/(a*a) + 1/(b*b))
		weight += w
		fixtures++
	}
	if fixtures == 0 {
		return 1
	}
	return stats.Z95 * math.Sqrt(variance+imagined/fixtures) / weight
}
