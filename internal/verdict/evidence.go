// Package verdict weighs tallies: it says which trials are still wanted, and then
// writes the verdict and its reasons into a report. It does no I/O.
//
// A fixture with a baseline is for the gate to judge. Any other is under the
// strict rule: each expectation has to hold in min_pass_rate of its trials.
package verdict

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/control"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/score"
)

// A Case is one fixture's trials, now and before. The caller keeps it up to date as
// trials come in; this package sets only Need.
type Case struct {
	Fixture *fixture.Fixture
	// Before is nil for a fixture under the strict rule. After is never nil.
	Before, After *score.Tally
	// Errors counts the trials that errored in this process, and Earlier those that did
	// before it, beside answers that are replayed. Error is the last one's cause.
	Errors, Earlier int
	Error           string
	// Fresh counts the answers that took a call in this process.
	Fresh int
	// ErrorProne says that frequent errors on this fixture are no news.
	ErrorProne bool
	// Lost says that a trial errored and was not replaced, and Spent that no further
	// trial can be had.
	Lost, Spent bool
	// Control holds this run's trials of the baseline's reviewer, and ControlSpent says
	// that no further one can be had. Control is nil unless the evidence has a control.
	Control      *score.Tally
	ControlSpent bool
	// Unjudged, if set, is why an answer of either side could not be scored. Neither
	// tally is used then.
	Unjudged string
	// Need is the number of trials that it gets whatever they show.
	Need int
}

// Evidence is the cases of one run.
type Evidence struct {
	// Cases are sorted by name.
	Cases []*Case

	// counted holds those that are no drafts. Only they are in totals and verdicts.
	counted     []*Case
	names       spellings
	settings    gate.Settings
	minPassRate float64
	// controlled says that losses are proven against Case.Control.
	controlled bool
	// unchecked names the floors of which some fixtures were left out.
	unchecked []string
	// fixtures runs parallel to counted, as does floored, which is set for those that
	// count towards a floor.
	fixtures []gate.Fixture
	floored  []bool
}

// New returns the evidence for cases that have no trials yet, and sets their
// Need. Trials is the user's number, or 0. All is the whole suite: a floor holds
// only if none of its group was left out.
func New(cases []*Case, all []*fixture.Fixture, cfg *config.Config, trials int) *Evidence {
	names := spellingsOf(all)
	e := &Evidence{Cases: cases, names: names, minPassRate: cfg.MinPassRate}
	for _, c := range cases {
		c.Need = max(trials, 1)
		if !c.Fixture.Draft {
			e.counted = append(e.counted, c)
			e.fixtures = append(e.fixtures, names.view(c.Fixture))
		}
	}
	e.settings = gate.Settings{FalseAlarm: cfg.Gate.FalseAlarm, FirstPass: trials, MaxTrials: cfg.Gate.MaxTrials}
	for _, scope := range cfg.Gate.Scopes {
		e.settings.Scopes = append(e.settings.Scopes, gate.Scope(scope))
	}
	e.floored = make([]bool, len(e.counted))
	for name, floor := range cfg.Gate.MinRecall {
		e.addFloor(name, floor, all)
	}
	for i, first := range e.decide().Gate.Want {
		e.counted[i].Need = max(e.counted[i].Need, first)
	}
	return e
}

// addFloor has the gate check a category's or tag's recall, unless some of its entries in
// the whole suite were left out.
func (e *Evidence) addFloor(name string, floor float64, all []*fixture.Fixture) {
	leftOut := 0
	for _, f := range all {
		leftOut += Members(f, name)
	}
	for _, c := range e.counted {
		leftOut -= Members(c.Fixture, name)
	}
	if leftOut > 0 {
		e.unchecked = append(e.unchecked, name)
		return
	}
	for i, c := range e.counted {
		e.floored[i] = e.floored[i] || Members(c.Fixture, name) > 0
	}
	if e.settings.MinRecall == nil {
		e.settings.MinRecall = map[string]float64{}
	}
	e.settings.MinRecall[name] = floor
	if spelling := e.names[category.Fold(name)]; spelling != "" {
		e.settings.MinRecall[spelling] = floor
	}
}

