package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// countedComments names what is counted in the kinds of noise that have an amount.
var countedComments = map[gate.NoiseKind]string{
	gate.NoiseCleanComments: "comments on a clean change",
	gate.NoiseExtraComments: "duplicate and unlabelled comments",
}

func (e *Evidence) shifts(shifts []gate.Shift) []report.Shift {
	buries := slices.ContainsFunc(shifts, func(s gate.Shift) bool {
		return s.Headline && s.Kind == gate.NoiseBuried && s.Scope != gate.ScopeFixture
	})
	out := make([]report.Shift, len(shifts))
	for i, s := range shifts {
		// A chattier reviewer both buries defects and comments on clean changes.
		if buries && s.Kind == gate.NoiseClean {
			s.Headline = false
		}
		out[i] = e.shift(s)
	}
	// "From 1 to 30 comments a review" tells a cause better than a share of reviews.
	for i, s := range out {
		if !s.Headline || s.Noise != gate.NoiseBuried {
			continue
		}
		amount := slices.IndexFunc(out, func(other report.Shift) bool {
			return other.Amount != nil && other.Scope == s.Scope && other.Name == s.Name
		})
		if amount >= 0 {
			out[i].Headline = false
			out[amount].Headline = true
		}
	}
	return out
}

func (e *Evidence) shift(s gate.Shift) report.Shift {
	out := report.Shift{
		Scope: s.Scope, Name: s.Name, Entry: s.Expectation, Metric: s.Metric, Noise: s.Kind,
		Before: s.Before.Value, After: s.After.Value,
		BeforeRate: report.Rate(s.Before), AfterRate: report.Rate(s.After),
		Fixtures: append([]string{}, s.Moved...), Headline: s.Headline,
	}
	subject, where := e.subject(&out), ""
	if s.Scope != gate.ScopeFixture {
		where = " across " + plain.Count(len(s.Fixtures), "fixture")
	}
	if s.Kind.IsAmount() {
		out.Amount = &report.Amount{Before: s.Amount.Before, After: s.Amount.After}
		out.Summary = fmt.Sprintf("%s: %s %s from %.1f to %.1f a review%s",
			s.Name, subject, direction(s.Amount.Before, s.Amount.After), s.Amount.Before, s.Amount.After, where)
		return out
	}
	if out.BeforeRate.Weighted() || out.AfterRate.Weighted() {
		where += ", each weighed alike"
	}
	out.Summary = fmt.Sprintf("%s: %s %s from %s to %s%s",
		s.Name, subject, direction(s.Before.Value, s.After.Value), out.BeforeRate, out.AfterRate, where)
	return out
}

// subject names what rose or fell.
func (e *Evidence) subject(s *report.Shift) string {
	switch {
	case s.Metric == gate.Misplaced:
		return "catches that are off their lines or give none"
	case s.Noise.IsAmount():
		return countedComments[s.Noise]
	case s.Metric != gate.Recall:
		return s.Faults()
	case s.Entry != "" && len(e.counted[e.index(s.Name)].Fixture.MustFlag) > 1:
		return "recall of entry " + s.Entry
	}
	return "recall"
}

func direction(before, after float64) string {
	switch {
	case after > before:
		return "rose"
	case after < before:
		return "fell"
	}
	return "went"
}

// index returns the position of a case. Cases are sorted by name.
func (e *Evidence) index(name string) int {
	byName := func(c *Case, name string) int { return strings.Compare(c.Fixture.Name, name) }
	i, _ := slices.BinarySearchFunc(e.counted, name, byName)
	return i
}

func floor(b gate.Breach) report.Floor {
	recall := report.Rate(b.Recall)
	return report.Floor{
		Scope: b.Scope, Name: b.Name, Floor: b.Floor, Recall: recall,
		Summary: fmt.Sprintf("%s: recall is %s across %s, under its floor of %s (gate.min_recall)",
			b.Name, recall, plain.Count(len(b.Fixtures), "fixture"), plain.Percent(b.Floor)),
	}
}

// explainControl says in each summary what was compared, where that is not the baseline.
func (e *Evidence) explainControl(r *report.Report) {
	if !e.controlled {
		return
	}
	for i := range r.Regressions {
		r.Regressions[i].Summary += ", in fresh trials against the baseline's reviewer run beside this one"
	}
	for i := range r.Upstream {
		r.Upstream[i].Summary += ", for the baseline's reviewer itself"
	}
	if len(r.Upstream) > 0 {
		r.Notes = append(r.Notes, "the baseline's reviewer has got worse too, which does not fail this change; "+
			"the cause is upstream, or in a file that watch does not name")
	}
}
