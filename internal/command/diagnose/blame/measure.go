package blame

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A measurement gives one regression's rate before, and in two variants.
type measurement struct {
	subject               string
	metric                gate.Metric
	before, with, without float64
}

func (m measurement) fromTo() string {
	return "from " + plain.Percent(m.before) + " to " + plain.Percent(m.with)
}

// A shiftTally sums up the good trials of the fixtures that show one regression.
type shiftTally struct {
	shift                 *report.Shift
	fixtures              []int
	before, with, without stats.Tally
}

var scopeBonus = map[gate.Scope]float64{gate.ScopeCategory: 0.3, gate.ScopeTag: 0.25, gate.ScopeSuite: 0.2}

// score says how well the regression tells what a variant does. Among like falls, a group
// says more than a fixture, and invalid answers explain misses.
func (s *shiftTally) score() float64 {
	score := s.before.Share() - s.with.Share() + scopeBonus[s.shift.Scope]
	if s.shift.Metric == gate.Invalid {
		score += 0.4
	}
	return score
}

// measure picks, of the regressions that most of some fixtures show, the one that
// best tells what the variant with does to them. One that fewer show would be picked
// for its luck, and understate the harm.
func (t *trials) measure(fixtures []int, with, without search.Variant) measurement {
	var best *shiftTally
	for _, s := range t.tallyShifts(fixtures, with, without) {
		switch {
		case best == nil, len(s.fixtures) > len(best.fixtures):
			best = s
		case len(s.fixtures) == len(best.fixtures) && s.score() > best.score():
			best = s
		}
	}
	if best == nil {
		return measurement{}
	}
	return t.describe(best)
}

func (t *trials) tallyShifts(fixtures []int, with, without search.Variant) (all []*shiftTally) {
	for _, f := range fixtures {
		lost := t.plan.lost[f]
		for _, c := range lost.checks {
			i := slices.IndexFunc(all, func(s *shiftTally) bool { return s.shift == c.shift })
			if i < 0 {
				i = len(all)
				all = append(all, &shiftTally{shift: c.shift})
			}
			add := func(sum *stats.Tally, trials []gate.Trial) {
				more := c.tally(trials...)
				sum.Hits += more.Hits
				sum.Trials += more.Trials
			}
			s := all[i]
			s.fixtures = append(s.fixtures, f)
			add(&s.before, lost.before.Trials)
			add(&s.with, t.of(with)[f].Tally.Trials)
			add(&s.without, t.of(without)[f].Tally.Trials)
		}
	}
	return all
}

// describe gives recall as the share of catches, and any other metric as the share of faults.
func (t *trials) describe(s *shiftTally) measurement {
	where, names := s.shift.Name, plain.List(t.plan.names(s.fixtures), 3)
	if s.shift.Scope == gate.ScopeSuite {
		where = names
	} else if len(s.fixtures) < min(len(s.shift.Fixtures), perShift) {
		where += " (in " + names + ")"
	}
	m := measurement{where, s.shift.Metric, s.before.Share(), s.with.Share(), s.without.Share()}
	if m.metric == gate.Recall {
		return m
	}
	return measurement{s.shift.Faults() + " in " + where, m.metric, 1 - m.before, 1 - m.with, 1 - m.without}
}
