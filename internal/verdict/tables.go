package verdict

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
)

// tabulate gives r its fixtures, none failed yet, and its groups.
func (e *Evidence) tabulate(r *report.Report) {
	r.Version, r.Headlines = report.Version, []string{}
	r.Regressions, r.Gains = []report.Shift{}, []report.Shift{}
	views := e.views()
	r.Fixtures = make([]report.Fixture, len(e.counted))
	for i, c := range e.counted {
		r.Fixtures[i] = c.result(&views[i])
	}
	r.Groups = e.groups(views)
}

func (c *Case) result(view *gate.Fixture) report.Fixture {
	f := report.Fixture{
		Name: c.Fixture.Name, Status: report.Passed, Tags: c.Fixture.Tags, Source: c.Fixture,
		Trials: len(c.After.Trials), Invalid: c.After.Invalid.Trials, Errors: c.Errors, Findings: c.After.Findings,
		BeforeTrials: len(view.Before), MustFlag: make([]report.Defect, len(view.Expectations)),
	}
	for k, exp := range view.Expectations {
		d := &f.MustFlag[k]
		*d = report.Defect{ID: exp.ID, Category: exp.Category, Tags: exp.Tags, KnownMiss: exp.KnownMiss}
		if len(c.After.Trials) > 0 {
			tally := &c.After.MustFlag[k]
			d.Caught = tally.Caught.Trials
			d.Uncertain = tally.Uncertain
			d.Closest, d.Why = tally.Missed.Finding, tally.Missed.Why
			d.Misplaced = tally.Misplaced.Trials
		}
		if len(view.Before) > 0 {
			d.Before = &c.Before.MustFlag[k].Caught.Trials
		}
	}
	switch {
	case c.Unjudged != "":
		markErrored(&f, "an answer could not be scored", c.Unjudged)
	case len(c.After.Trials) == 0:
		markErrored(&f, "no answer", cmp.Or(c.Error, "the run did not get to it"))
	}
	return f
}

// markErrored says why a fixture has no result.
func markErrored(f *report.Fixture, summary, why string) {
	f.Status = report.Errored
	f.Problems = []report.Problem{{Summary: summary, Why: why}}
}

type groupKey struct {
	scope gate.Scope
	name  string
}

func (k groupKey) holds(exp gate.Expectation) bool {
	return k.scope == gate.ScopeSuite || k.scope == gate.ScopeCategory && exp.Category == k.name ||
		k.scope == gate.ScopeTag && slices.Contains(exp.Tags, k.name)
}

// grouped returns the groups in the report's order, and the indexes of their fixtures.
func grouped(views []gate.Fixture) (keys []groupKey, members map[groupKey][]int) {
	members = map[groupKey][]int{}
	join := func(scope gate.Scope, name string, i int) {
		key := groupKey{scope, name}
		if list := members[key]; name != "" && (len(list) == 0 || list[len(list)-1] != i) {
			members[key] = append(list, i)
		}
	}
	for i := range views {
		join(gate.ScopeSuite, "suite", i)
		for _, tag := range views[i].Tags {
			join(gate.ScopeTag, tag, i)
		}
		for _, exp := range views[i].Expectations {
			join(gate.ScopeCategory, exp.Category, i)
			for _, tag := range exp.Tags {
				join(gate.ScopeTag, tag, i)
			}
		}
	}
	suite := groupKey{gate.ScopeSuite, "suite"}
	members[suite] = slices.Clip(members[suite]) // a shard may be empty
	order := []gate.Scope{gate.ScopeCategory, gate.ScopeTag, gate.ScopeSuite}
	return slices.SortedFunc(maps.Keys(members), func(a, b groupKey) int {
		return cmp.Or(slices.Index(order, a.scope)-slices.Index(order, b.scope), cmp.Compare(a.name, b.name))
	}), members
}

// A Guard is a category or tag that can fail a run. Its JSON names are public.
type Guard struct {
	Scope    gate.Scope `json:"scope"`
	Name     string     `json:"name"`
	Fixtures []string   `json:"fixtures"`
}

// Guards lists the categories and tags that have a floor, or a baseline within
// gate.scopes. It needs no trial.
func (e *Evidence) Guards() []Guard {
	guards := []Guard{}
	keys, members := grouped(e.fixtures)
	for _, key := range keys {
		_, guarded := e.settings.MinRecall[key.name]
		inScope := len(e.settings.Scopes) == 0 || slices.Contains(e.settings.Scopes, key.scope)
		g := Guard{Scope: key.scope, Name: key.name}
		for _, i := range members[key] {
			g.Fixtures = append(g.Fixtures, e.counted[i].Fixture.Name)
			guarded = guarded || inScope && e.counted[i].Before != nil
		}
		if guarded && key.scope != gate.ScopeSuite {
			guards = append(guards, g)
		}
	}
	return guards
}

func (e *Evidence) groups(views []gate.Fixture) []report.Group {
	keys, members := grouped(views)
	groups := make([]report.Group, len(keys))
	chosen := make([]gate.Fixture, 0, len(views))
	for k, key := range keys {
		g := report.Group{Scope: key.scope, Name: key.name, Fixtures: len(members[key])}
		chosen = chosen[:0]
		for _, i := range members[key] {
			// Both sides are over the same fixtures, or an outage could raise recall.
			if len(views[i].After) > 0 {
				chosen = append(chosen, views[i])
			}
			g.Trials += len(e.counted[i].After.Trials)
			g.Findings.Add(e.counted[i].After.Findings)
			for k, d := range e.counted[i].After.MustFlag {
				if key.holds(views[i].Expectations[k]) {
					g.Misplaced += d.Misplaced.Trials
				}
			}
		}
		pick := func(_ *gate.Fixture, exp gate.Expectation) bool { return key.holds(exp) }
		before, after := gate.RecallOf(chosen, pick)
		g.Before, g.Recall = report.Rate(before), report.Rate(after)
		g.Guessed = e.guessed(key, members[key])
		groups[k] = g
	}
	return groups
}

// guessed returns the range of a group's recall that the rules' guesses leave, or nil if
// there is no guess. Like recall, it weighs every defect alike.
func (e *Evidence) guessed(key groupKey, members []int) *report.Guessed {
	var g report.Guessed
	defects := 0.0
	for _, i := range members {
		c := e.counted[i]
		for k, d := range c.After.MustFlag {
			if c.Unjudged != "" || !key.holds(e.fixtures[i].Expectations[k]) {
				continue
			}
			trials := float64(len(c.After.Trials))
			g.Low += float64(d.Caught.Trials-d.GuessedCaught) / trials
			g.High += float64(d.Caught.Trials+d.GuessedMissed) / trials
			g.Count += d.GuessedCaught + d.GuessedMissed
			defects++
		}
	}
	if g.Count == 0 {
		return nil
	}
	g.Low, g.High = g.Low/defects, g.High/defects
	return &g
}
