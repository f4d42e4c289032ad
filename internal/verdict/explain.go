package verdict

import (
	"fmt"
	"slices"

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
	// often says in how many trials something happened, now and before.
	often := func(count func(*score.Tally) int) string {
		text := fmt.Sprintf(" in %d of %s", count(c.After), plain.Count(len(c.After.Trials), "trial"))
		if c.Before != nil {
			text += fmt.Sprintf(" (baseline: %d of %d)", count(c.Before), len(c.Before.Trials))
		}
		return text
	}
	if c.After.Invalid.Trials > 0 {
		add(report.Problem{Summary: "invalid answer" + often(func(t *score.Tally) int { return t.Invalid.Trials }), Why: c.After.Invalid.Why})
	}
	for _, k := range slices.Compact(slices.Sorted(slices.Values(f.missed))) {
		entry, missed := &c.Fixture.MustFlag[k], c.After.MustFlag[k].Missed
		if missed.Trials == 0 {
			continue // the invalid answers tell it all
		}
		p := report.Problem{
			Summary:  "missed must_flag entry " + entry.ID + often(func(t *score.Tally) int { return len(t.Trials) - t.MustFlag[k].Caught.Trials }),
			Expected: match.Describe(entry), Closest: missed.Finding, Why: missed.Why,
			At: yamlfile.Path{"must_flag", k}, AtPlace: c.After.MustFlag[k].AtPlace,
		}
		if c.Before != nil {
			was := c.reference().MustFlag[k].Caught
			p.Before = was.Finding
			p.Summary = fmt.Sprintf("caught must_flag entry %s in %d of %s, down from %d of %d", entry.ID,
				c.After.MustFlag[k].Caught.Trials, plain.Count(len(c.After.Trials), "trial"), was.Trials, len(c.reference().Trials))
		}
		add(p)
	}
	for _, k := range slices.Compact(slices.Sorted(slices.Values(f.misplaced))) {
		entry, misplaced := &c.Fixture.MustFlag[k], c.After.MustFlag[k].Misplaced
		add(report.Problem{
			Summary: "caught must_flag entry " + entry.ID + " off its lines, or with none," +
				often(func(t *score.Tally) int { return t.MustFlag[k].Misplaced.Trials }),
			Expected: match.Describe(entry), Before: c.Before.MustFlag[k].Caught.Finding, Said: misplaced.Finding,
			At: yamlfile.Path{"must_flag", k},
		})
	}
	for _, k := range slices.Compact(slices.Sorted(slices.Values(f.forbidden))) {
		entry := &c.Fixture.MustNotFlag[k]
		add(report.Problem{
			Summary:  "forbidden finding, by must_not_flag entry " + entry.ID + "," + often(func(t *score.Tally) int { return t.MustNotFlag[k].Trials }),
			Expected: "nothing " + match.Describe(entry), Said: c.After.MustNotFlag[k].Finding,
			At: yamlfile.Path{"must_not_flag", k},
		})
	}
	if f.overLimit {
		add(report.Problem{
			Summary:  "too many comments" + often(func(t *score.Tally) int { return t.OverLimit }),
			Expected: fmt.Sprintf("at most %d (max_total_comments); it made up to %d", *c.Fixture.MaxTotalComments, c.After.MostFindings),
			Said:     c.After.Unlabelled.Finding,
			At:       yamlfile.Path{"max_total_comments"},
		})
	}
	if f.unwanted && !f.unlabelled {
		each := func(t *score.Tally) float64 { return float64(t.Findings.Unwanted()) / float64(len(t.Trials)) }
		add(report.Problem{
			Summary: fmt.Sprintf("%.1f duplicate, unlabelled or forbidden findings a review (baseline: %.1f)", each(c.After), each(c.Before)),
			Said:    c.After.Unlabelled.Finding,
		})
	}
	if f.unlabelled {
		each := func(t *score.Tally) float64 { return float64(t.Findings.Unlabelled) / float64(len(t.Trials)) }
		add(report.Problem{
			Summary: fmt.Sprintf("%.1f unlabelled findings a review (baseline: %.1f); reviewtest label files the fair ones", each(c.After), each(c.Before)),
			Said:    c.After.Unlabelled.Finding,
		})
	}
}
