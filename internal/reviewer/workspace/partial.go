package workspace

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// maxPartialLines bounds the blank lines that the headers of a patch can ask for.
const maxPartialLines = 4_000_000

// A partialFile is one version of a file that is known only from hunks. Lines that no
// hunk shows are blank. All versions of the file share the lines they have in
// common, so what a later commit of a series shows is filled in on main too.
type partialFile struct {
	lines []*string
	// The version goes on with rest.lines[from:], which grows as hunks reach
	// further into the file.
	rest *original
	from int
}

// An original is the lines of the file on main, as far as any hunk has reached.
type original struct{ lines []*string }

// line returns the line at an index, and lengthens the file if need be.
func (p *partialFile) line(i int) *string {
	if i < len(p.lines) {
		return p.lines[i]
	}
	i += p.from - len(p.lines)
	for len(p.rest.lines) <= i {
		p.rest.lines = append(p.rest.lines, new("\n"))
	}
	return p.rest.lines[i]
}

// estimateLines returns about how many lines apply would have to write.
func (p *partialFile) estimateLines(hunks []diff.Hunk) int {
	n := len(p.lines)
	for _, h := range hunks {
		n = max(n, h.NewStart)
	}
	return n
}

// apply returns the version after the hunks. Where a header's two sides
// disagree, as in an excerpt of a diff, the new side wins: labels count in it.
func (p *partialFile) apply(hunks []diff.Hunk) *partialFile {
	var out []*string
	at := 0
	take := func() *string {
		at++
		return p.line(at - 1)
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
			*line = l.Text
			if !l.NoNewline {
				*line += "\n"
			}
			if l.Op != '-' {
				out = append(out, line)
			}
		}
	}
	out = append(out, p.lines[min(at, len(p.lines)):]...)
	return &partialFile{lines: out, rest: p.rest, from: p.from + max(0, at-len(p.lines))}
}

func (p *partialFile) file(mode uint32) *file {
	return &file{mode: mode, partial: p, read: func() (string, error) {
		var text strings.Builder
		for _, lines := range [][]*string{p.lines, p.rest.lines[p.from:]} {
			for _, line := range lines {
				text.WriteString(*line)
			}
		}
		return text.String(), nil
	}}
}
