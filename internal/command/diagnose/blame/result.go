package blame

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/run/edits"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Verdict is how blame ended.
type Verdict string

// The verdicts.
const (
	Found        Verdict = "found"
	Upstream     Verdict = "upstream"
	NoRegression Verdict = "no_regression"
	Inconclusive Verdict = "inconclusive"
)

// A Result is blame's. Its JSON names are public.
type Result struct {
	diagnose.Summary
	Verdict  Verdict   `json:"verdict"`
	Culprits []Culprit `json:"culprits"`
	// Fixtures names the regressed ones that were tried, and Upstream those of them
	// that the old reviewer now fails too.
	Fixtures []string `json:"fixtures"`
	Upstream []string `json:"upstream,omitempty"`

	// regressions holds the gate's headlines.
	regressions []string
}

// A Culprit is an edit whose reversal was confirmed to help.
type Culprit struct {
	edits.Hunk
	// Cause counts from 1. Of the culprits that share one, none hurts, or none runs,
	// without the others.
	Cause int `json:"cause"`
	// Fixtures are those that it was confirmed on. Before is their rate in the
	// baseline; With and Without are those of the confirming trials.
	Fixtures []string    `json:"fixtures"`
	Metric   gate.Metric `json:"metric"`
	Before   float64     `json:"before"`
	With     float64     `json:"with"`
	Without  float64     `json:"without"`
}

func (c *Culprit) place() string {
	if c.Line == 0 {
		return c.File
	}
	return fmt.Sprintf("%s:%d", c.File, c.Line)
}

// quote returns the place and the first lines of the edit.
func (c *Culprit) quote() string {
	if c.Described {
		return c.place() + " " + c.Text
	}
	var lines []string
	for line := range strings.Lines(c.Text) {
		if strings.TrimSpace(line[1:]) != "" {
			lines = append(lines, `"`+plain.Clip(line, 100)+`"`)
		}
	}
	switch {
	case len(lines) == 0:
		return c.place() + " (blank lines)"
	case len(lines) > 2:
		lines = append(lines[:1], "and "+plain.Count(len(lines)-1, "more line"))
	}
	return c.place() + " " + strings.Join(lines, " ")
}

// Conclusive is false if nothing could be proven.
func (r *Result) Conclusive() bool { return r.Verdict != Inconclusive }

// Document shows the regression, and each culprit as a patch.
func (r *Result) Document() *diagnose.Document {
	const maxLines = 40
	d := &diagnose.Document{Title: "blame", Summary: r.Summary}
	if len(r.regressions) > 0 {
		d.Sections = append(d.Sections, diagnose.Section{Title: "The regression", Items: r.regressions})
	}
	for _, c := range r.Culprits {
		lines := strings.Split(c.Text, "\n")
		if len(lines) > maxLines {
			lines = append(lines[:maxLines], "@@ and "+plain.Count(len(lines)-maxLines, "more line"))
		}
		d.Sections = append(d.Sections, diagnose.Section{
			Title: c.place(), Text: "Confirmed with fresh trials of " + plain.List(c.Fixtures, 5) + ".",
			Diff: strings.Join(lines, "\n"),
		})
	}
	return d
}
