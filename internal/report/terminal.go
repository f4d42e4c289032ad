package report

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/console"
)

// What a terminal shows at most. The files hold everything.
const (
	listedProblems = 20
	listedShifts   = 5
	listedChanges  = 10
)

// Terminal writes the report for people. The verdict comes last, where the eye
// lands when a command ends. A failure fits on one screen.
func Terminal(c *console.Console, r *Report) {
	if r.Other == nil {
		c.Item(console.Bold, "Reviewer: ", r.Reviewer.String())
		c.Gap()
		fixtures(c, r)
		groups(c, r)
		spending(c, r)
	} else {
		comparison(c, r)
	}
	c.Gap()
	for _, note := range r.Notes {
		c.Item(console.Yellow, "note: ", note)
	}
	c.Gap()
	against(c, r.Against)
	verdict(c, r)
	c.Gap()
	for _, step := range r.Next {
		c.Say("%s:", step.Why)
		c.Command("  ", step.Command)
	}
}

// Brief writes the failures, the groups and the verdict.
func Brief(c *console.Console, r *Report) {
	fixtures(c, r)
	groups(c, r)
	verdict(c, r)
}

func more(c *console.Console, indent string, n int) {
	if n > 0 {
		c.Item(console.Plain, indent, fmt.Sprintf("and %d more, which --html and --json show", n))
	}
}

func spending(c *console.Console, r *Report) {
	if line := r.GuessLine(); line != "" {
		c.Say("%s", line)
	}
	if line := r.PrecisionLine(); line != "" && (!r.regressed() || r.Precision != nil) {
		c.Say("%s", line)
	}
	c.Say("%s.", r.Spending())
	c.Item(console.Plain, "Log: ", r.Log)
}

func verdict(c *console.Console, r *Report) {
	label := strings.ToUpper(string(r.Verdict)) + "  "
	style := map[Verdict]console.Style{Pass: console.Green, Fail: console.Red, Inconclusive: console.Yellow}[r.Verdict]
	if r.Verdict == Measured {
		label = ""
	}
	indent := strings.Repeat(" ", len(label))
	shifts := map[string]Shift{}
	for _, s := range Headlined(r.Regressions) {
		shifts[s.Summary] = s
	}
	for _, headline := range r.Headlines[:min(len(r.Headlines), 2*listedShifts)] {
		c.Item(style, label, headline)
		if r.Margin != nil {
			label = indent // what follows the verdict only explains it
		}
		if s, ok := shifts[headline]; ok && s.Amount == nil {
			c.Item(console.Plain, indent, s.Intervals())
		}
	}
	more(c, indent, len(r.Headlines)-2*listedShifts)
	list := func(style console.Style, label string, shifts []Shift) {
		shifts = Headlined(shifts)
		for _, s := range shifts[:min(len(shifts), listedShifts)] {
			c.Item(style, label, s.Summary)
		}
		more(c, indent, len(shifts)-listedShifts)
	}
	if r.Other == nil {
		list(console.Green, "gain  ", r.Gains)
	}
	list(console.Yellow, "upstream  ", r.Upstream)
	list(console.Yellow, "not gated  ", r.Ungated)
	list(console.Yellow, "unproven  ", r.Suspicions)

	if len(r.Changes) > 0 {
		c.Gap()
		if r.Other == nil {
			c.Say("Changed since the baseline:")
		} else {
			c.Say("From A to B:")
		}
	}
	for _, change := range r.Changes[:min(len(r.Changes), listedChanges)] {
		c.Item(console.Plain, "  ", change)
	}
	more(c, "  ", len(r.Changes)-listedChanges)
}

// regressed reports whether the run failed against its baseline.
func (r *Report) regressed() bool { return r.Verdict == Fail && len(r.Regressions) > 0 }
