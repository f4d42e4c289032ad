package mine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// show prints the change beside its fix, then the labels and the keys. Unless whole is
// set, it prints only the start of the fix and the change around the defects.
func (o *offer) show(c *console.Console, position string, whole bool) {
	d := o.made
	c.Gap()
	title := d.Name
	if o.carved == nil {
		title += " (a draft in the suite)"
	}
	c.Item(console.Bold, position+" ", title)
	c.Gap()
	var places []fixture.Place
	for _, e := range d.MustFlag {
		places = append(places, e.Places()...)
	}
	heading := "The change"
	if o.carved != nil && o.carved.Reversed {
		heading += ": the fix, reversed"
	} else if o.carved != nil {
		heading += ": " + o.carved.IntroducedBy.Short() + " " + o.carved.IntroducedBy.Subject()
	}
	var fix []console.Styled
	if d.Fix != "" {
		hash, subject := fixOf(d.Origin)
		fix = excerpt(strings.TrimSuffix(fmt.Sprintf("The fix: %.10s %s", hash, subject), ":  "), d.Fix, nil, whole)
	}
	c.Beside(excerpt(heading, d.Diff, places, whole), fix)
	for _, e := range d.MustFlag {
		c.Item(console.Bold, "defect ", strings.TrimSpace(fmt.Sprint(e.Place, " ", e.Description)))
	}
	for _, check := range d.Checks {
		c.Item(console.Yellow, "check  ", check)
	}
	c.Gap()
	keys := "[k] keep  [w] reword and keep  [r] reject  [s] skip"
	if d.Clean() {
		keys = "[k] keep  [r] reject  [s] skip"
	}
	more := "[v] view more or less  [u] undo  [q] quit"
	if o.canFlip() {
		more = "[f] flip commit/reversed fix  " + more
	}
	c.Code(console.Bold, "", keys)
	c.Code(console.Faint, "", more)
}

// A row is a line of a patch, ready to print.
type row struct {
	line     console.Styled
	file     string
	labelled bool
}

// excerpt returns a heading and a patch, with the labelled lines marked. Unless whole
// is set, it keeps a screenful: around the first labelled line, or else the start.
func excerpt(heading, patch string, places []fixture.Place, whole bool) []console.Styled {
	const screenful = 22
	rows := rowsOf(patch, places)
	from, to := 0, len(rows)
	if !whole {
		first := slices.IndexFunc(rowsOf(patch, places[:min(len(places), 1)]), func(r row) bool { return r.labelled })
		from = max(min(first-screenful/2, len(rows)-screenful), 0)
		to = min(from+screenful, len(rows))
	}
	lines := []console.Styled{{Style: console.Bold, Text: heading}}
	for i, r := range rows[from:to] {
		if i == 0 || r.file != rows[from+i-1].file {
			lines = append(lines, console.Styled{Style: console.Cyan, Text: r.file})
		}
		lines = append(lines, r.line)
	}
	if hidden := len(rows) - (to - from); hidden > 0 {
		lines = append(lines, console.Styled{Style: console.Faint, Text: "and " + plain.Count(hidden, "more line")})
	}
	return lines
}

func rowsOf(patch string, places []fixture.Place) []row {
	styles := map[byte]console.Style{'+': console.Green, '-': console.Red}
	var rows []row
	for _, f := range diff.Parse(patch) {
		for i, h := range f.Hunks {
			if i > 0 {
				rows = append(rows, row{line: console.Styled{Style: console.Faint, Text: "    …"}, file: f.Path()})
			}
			for _, l := range h.Lines {
				labelled := l.New > 0 && slices.ContainsFunc(places, func(p fixture.Place) bool {
					inFile := p.File == "" || p.File == f.Path() || fixture.HasSuffix(f.Path(), p.File)
					return inFile && p.Lines.Start <= l.New && l.New <= p.Lines.End
				})
				mark, number := " ", ""
				if labelled {
					mark = ">"
				}
				if l.New > 0 {
					number = fmt.Sprint(l.New)
				}
				text := fmt.Sprintf("%s%4s %c%s", mark, number, l.Op, strings.TrimSuffix(l.Text, "\r"))
				rows = append(rows, row{console.Styled{Style: styles[l.Op], Text: text}, f.Path(), labelled})
			}
		}
	}
	return rows
}
