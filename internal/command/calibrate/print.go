package calibrate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

const (
	shownDisagreements = 5
	shownText          = 240
)

// Print writes the result for people.
func (r *Result) Print(c *console.Console) {
	rows := []console.Row{{Style: console.Bold,
		Cells: []string{"", "kappa", "both caught", "label only", "ours only", "both missed", "uncertain"}}}
	add := func(name string, a *Agreement) {
		if a == nil || a.Expectations == 0 {
			return
		}
		kappa, n := "n/a", a.Confusion
		if a.Kappa != nil {
			kappa = fmt.Sprintf("%.2f", *a.Kappa)
		}
		rows = append(rows, console.Row{Cells: []string{
			name, kappa, strconv.Itoa(n.TruePositives), strconv.Itoa(n.FalseNegatives), strconv.Itoa(n.FalsePositives),
			strconv.Itoa(n.TrueNegatives), plain.Percent(float64(a.Uncertain) / float64(a.Expectations)),
		}})
	}
	add("offline", r.Matcher)
	add("with examples", r.WithExamples)
	if r.Judge != nil {
		add("with the judge", r.Judge.Agreement)
	}
	add("a perfect judge", r.PerfectJudge)
	c.Say("Agreement with the labels on %s:", plain.Count(r.PerfectJudge.Expectations, "expectation"))
	c.Gap()
	c.Table(1, rows)
	if r.PerfectJudge.Kappa == nil {
		c.Gap()
		c.Say("Kappa needs labels of both sorts: caught and missed, or examples and counterexamples.")
	}
	printWorst(c, "offline", r.Matcher)
	printWorst(c, "with examples", r.WithExamples)
	if j := r.Judge; j != nil {
		printWorst(c, "with the judge", j.Agreement)
		c.Gap()
		c.Say("%s to %s.", plain.Count(j.Calls, "call"), j.Model)
		if j.Errors > 0 {
			c.Item(console.Yellow, "inconclusive: ",
				fmt.Sprintf("the judge's row leaves out %s: %s", plain.Count(j.Errors, "expectation"), j.Error))
		}
	}
	for _, note := range r.Notes {
		c.Item(console.Yellow, "note: ", note)
	}
}

func printWorst(c *console.Console, name string, a *Agreement) {
	if a == nil || len(a.Disagreements) == 0 {
		return
	}
	worst := a.Disagreements[:min(len(a.Disagreements), shownDisagreements)]
	c.Gap()
	c.Item(console.Bold, "Worst disagreements, "+name+": ", fmt.Sprintf("%d of %d", len(worst), len(a.Disagreements)))
	for _, o := range worst {
		verdict := "matched, though labelled missed"
		if o.Label {
			verdict = "not matched, though labelled caught"
		}
		c.Gap()
		c.Say("%s: %s (confidence %.2f)", plain.Line(o.Source), verdict, o.Confidence)
		for _, item := range [][2]string{{"  defect ", o.Description}, {"  finding", o.Finding},
			{"  words  ", strings.Join(o.Words, ", ")}, {"  judge  ", o.Reason}} {
			if item[1] != "" {
				c.Item(console.Faint, item[0]+"  ", plain.Clip(item[1], shownText))
			}
		}
	}
}
