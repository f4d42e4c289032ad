package diagnose

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/markup"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Document is a result for people. Its text may be untrusted: each rendering
// escapes it.
type Document struct {
	// Title is the command's name.
	Title string
	Summary
	Sections []Section
}

// A Section shows those of its parts that are set, in this order.
type Section struct {
	Title string
	// Text is a paragraph, and Items a list.
	Text  string
	Items []string
	// Diff holds lines of a patch.
	Diff  string
	Table Table
}

// A Table is left out if it has no rows.
type Table struct {
	Head []string
	// Text is how many columns, from the left, hold words. The rest hold figures.
	Text int
	// Rows in colour are bold in Markdown.
	Rows []console.Row
}

func (s *Summary) spending() string {
	line := fmt.Sprintf("%s made, %s replayed, %s",
		plain.Count(s.Calls.Made, "call"), plain.Count(s.Calls.Cached, "answer"), plain.Count(s.Calls.Errors, "error"))
	if s.Calls.Judge > 0 {
		line += ", " + plain.Count(s.Calls.Judge, "judge call")
	}
	if used := report.Consumption(s.Usage); used != "" {
		line += "; " + used
	}
	return line
}

// Terminal writes the headlines after the detail, where the eye lands.
func (d *Document) Terminal(c *console.Console) {
	for _, s := range d.Sections {
		c.Gap()
		if s.Title != "" {
			c.Item(console.Bold, plain.Line(s.Title), "")
		}
		if s.Text != "" {
			c.Say("%s", s.Text)
		}
		for _, item := range s.Items {
			c.Item(console.Plain, "  ", item)
		}
		for line := range strings.Lines(s.Diff) {
			// As a label, it keeps its indentation and is not wrapped.
			c.Item(diffStyles[line[0]], plain.Text("  "+strings.TrimSuffix(line, "\n")), "")
		}
		if t := s.Table; len(t.Rows) > 0 {
			c.Table(t.Text, append([]console.Row{{Style: console.Faint, Cells: t.Head}}, t.Rows...))
		}
	}
	c.Gap()
	for _, note := range d.Notes {
		c.Item(console.Yellow, "note: ", note)
	}
	c.Say("%s", d.spending())
	c.Gap()
	for _, headline := range d.Headlines {
		c.Say("%s", headline)
	}
	for _, step := range d.Next {
		c.Gap()
		c.Say("%s:", step.Why)
		c.Command("  ", step.Command)
	}
}

var diffStyles = map[byte]console.Style{'+': console.Green, '-': console.Red, '@': console.Faint}

// Markdown writes the document for a pull request or a job's summary.
func (d *Document) Markdown(w io.Writer) error {
	var blocks []string
	add := func(prefix, text string) {
		if text != "" {
			blocks = append(blocks, prefix+markup.Text(text))
		}
	}
	list := func(items []string) {
		if len(items) > 0 {
			blocks = append(blocks, "- "+strings.Join(escaped(items), "\n- "))
		}
	}
	add("## reviewtest ", d.Title)
	for _, headline := range d.Headlines {
		add("", headline)
	}
	for _, s := range d.Sections {
		add("### ", s.Title)
		add("", s.Text)
		list(s.Items)
		if s.Diff != "" {
			blocks = append(blocks, markup.Block("diff", s.Diff))
		}
		if len(s.Table.Rows) > 0 {
			blocks = append(blocks, s.Table.markdown())
		}
	}
	for _, note := range d.Notes {
		add("Note: ", note)
	}
	for _, step := range d.Next {
		blocks = append(blocks, markup.Text(step.Why)+": "+markup.Code(step.Command))
	}
	add("", d.spending())
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

func (t Table) markdown() string {
	text := min(t.Text, len(t.Head))
	rule := slices.Concat(slices.Repeat([]string{"---"}, text), slices.Repeat([]string{"--:"}, len(t.Head)-text))
	lines := []string{strings.Join(escaped(t.Head), " | "), strings.Join(rule, " | ")}
	for _, row := range t.Rows {
		cells := escaped(row.Cells)
		for i, cell := range cells {
			if cell != "" && row.Style != console.Plain && row.Style != console.Faint {
				cells[i] = "**" + cell + "**"
			}
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	return "| " + strings.Join(lines, " |\n| ") + " |"
}

func escaped(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = markup.Text(text)
	}
	return out
}
