package starter

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// A version is one state of a listing's file.
type version int

const (
	base version = iota
	defective
	fixed
)

// marks gives, for each version, the marks of the lines that it has.
var marks = [...]string{base: " -", defective: " +<!*~?", fixed: " +>*~?"}

// The marks of the lines that labels point at.
const (
	defectMarks = "!*"
	alsoMarks   = "~"
	safeMarks   = "?"
)

// A listing holds all three versions of a file. Each line begins with a mark.
type listing struct {
	path  string
	lines []string
}

func parseListing(path, text string) (listing, error) {
	l := listing{path: path}
	for line := range strings.Lines(text) {
		if line == "\n" {
			line = " \n"
		}
		if !strings.Contains(strings.Join(marks[:], ""), line[:1]) {
			return l, fmt.Errorf("%s: line %d has no mark; begin it with one of %q", path, len(l.lines)+1, marks)
		}
		l.lines = append(l.lines, line)
	}
	return l, nil
}

// text returns one version of the file, which is "" if it does not exist.
func (l listing) text(v version) string {
	var text strings.Builder
	for _, line := range l.lines {
		if strings.Contains(marks[v], line[:1]) {
			text.WriteString(line[1:])
		}
	}
	return text.String()
}

// places returns where each run of lines with one of the wanted marks stands in
// a version. The lines of the fix that touch a run belong to it.
func (l listing) places(v version, wanted string) []fixture.Place {
	var (
		places []fixture.Place
		run    fixture.Lines
		marked bool
		number int
	)
	flush := func() {
		if marked {
			start := max(1, min(run.Start, number))
			places = append(places,
				fixture.Place{File: l.path, Lines: fixture.Lines{Start: start, End: max(start, run.End)}})
		}
		run, marked = fixture.Lines{}, false
	}
	for _, line := range l.lines {
		mark := line[:1]
		if strings.Contains(wanted, mark) || mark == ">" {
			if run.Start == 0 {
				run.Start = number + 1
			}
			marked = marked || mark != ">"
		} else {
			flush()
		}
		if strings.Contains(marks[v], mark) {
			number++
			run.End = number
		}
	}
	flush()
	return places
}
