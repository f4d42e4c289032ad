package match

import (
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/review"
)

// Distances, in lines.
const (
	// nearLines is the distance at which a place counts half.
	nearLines = 3
	// farthest is the greatest distance at which the rules guess that a finding is a catch.
	farthest = 50
	// maxExtraLines is how much longer than an entry a finding may be before its lines
	// say nothing.
	maxExtraLines = 100
)

// A position is how a place of a finding stands to a place of an entry.
type position int

// The positions, from the best.
const (
	// inPlace meets all that the entry's place asks, if that is anything.
	inPlace position = iota
	// offLines is in the right file, on other lines.
	offLines
	// unplaced lacks the file or the lines, and is not wrong in what it gives.
	unplaced
	otherFile
)

// A placing is how near a finding is to an entry.
type placing struct {
	position position
	// given is the finding's best place, and wanted the entry's.
	given, wanted fixture.Place
	// hasDistance is set if both have lines that can be compared.
	hasDistance bool
	distance    int
	// onLines is set if that distance is within the tolerance.
	onLines bool
	// checked and failed hold the file and the lines, as conditions.
	checked, failed fields
}

// nearness is 1 on the entry's very lines, and falls towards 0 with the distance.
func (p *placing) nearness() float64 {
	if !p.hasDistance {
		return 0
	}
	return nearLines / float64(nearLines+p.distance)
}

// place returns the best placing of any place of finding j.
func (c *comparison) place(j int, e *entry) placing {
	var best placing
	for k, wanted := range e.places {
		for n, given := range c.findings[j].places {
			p := c.placeOne(given, wanted)
			if k+n == 0 || p.position < best.position || p.position == best.position && p.distance < best.distance {
				best = p
			}
		}
	}
	return best
}

func (c *comparison) placeOne(given, wanted fixture.Place) placing {
	p := placing{given: given, wanted: wanted}
	// note records a condition that does not hold. One that the answer's format cannot
	// carry is not held against the finding, though it leaves the finding unplaced.
	note := func(field fields, has bool, wrong position) {
		if has {
			p.position = max(p.position, wrong)
		} else {
			p.position = max(p.position, unplaced)
		}
		if c.checks(field, has) {
			p.checked |= field
			p.failed |= field
		}
	}
	if wanted.File != "" && c.checks(fileField, true) {
		if c.sameFile(given.File, wanted.File) {
			p.checked |= fileField
		} else {
			note(fileField, given.File != "", otherFile)
		}
	}
	if wanted.Lines.Start > 0 && c.checks(linesField, true) {
		usable := given.Lines.Start > 0 && !tooLong(given.Lines, wanted.Lines)
		if usable && p.position != otherFile {
			p.hasDistance, p.distance = true, linesBetween(given.Lines, wanted.Lines)
		}
		switch {
		case !usable:
			note(linesField, given.Lines.Start > 0, unplaced)
		case p.distance > c.target.matcher.tolerance:
			note(linesField, true, offLines)
		default:
			p.checked |= linesField
			p.onLines = p.hasDistance
		}
	}
	return p
}

func (c *comparison) sameFile(given, wanted string) bool {
	// Without a diff there is no list of files in which a suffix could be unique.
	bySuffix := len(c.target.fixture.Files) == 0 &&
		(fixture.HasSuffix(given, wanted) || fixture.HasSuffix(wanted, given))
	return given == wanted || bySuffix
}

func linesBetween(a, b fixture.Lines) int { return max(0, a.Start-b.End, b.Start-a.End) }

func tooLong(lines, entry fixture.Lines) bool {
	return (lines.End-lines.Start)-(entry.End-entry.Start) > maxExtraLines
}

// LinesOf returns the lines that a finding is about.
func LinesOf(f review.Finding) fixture.Lines {
	if f.LineStart <= 0 {
		return fixture.Lines{Start: max(f.LineEnd, 0), End: max(f.LineEnd, 0)}
	}
	return fixture.Lines{Start: f.LineStart, End: max(f.LineStart, f.LineEnd)}
}

// PlaceOf returns where a finding points.
func PlaceOf(f review.Finding) fixture.Place { return fixture.Place{File: f.File, Lines: LinesOf(f)} }
