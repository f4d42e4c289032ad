package verdict

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
)

// faults are the ways in which one case failed.
type faults struct {
	// missed, misplaced and forbidden hold indexes of entries.
	missed, misplaced, forbidden             []int
	invalid, overLimit, unlabelled, unwanted bool
}

func (f *faults) any() bool {
	return len(f.missed)+len(f.misplaced)+len(f.forbidden) > 0 || f.invalid || f.overLimit || f.unlabelled || f.unwanted
}

// applyStrictRule fails the cases without a baseline that break it, and returns
// their names.
func (e *Evidence) applyStrictRule(r *report.Report) (failed []string) {
	const rounding = 1e-9
	for i, c := range e.counted {
		if c.Before != nil || r.Fixtures[i].Status == report.Errored {
			continue
		}
		rate, trials := e.minPassRate, len(c.After.Trials)
		if c.Fixture.MinPassRate != nil {
			rate = *c.Fixture.MinPassRate
		}
		// Trials that a stop has left out might all have held.
		if !c.Spent {
			trials = max(trials, c.Need)
		}
		breaks := func(failures int) bool { return float64(trials-failures) < rate*float64(trials)-rounding }
		// An invalid answer fails its trial whatever is asked of it.
		breaksToo := func(failures int) bool { return failures > 0 && breaks(failures+c.After.Invalid.Trials) }

		f := faults{invalid: breaks(c.After.Invalid.Trials), overLimit: breaksToo(c.After.OverLimit)}
		for k, d := range c.After.MustFlag {
			if !c.Fixture.MustFlag[k].KnownMiss && breaksToo(d.Missed.Trials) {
				f.missed = append(f.missed, k)
			}
		}
		for k, event := range c.After.MustNotFlag {
			if !c.Fixture.MustNotFlag[k].KnownMiss && breaksToo(event.Trials) {
				f.forbidden = append(f.forbidden, k)
			}
		}
		if f.any() {
			c.fail(&r.Fixtures[i], f)
			failed = append(failed, c.Fixture.Name)
		}
	}
	return failed
}

// markFailed fails the cases that moved in a regression, or that pull a floor down.
func (e *Evidence) markFailed(r *report.Report, d gate.Decision) {
	if len(d.Regressions)+len(d.Breaches) == 0 {
		return
	}
	found := make([]faults, len(e.counted))
	for _, s := range d.Regressions {
		// A wider group that fell by the same cause holds fixtures that moved by luck.
		if !s.Headline && s.Scope != gate.ScopeFixture {
			continue
		}
		for _, name := range e.carriers(s) {
			i := e.index(name)
			e.counted[i].moved(&found[i], s, &e.fixtures[i])
		}
	}
	for _, b := range d.Breaches {
		for _, name := range b.Fixtures {
			i := e.index(name)
			after := e.counted[i].After
			for k, defect := range after.MustFlag {
				exp := e.fixtures[i].Expectations[k]
				under := float64(defect.Caught.Trials) < b.Floor*float64(len(after.Trials))
				if under && !exp.KnownMiss && (groupKey{b.Scope, b.Name}).holds(exp) {
					found[i].missed = append(found[i].missed, k)
				}
			}
		}
	}
	for i, f := range found {
		if f.any() {
			e.counted[i].fail(&r.Fixtures[i], f)
		}
	}
}

// carriers returns the fixtures that carry a regression. A wide one also lists some that
// missed once, as they do in any run, and to mark those failed would mislead.
func (e *Evidence) carriers(s gate.Shift) []string {
	const notable, atLeast = 0.1, 3
	if s.Scope == gate.ScopeFixture || s.Metric != gate.Recall {
		return s.Moved
	}
	catches := func(trials []gate.Trial) []int {
		counts := make([]int, len(trials))
		for i, t := range trials {
			for _, caught := range t.Caught {
				if caught {
					counts[i]++
				}
			}
		}
		return counts
	}
	names := slices.DeleteFunc(slices.Clone(s.Moved), func(name string) bool {
		c := e.counted[e.index(name)]
		both := stats.Stratum{Before: catches(c.reference().Trials), After: catches(c.After.Trials)}
		return stats.Lower([]stats.Stratum{both}) > notable
	})
	if len(names) == 0 {
		return s.Moved[:min(len(s.Moved), atLeast)]
	}
	return names
}

// reference returns the trials that the case's were proven against.
func (c *Case) reference() *score.Tally {
	if c.Control != nil && len(c.Control.Trials) > 0 {
		return c.Control
	}
	return c.Before
}

// moved adds to f how the case took part in a regression.
func (c *Case) moved(f *faults, s gate.Shift, view *gate.Fixture) {
	old := c.reference()
	fell := func(k int) bool {
		return c.After.MustFlag[k].Caught.Trials*len(old.Trials) < old.MustFlag[k].Caught.Trials*len(c.After.Trials)
	}
	switch {
	case s.Metric == gate.Invalid:
		f.invalid = true
	case s.Metric == gate.Recall:
		for k, exp := range view.Expectations {
			within := (groupKey{s.Scope, s.Name}).holds(exp)
			if s.Scope == gate.ScopeFixture {
				within = s.Expectation == "" || s.Expectation == exp.ID
			}
			if within && !exp.KnownMiss && fell(k) {
				f.missed = append(f.missed, k)
			}
		}
	case s.Metric == gate.Misplaced:
		for k, d := range c.After.MustFlag {
			if d.Misplaced.Trials > 0 && !c.Fixture.MustFlag[k].KnownMiss {
				f.misplaced = append(f.misplaced, k)
			}
		}
	case s.Kind.IsAmount():
		f.unwanted = true
	case s.Kind == gate.NoiseForbidden:
		for k, event := range c.After.MustNotFlag {
			if event.Trials > 0 && !c.Fixture.MustNotFlag[k].KnownMiss {
				f.forbidden = append(f.forbidden, k)
			}
		}
	case s.Kind == gate.NoiseOverLimit:
		f.overLimit = true
	default:
		f.unlabelled = true
	}
}
