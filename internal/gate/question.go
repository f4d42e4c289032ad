package gate

import (
	"cmp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// This file lends the gate's groups, scores and headlines to the packages beneath
// it, which ask the same questions and test them in other ways.

// A Question asks whether one metric got worse in one group of fixtures.
type Question struct {
	Metric Metric
	Kind   NoiseKind
	// Members indexes the fixtures. A method's member argument indexes Members.
	Members []int
	// MetricShare is the part of the false-alarm rate for this metric and kind,
	// and GroupShare is the group's part of that.
	MetricShare, GroupShare float64
	// Gated is set if a loss here fails the run.
	Gated bool

	measure measure
	group   *group
}

// Questions lists the questions about the fixtures that have a baseline, in one
// list for each metric and kind of noise. The first list is for recall.
func Questions(fixtures []Fixture, s Settings) [][]Question {
	lists := make([][]Question, len(measures))
	groups := gatedGroups(fixtures, s)
	for i, m := range measures {
		for _, g := range groups[m.population()] {
			q := Question{m.metric, m.kind, make([]int, len(g.members)), m.share, g.share, g.gated, m, g}
			for k, of := range g.members {
				q.Members[k] = of.index
			}
			lists[i] = append(lists[i], q)
		}
	}
	return lists
}

// Names lists the group's names in a scope. Groups with the same members are one
// question, so there may be several.
func (q Question) Names(scope Scope) (names []string) {
	for _, l := range q.group.labels {
		if l.scope == scope {
			names = append(names, l.name)
		}
	}
	return names
}

// Entries indexes the member's Expectations that count, for recall.
func (q Question) Entries(member int) []int {
	return q.group.members[member].entries
}

// Tallies count good trials: the baseline's, and the old and new reviewer's of today.
type Tallies struct {
	Baseline, Old, New stats.Tally
}

// Count gives the member's tallies for these trials of today: one for each
// expectation for recall, and at most one otherwise. Recall leaves out invalid
// answers, which have a question of their own.
func (q Question) Count(member int, oldTrials, newTrials []Trial) []Tallies {
	of := q.group.members[member]
	f := *of.Fixture
	of.Fixture = &f
	if q.Kind.IsAmount() {
		f.After = newTrials
		bar := amountBar(&f)
		return []Tallies{{under(f.Before, bar), under(oldTrials, bar), under(newTrials, bar)}}
	}
	cells := func(trials []Trial) []cell {
		f.After = trials
		cells := q.measure.cells(nil, of)
		for i, e := range of.entries {
			cells[i] = validOnly(&f, e)
		}
		return cells
	}
	olds, news := cells(oldTrials), cells(newTrials)
	tallies := make([]Tallies, len(news))
	for i, c := range news {
		tallies[i] = Tallies{c.before, olds[i].after, c.after}
	}
	return tallies
}

// Loss is how much worse the new trial is than the old: a number of defects for
// recall, and otherwise 1, 0 or -1. Swapping the trials changes only its sign.
// A pair with an invalid answer counts for invalid answers alone.
func (q Question) Loss(member int, oldTrial, newTrial *Trial) int {
	if q.Metric != Invalid && (oldTrial.Invalid || newTrial.Invalid) {
		return 0
	}
	of := q.group.members[member]
	was, is := q.measure.faults(oldTrial, of.entries), q.measure.faults(newTrial, of.entries)
	switch {
	case q.Metric == Recall:
		return is - was
	case q.Metric == Misplaced:
		was, is = misplacedInBoth(of.Fixture, oldTrial, newTrial), misplacedInBoth(of.Fixture, newTrial, oldTrial)
	case (q.Kind == NoiseBuried || q.Kind.IsAmount()) && max(was, is) < farMore(min(was, is)):
		return 0
	}
	return cmp.Compare(is, was)
}

// misplacedInBoth counts t's misplaced catches among the defects that other caught too.
func misplacedInBoth(f *Fixture, t, other *Trial) (n int) {
	for e, x := range f.Expectations {
		if !x.KnownMiss && t.misplaced(e) && other.caught(e) {
			n++
		}
	}
	return n
}

// Losses describes the questions as losses from Before to After in the fixtures,
// which run parallel to those that the questions were made from. It keeps the
// scopes that keep accepts, and puts the headlines first.
//
// If a question has members that are tested, its figures and Fixtures are theirs alone.
// All members still help to choose the headlines, and can be among Moved.
func Losses(questions []Question, fixtures []Fixture, tested func(fixture int) bool, keep func(Scope) bool) []Shift {
	var found []finding
	for _, q := range questions {
		g := *q.group
		g.members = slices.Clone(g.members)
		for i := range g.members {
			g.members[i].Fixture = &fixtures[g.members[i].index]
		}
		own := q.measure.findings(nil, &g, worse, keep)
		g.members = slices.DeleteFunc(slices.Clone(g.members), func(of member) bool { return !tested(of.index) })
		if len(own) > 0 && len(g.members) > 0 {
			counted := q.measure.shift(&g, worse)
			for i := range own {
				s := &own[i].shift
				s.Before, s.After, s.Amount, s.Fixtures = counted.Before, counted.After, counted.Amount, counted.Fixtures
			}
		}
		found = append(found, own...)
	}
	return story{}.tell(found)
}
