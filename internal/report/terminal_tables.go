package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// The most rows of a table, and of one beside a failure.
const (
	listedGroups       = 60
	listedGroupsOnFail = 5
)

func groups(c *console.Console, r *Report) {
	all := r.Suite()
	if all.Trials == 0 {
		return
	}
	shown := r.shownGroups()
	compared := all.Before.Total > 0
	head := []string{"category or #tag", "fixtures", "", "recall", "forbidden", "unlabelled"}
	if compared {
		head[2] = "baseline"
	}
	rows := []console.Row{{Style: console.Faint, Cells: head}}
	for _, g := range append(shown, *all) {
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
	c.Table(1, rows)
	weighted := func(g Group) bool { return g.Recall.Weighted() || g.Before.Weighted() }
	if slices.ContainsFunc(append(shown, *all), weighted) {
		c.Say("Where some defects had more trials than others, the count is that of an average trial.")
	}
	if !r.regressed() {
		more(c, "", len(r.Groups)-1-len(shown))
	}
	c.Gap()
}

// shownGroups returns the categories and tags to show: of a regression only those that
// are part of it, and of another failure the weakest.
func (r *Report) shownGroups() []Group {
	shown := slices.Clone(r.Groups[:len(r.Groups)-1])
	if r.Verdict != Fail {
		return shown[:min(len(shown), listedGroups)]
	}
	if r.regressed() {
		shown = slices.DeleteFunc(shown, func(g Group) bool { return r.styleOf(g.Scope, g.Name) != console.Red })
	}
	if len(shown) > listedGroupsOnFail {
		shown = slices.DeleteFunc(shown, func(g Group) bool { return g.Recall.Total == 0 })
		slices.SortStableFunc(shown, func(a, b Group) int {
			return cmp.Compare(a.Recall.Value-a.Before.Value, b.Recall.Value-b.Before.Value)
		})
	}
	return shown[:min(len(shown), listedGroupsOnFail)]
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
	for i, run := range []*Run{r.Other, &r.Run} {
		c.Item(console.Bold, []string{"A: ", "B: "}[i], run.Reviewer.String())
		c.Item(console.Plain, "   ", fmt.Sprintf("%s made, %d replayed, %s; %s",
			plain.Count(run.Calls.Made, "call"), run.Calls.Cached, plain.Count(run.Calls.Errors, "error"), run.Log))
	}
	sides := r.Sides()
	head := []string{"", "", sides.Before, sides.After, "points", "95% interval", ""}
	rows := []console.Row{{Style: console.Faint, Cells: head}}
	for _, d := range r.ShownDifferences() {
		if !d.Proven && len(rows) > listedGroups {
			continue
		}
		row := console.Row{Cells: []string{
			d.Measure(), plain.Clip(strings.TrimSpace(title(d.Scope, d.Name)+" "+d.Entry), 40),
			d.BeforeRate.String(), d.AfterRate.String(), Points(d.Delta), Points(d.Low) + " to " + Points(d.High), "",
		}}
		if d.Proven && d.Better() {
			row.Style, row.Cells[6] = console.Green, "better"
		} else if d.Proven {
			row.Style, row.Cells[6] = console.Red, "worse"
		}
		rows = append(rows, row)
	}
	c.Gap()
	c.Table(2, rows)

	rows = []console.Row{{Style: console.Faint, Cells: []string{"", sides.Before, sides.After}}}
	for _, f := range r.SideBySide() {
		rows = append(rows, console.Row{Cells: []string{f.Name, f.A, f.B}})
	}
	c.Gap()
	c.Table(1, rows)
}
