package workspace

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// maxSketchLines bounds the blank lines that the headers of a patch can ask for.
const maxSketchLines = 4_000_000

// A sketch is one version of a file that is known only from hunks. Lines that no
// hunk shows are blank. All versions of the file share the lines they have in
// common, so what a later commit of a series shows is filled in on main too.
type sketch struct {
	lines []*string
	// The version goes on with rest.lines[from:], which grows as hunks reach
	// further into the file.
	rest *original
	from int
}

// An original is the lines of the file on main, as far as any hunk has reached.
type original struct{ lines []*string }

// line returns the line at an index, and lengthens the file if need be.
func (s *sketch) line(i int) *string {
	if i < len(s.lines) {
		return s.lines[i]
	}
	i += s.from - len(s.lines)
	for len(s.rest.lines) <= i {
		s.rest.lines = append(s.rest.lines, new("\n"))
	}
	return s.rest.lines[i]
}

// reach returns about how many lines apply would have to write.
func (s *sketch) reach(hunks []diff.Hunk) int {
	n := len(s.lines)
	for _, h := range hunks {
		n = max(n, h.NewStart)
	}
	return n
}

// apply returns the version after the hunks. Where a header's two sides
// disagree, as in an excerpt of a diff, the new side wins: labels count in it.
func (s *sketch) apply(hunks []diff.Hunk) *sketch {
	var out []*string
	at := 0
	take := func() *string {
		at++
		return s.line(at - 1)
	}
	for _, h := range hunks {
		above := h.NewStart
		if _, after := h.Counts(); after > 0 {
			above--
		}
		for len(out) < above {
			out = append(out, take())
		}
		for _, l := range h.Lines {
			line := new("")
			if l.Op != '+' {
				line = take()
			}
			if *line = l.Text; !l.NoNewline {
				*line += "\n"
			}
			if l.Op != '-' {
				out = append(out, line)
			}
		}
	}
	out = append(out, s.lines[min(at, len(s.lines)):]...)
	return &sketch{lines: out, rest: s.rest, from: s.from + max(0, at-len(s.lines))}
}

func (s *sketch) file(mode uint32) *file {
	return &file{mode: mode, sketch: s, read: func() (string, error) {
		var text strings.Builder
		for _, lines := range [][]*string{s.lines, s.rest.lines[s.from:]} {
			for _, line := range lines {
				text.WriteString(*line)
			}
		}
		return text.String(), nil
	}}
}
