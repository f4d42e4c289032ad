package gate

import (
	"math"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// This file scores where catches are placed. It compares each expectation's
// catches with its own, so catching more or less does not look like misplacing.

func (t *Trial) misplaced(entry int) bool {
	return t.caught(entry) && entry < len(t.Misplaced) && t.Misplaced[entry]
}

// placed counts an expectation's catches as trials, and those on their lines as hits.
func placed(trials []Trial, entry int) (tally stats.Tally) {
	for i := range trials {
		if t := &trials[i]; t.caught(entry) {
			tally.Trials++
			if !t.misplaced(entry) {
				tally.Hits++
			}
		}
	}
	return tally
}

// placedCell adds up the expectations that were caught on both sides.
func placedCell(f *Fixture) (c cell) {
	for e, x := range f.Expectations {
		if before, after := placed(f.Before, e), placed(f.After, e); !x.KnownMiss && before.Trials*after.Trials > 0 {
			c = cell{c.before.Plus(before), c.after.Plus(after)}
		}
	}
	return c
}

// misplacedScorer scores a trial by how many more of its catches are misplaced
// than is usual for those expectations. What is usual comes from both sides
// together, which keeps the test exact.
func misplacedScorer(f *Fixture, after []Trial) func(*Trial) int {
	const steps = 8 // to one misplaced catch, since the test needs whole numbers
	usual := make([]float64, len(f.Expectations))
	for e := range usual {
		usual[e] = placed(f.Before, e).Plus(placed(after, e)).Misses().Share()
	}
	return func(t *Trial) int {
		excess := 0.0
		for e, x := range f.Expectations {
			if x.KnownMiss || !t.caught(e) {
				continue
			}
			excess -= usual[e]
			if t.misplaced(e) {
				excess++
			}
		}
		return int(math.Floor(steps*excess + 0.5))
	}
}
