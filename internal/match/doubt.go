package match

import (
	"cmp"
	"slices"
)

// maxAsked is the most findings that a judge is asked about for one entry.
const maxAsked = 10

// ask marks the doubtful fits of a row as those for a judge to decide, and applies the
// rulings that there are. The guesses beyond maxAsked are dropped.
func (c *comparison) ask(r *row, e *entry, rulings Rulings) {
	for _, f := range r.fits {
		if f.doubtful {
			r.asked = append(r.asked, f)
		}
	}
	if len(r.asked) > maxAsked {
		slices.SortStableFunc(r.asked, func(a, b *fit) int {
			return cmp.Or(falseFirst(!a.met(), !b.met()), cmp.Compare(b.confidence, a.confidence))
		})
		for _, f := range r.asked[maxAsked:] {
			f.reports, f.doubtful = false, false
		}
		r.asked = r.asked[:maxAsked]
	}
	if rulings == nil {
		return
	}
	for _, f := range r.asked {
		if ruling, known := rulings(c.pairOf(f, e)); known {
			f.ruling = &ruling
		}
	}
}

// addDoubts adds those of entry i to a result, and returns them. Once a ruling has settled
// the entry, its other fits need none.
func (c *comparison) addDoubts(to *Result, l *list, i int, r *row, settled bool) []Doubt {
	before := len(to.Doubts)
	for _, f := range r.asked {
		switch judged := f.ruling != nil; {
		case !judged && settled:
		case !judged && f.slight:
			to.Checks = append(to.Checks, c.pairOf(f, &l.entries[i]))
		default:
			to.Doubts = append(to.Doubts, Doubt{
				List: l.key, Entry: i, Finding: f.finding, Pair: c.pairOf(f, &l.entries[i]),
				Confidence: f.confidence, Match: f.met(), Judged: judged, ByPlace: f.byPlace,
			})
		}
	}
	return to.Doubts[before:]
}

func (c *comparison) pairOf(f *fit, e *entry) Pair {
	finding := &c.findings[f.finding]
	at := f.placing.given
	if len(e.places) == 0 {
		at = finding.places[0]
	}
	return Pair{
		Description: e.Description, Examples: e.Examples, Counterexamples: e.Counterexamples, Message: finding.Message,
		Context: &Context{
			Change: c.target.change(), Keywords: e.Keywords, Places: e.places, At: at,
			Forbidden: !e.isDefect, Fixed: e.fix() != nil,
		},
	}
}
