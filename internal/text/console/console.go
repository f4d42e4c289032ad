// Package console writes for people, to a terminal or a CI log: colour where it
// is wanted, wrapped lines, tables and progress. All text passes through package
// plain on its way out.
package console

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Style is an SGR code.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// A Console buffers what is written to it until Flush.
type Console struct {
	out    *bufio.Writer
	colour bool
	// width is 0 unless the output is a terminal. A log is not wrapped, so that
	// its sentences can be searched for.
	width int
	// height is 0 if it is not known.
	height int
	// blank is set at the start, and after an empty line.
	blank bool
	// Raw is to be set while the terminal is in raw mode, where a new line does not
	// start at the margin by itself.
	Raw bool
}

// New returns a Console for w. Colour is used on a terminal, unless NO_COLOR is
// set.
func New(w io.Writer, env environ.Env) *Console {
	c := &Console{out: bufio.NewWriter(w), width: widthOf(w, env), blank: true}
	c.colour = c.width > 0 && env.Get("NO_COLOR") == ""
	if f, ok := w.(*os.File); ok && c.width > 0 {
		_, c.height, _ = term.GetSize(int(f.Fd())) // failure leaves it 0
	}
	return c
}

// NewScreen returns a Console that writes to w as to a terminal of that size, without colour.
func NewScreen(w io.Writer, width, height int) *Console {
	return &Console{out: bufio.NewWriter(w), width: width, height: height, blank: true}
}

// Fits reports whether what draw writes would be on the screen all at once, with the
// cursor below it. It writes nothing itself.
func (c *Console) Fits(draw func(*Console)) bool {
	if c.height == 0 {
		return true
	}
	var text strings.Builder
	trial := NewScreen(&text, c.width, c.height)
	draw(trial)
	_ = trial.Flush() // a Builder never fails
	lines := 0
	for line := range strings.Lines(text.String()) {
		lines += 1 + max(utf8.RuneCountInString(line)-2, 0)/c.width // the terminal wraps a long word
	}
	return lines < c.height
}

// widthOf returns the columns of w, or 0 if it is no terminal that can redraw.
func widthOf(w io.Writer, env environ.Env) int {
	f, ok := w.(*os.File)
	if !ok || env.Get("TERM") == "dumb" || !term.IsTerminal(int(f.Fd())) || !enableStyles(f) {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width >= 40 {
		return width
	}
	return 80
}

// Flush writes out what is buffered, and returns the first error in writing.
func (c *Console) Flush() error { return c.out.Flush() }

func (c *Console) styled(style Style, text string) string {
	if !c.colour || style == Plain || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

func (c *Console) line(text string) {
	text = strings.TrimRight(text, " ")
	if c.Raw {
		text += "\r"
	}
	fmt.Fprintln(c.out, text)
	c.blank = false
}

// Gap starts a new paragraph.
func (c *Console) Gap() {
	if !c.blank {
		c.line("")
		c.blank = true
	}
}

// Say writes one formatted line.
func (c *Console) Say(format string, args ...any) { c.Item(Plain, "", fmt.Sprintf(format, args...)) }

// Item writes a label of our own, in a style, and then text, whose further lines
// hang below its first.
func (c *Console) Item(style Style, label, text string) {
	indent := utf8.RuneCountInString(label)
	prefix := c.styled(style, label)
	for _, line := range wrap(plain.Line(text), c.width-indent) {
		c.line(prefix + plain.Text(line))
		prefix = strings.Repeat(" ", indent)
	}
}

// Command writes a command to copy, which is never wrapped.
func (c *Console) Command(indent, command string) {
	c.line(indent + c.styled(Cyan, plain.Line(command)))
}

// Code writes a line of source in a style, after a gutter of our own. It keeps its
// spacing, and is cut where it would wrap.
func (c *Console) Code(style Style, gutter, text string) {
	const logWidth = 200
	runes := []rune(gutter + strings.NewReplacer("\t", "    ", "\n", " ").Replace(text[:min(len(text), 8*logWidth)]))
	if width := cmp.Or(c.width, logWidth); len(runes) > width {
		runes = append(runes[:width-1], '…')
	}
	c.line(c.styled(style, plain.Text(string(runes))))
}

func wrap(text string, width int) []string {
	if width < 20 {
		return []string{text}
	}
	lines := []string{""}
	for word := range strings.SplitSeq(text, " ") {
		switch last := &lines[len(lines)-1]; {
		case *last == "":
			*last = word
		case utf8.RuneCountInString(*last)+1+utf8.RuneCountInString(word) <= width:
			*last += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// A Row is a line of a table.
type Row struct {
	Style Style
	Cells []string
}

// Table writes rows in columns. The first text columns are set left, and the
// rest, which hold figures, right.
func (c *Console) Table(text int, rows []Row) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row.Cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(plain.Line(cell)))
		}
	}
	for _, row := range rows {
		var cells []string
		for i, cell := range row.Cells {
			if i < text {
				cells = append(cells, fmt.Sprintf("%-*s", widths[i], plain.Line(cell)))
			} else if widths[i] > 0 {
				cells = append(cells, fmt.Sprintf("%*s", widths[i], plain.Line(cell)))
			}
		}
		c.line(c.styled(row.Style, strings.TrimRight(strings.Join(cells, "  "), " ")))
	}
}
