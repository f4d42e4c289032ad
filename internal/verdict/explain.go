package verdict

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// fail marks a result as failed, and explains each fault.
func (c *Case) fail(result *report.Fixture, f faults) {
	result.Status, result.Problems = report.Failed, nil
	add := func(p report.Problem) { result.Problems = append(result.Problems, p) }
	if c.After.Invalid.Trials > 0 {
		invalid := func(t *score.Tally) int { return t.Invalid.Trials }
		add(report.Problem{Summary: "invalid answer " + c.often(invalid), Why: c.After.Invalid.Why})
	}
	for _, k := range distinct(f.missed) {
		// Otherwise the invalid answers tell it all.
		if c.After.MustFlag[k].Missed.Trials > 0 {
			add(c.explainMiss(k))
		}
	}
	for _, k := range distinct(f.misplaced) {
		add(c.explainMisplaced(k))
	}
	for _, k := range distinct(f.forbidden) {
		add(c.explainForbidden(k))
	}
	if f.overLimit {
		add(c.explainOverLimit())
	}
	if f.unlabelled {
		p := c.explainAmount("unlabelled findings", func(r score.Roles) int { return r.Unlabelled })
		p.Summary += "; reviewtest label files the fair ones"
		add(p)
	} else if f.unwanted {
		add(c.explainAmount("duplicate, unlabelled or forbidden findings", score.Roles.Unwanted))
	}
}

func distinct(indexes []int) []int { return slices.Compact(slices.Sorted(slices.Values(indexes))) }

// in returns "in 2 of 5 trials".
func (c *Case) in(count int) string {
	return fmt.Sprintf("in %d of %s", count, plain.Count(len(c.After.Trials), "trial"))
}

// often says in how many trials something happened, now and before.
func (c *Case) often(count func(*score.Tally) int) string {
	text := c.in(count(c.After))
	if c.Before != nil {
		text += fmt.Sprintf(" (baseline: %d of %d)", count(c.Before), len(c.Before.Trials))
	}
	return text
}

func (c *Case) explainMiss(k int) report.Problem {
	entry, now := &c.Fixture.MustFlag[k], &c.After.MustFlag[k]
	p := report.Problem{
		Expected: match.Describe(entry), Closest: now.Missed.Finding, Why: now.Missed.Why,
		At: yamlfile.Path{"must_flag", k}, AtPlace: now.AtPlace,
	}
	if c.Before == nil {
		p.Summary = "missed must_flag entry " + entry.ID + " " + c.in(len(c.After.Trials)-now.Caught.Trials)
		return p
	}
	old := c.reference()
	p.Before = old.MustFlag[k].Caught.Finding
	caught, trials := c.catchesToShow(k)
	p.Summary = fmt.Sprintf("caught must_flag entry %s in %d of %s, down from %d of %d",
		entry.ID, caught, plain.Count(trials, "trial"), old.MustFlag[k].Caught.Trials, len(old.Trials))
	return p
}

// catchesToShow counts an entry's catches. Beside a control it leaves out the first trials,
// which only picked the suspect, as the headline does, unless the fall is only in those.
func (c *Case) catchesToShow(k int) (caught, trials int) {
	old, all := c.reference(), c.After.Trials
	if old == c.Control && len(old.Trials) < len(all) {
		paired := gate.CatchesOf(all[len(all)-len(old.Trials):], k)
		if paired.Hits < old.MustFlag[k].Caught.Trials {
			return paired.Hits, paired.Trials
		}
	}
	return c.After.MustFlag[k].Caught.Trials, len(all)
}

func (c *Case) explainMisplaced(k int) report.Problem {
	entry := &c.Fixture.MustFlag[k]
	often := c.often(func(t *score.Tally) int { return t.MustFlag[k].Misplaced.Trials })
	return report.Problem{
		Summary:  "caught must_flag entry " + entry.ID + " off its lines, or with none, " + often,
		Expected: match.Describe(entry),
		Before:   c.Before.MustFlag[k].Caught.Finding,
		Said:     c.After.MustFlag[k].Misplaced.Finding,
		At:       yamlfile.Path{"must_flag", k},
	}
}

func (c *Case) explainForbidden(k int) report.Problem {
	entry := &c.Fixture.MustNotFlag[k]
	often := c.often(func(t *score.Tally) int { return t.MustNotFlag[k].Trials })
	return report.Problem{
		Summary:  "forbidden finding, by must_not_flag entry " + entry.ID + ", " + often,
		Expected: "nothing " + match.Describe(entry),
		Said:     c.After.MustNotFlag[k].Finding,
		At:       yamlfile.Path{"must_not_flag", k},
	}
}

func (c *Case) explainOverLimit() report.Problem {
	limit := *c.Fixture.MaxTotalComments
	return report.Problem{
		Summary:  "too many comments " + c.often(func(t *score.Tally) int { return t.OverLimit }),
		Expected: fmt.Sprintf("at most %d (max_total_comments); it made up to %d", limit, c.After.MostFindings),
		Said:     c.After.Unlabelled.Finding,
		At:       yamlfile.Path{"max_total_comments"},
	}
}

// explainAmount sets the number of some findings in a review beside the baseline's.
func (c *Case) explainAmount(what string, count func(score.Roles) int) report.Problem {
	each := func(t *score.Tally) float64 { return float64(count(t.Findings)) / float64(len(t.Trials)) }
	return report.Problem{
		Summary: fmt.Sprintf("%.1f %s a review (baseline: %.1f)", each(c.After), what, each(c.Before)),
		Said:    c.After.Unlabelled.Finding,
	}
}
