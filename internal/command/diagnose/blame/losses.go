package blame

import (
	"cmp"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

const (
	// maxLosses is how many fixtures are looked at, and perShift how many of each
	// regression come before any more of another.
	maxLosses = 60
	perShift  = 5
)

// A loss is a regressed fixture. A trial of it is good if it passes every check.
type loss struct {
	fixture *fixture.Fixture
	// before holds the trials that the loss was proven against. If controlled is set, they are
	// the run's own trials of the baseline's reviewer, and otherwise the stored ones.
	before, after *score.Tally
	controlled    bool
	checks        []check
}

// A check tells whether a trial of one fixture shows one regression.
type check struct {
	shift *report.Shift
	// entries are those of must_flag that were lost.
	entries []int
	// bar is the number of findings, of those that the shift counts, that is too many.
	bar int
}

// tally counts what went well: catches, or else trials.
func (s check) tally(trials ...gate.Trial) (t stats.Tally) {
	count := func(good bool) {
		t.Trials++
		if good {
			t.Hits++
		}
	}
	for _, trial := range trials {
		switch {
		case s.shift.Metric == gate.Recall:
			for _, e := range s.entries {
				count(!trial.Invalid && trial.Caught[e])
			}
		case s.shift.Metric == gate.Invalid || trial.Invalid:
			count(!trial.Invalid)
		case s.shift.Metric == gate.Misplaced:
			count(!slices.Contains(trial.Misplaced, true))
		case s.shift.Noise.IsAmount():
			count(trial.Unlabelled+trial.Forbidden+trial.Duplicates < s.bar)
		case s.shift.Noise == gate.NoiseForbidden:
			count(trial.Forbidden == 0)
		case s.shift.Noise == gate.NoiseOverLimit:
			count(!trial.OverLimit)
		default:
			count(trial.Unlabelled < s.bar)
		}
	}
	return t
}

func (s check) fall(l *loss) float64 {
	return s.tally(l.before.Trials...).Share() - s.tally(l.after.Trials...).Share()
}

func (l *loss) tally(trials []gate.Trial) stats.Tally {
	t := stats.Tally{Trials: len(trials)}
	for _, trial := range trials {
		if !slices.ContainsFunc(l.checks, func(s check) bool { return s.tally(trial).Share() < 1 }) {
			t.Hits++
		}
	}
	return t
}

func checkFor(shift *report.Shift, l *loss) check {
	s := check{shift: shift, bar: 1}
	if shift.Noise == gate.NoiseBuried || shift.Noise.IsAmount() {
		mean := func(t *score.Tally) float64 {
			if shift.Noise.IsAmount() {
				return float64(t.Findings.Unwanted()) / float64(len(t.Trials))
			}
			return float64(t.Findings.Unlabelled) / float64(len(t.Trials))
		}
		halfway := (mean(l.before) + mean(l.after)) / 2
		s.bar = int(math.Floor(halfway)) + 1
	}
	falls := make([]float64, len(l.fixture.MustFlag))
	for e := range falls {
		if shift.Metric == gate.Recall && covers(shift, l.fixture, &l.fixture.MustFlag[e]) {
			falls[e] = check{shift: shift, entries: []int{e}}.fall(l)
		}
	}
	for e, fall := range falls {
		if fall > 0 && fall >= slices.Max(falls)/2 {
			s.entries = append(s.entries, e)
		}
	}
	return s
}

func covers(shift *report.Shift, f *fixture.Fixture, entry *fixture.Entry) bool {
	switch {
	case entry.KnownMiss:
		return false
	case shift.Scope == gate.ScopeCategory:
		return category.Fold(entry.Category) == category.Fold(shift.Name)
	case shift.Scope == gate.ScopeTag:
		return slices.Contains(f.TagsOf(entry), shift.Name)
	}
	return shift.Entry == "" || shift.Entry == entry.ID
}

// losses returns the cases that show the regressions, the most telling first. Among
// those that a wide regression lists, some only had bad luck, and are left out.
func losses(regressions []report.Shift, cases []*verdict.Case) []*loss {
	byName := map[string]*loss{}
	for _, c := range cases {
		// With a control, a fixture that got no pairs has no part in the proof.
		before := cmp.Or(c.Control, c.Before)
		if before != nil && len(before.Trials) > 0 && len(c.After.Trials) > 0 {
			l := &loss{fixture: c.Fixture, before: before, after: c.After, controlled: c.Control != nil}
			byName[c.Fixture.Name] = l
		}
	}
	var first, rest []*loss
	for _, headline := range []bool{true, false} {
		for i := range regressions {
			if regressions[i].Headline != headline {
				continue
			}
			found := mark(&regressions[i], byName)
			cut := min(len(found), perShift)
			first, rest = append(first, found[:cut]...), append(rest, found[cut:]...)
		}
	}
	return append(first, rest...)
}

// mark gives a shift's fixtures its check, and returns those that had none yet.
func mark(shift *report.Shift, byName map[string]*loss) (added []*loss) {
	type candidate struct {
		loss  *loss
		check check
		fall  float64
	}
	var candidates []candidate
	for _, name := range shift.Fixtures {
		if l := byName[name]; l != nil {
			s := checkFor(shift, l)
			candidates = append(candidates, candidate{l, s, s.fall(l)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.fall, a.fall) })
	for _, c := range candidates {
		// A shift that is no headline mostly retells one, so it needs a plain fall.
		if c.fall <= 0 || c.fall < candidates[0].fall/3 || !shift.Headline && c.fall < 0.75 {
			break
		}
		if c.loss.checks == nil {
			added = append(added, c.loss)
		}
		c.loss.checks = append(c.loss.checks, c.check)
	}
	return added
}
