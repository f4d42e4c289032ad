package blame

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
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
		p.suggestRun("Once that is undone")
	case unexplained != "" || len(r.Headlines) == 0 && !found.Vanished:
		r.Verdict = Inconclusive
		r.Headlines = append(r.Headlines, "The evidence is too weak to name an edit. "+
			"The loss is small beside the reviewer's noise; more fixtures of this kind would show it better.")
	case len(r.Headlines) == 0:
		r.Headlines = []string{"The regression did not come back in fresh trials, so no edit is named."}
		p.suggestRun("To see whether it was luck", "--fresh")
	}
	return nil
}

func (p *plan) suggestRun(why string, args ...string) {
	command := p.session.Suite.Command("run", p.lab.Reviewer.Name, args...)
	p.result.Next = append(p.result.Next, report.Step{Why: why, Command: command})
}

// concludeUpstream says so only if the old reviewer was really tried.
func (p *plan) concludeUpstream(ctx context.Context, t *trials, found *search.Result) error {
	r := p.result
	unread, all, err := p.unreached(ctx, t.variant(found.Old))
	if err != nil {
		return err
	}
	m := t.measure(found.Upstream, found.Old, found.Old)
	fact := fmt.Sprintf("The configuration of %s fails too: it took %s %s.", p.old.Name, m.subject, m.fromTo())
	if len(found.Old.Reverted) == 0 {
		fact = fmt.Sprintf("Nothing has been edited since %s, yet %s went %s.", p.old.Name, m.subject, m.fromTo())
	}
	if len(unread) > 0 {
		r.Notes = append(r.Notes, lab.UnreadAdvice(unread))
	}
	switch {
	case all && len(r.Culprits) == 0:
		r.Headlines = append(r.Headlines, "No edit is named, since the old files could not reach the reviewer. "+
			"Either it gets them from elsewhere, as by an absolute path or from a build, or the change is upstream.")
	case len(p.edits.Untried) > 0:
		r.Headlines = append(r.Headlines, fact+" The cause is a change that could not be tried, or else upstream.")
	default:
		r.Verdict, r.Upstream = Upstream, p.names(found.Upstream)
		r.Headlines = append(r.Headlines, fact+" The change is upstream: "+
			"in the model, a dependency, or a file that watch does not name.")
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
			c := Culprit{
				Hunk: hunk, Cause: number, Fixtures: t.plan.names(cause.Fixtures),
				Metric: m.metric, Before: m.before, With: m.with, Without: m.without,
			}
			t.plan.result.Culprits = append(t.plan.result.Culprits, c)
			quotes = append(quotes, c.quote())
		}
		quote := quotes[0]
		if len(quotes) > 1 {
			quote += " (inseparable from " + plain.List(quotes[1:], 2) + ")"
		}
		units = append(units, quote)
		withouts = append(withouts, plain.Percent(m.without))
	}
	effect := "took " + m.subject + " " + m.fromTo()
	switch {
	case len(units) > 1:
		return fmt.Sprintf("%s hurt only together, and %s; with any one of them undone, %s",
			strings.Join(units, " and "), effect, strings.Join(slices.Compact(withouts), " or "))
	case len(cause.With.Reverted) > 0:
		effect = "by itself " + effect
	}
	return fmt.Sprintf("%s %s; with that edit undone, %s", units[0], effect, withouts[0])
}
