// Package power estimates which drops in recall a suite can catch, and how many
// more fixtures would let it catch a drop of 20 points. It needs no trials.
package power

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/control"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// Goal is the drop that MoreFixtures is for: 20 points of recall.
const Goal = 0.2

// A Group is a category, a tag or the suite.
type Group struct {
	Scope gate.Scope
	Name  string
	// Fixtures counts those with a defect in the group, known misses aside.
	Fixtures int
	// Recall is the baseline's. Assumed is set if some fixtures have no baseline.
	// They are taken to have one of ten trials, by a typical reviewer.
	Recall  float64
	Assumed bool
	// Gated is false if gate.scopes keeps a loss in this group from failing a run.
	Gated bool
	// Plain is for the gate without a control, and Control for the gate with one.
	Plain, Control Reach
}

// A Reach is what one kind of gate can catch in a group, about four times in five,
// if catches are lost at random.
type Reach struct {
	// Drop is the least fall in the group's recall that is caught: 0.3 is 30
	// points. It is 0 if not even a total loss would be.
	Drop float64
	// MoreFixtures is how many more fixtures like the group's would catch the Goal.
	// It is 0 if there are enough, and NoNumber if none would do, as when recall
	// is under the Goal.
	MoreFixtures int
}

// NoNumber is a value of MoreFixtures.
const NoNumber = -1

// Of lists the categories, then the tags, each by name, and then the suite. Like
// gate.ReachOf it ignores After, except that a Spent fixture can never have more
// trials than it has.
func Of(fixtures []gate.Fixture, s gate.Settings) []Group {
	b := newBaseline(fixtures)
	var groups []Group
	order := []gate.Scope{gate.ScopeCategory, gate.ScopeTag, gate.ScopeSuite}
	for _, q := range gate.Questions(b.fixtures, s)[0] {
		var g *Group
		for _, scope := range order {
			for _, name := range q.Names(scope) {
				if g == nil {
					g = new(estimate(q, b, s))
				}
				g.Scope, g.Name = scope, name
				groups = append(groups, *g)
			}
		}
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(slices.Index(order, a.Scope)-slices.Index(order, b.Scope), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

func estimate(q gate.Question, b *baseline, s gate.Settings) Group {
	g := Group{Fixtures: len(q.Members), Gated: q.Gated}
	g.Assumed = slices.ContainsFunc(q.Members, func(i int) bool { return b.assumed[i] })
	parts := b.parts(q, s)
	expectations := 0.0
	for _, p := range parts {
		g.Recall += p.Count * p.Baseline.Share()
		expectations += p.Count
	}
	g.Recall /= expectations

	alpha := s.ShiftAlarm() * q.MetricShare * q.GroupShare
	g.Plain = g.reach(parts, func(parts []gate.Part, share float64) bool {
		return provable(parts, share, alpha) && gate.Catches(parts, share, alpha, s)
	})
	g.Control = g.Plain
	if control.Usable(s) {
		g.Control = g.reach(parts, func(parts []gate.Part, share float64) bool {
			return control.Catches(parts, share, s)
		})
	}
	return g
}

// provable reports whether the exact test could prove the loss of a share of the
// catches, if those that are left fell as badly as they can. The normal
// approximation alone promises too much for a short baseline.
func provable(parts []gate.Part, share, alpha float64) bool {
	logP := 0.0
	for _, p := range parts {
		before, hits := p.Baseline.Trials, p.Baseline.Hits
		if hits == 0 {
			continue
		}
		expected := float64(p.Most) * p.Chance * (1 - share)
		hits += int(math.Round(expected + math.Sqrt(expected)/2))
		all := before + p.Most
		// The baseline holds all the hits, or nothing but hits.
		few, many := min(before, hits), min(max(before, hits), all)
		chance := stats.Separated(few, all-few) / stats.Separated(few, many-few)
		logP += p.Count / float64(p.Together) * math.Log(chance)
	}
	return logP <= math.Log(alpha)
}

// reach searches with catches, which says whether losing a share of the parts'
// catches is caught.
func (g *Group) reach(parts []gate.Part, catches func(parts []gate.Part, share float64) bool) Reach {
	const steps, mostFixtures = 200, 100_000
	r := Reach{MoreFixtures: NoNumber}
	step := 1 + sort.Search(steps, func(i int) bool { return catches(parts, float64(i+1)/steps) })
	if step <= steps {
		r.Drop = g.Recall * float64(step) / steps
	}
	if g.Recall < Goal {
		return r
	}
	more := sort.Search(mostFixtures, func(more int) bool {
		grown := slices.Clone(parts)
		for i := range grown {
			grown[i].Count *= float64(g.Fixtures+more) / float64(g.Fixtures)
		}
		return catches(grown, Goal/g.Recall)
	})
	if more < mostFixtures {
		r.MoreFixtures = more
	}
	return r
}
