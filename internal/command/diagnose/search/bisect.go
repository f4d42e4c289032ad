package search

import (
	"errors"
	"math"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

const (
	// stepOdds settles one step, and maxStep bounds its trials.
	stepOdds = 60
	maxStep  = 60
	// maxBroken is how many variants may fail to run before edits are left unsplit.
	maxBroken = 48
	// maxUnits bounds the edits that can be found to hurt only together.
	maxUnits = 4
)

// A bisection finds one cause. Its sets hold the edits that are applied to the old
// reviewer.
type bisection struct {
	search  *searcher
	series  string
	focus   []int
	beliefs []belief
	// suspects are all edits that no earlier round has reverted.
	suspects []int
	// hurt holds the fixtures that the last harmful variant seemed to hurt.
	hurt []int
	// brokenLimit is the size of broken at which this round stops splitting.
	brokenLimit int
}

// newBisection learns from the round's first trials what sound and hurt look like.
// The stored trials count too, unless those contradict them.
func (s *searcher) newBisection(old, now Variant, focus []int) (*bisection, error) {
	sound, err := s.try(old, nil, 0)
	if err != nil {
		return nil, err
	}
	hurt, err := s.try(now, nil, 0)
	if err != nil {
		return nil, err
	}
	agree := func(high, low stats.Tally) bool { return stats.Lower([]stats.Stratum{stratum(high, low)}) > 0.05 }
	for _, f := range focus {
		if before := s.problem.Fixtures[f].Before; agree(before, sound[f]) {
			sound[f] = add(sound[f], before)
		}
		if after := s.problem.Fixtures[f].After; len(now.Reverted) == 0 && agree(hurt[f], after) {
			hurt[f] = add(hurt[f], after)
		}
	}
	return &bisection{
		search: s, series: old.Series, focus: focus, hurt: focus, brokenLimit: len(s.broken) + maxBroken,
		beliefs: beliefs(sound, hurt, focus), suspects: minus(s.all, now.Reverted),
	}, nil
}

func (b *bisection) variant(applied []int) Variant {
	return Variant{minus(b.search.all, applied), b.series}
}

// hurts adds trials until it is fairly sure whether some edits do harm.
func (b *bisection) hurts(applied []int) (bool, error) {
	for n := 1; ; n++ {
		tallies, err := b.search.try(b.variant(applied), b.focus, n)
		if err != nil {
			return false, err
		}
		odds, hurt := weigh(b.beliefs, tallies, b.focus)
		if math.Abs(odds) < math.Log(stepOdds) && n*len(b.focus) < maxStep {
			continue
		}
		if odds > 0 {
			b.hurt = hurt
		}
		return odds > 0, nil
	}
}

// cause isolates an edit that tips the reviewer over. While that is harmless by
// itself, it goes on to isolate what the edit needs in order to hurt.
func (b *bisection) cause() (c Cause, err error) {
	for rest := b.suspects; len(rest) > 0 && len(c.Units) < maxUnits; {
		held := c.edits()
		sound, unit, err := b.isolate(held, rest)
		if err != nil {
			return c, err
		}
		c.Units, rest = append(c.Units, Unit{Edits: unit}), minus(sound, held)
		if len(rest) == 0 {
			break
		}
		if enough, err := b.hurts(c.edits()); enough || errors.Is(err, ErrUnresolved) {
			break
		} else if err != nil {
			return c, err
		}
	}
	needed, err := b.dependants(minus(b.suspects, c.edits()))
	c.Fixtures, c.Units[0].Edits = b.hurt, union(c.Units[0].Edits, needed)
	return c, err
}

// isolate is delta debugging, first by hunk and then by edit. Given that sound is
// harmless and that adding delta is not, it moves edits from delta into sound, or
// out of both, for as long as that stays true.
func (b *bisection) isolate(sound, delta []int) (_, _ []int, err error) {
	byHunk := func(e int) int { return b.search.problem.Hunks[e] }
	byEdit := func(e int) int { return e }
	for _, group := range []func(int) int{byHunk, byEdit} {
		for parts := 2; len(b.search.broken) < b.brokenLimit; {
			pieces := runs(delta, group)
			parts = min(parts, len(pieces))
			if parts < 2 {
				break
			}
			part, harmful, err := b.firstThatRuns(sound, delta, pieces, parts)
			if err != nil {
				return nil, nil, err
			}
			if part == nil && parts == len(pieces) {
				break
			}
			switch {
			case part == nil:
				parts *= 2
			case harmful:
				delta, parts = part, max(parts/2, 2)
			default:
				sound, delta, parts = union(sound, part), minus(delta, part), max(parts/2, 2)
			}
		}
	}
	return sound, delta, nil
}

// firstThatRuns adds to sound each part of delta in turn, and all but that part.
// It returns nil if no such variant runs.
func (b *bisection) firstThatRuns(sound, delta []int, pieces [][]int, parts int) (part []int, harmful bool, err error) {
	for i := 0; i < parts && len(b.search.broken) < b.brokenLimit; i++ {
		one := share(pieces, i, parts)
		for _, part := range [][]int{one, minus(delta, one)} {
			if harmful, err := b.hurts(union(sound, part)); !errors.Is(err, ErrUnresolved) {
				return part, harmful, err
			}
		}
	}
	return nil, false, nil
}

// dependants returns those of some edits that do not run without a cause, and so
// have to be reverted with it.
func (b *bisection) dependants(others []int) ([]int, error) {
	var kept []int
	var keep func(edits []int) error
	keep = func(edits []int) error {
		_, err := b.search.try(b.variant(union(kept, edits)), b.focus[:1], 1)
		switch {
		case err == nil:
			kept = union(kept, edits)
		case !errors.Is(err, ErrUnresolved):
			return err
		case len(edits) > 1 && len(b.search.broken) < b.brokenLimit+maxBroken:
			if err := keep(edits[:len(edits)/2]); err != nil {
				return err
			}
			return keep(edits[len(edits)/2:])
		}
		return nil
	}
	err := keep(others)
	return minus(others, kept), err
}
