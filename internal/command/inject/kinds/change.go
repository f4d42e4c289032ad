package kinds

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// Context is how many unchanged lines a fixture's diff has around each change.
const Context = 3

// A Change is what a commit did to one file.
type Change struct {
	before string
	// file is the new version.
	file *syntax.File
	view view
}

// A view says how a diff shows the lines of the new version.
type view struct {
	// ops holds '+' or ' ' by line, and nothing for a line that is not shown.
	ops map[int]byte
	// removed holds the text of the lines that are taken out, without spacing.
	removed map[string]bool
	// size counts the added and removed lines.
	size int
}

func viewOf(before, after string) view {
	v := view{ops: map[int]byte{}, removed: map[string]bool{}}
	for _, hunk := range diff.Between(before, after, Context) {
		for _, line := range hunk.Lines {
			if line.Op != ' ' {
				v.size++
			}
			if line.Op == '-' {
				v.removed[squeeze(line.Text)] = true
			} else {
				v.ops[line.New] = line.Op
			}
		}
	}
	return v
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func (v view) shows(lines fixture.Lines) bool {
	for line := lines.Start; line <= lines.End; line++ {
		if v.ops[line] == 0 {
			return false
		}
	}
	return true
}

// NewChange compares two versions of a file. It returns nil if the new one cannot
// be parsed.
func NewChange(path, before, after string) *Change {
	file := syntax.Parse(path, after)
	if file == nil {
		return nil
	}
	return &Change{before, file, viewOf(before, after)}
}

// Size returns the number of added and removed lines.
func (c *Change) Size() int { return c.view.size }

func (c *Change) adds(line int) bool { return c.view.ops[line] == '+' }

// shows reports whether the diff has every line of the spans.
func (c *Change) shows(spans ...syntax.Span) bool {
	return !slices.ContainsFunc(spans, func(s syntax.Span) bool {
		return s.Len() > 0 && !c.view.shows(fixture.Lines{Start: s.FirstLine(), End: s.LastLine()})
	})
}

// allows reports whether the edits stay within added lines, of which at least one
// is new. Where a line was only moved or indented, the diff would show the right
// code beside the wrong one.
func (c *Change) allows(edits []edit) bool {
	return c.addsAll(edits) && slices.ContainsFunc(c.linesOf(edits), func(line int) bool {
		text := squeeze(c.file.Line(line))
		return len(text) > 1 && !c.view.removed[text]
	})
}

func (c *Change) addsAll(edits []edit) bool {
	return !slices.ContainsFunc(c.linesOf(edits), func(line int) bool { return !c.adds(line) })
}

// linesOf returns the lines that the edits change.
func (c *Change) linesOf(edits []edit) []int {
	var lines []int
	for _, e := range edits {
		for line := c.file.LineAt(e.start); line <= c.file.LineAt(max(e.start, e.end-1)); line++ {
			lines = append(lines, line)
		}
	}
	return lines
}

// elsewhere returns a match of a pattern that the diff shows outside a span, and
// that ok accepts, or nil.
func (c *Change) elsewhere(outside syntax.Span, ok func(syntax.Match) bool, patterns ...string) syntax.Match {
	for _, m := range c.file.All().Find(patterns...) {
		if !outside.Holds(m[""]) && c.shows(m[""]) && ok(m) {
			return m
		}
	}
	return nil
}
