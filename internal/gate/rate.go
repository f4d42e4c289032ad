package gate

import (
	"cmp"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// A Filter picks expectations. Nil picks all, known misses included.
type Filter func(*Fixture, Expectation) bool

// RecallOf is the recall of the picked expectations in the baseline and in this
// run. A side without trials has Total 0.
func RecallOf(fixtures []Fixture, pick Filter) (before, after Rate) {
	return recall.rates(picked(fixtures, pick))
}

func picked(fixtures []Fixture, pick Filter) []member {
	var members []member
	for i := range fixtures {
		of := member{Fixture: &fixtures[i], index: i}
		for e, x := range of.Expectations {
			if pick == nil || pick(of.Fixture, x) {
				of.entries = append(of.entries, e)
			}
		}
		if len(of.entries) > 0 {
			members = append(members, of)
		}
	}
	return members
}

// strata gives the members' strata that can bear on a test.
func (m measure) strata(members []member, n int, d direction) []stats.Stratum {
	var strata []stats.Stratum
	for _, of := range members {
		if m.varies(of) {
			strata = append(strata, m.stratum(of, n, d))
		}
	}
	return strata
}

// A rater averages fixtures into a Rate.
type rater struct {
	count, total          int
	weight, sum, variance float64
}

// add takes one fixture: the hits of its cells together, and its trials.
func (r *rater) add(t stats.Tally, cells int) {
	if t.Trials == 0 {
		return
	}
	r.count += t.Hits
	r.total += t.Trials * cells
	r.weight += float64(cells)
	r.sum += t.Share()
	// As if the cells of a trial always fell together, which is the worst case.
	r.variance += float64(cells*cells) / float64(t.Trials)
}

func (r *rater) rate() Rate {
	if r.total == 0 {
		return Rate{High: 1}
	}
	value := r.sum / r.weight
	low, high := stats.Wilson(value, r.weight*r.weight/r.variance)
	rate := Rate{Count: r.count, Total: r.total, Value: value, Low: low, High: high}
	if math.Abs(value-float64(r.count)/float64(r.total)) > tiny {
		rate.Units = int(r.weight)
	}
	return rate
}

// rates counts catches for recall, misplaced catches, and faulty trials for
// the other metrics.
func (m measure) rates(members []member) (before, after Rate) {
	var b, a rater
	var cells []cell
	for _, of := range members {
		cells = m.cells(cells[:0], of)
		sum := pooled(cells)
		if m.metric != Recall {
			if sum.before.Trials == 0 || sum.after.Trials == 0 {
				continue // With only invalid answers on one side, noise has no pair.
			}
			sum = sum.toward(better)
		}
		b.add(sum.before, len(cells))
		a.add(sum.after, len(cells))
	}
	return b.rate(), a.rate()
}

// pooled adds up the hits of one member's cells, which share their trials.
func pooled(cells []cell) (sum cell) {
	for _, c := range cells {
		sum.before = stats.Tally{Hits: sum.before.Hits + c.before.Hits, Trials: c.before.Trials}
		sum.after = stats.Tally{Hits: sum.after.Hits + c.after.Hits, Trials: c.after.Trials}
	}
	return sum
}

// tiny absorbs rounding in sums of shares.
const tiny = 1e-9

// fall is how far the members moved in direction d, summed over their cells.
func (m measure) fall(members []member, d direction) float64 {
	total := 0.0
	var cells []cell
	for _, of := range members {
		cells = m.cells(cells[:0], of)
		total += float64(d) * pooled(cells).fall()
	}
	return total
}

// shift describes a group's move in direction d, without a label.
func (m measure) shift(g *group, d direction) Shift {
	s := Shift{Metric: m.metric, Kind: m.kind, Fixtures: g.names()}
	s.Before, s.After = m.rates(g.members)
	if m.kind.IsAmount() {
		s.Amount = amountOf(g.members)
	}
	type move struct {
		name string
		fall float64
	}
	var moves []move
	for i, of := range g.members {
		if fall := m.fall(g.members[i:i+1], d); fall > tiny {
			moves = append(moves, move{of.Name, fall})
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.fall, a.fall) })
	for _, mv := range moves {
		s.Moved = append(s.Moved, mv.name)
	}
	return s
}

func (s Shift) labelled(l label) Shift {
	s.Scope, s.Name, s.Expectation = l.scope, l.name, l.expectation
	return s
}
