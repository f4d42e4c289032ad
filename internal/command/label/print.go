package label

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// What is shown of an item at most. The JSON holds everything.
const (
	messageLength = 700
	otherWordings = 4
	listedEntries = 9
)

// show writes an item under a heading, beside its code. Files is its fixture's diff.
func (item *Item) show(c *console.Console, heading string, files []diff.File) {
	lead, sh := item.Findings[0], item.sheet
	c.Gap()
	c.Item(console.Cyan, heading+"  ", fmt.Sprintf("%s: %s, in %d of %s",
		item.Fixture, item.Kind, item.Trials, plain.Count(sh.trials, "trial")))
	about := plain.Line(match.PlaceOf(lead).String() + " " + lead.Severity.String() + " " + lead.Category)
	if about != "" {
		c.Item(console.Plain, "  ", plain.Clip(about, 200))
	}
	showCode(c, sh.fixture, files, match.PlaceOf(lead))
	c.Item(console.Yellow, "  said:     ", plain.Clip(lead.Message, messageLength))
	others := item.Findings[1:]
	for _, f := range others[:min(len(others), otherWordings)] {
		c.Item(console.Faint, "  also:     ", report.Quote(&f))
	}
	if len(others) > otherWordings {
		c.Item(console.Faint, "  also:     ", fmt.Sprintf("%d more like these", len(others)-otherWordings))
	}
	item.Ruling.show(c)
}

func (cand *Candidate) show(c *console.Console) {
	if cand == nil {
		return
	}
	c.Item(console.Yellow, "  entry:    ", cand.List+" "+cand.Entry+": "+cand.Expected)
	why := cand.Why
	if cand.Confidence != nil && !strings.Contains(why, "(confidence ") {
		why += " (confidence in the wording " + plain.Percent(*cand.Confidence) + ")"
	}
	c.Item(console.Faint, "  fit:      ", why)
}

// showDefects lists the must_flag entries, if there is a choice among them. With
// keys, each has the digit that picks it.
func (item *Item) showDefects(c *console.Console, keys bool) {
	entries := item.sheet.fixture.MustFlag
	if len(entries) == 0 || len(entries) == 1 && item.Candidate.List == mustFlag {
		return
	}
	label := "  defects:  "
	for i, e := range entries[:min(len(entries), listedEntries)] {
		name := e.ID + ":"
		if key := strconv.Itoa(i + 1); keys && key != e.ID {
			name = key + ": (" + e.ID + ")"
		}
		c.Item(console.Faint, label, name+" "+plain.Clip(match.Describe(&e), 120))
		label = strings.Repeat(" ", len(label))
	}
	if len(entries) > listedEntries {
		c.Item(console.Faint, label, fmt.Sprintf("and %d more", len(entries)-listedEntries))
	}
}

// String says what was filed where.
func (f *Filing) String() string {
	as := map[Choice]string{
		This: "meeting", Not: "not", New: "a new defect,", Allowed: "allowed,", Noise: "noise,",
	}[f.As]
	return fmt.Sprintf("%s as %s %s %s, in %s", f.ID, as, f.List, f.Entry, f.sheet.path())
}

func (f *Filing) show(c *console.Console) {
	c.Item(console.Green, "filed ", f.String())
	for _, note := range f.Notes {
		c.Item(console.Yellow, "  note: ", note)
	}
}

// List writes the open items, and how to file them.
func (r *Result) List(c *console.Console) {
	if len(r.Items) == 0 {
		c.Say("Nothing to label: %s has no uncertain match, and no finding that has not been filed.", r.Log)
		return
	}
	parsed := map[*sheet][]diff.File{}
	for _, item := range r.Items {
		if _, ok := parsed[item.sheet]; !ok {
			parsed[item.sheet] = diff.Parse(item.sheet.fixture.Diff)
		}
		item.show(c, item.ID, parsed[item.sheet])
		item.Candidate.show(c)
		item.showDefects(c, false)
	}
	c.Gap()
	c.Say("%s to label. CHOICE is one of %s:", plain.Count(len(r.Items), "item"), strings.Join(Choices(), ", "))
	c.Command("  ", r.filing)
}

// ShowFiled writes each decision with its notes.
func (r *Result) ShowFiled(c *console.Console) {
	for _, f := range r.Filed {
		f.show(c)
	}
}

// Summarise writes what the decisions changed, and what is left.
func (r *Result) Summarise(c *console.Console) {
	c.Gap()
	if len(r.Filed) > 0 {
		row := func(name string, of func(*Score) string) console.Row {
			return console.Row{Cells: []string{name, of(r.Before), of(r.After)}}
		}
		c.Table(1, []console.Row{
			{Style: console.Bold, Cells: []string{"Scored again, with no calls", "before", "after"}},
			row("recall", func(s *Score) string { return s.Recall.String() }),
			row("noise: forbidden findings", func(s *Score) string { return strconv.Itoa(s.Findings.Forbidden) }),
			row("unlabelled findings", func(s *Score) string { return strconv.Itoa(s.Findings.Unlabelled) }),
			row("verdict", func(s *Score) string { return string(s.Verdict) }),
		})
		c.Gap()
		if r.After.Verdict == report.Fail || r.After.Verdict == report.Inconclusive {
			for _, headline := range r.After.headlines {
				c.Say("%s", headline)
			}
		}
		c.Gap()
	}
	if len(r.Items) == 0 {
		c.Say("Filed %s; none is left.", plain.Count(len(r.Filed), "item"))
		return
	}
	c.Say("Filed %s; %d left:", plain.Count(len(r.Filed), "item"), len(r.Items))
	c.Command("  ", r.command)
}
