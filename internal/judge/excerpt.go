package judge

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

const (
	// maxLine is the most bytes that are shown of one line.
	maxLine = 300
	// around is how many lines are shown on each side of a defect, at most. A comment
	// gets a third of that.
	around = 45
)

// changeExcerpt returns the lines of a change that are nearest to the defects and the
// comments, with their numbers. Where no place gives lines, that is the start of a file.
func changeExcerpt(patch string, defects, comments []fixture.Place) string {
	lines := linesOf(patch, true)
	for i := range lines {
		l := &lines[i]
		l.rank = min(l.distanceTo(defects), 3*l.distanceTo(comments)+1)
	}
	// The rest of the change is shown only if none of it is at a place.
	if slices.ContainsFunc(lines, func(l patchLine) bool { return l.rank <= around }) {
		lines = slices.DeleteFunc(lines, func(l patchLine) bool { return l.rank > around })
	}
	return excerpt(lines, maxChange)
}

// fixExcerpt returns a fix. If it is too long, the files of the defects come first.
func fixExcerpt(patch string, defects []fixture.Place) string {
	lines := linesOf(patch, false)
	for i := range lines {
		own := func(p fixture.Place) bool { return path.Base(p.File) == path.Base(lines[i].file) }
		if !slices.ContainsFunc(defects, own) {
			lines[i].rank = 1
		}
	}
	return excerpt(lines, maxFix)
}

// A patchLine is a line of a patch, as it is shown.
type patchLine struct {
	file, text string
	// index counts the patch's lines, with a gap between hunks.
	index int
	// number counts in the new file. A removed line has that of the line before it.
	number int
	// rank is lower for a line that matters more.
	rank int
}

func linesOf(patch string, numbered bool) []patchLine {
	var lines []patchLine
	index := 0
	for _, file := range diff.Parse(patch) {
		for _, hunk := range file.Hunks {
			number := hunk.NewStart
			for _, line := range hunk.Lines {
				text := string(line.Op) + clip(strings.TrimRight(line.Text, "\r"), maxLine)
				if numbered && line.New > 0 {
					text = strconv.Itoa(line.New) + " " + text
				}
				number = max(number, line.New)
				lines = append(lines, patchLine{file: file.Path(), text: text, index: index, number: number})
				index++
			}
			index++
		}
	}
	return lines
}

func (l *patchLine) distanceTo(places []fixture.Place) int {
	nearest := math.MaxInt / 4
	for _, p := range places {
		switch {
		case p == fixture.Place{}, p.File != "" && p.File != l.file:
		case p.Lines.Start == 0:
			nearest = min(nearest, around/3-1)
		default:
			nearest = min(nearest, max(0, p.Lines.Start-l.number, l.number-p.Lines.End))
		}
	}
	return nearest
}

// excerpt writes the lines of the lowest rank that fit in limit bytes, in their own order.
func excerpt(lines []patchLine, limit int) string {
	slices.SortStableFunc(lines, func(a, b patchLine) int { return cmp.Compare(a.rank, b.rank) })
	for i, l := range lines {
		limit -= len(l.text) + 1
		if limit < 0 {
			lines = lines[:i]
			break
		}
	}
	slices.SortFunc(lines, func(a, b patchLine) int { return cmp.Compare(a.index, b.index) })
	var b strings.Builder
	for i, l := range lines {
		switch {
		case i == 0 || l.file != lines[i-1].file:
			b.WriteString("=== " + l.file + "\n")
		case l.index != lines[i-1].index+1:
			b.WriteString("...\n")
		}
		b.WriteString(l.text + "\n")
	}
	return b.String()
}
