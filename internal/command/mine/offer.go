package mine

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A layout says how much of an offer is shown.
type layout struct {
	// rows is the most lines of each patch.
	rows int
	// brief cuts the labels and checks down to a few lines.
	brief bool
}

// show prints an offer. Unless whole is set, it prints as much as fits on the screen.
func (o *offer) show(c *console.Console, position string, whole bool) {
	const most, fewestWithNotes = 22, 4
	l := layout{rows: most}
	for !whole && l.rows > 1 && !c.Fits(func(trial *console.Console) { o.draw(trial, position, l) }) {
		if l.rows == fewestWithNotes && !l.brief {
			l = layout{rows: most, brief: true}
		} else {
			l.rows--
		}
	}
	if whole {
		l.rows = math.MaxInt
	}
	c.Gap()
	o.draw(c, position, l)
}

// draw prints the change beside its fix, then the labels and the keys.
func (o *offer) draw(c *console.Console, position string, l layout) {
	d := o.made
	title := d.Name
	if o.carved == nil {
		title += " (a draft in the suite)"
	}
	c.Item(console.Bold, position+" ", title)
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
		fix = excerpt(strings.TrimSuffix(fmt.Sprintf("The fix: %.10s %s", hash, subject), ":  "), d.Fix, nil, l.rows)
	}
	c.Beside(excerpt(heading, d.Diff, places, l.rows), fix)
	o.drawNotes(c, l.brief)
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

// drawNotes prints the labels and the checks.
func (o *offer) drawNotes(c *console.Console, brief bool) {
	note := func(style console.Style, label string, texts []string) {
		const mostBrief, twoLines = 2, 130
		for i, text := range texts {
			switch {
			case !brief:
				c.Item(style, label, text)
			case len(texts) == 1:
				c.Item(style, label, plain.Clip(text, twoLines))
			case i < mostBrief:
				c.Code(style, label, text)
			case i == mostBrief:
				c.Code(console.Faint, label, fmt.Sprintf("and %d more", len(texts)-i))
			}
		}
	}
	var defects []string
	for _, e := range o.made.MustFlag {
		if brief && e.File != "" { // the path would leave no room for the description
			e.File = path.Base(e.File)
		}
		defects = append(defects, strings.TrimSpace(fmt.Sprint(e.Place, " ", e.Description)))
	}
	note(console.Bold, "defect ", defects)
	note(console.Yellow, "check  ", o.made.Checks)
}

// A row is a line of a patch, ready to print.
type row struct {
	line     console.Styled
	file     string
	labelled bool
	// changed is set for code that is added or removed, unlike a comment.
	changed bool
}

// excerpt returns a heading and a patch, with the labelled lines marked. It keeps at
// most size rows: around the first labelled line, or else the first changed line of code.
func excerpt(heading, patch string, places []fixture.Place, size int) []console.Styled {
	rows := rowsOf(patch, places)
	first := slices.IndexFunc(rowsOf(patch, places[:min(len(places), 1)]), func(r row) bool { return r.labelled })
	if first < 0 {
		first = slices.IndexFunc(rows, func(r row) bool { return r.changed })
	}
	size = min(size, len(rows))
	from := max(min(first-size/3, len(rows)-size), 0)
	lines := []console.Styled{{Style: console.Bold, Text: heading}}
	for i, r := range rows[from : from+size] {
		if i == 0 && size < len(rows) {
			// The count comes first, since a long path is cut.
			text := fmt.Sprintf("[%d of %d lines] %s", size, len(rows), r.file)
			lines = append(lines, console.Styled{Style: console.Cyan, Text: text})
		} else if i == 0 || r.file != rows[from+i-1].file {
			lines = append(lines, console.Styled{Style: console.Cyan, Text: r.file})
		}
		lines = append(lines, r.line)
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
			var both strings.Builder
			for _, l := range h.Lines {
				both.WriteString(l.Text + "\n")
			}
			code := source.Read(f.Path(), both.String())
			for k, l := range h.Lines {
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
				line := console.Styled{Style: styles[l.Op], Text: text}
				rows = append(rows, row{line, f.Path(), labelled, l.Op != ' ' && code.IsCode(k)})
			}
		}
	}
	return rows
}
