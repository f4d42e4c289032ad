package feedback

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// listed is how many comments of each outcome, and how many categories, are shown.
const listed = 10

// Show prints the report, with the figures last, where a terminal leaves them in sight.
func (r *Result) Show(c *console.Console) {
	r.showComments(c, Unknown, console.Faint)
	r.showComments(c, Accepted, console.Green)
	r.showComments(c, Dismissed, console.Red)
	c.Gap()
	c.Item(console.Bold, "", fmt.Sprintf("%s made %s in %d of %s.", r.Bot, plain.Count(len(r.Comments), "comment"),
		r.commentedOn(), plain.Count(r.Pulls.Read, "pull request")))
	if len(r.Comments) > 0 {
		r.showShares(c)
	}
	if len(r.MostDismissed) > 0 {
		c.Gap()
		c.Item(console.Bold, "", "Dismissed most")
	}
	for _, k := range r.MostDismissed {
		c.Item(console.Plain, fmt.Sprintf("  %d of %d  ", len(k.Dismissed), k.Comments), plain.Clip(k.Example, 140))
	}
	r.showEscaped(c)
	r.showAdded(c)
	offers := r.opts.Add == 0 && r.Pulls.Reviewed > 0
	if offers || len(r.Notes) > 0 {
		c.Gap()
	}
	for _, note := range r.Notes {
		c.Item(console.Yellow, "note  ", note)
	}
	if offers {
		c.Say("To look for bugs that escaped the bot, and to make fixtures, run again with --add 20.")
	}
}

func (r *Result) commentedOn() int {
	pulls := map[int]bool{}
	for _, c := range r.Comments {
		pulls[c.Pull] = true
	}
	return len(pulls)
}

func (r *Result) showComments(c *console.Console, outcome Outcome, style console.Style) {
	comments := slices.DeleteFunc(slices.Clone(r.Comments), func(k *Comment) bool { return k.Outcome != outcome })
	if len(comments) == 0 {
		return
	}
	heading := strings.ToUpper(string(outcome[:1])) + string(outcome[1:])
	if len(comments) > listed {
		heading += fmt.Sprintf(" (the last %d of %d; --json has all)", listed, len(comments))
	}
	c.Gap()
	c.Item(style, heading, "")
	for _, k := range comments[max(len(comments)-listed, 0):] {
		c.Item(console.Plain, "  ", fmt.Sprintf("#%d %s  %s", k.Pull, k.place(), plain.Clip(k.description(), 70)))
		c.Item(console.Plain, "      ", strings.Join(k.Evidence, " "))
	}
}

func (r *Result) showShares(c *console.Console) {
	rows := []console.Row{
		{Style: console.Bold, Cells: []string{"", "comments", "accepted", "dismissed", "unknown"}}, r.Total.row(""),
	}
	rows = append(rows, console.Row{Style: console.Bold, Cells: []string{"By category"}})
	for _, g := range r.ByCategory[:min(len(r.ByCategory), listed)] {
		rows = append(rows, g.row("  "))
	}
	if more := len(r.ByCategory) - listed; more > 0 {
		rest := fmt.Sprintf("  %d more in --json", more)
		rows = append(rows, console.Row{Style: console.Faint, Cells: []string{rest}})
	}
	rows = append(rows, console.Row{Style: console.Bold, Cells: []string{"By month"}})
	for _, g := range r.ByMonth {
		rows = append(rows, g.row("  "))
	}
	c.Gap()
	c.Table(1, rows)
	c.Say("The ranges are 95%% intervals.")
	judged := 0
	for _, k := range r.Comments {
		if k.Judged {
			judged++
		}
	}
	if judged > 0 {
		c.Say("The outcome of %s is model-labelled, by %s (%s in this run).", plain.Count(judged, "comment"),
			r.Judge.Model, plain.Count(r.Judge.Calls, "call"))
	}
}

func (g Group) row(indent string) console.Row {
	cells := []string{indent + g.Name, strconv.Itoa(g.Comments)}
	for _, s := range []Share{g.Accepted, g.Dismissed, g.Unknown} {
		low := strings.TrimSuffix(plain.Percent(s.Low), "%")
		cells = append(cells, fmt.Sprintf("%s %9s", plain.Percent(s.Share), "("+low+"-"+plain.Percent(s.High)+")"))
	}
	return console.Row{Cells: cells}
}

func (r *Result) showEscaped(c *console.Console) {
	if len(r.Escaped) == 0 {
		return
	}
	c.Gap()
	c.Item(console.Bold, "", "Escaped bugs: the bot said nothing, and a later fix traces to the pull request")
	for _, e := range r.Escaped {
		place := fixture.Place{File: e.File, Lines: fixture.Lines{Start: e.LineStart, End: e.LineEnd}}
		c.Item(console.Plain, "  ", fmt.Sprintf("#%d %s  fixed by %.10s %s", e.Pull, place, e.Fix, e.Subject))
	}
}

func (r *Result) showAdded(c *console.Console) {
	if r.opts.Add == 0 {
		return
	}
	c.Gap()
	drafts := 0
	for _, a := range r.Added {
		path := a.Path
		if a.Draft {
			path += ", as a draft"
			drafts++
		}
		c.Item(console.Green, "Wrote ", path)
		for _, check := range a.Checks {
			c.Item(console.Yellow, "  check  ", check)
		}
	}
	if len(r.Added) == 0 {
		c.Say("There is no new fixture to write.")
	} else if drafts > 0 {
		c.Say("A draft decides no verdict until you check its expected.yaml and delete the line \"draft: true\".")
	}
}
