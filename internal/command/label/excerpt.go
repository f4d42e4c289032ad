package label

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// An excerpt has margin lines around those that it marks, and at most excerptLines.
const (
	margin       = 3
	excerptLines = 12
)

// showCode writes the code at a place, with its lines marked. Where the place says
// too little, it writes the nearest change.
func showCode(c *console.Console, f *fixture.Fixture, files []diff.File, place fixture.Place) {
	var lines []diff.Line
	distance := 0
	for _, file := range files {
		named := place.File != "" && (place.File == file.NewPath || place.File == file.OldPath)
		if !named && (place.File != "" || len(files) > 1) {
			continue
		}
		for _, h := range file.Hunks {
			_, count := h.Counts()
			away := max(0, h.NewStart-place.Lines.End, place.Lines.Start-(h.NewStart+count-1))
			if lines == nil || away < distance {
				lines, distance = h.Lines, away
			}
		}
	}
	if distance > 0 && place.Lines.Start > 0 || lines == nil {
		if whole := wholeFile(f, files, place.File); place.Lines.Start > 0 && place.Lines.Start <= len(whole) {
			lines = whole
		} else if lines != nil {
			c.Item(console.Faint, "  code:     ", "the change does not show that line; this is the nearest")
		} else if len(files) > 0 && place.File != "" {
			c.Item(console.Faint, "  code:     ", "the change has no lines in that file")
		}
	}
	for _, line := range window(lines, place.Lines) {
		mark, number, style := ' ', "", console.Faint
		if line.New > 0 {
			number = fmt.Sprint(line.New)
		}
		if line.Op == '+' {
			style = console.Plain
		}
		if line.New > 0 && place.Lines.Start <= line.New && line.New <= place.Lines.End {
			mark, style = '>', console.Bold
		}
		c.Code(style, fmt.Sprintf("  %c %5s %c ", mark, number, line.Op), line.Text)
	}
}

// window returns the lines around the marked ones or, with none, from the first
// change.
func window(lines []diff.Line, marked fixture.Lines) []diff.Line {
	first, last := -1, -1
	for i, line := range lines {
		if first < 0 && (marked.Start == 0 && line.Op != ' ' || marked.Start > 0 && line.New >= marked.Start) {
			first = i
		}
		if marked.Start == 0 || line.New > 0 && line.New <= marked.End {
			last = i
		}
	}
	if first < 0 {
		first = len(lines)
	}
	from := max(0, first-margin)
	return lines[from:min(len(lines), max(first, last)+margin+1, from+excerptLines)]
}

// wholeFile returns a file as it is after the change, or nil if base/ lacks it.
func wholeFile(f *fixture.Fixture, files []diff.File, name string) (lines []diff.Line) {
	if f.Base == nil {
		return nil
	}
	var change diff.File
	for _, file := range files {
		if file.NewPath == name {
			change = file
		}
	}
	data, err := fs.ReadFile(f.Base, cmp.Or(change.OldPath, name))
	if err != nil {
		return nil
	}
	text, err := change.Apply(textfile.Decode(data))
	if err != nil {
		return nil
	}
	for line := range strings.Lines(text) {
		lines = append(lines, diff.Line{Op: ' ', Text: strings.TrimSuffix(line, "\n"), New: len(lines) + 1})
	}
	return lines
}
