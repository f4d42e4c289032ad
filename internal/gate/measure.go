package gate

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// A measure is one way to score a trial.
type measure struct {
	metric Metric
	kind   NoiseKind
	// share is its part of the false-alarm rate.
	share float64
}

var (
	recall = measure{Recall, "", 0.6}
	// measures is in the order in which shifts are listed.
	measures = []measure{
		recall,
		{Invalid, "", 0.12},
		{Noise, NoiseForbidden, 0.04},
		{Noise, NoiseOverLimit, 0.04},
		{Noise, NoiseClean, 0.04},
		{Noise, NoiseBuried, 0.04},
		{Noise, NoiseCleanComments, 0.04},
		{Noise, NoiseExtraComments, 0.04},
		{Misplaced, "", 0.04},
	}
)

// A direction is the way in which a test looks.
type direction int

const (
	worse  direction = 1
	better direction = -1
)

// A member is one fixture's part in a group.
type member struct {
	*Fixture
	index int
	// entries indexes the Expectations that count, for recall.
	entries []int
}

// A cell counts the good trials of one expectation, or of one fixture for a
// metric other than recall.
type cell struct {
	before, after stats.Tally
}

// toward turns the cell so that a move in direction d is a fall in its hits.
func (c cell) toward(d direction) cell {
	if d == better {
		return cell{c.before.Misses(), c.after.Misses()}
	}
	return c
}

// fall is 0 unless both sides have trials.
func (c cell) fall() float64 {
	if c.before.Trials == 0 || c.after.Trials == 0 {
		return 0
	}
	return c.before.Share() - c.after.Share()
}

func (t *Trial) caught(entry int) bool {
	return !t.Invalid && entry < len(t.Caught) && t.Caught[entry]
}

// CatchesOf counts the trials that caught an expectation.
func CatchesOf(trials []Trial, entry int) stats.Tally {
	tally := stats.Tally{Trials: len(trials)}
	for i := range trials {
		if trials[i].caught(entry) {
			tally.Hits++
		}
	}
	return tally
}

// counts reports whether the trial has a score. An invalid answer is neither
// quiet nor noisy, and only a catch can be misplaced.
func (m measure) counts(t *Trial) bool {
	switch m.metric {
	case Noise:
		return !t.Invalid
	case Misplaced:
		return !t.Invalid && slices.Contains(t.Caught, true)
	}
	return true
}

// faults is what the trial got wrong: a number of misses or findings, or 0 or 1.
func (m measure) faults(t *Trial, entries []int) int {
	switch {
	case m.metric == Recall:
		misses := 0
		for _, e := range entries {
			if !t.caught(e) {
				misses++
			}
		}
		return misses
	case m.kind == NoiseBuried:
		return t.Unlabelled
	case m.kind.IsAmount():
		return t.unwanted()
	case m.metric == Invalid && t.Invalid,
		m.kind == NoiseForbidden && t.Forbidden > 0,
		m.kind == NoiseOverLimit && t.OverLimit,
		m.kind == NoiseClean && t.Unlabelled > 0:
		return 1
	}
	return 0
}

// cells appends the member's cells to dst.
func (m measure) cells(dst []cell, of member) []cell {
	if m.metric == Recall {
		for _, e := range of.entries {
			dst = append(dst, cell{CatchesOf(of.Before, e), CatchesOf(of.After, e)})
		}
		return dst
	}
	bar := 1
	switch {
	case m.metric == Misplaced:
		return append(dst, placedCell(of.Fixture))
	case m.kind.IsAmount():
		return append(dst, amountCell(of.Fixture, amountBar(of.Fixture)))
	case m.kind == NoiseBuried:
		usual := usualUnlabelled(of.Fixture)
		if usual == 0 && len(of.Expectations) == 0 {
			return dst // NoiseClean tells this story.
		}
		bar = farMore(usual)
	}
	good := func(trials []Trial) (tally stats.Tally) {
		for i := range trials {
			if t := &trials[i]; m.counts(t) {
				tally.Trials++
				if m.faults(t, nil) < bar {
					tally.Hits++
				}
			}
		}
		return tally
	}
	return append(dst, cell{good(of.Before), good(of.After)})
}

// varies reports whether any two of the member's trials score differently.
func (m measure) varies(of member) bool {
	if m.metric == Misplaced {
		c := placedCell(of.Fixture)
		placed := c.before.Hits + c.after.Hits
		return placed > 0 && placed < c.before.Trials+c.after.Trials
	}
	first := -1
	for _, trials := range [][]Trial{of.Before, of.After} {
		for i := range trials {
			if !m.counts(&trials[i]) {
				continue
			}
			faults := m.faults(&trials[i], of.entries)
			if first >= 0 && faults != first {
				return true
			}
			first = faults
		}
	}
	return false
}

// stratum scores the baseline and the first n trials of the run, so that a move
// in direction d lowers the scores. A whole trial has one score, since the
// expectations within it are not independent.
func (m measure) stratum(of member, n int, d direction) stats.Stratum {
	after := of.After[:min(n, len(of.After))]
	score := func(t *Trial) int { return m.faults(t, of.entries) }
	if m.metric == Misplaced {
		score = misplacedScorer(of.Fixture, after)
	}
	scores := make([]int, 0, len(of.Before)+len(after))
	add := func(trials []Trial) {
		for i := range trials {
			if m.counts(&trials[i]) {
				scores = append(scores, score(&trials[i]))
			}
		}
	}
	add(of.Before)
	split := len(scores)
	add(after)
	if m.kind == NoiseBuried {
		rankUnlabelled(scores, len(of.Expectations) == 0)
	}
	if m.kind.IsAmount() {
		scaleAmounts(scores)
	}
	for i := range scores {
		scores[i] *= -int(d)
	}
	return stats.Stratum{Before: scores[:split:split], After: scores[split:]}
}
