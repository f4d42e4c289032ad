package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// What a terminal shows at most. The files hold everything.
const (
	listedPasses   = 30
	listedFixtures = 100
	listedProblems = 20
	listedGroups   = 60
	listedShifts   = 10
)

// Terminal writes the report for people. The verdict comes last, where the eye
// lands when a command ends.
func Terminal(c *console.Console, r *Report) {
	if r.Other == nil {
		c.Item(console.Bold, "Reviewer: ", r.Reviewer.String())
		c.Gap()
		fixtures(c, r, listedFixtures)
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
	for _, step := range r.Next {
		c.Gap()
		c.Say("%s:", step.Why)
		c.Command("  ", step.Command)
	}
}

// Brief writes one failure, the groups and the verdict.
func Brief(c *console.Console, r *Report) {
	fixtures(c, r, 1)
	groups(c, r)
	verdict(c, r)
}

// String returns the label, with the name and the reported models where they add
// something.
func (r Reviewer) String() string {
	text := plain.Clip(r.Label, 100)
	if r.Name != "default" {
		text = r.Name + ", " + text
	}
	if len(r.Models) > 1 || len(r.Models) == 1 && !strings.HasSuffix(r.Label, r.Models[0]) {
		text += " (reported as " + plain.List(r.Models, 3) + ")"
	}
	return text
}

func fixtures(c *console.Console, r *Report, limit int) {
	const indent = "       "
	var shown []*Fixture
	for i := range r.Fixtures {
		f := &r.Fixtures[i]
		if f.Status != Passed {
			shown = append(shown, f)
		} else if len(r.Fixtures) <= listedPasses && f.BeforeTrials == 0 && r.Verdict != Measured {
			if f.Draft {
				c.Item(console.Faint, "draft  ", f.Name+f.Score())
			} else {
				c.Item(console.Green, "ok     ", f.Name+f.Score())
			}
		}
	}
	// An outage fails many fixtures alike, and is told once.
	alike := map[string][]string{}
	shown = slices.DeleteFunc(shown, func(f *Fixture) bool {
		if f.Status != Errored {
			return false
		}
		why := f.Explain()
		alike[why] = append(alike[why], f.Name)
		return len(alike[why]) > 1
	})
	for _, f := range shown[:min(len(shown), limit)] {
		c.Gap()
		if f.Status == Failed {
			c.Item(console.Red, "FAIL   ", f.Name)
		} else {
			c.Item(console.Yellow, "ERROR  ", plain.List(alike[f.Explain()], 8))
		}
		for _, p := range f.Problems[:min(len(f.Problems), listedProblems)] {
			c.Item(console.Plain, indent, p.Summary)
			for _, fact := range p.Facts() {
				// A crash's cause may be a stack trace, whose lines are kept.
				label := fact.Label + ":"
				for line := range strings.Lines(fact.Text) {
					c.Item(console.Faint, fmt.Sprintf("%s  %-13s", indent, label), line)
					label = ""
				}
			}
		}
		more(c, indent, len(f.Problems)-listedProblems)
	}
	c.Gap()
	more(c, "", len(shown)-limit)
}

func more(c *console.Console, indent string, n int) {
	if n > 0 {
		c.Item(console.Plain, indent, fmt.Sprintf("and %d more, which --html and --json show", n))
	}
}

// Score returns " (caught 2 of 3)" for a fixture that missed something, and
// otherwise "".
func (f *Fixture) Score() string {
	caught, known := 0, ""
	for _, d := range f.MustFlag {
		caught += d.Caught
		if d.KnownMiss && d.Caught < f.Trials {
			known = ", known miss"
		}
	}
	if chances := len(f.MustFlag) * f.Trials; caught < chances {
		return fmt.Sprintf(" (caught %d of %d%s)", caught, chances, known)
	}
	return ""
}

// Title returns "security", "#python" for a tag, or "all".
func (g *Group) Title() string { return title(g.Scope, g.Name) }

func title(scope gate.Scope, name string) string {
	switch scope {
	case gate.ScopeSuite:
		return "all"
	case gate.ScopeTag:
		return "#" + name
	}
	return name
}

func groups(c *console.Console, r *Report) {
	compared := r.Suite().Before.Total > 0
	rows := []console.Row{{Style: console.Faint, Cells: []string{"category or #tag", "fixtures", "", "recall", "forbidden", "unlabelled"}}}
	if compared {
		rows[0].Cells[2] = "baseline"
	}
	for i, g := range r.Groups {
		if i >= listedGroups && g.Scope != gate.ScopeSuite {
			continue
		}
		total := "/" + strconv.Itoa(g.Findings.Total())
		row := console.Row{Style: r.styleOf(g.Scope, g.Name), Cells: []string{
			plain.Clip(g.Title(), 40), strconv.Itoa(g.Fixtures), "", g.Recall.String(),
			strconv.Itoa(g.Findings.Forbidden) + total, strconv.Itoa(g.Findings.Unlabelled) + total,
		}}
		if compared {
			row.Cells[2] = g.Before.String()
		}
		rows = append(rows, row)
	}
	c.Gap()
	if r.Suite().Trials > 0 {
		c.Table(1, rows)
		more(c, "", len(r.Groups)-1-listedGroups)
	}
	if slices.ContainsFunc(r.Groups, func(g Group) bool { return g.Recall.Weighted() || g.Before.Weighted() }) {
		c.Say("Percentages weigh each defect alike, though some had more trials than others.")
	}
	c.Gap()
}

func spending(c *console.Console, r *Report) {
	if line := r.PrecisionLine(); line != "" {
		c.Say("%s", line)
	}
	c.Say("%s.", r.Spending())
	c.Item(console.Plain, "Log: ", r.Log)
}

func (r *Report) styleOf(scope gate.Scope, name string) console.Style {
	in := func(s Shift) bool { return s.Scope == scope && s.Name == name }
	switch {
	case slices.ContainsFunc(r.Regressions, in):
		return console.Red
	case slices.ContainsFunc(r.Gains, in):
		return console.Green
	case scope == gate.ScopeSuite:
		return console.Bold
	}
	return console.Plain
}

func comparison(c *console.Console, r *Report) {
	sides := r.Sides()
	for i, run := range []*Run{r.Other, &r.Run} {
		c.Item(console.Bold, []string{"A: ", "B: "}[i], run.Reviewer.String())
		c.Item(console.Plain, "   ", "for a review: "+strings.Join(given(Consumption(run.Review), run.Latency.String()), "; "))
		c.Item(console.Plain, "   ", fmt.Sprintf("%s made, %d replayed, %s; %s",
			plain.Count(run.Calls.Made, "call"), run.Calls.Cached, plain.Count(run.Calls.Errors, "error"), run.Log))
	}
	rows := []console.Row{{Style: console.Faint, Cells: []string{"", "", sides.Before, sides.After, "points", "95% interval", ""}}}
	for _, d := range r.Differences {
		if !d.Proven && (d.Scope == gate.ScopeFixture || d.Metric != gate.Recall && d.Scope != gate.ScopeSuite || len(rows) > listedGroups) {
			continue
		}
		row := console.Row{Cells: []string{
			d.Measure(), plain.Clip(strings.TrimSpace(title(d.Scope, d.Name)+" "+d.Entry), 40), d.BeforeRate.String(), d.AfterRate.String(),
			Points(d.Delta), Points(d.Low) + " to " + Points(d.High), "",
		}}
		if d.Proven && (d.Delta > 0) == (d.Metric == gate.Recall) {
			row.Style, row.Cells[6] = console.Green, "better"
		} else if d.Proven {
			row.Style, row.Cells[6] = console.Red, "worse"
		}
		rows = append(rows, row)
	}
	c.Gap()
	c.Table(2, rows)
}

// Measure names in a word or two what a shift is in.
func (s *Shift) Measure() string {
	switch s.Noise {
	case gate.NoiseForbidden:
		return "forbidden"
	case gate.NoiseOverLimit:
		return "too many comments"
	case gate.NoiseClean:
		return "noise on clean"
	case gate.NoiseBuried:
		return "burying"
	case gate.NoiseCleanComments:
		return "many on clean"
	case gate.NoiseExtraComments:
		return "many extra"
	}
	return string(s.Metric)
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
		if s, ok := shifts[headline]; ok {
			if s.Amount == nil {
				c.Item(console.Plain, indent, fmt.Sprintf("95%% intervals: %s before, %s now", s.BeforeRate.Interval(), s.AfterRate.Interval()))
			}
			if s.Scope != gate.ScopeFixture {
				c.Item(console.Plain, indent, "in "+plain.List(s.Fixtures, 8))
			}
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
	for _, change := range r.Changes[:min(len(r.Changes), listedProblems)] {
		c.Item(console.Plain, "  ", change)
	}
	more(c, "  ", len(r.Changes)-listedProblems)
}
