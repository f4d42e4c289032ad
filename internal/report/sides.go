package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// This file holds what the renderings of a comparison share.

// A Sides names the two columns of a table.
type Sides struct{ Before, After string }

// Sides returns what "before" and "after" are called in this report.
func (r *Report) Sides() Sides {
	switch {
	case r.Other == nil:
		return Sides{"baseline", "this run"}
	case r.Other.Reviewer.Name != r.Reviewer.Name:
		return Sides{r.Other.Reviewer.Name, r.Reviewer.Name}
	}
	return Sides{"A", "B"}
}

// Better reports whether B is the better side.
func (d *Difference) Better() bool { return (d.Delta > 0) == (d.Metric == gate.Recall) }

// ShownDifferences returns the rows worth a reader's time: the proven ones, the recall of
// the suite and its groups, and the suite's other measures where either side has any.
func (r *Report) ShownDifferences() []Difference {
	return slices.DeleteFunc(slices.Clone(r.Differences), func(d Difference) bool {
		switch {
		case d.Proven:
			return false
		case d.Metric == gate.Recall:
			return d.Scope == gate.ScopeFixture
		}
		return d.Scope != gate.ScopeSuite || d.BeforeRate.Count+d.AfterRate.Count == 0
	})
}

// A Figure is one measure of both sides of a comparison, in words.
type Figure struct{ Name, A, B string }

// SideBySide returns what each side of a comparison costs, and how noisy it is.
func (r *Report) SideBySide() []Figure {
	var figures []Figure
	add := func(name string, of func(*Run) string) {
		if a, b := of(r.Other), of(&r.Run); a != "" || b != "" {
			figures = append(figures, Figure{name, cmp.Or(a, "unknown"), cmp.Or(b, "unknown")})
		}
	}
	add("unwanted comments a review", func(run *Run) string {
		return fmt.Sprintf("%.1f", float64(run.Findings.Unwanted())/float64(max(run.Trials, 1)))
	})
	add("recall, with guesses against and for", func(run *Run) string {
		switch {
		case r.Guessed == nil && r.Other.Guessed == nil:
			return ""
		case run.Guessed == nil:
			return "no guess"
		}
		return plain.Percent(run.Guessed.Low) + " to " + plain.Percent(run.Guessed.High)
	})
	add("precision", func(run *Run) string { return precision(run.Findings) })
	add("latency, median and p95", func(run *Run) string {
		return duration(run.Latency.Median) + ", " + duration(run.Latency.P95)
	})
	add("tokens a review, in and out", func(run *Run) string {
		if run.Review.Input+run.Review.Output == 0 {
			return ""
		}
		return thousands(run.Review.Input) + " and " + thousands(run.Review.Output)
	})
	add("cost of 1,000 reviews", func(run *Run) string {
		if run.Review.Cost == 0 {
			return ""
		}
		return Dollars(1000 * run.Review.Cost)
	})
	return figures
}

// precision returns "80%", "50% to 75%" where findings are unlabelled, or "" with none.
func precision(findings score.Roles) string {
	low, high, ok := (&Group{Findings: findings}).Precision()
	switch {
	case !ok:
		return ""
	case findings.Unlabelled == 0:
		return plain.Percent(low)
	}
	return plain.Percent(low) + " to " + plain.Percent(high)
}
