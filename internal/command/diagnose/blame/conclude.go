package blame

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// conclude puts what the search found into the result.
func (p *plan) conclude(ctx context.Context, t *trials, found *search.Result) error {
	r := p.result
	for i, cause := range found.Causes {
		r.Headlines = append(r.Headlines, t.addCulprits(i+1, cause))
	}
	if len(found.Upstream) > 0 {
		if err := p.concludeUpstream(ctx, t, found); err != nil {
			return err
		}
	}
	switch unexplained := plain.List(p.names(found.Unexplained), 5); {
	case len(r.Culprits) > 0:
		r.Verdict = Found
		if unexplained != "" {
			r.Notes = append(r.Notes, "that may not be all, since these still seem worse than before: "+unexplained)
		}
		r.Next = append(r.Next, report.Step{Why: "Once that is undone", Command: p.session.Suite.Command("run", p.lab.Reviewer.Name)})
	case unexplained != "" || len(r.Headlines) == 0 && !found.Vanished:
		r.Verdict = Inconclusive
		r.Headlines = append(r.Headlines, "The evidence is too weak to name an edit. The loss is small beside the reviewer's noise; more fixtures of this kind would show it better.")
	case len(r.Headlines) == 0:
		r.Headlines = []string{"The regression did not come back in fresh trials, so no edit is named."}
		r.Next = append(r.Next, report.Step{Why: "To see whether it was luck", Command: p.session.Suite.Command("run", p.lab.Reviewer.Name, "--fresh")})
	}
	return nil
}

// concludeUpstream says so only if the old reviewer was really tried.
func (p *plan) concludeUpstream(ctx context.Context, t *trials, found *search.Result) error {
	r := p.result
	unread, all, err := p.unreached(ctx, t.variant(found.Old))
	if err != nil {
		return err
	}
	m := t.measure(found.Upstream, found.Old, found.Old)
	fact := fmt.Sprintf("The configuration of %s fails too: it took %s from %s to %s.", p.old.Name, m.subject, plain.Percent(m.before), plain.Percent(m.with))
	if len(found.Old.Reverted) == 0 {
		fact = fmt.Sprintf("Nothing has been edited since %s, yet %s went from %s to %s.", p.old.Name, m.subject, plain.Percent(m.before), plain.Percent(m.with))
	}
	if len(unread) > 0 {
		r.Notes = append(r.Notes, "the reviewer did not read the temporary copy of "+plain.List(unread, 5)+
			"; if it uses that, have it find the file from its working folder, its own location or $REVIEWTEST_SUITE")
	}
	switch {
	case all && len(r.Culprits) == 0:
		r.Headlines = append(r.Headlines, "No edit is named, since the old files could not reach the reviewer. Either it gets them from elsewhere, as by an absolute path or from a build, or the change is upstream.")
	case len(p.edits.Untried) > 0:
		r.Headlines = append(r.Headlines, fact+" The cause is a change that could not be tried, or else upstream.")
	default:
		r.Verdict, r.Upstream = Upstream, p.names(found.Upstream)
		r.Headlines = append(r.Headlines, fact+" The change is upstream: in the model, a dependency, or a file that watch does not name.")
		if p.against != "" {
			r.Notes = append(r.Notes, "an edit from before "+p.against+" would look the same; try an earlier revision")
		}
	}
	return nil
}

func (p *plan) names(lost []int) (names []string) {
	for _, i := range lost {
		names = append(names, p.lost[i].fixture.Name)
	}
	return names
}