// Members counts the must_flag entries of f in the named category or tag. A draft has none.
func Members(f *fixture.Fixture, name string) int {
	if f.Draft {
		return 0
	}
	n := 0
	for i := range f.MustFlag {
		entry := &f.MustFlag[i]
		inCategory := entry.Category != "" && category.Fold(entry.Category) == category.Fold(name)
		if inCategory || slices.Contains(f.TagsOf(entry), name) {
			n++
		}
	}
	return n
}

// spellings gives one spelling for each category, by its folded name, so that
// "SQL Injection" and "sql-injection" are one group.
type spellings map[string]string

func spellingsOf(all []*fixture.Fixture) spellings {
	names := spellings{}
	for _, f := range all {
		for i := range f.MustFlag {
			if name := f.MustFlag[i].Category; names[category.Fold(name)] == "" {
				names[category.Fold(name)] = name
			}
		}
	}
	return names
}

func (names spellings) view(f *fixture.Fixture) gate.Fixture {
	view := gate.Fixture{Name: f.Name, Tags: f.Tags, Expectations: make([]gate.Expectation, len(f.MustFlag))}
	for i := range f.MustFlag {
		entry := &f.MustFlag[i]
		view.Expectations[i] = gate.Expectation{ID: entry.ID, Tags: f.TagsOf(entry), KnownMiss: entry.KnownMiss}
		if entry.Category != "" {
			view.Expectations[i].Category = names[category.Fold(entry.Category)]
		}
	}
	return view
}

// views returns the evidence so far as the gate sees it, parallel to counted.
// It is valid until the next call of any method.
func (e *Evidence) views() []gate.Fixture {
	for i, c := range e.counted {
		view := &e.fixtures[i]
		view.Before, view.After = nil, c.After.Trials
		// Without a baseline or a floor, the gate has no business with it.
		view.Spent = c.Spent || c.Before == nil && !e.floored[i]
		if c.Before != nil {
			view.Before = c.Before.Trials
		}
		if c.Unjudged != "" {
			view.Before, view.After, view.Spent = nil, nil, true
		}
	}
	return e.fixtures
}

// Settings returns the gate's settings.
func (e *Evidence) Settings() gate.Settings { return e.settings }

// UseControl says whether losses are to be proven against each case's Control.
func (e *Evidence) UseControl(on bool) { e.controlled = on }

func (e *Evidence) decide() control.Decision {
	switch {
	case e.gated() == 0 && len(e.settings.MinRecall) == 0:
		return control.Decision{}
	case !e.controlled:
		return control.Decision{Gate: gate.Decide(e.views(), e.settings)}
	}
	old := make([]control.Old, len(e.counted))
	for i, c := range e.counted {
		old[i] = control.Old{Trials: c.Control.Trials, Spent: c.ControlSpent}
	}
	d := control.Decide(e.views(), old, e.settings)
	// An upstream loss is a belief and no proof, and may be held of a group that had nothing to lose.
	d.Upstream = slices.DeleteFunc(d.Upstream, func(s gate.Shift) bool { return len(s.Moved) == 0 })
	return d
}

// Upstream returns a fixture that the baseline's reviewer has lost too, or nil if there is none.
func (e *Evidence) Upstream() *fixture.Fixture {
	lost := e.decide().Upstream
	if len(lost) == 0 {
		return nil
	}
	return e.counted[e.index(lost[0].Moved[0])].Fixture
}

func (e *Evidence) gated() (n int) {
	for _, c := range e.counted {
		if c.Before != nil {
			n++
		}
	}
	return n
}

// Needs returns each case's Need.
func (e *Evidence) Needs() []int {
	needs := make([]int, len(e.Cases))
	for i, c := range e.Cases {
		needs[i] = c.Need
	}
	return needs
}

// Regressed reports whether a regression is proven already.
func (e *Evidence) Regressed() bool { return len(e.decide().Gate.Regressions) > 0 }

// Want returns how many trials each case should have for the gate's next look,
// or nil if it has decided. Control is the same for the baseline's reviewer, and nil
// without a control.
func (e *Evidence) Want() (want, control []int) {
	d := e.decide()
	return e.withDrafts(d.Gate.Want), e.withDrafts(d.WantOld)
}

// withDrafts makes numbers of trials that run parallel to counted run parallel to Cases.
func (e *Evidence) withDrafts(want []int) []int {
	if want == nil {
		return nil
	}
	all := make([]int, len(e.Cases))
	for i, c := range e.Cases {
		if !c.Fixture.Draft {
			all[i] = want[0]
			want = want[1:]
		}
	}
	return all
}
