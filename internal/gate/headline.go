package gate

import (
	"cmp"
	"math"
	"slices"
)

// A finding is a shift with the evidence behind it.
type finding struct {
	shift     Shift
	measure   measure
	direction direction
	members   []member
}

// A spot is where a loss can lie: an expectation for recall, and a fixture for
// the other metrics. The kinds of noise share spots, since one flood of comments
// trips several.
type spot struct {
	metric         Metric
	fixture, entry int
}

// A story is the set of spots that headlines have told so far.
type story map[spot]bool

// tell marks as a headline each finding that is mostly news, trying the best
// fitting first. It returns the headlines, and then the other shifts.
func (s story) tell(findings []finding) []Shift {
	type candidate struct {
		*finding
		fit float64
	}
	candidates := make([]candidate, len(findings))
	for i := range findings {
		candidates[i] = candidate{&findings[i], findings[i].fit()}
	}
	// Invalid answers come first because they can explain lost recall.
	order := []Metric{Invalid, Recall, Misplaced, Noise}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			cmp.Compare(slices.Index(order, a.shift.Metric), slices.Index(order, b.shift.Metric)),
			cmp.Compare(b.fit, a.fit),
			cmp.Compare(a.shift.Scope.rank(), b.shift.Scope.rank()),
			cmp.Compare(a.shift.Name, b.shift.Name))
	})

	var headlines, rest []Shift
	for _, c := range candidates {
		c.shift.Headline = s.news(c.finding)
		if !c.shift.Headline {
			rest = append(rest, c.shift)
			continue
		}
		headlines = append(headlines, c.shift)
		c.each(func(at spot, _ member, _ cell) { s[at] = true })
	}
	return append(headlines, rest...)
}

// Headlines gives the shifts that are headlines, or nil.
func Headlines(shifts []Shift) (headlines []Shift) {
	for _, s := range shifts {
		if s.Headline {
			headlines = append(headlines, s)
		}
	}
	return headlines
}

// each visits the finding's cells, turned so that its move is a fall.
func (f *finding) each(visit func(spot, member, cell)) {
	var cells []cell
	for _, of := range f.members {
		cells = f.measure.cells(cells[:0], of)
		for i, c := range cells {
			at := spot{metric: f.measure.metric, fixture: of.index}
			if at.metric == Recall {
				at.entry = of.entries[i]
			}
			visit(at, of, c.toward(f.direction))
		}
	}
}

// fit scores how well a common drop in this scope describes the data. With an
// exponent of 1 it would be the fall in squared error. A little less favours one
// wide cause over several narrow ones: two blind fixtures of five are told as
// their category, and one as itself.
func (f *finding) fit() float64 {
	var fall, size float64
	f.each(func(_ spot, _ member, c cell) {
		fall += c.fall()
		if c.before.Hits > 0 || c.after.Hits > 0 {
			size++
		}
	})
	return fall * fall / math.Pow(max(size, 1), 0.8)
}

// news reports whether most of the finding's move is yet untold.
func (s story) news(f *finding) bool {
	var all, untold float64
	f.each(func(at spot, of member, c cell) {
		all += c.fall()
		switch {
		case s[at]:
		case at.metric == Recall && s[spot{metric: Invalid, fixture: at.fixture}]:
			untold += float64(f.direction) * validOnly(of.Fixture, at.entry).fall()
		default:
			untold += c.fall()
		}
	})
	return untold > all/2+tiny
}

// validOnly is an expectation's cell without the invalid answers.
func validOnly(f *Fixture, entry int) cell {
	c := cell{CatchesOf(f.Before, entry), CatchesOf(f.After, entry)}
	c.before.Trials -= countInvalid(f.Before)
	c.after.Trials -= countInvalid(f.After)
	return c
}

func countInvalid(trials []Trial) int {
	n := 0
	for i := range trials {
		if trials[i].Invalid {
			n++
		}
	}
	return n
}