// addCulprits adds a cause's culprits to the result, and returns its headline.
func (t *trials) addCulprits(number int, cause search.Cause) string {
	var units, withouts []string
	var m measurement
	for _, unit := range slices.Backward(cause.Units) { // the search finds the last one first
		m = t.measure(cause.Fixtures, cause.With, unit.Without)
		var quotes []string
		for _, hunk := range t.plan.edits.Show(unit.Edits) {
			c := Culprit{Hunk: hunk, Cause: number, Fixtures: t.plan.names(cause.Fixtures), Metric: m.metric, Before: m.before, With: m.with, Without: m.without}
			t.plan.result.Culprits, quotes = append(t.plan.result.Culprits, c), append(quotes, c.quote())
		}
		quote := quotes[0]
		if len(quotes) > 1 {
			quote += " (inseparable from " + plain.List(quotes[1:], 2) + ")"
		}
		units, withouts = append(units, quote), append(withouts, plain.Percent(m.without))
	}
	effect := fmt.Sprintf("took %s from %s to %s", m.subject, plain.Percent(m.before), plain.Percent(m.with))
	switch {
	case len(units) > 1:
		return fmt.Sprintf("%s hurt only together, and %s; without any one of them, %s", strings.Join(units, " and "), effect, strings.Join(slices.Compact(withouts), " or "))
	case len(cause.With.Reverted) > 0:
		effect = "by itself " + effect
	}
	return fmt.Sprintf("%s %s; without it, %s", units[0], effect, withouts[0])
}

// A measurement gives one regression's rate in the baseline and in two variants.
type measurement struct {
	subject               string
	metric                gate.Metric
	before, with, without float64
}

var noiseSubjects = map[gate.NoiseKind]string{
	gate.NoiseCleanComments: "reviews with far more comments on a clean change",
	gate.NoiseExtraComments: "reviews with far more comments",
	gate.NoiseForbidden:     "reviews with a forbidden finding",
	gate.NoiseOverLimit:     "reviews over max_total_comments",
	gate.NoiseClean:         "reviews with comments on a clean change",
	gate.NoiseBuried:        "reviews that bury the defect",
}

var scopeBonus = map[gate.Scope]float64{gate.ScopeCategory: 0.3, gate.ScopeTag: 0.25, gate.ScopeSuite: 0.2}

// measure picks, of the regressions that most of some fixtures show, the one that
// best tells what the variant with does to them. One that fewer show would be picked
// for its luck, and understate the harm.
func (t *trials) measure(fixtures []int, with, without search.Variant) (best measurement) {
	var shifts []*report.Shift
	tallies, members := map[*report.Shift]*[3]stats.Tally{}, map[*report.Shift][]int{}
	for _, f := range fixtures {
		for _, s := range t.plan.lost[f].checks {
			if tallies[s.shift] == nil {
				shifts, tallies[s.shift] = append(shifts, s.shift), &[3]stats.Tally{}
			}
			members[s.shift] = append(members[s.shift], f)
			for i, trials := range [][]gate.Trial{t.plan.lost[f].before.Trials, t.of(with)[f].Tally.Trials, t.of(without)[f].Tally.Trials} {
				more := s.tally(trials...)
				tallies[s.shift][i].Hits += more.Hits
				tallies[s.shift][i].Trials += more.Trials
			}
		}
	}
	top, most := 0.0, 0
	for _, shown := range members {
		most = max(most, len(shown))
	}
	for i, shift := range slices.DeleteFunc(shifts, func(s *report.Shift) bool { return len(members[s]) < most }) {
		sums := tallies[shift]
		m := measurement{shift.Name, shift.Metric, sums[0].Share(), sums[1].Share(), sums[2].Share()}
		// Among like falls, a group says more than a fixture, and invalid answers
		// explain misses.
		score := m.before - m.with + scopeBonus[shift.Scope]
		if shift.Metric == gate.Invalid {
			score += 0.4
		}
		if shown := members[shift]; shift.Scope == gate.ScopeSuite {
			m.subject = plain.List(t.plan.names(shown), 3)
		} else if len(shown) < min(len(shift.Fixtures), perShift) {
			m.subject += " (in " + plain.List(t.plan.names(shown), 3) + ")"
		}
		switch shift.Metric {
		case gate.Invalid:
			m = measurement{"invalid answers in " + m.subject, m.metric, 1 - m.before, 1 - m.with, 1 - m.without}
		case gate.Misplaced:
			m = measurement{"reviews with a misplaced catch in " + m.subject, m.metric, 1 - m.before, 1 - m.with, 1 - m.without}
		case gate.Noise:
			m = measurement{noiseSubjects[shift.Noise] + " in " + m.subject, m.metric, 1 - m.before, 1 - m.with, 1 - m.without}
		}
		if i == 0 || score > top {
			best, top = m, score
		}
	}
	return best
}
