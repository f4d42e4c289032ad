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
	"github.com/reviewtest/reviewtest/internal/verdict"
)

const (
	// maxLosses is how many fixtures are looked at, and perShift how many of each
	// regression come before any more of another.
	maxLosses = 60
	perShift  = 5
)

// A loss is a regressed fixture. A trial of it is good if it has no symptom.
type loss struct {
	*verdict.Case
	symptoms []symptom
}

// A symptom is how one regression shows in one fixture.
type symptom struct {
	*report.Shift
	// entries are those of must_flag that were lost.
	entries []int
	// bar is the number of unlabelled findings that is too many.
	bar int
}

// tally counts what went well: catches, or else trials.
func (s symptom) tally(trials ...gate.Trial) (t stats.Tally) {
	count := func(good bool) {
		if t.Trials++; good {
			t.Hits++
		}
	}
	for _, trial := range trials {
		switch {
		case s.Metric == gate.Recall:
			for _, e := range s.entries {
				count(!trial.Invalid && trial.Caught[e])
			}
		case s.Metric == gate.Invalid || trial.Invalid:
			count(!trial.Invalid)
		case s.Noise == gate.NoiseForbidden:
			count(trial.Forbidden == 0)
		case s.Noise == gate.NoiseOverLimit:
			count(!trial.OverLimit)
		default:
			count(trial.Unlabelled < s.bar)
		}
	}
	return t
}

func (s symptom) fall(c *verdict.Case) float64 {
	return s.tally(c.Before.Trials...).Share() - s.tally(c.Trials...).Share()
}

func (l *loss) tally(trials []gate.Trial) stats.Tally {
	t := stats.Tally{Trials: len(trials)}
	for _, trial := range trials {
		if !slices.ContainsFunc(l.symptoms, func(s symptom) bool { return s.tally(trial).Share() < 1 }) {
			t.Hits++
		}
	}
	return t
}

func symptomOf(shift *report.Shift, c *verdict.Case) symptom {
	s := symptom{Shift: shift, bar: 1}
	if shift.Noise == gate.NoiseBuried {
		mean := func(findings, trials int) float64 { return float64(findings) / float64(trials) }
		halfway := (mean(c.Before.Findings.Unlabelled, len(c.Before.Trials)) + mean(c.Findings.Unlabelled, len(c.Trials))) / 2
		s.bar = int(math.Floor(halfway)) + 1
	}
	falls := make([]float64, len(c.Fixture.MustFlag))
	for e := range falls {
		if shift.Metric == gate.Recall && covers(shift, c.Fixture, &c.Fixture.MustFlag[e]) {
			falls[e] = symptom{Shift: shift, entries: []int{e}}.fall(c)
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
		if c.Before != nil && len(c.Trials) > 0 {
			byName[c.Fixture.Name] = &loss{Case: c}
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

// mark gives a shift's fixtures its symptom, and returns those that had none yet.
func mark(shift *report.Shift, byName map[string]*loss) (added []*loss) {
	type candidate struct {
		*loss
		symptom symptom
		fall    float64
	}
	var candidates []candidate
	for _, name := range shift.Fixtures {
		if l := byName[name]; l != nil {
			s := symptomOf(shift, l.Case)
			candidates = append(candidates, candidate{l, s, s.fall(l.Case)})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.fall, a.fall) })
	for _, c := range candidates {
		// A shift that is no headline mostly retells one, so it needs a plain fall.
		if c.fall <= 0 || c.fall < candidates[0].fall/3 || !shift.Headline && c.fall < 0.75 {
			break
		}
		if c.symptoms == nil {
			added = append(added, c.loss)
		}
		c.symptoms = append(c.symptoms, c.symptom)
	}
	return added
}
