// Package search finds, among the edits between a reviewer that worked and one
// that does not, those that did the harm. It is pure: it knows edits and fixtures
// only by number, and a trial only as good or bad.
//
// It works in rounds. Each shows that the old reviewer does better on a few lost
// fixtures, bisects the edits for one cause, reverts it, and sees which fixtures
// are still lost. Those steps are Bayesian and thrifty, and may err. So no edit is
// named until an exact test on separate trials shows that reverting it helps.
package search

import (
	"errors"
	"slices"
	"strconv"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

const (
	// maxFocus is how many fixtures a round works with.
	maxFocus = 5
	// maxRounds bounds the causes that one search can find.
	maxRounds = 8
)

// ErrUnresolved is in the chain of the error for a variant that does not run,
// which is evidence of nothing.
var ErrUnresolved = errors.New("the reviewer does not run")

// A Variant is today's reviewer with some edits reverted. Trials of different
// Series have to be independent.
type Variant struct {
	// Reverted is sorted.
	Reverted []int
	Series   string
}

// A Fixture holds the good trials that showed it to be lost.
type Fixture struct{ Before, After stats.Tally }

// A Problem is a regression to explain.
type Problem struct {
	// Hunks gives each edit's hunk. The edits of one are adjacent, and are tried
	// apart only once the hunk is under suspicion.
	Hunks []int
	// Fixtures has the most telling first.
	Fixtures []Fixture
	// Try brings each fixture up to the wanted number of trials, if it can, and
	// returns new tallies of all trials of that variant and series. Any error but
	// ErrUnresolved ends the search.
	Try func(v Variant, want []int) ([]stats.Tally, error)
}

// A Cause is harmful whatever the other causes are. If it has several Units, they
// hurt only together.
type Cause struct {
	Units []Unit
	// Fixtures are those that it was confirmed on, and With is the variant that has
	// this cause and no other.
	Fixtures []int
	With     Variant
}

// A Unit is one edit, or several that do not run apart.
type Unit struct {
	Edits []int
	// Without is its cause's With, less this unit.
	Without Variant
}

// A Result holds only what was proven.
type Result struct {
	Causes []Cause
	// Upstream lists the fixtures that the old reviewer now fails too, as Old showed.
	Upstream []int
	Old      Variant
	// Unexplained lists those that still seem lost, for no reason that was found.
	Unexplained []int
	// Vanished is set if today's reviewer did as well as ever when tried again.
	Vanished bool
}

// FirstSeries is that of the first round. Its trials only steer the search, so they need
// not be fresh.
var FirstSeries = roundSeries(0)

func roundSeries(i int) string { return "round " + strconv.Itoa(i+1) }

type searcher struct {
	problem Problem
	result  Result
	all     []int
	// broken holds the variants that do not run, by key.
	broken map[string]error
}

// Run searches. Its error is one of Try's: ErrUnresolved if the old or today's
// reviewer does not run.
func Run(p Problem) (Result, error) {
	s := &searcher{problem: p, all: upTo(len(p.Hunks)), broken: map[string]error{}}
	lost := upTo(len(p.Fixtures))
	for i := 0; i < maxRounds && len(lost) > 0; i++ {
		var err error
		lost, err = s.round(roundSeries(i), lost)
		if err != nil {
			return Result{}, err
		}
	}
	s.result.Unexplained = union(s.result.Unexplained, lost)
	suspects := len(s.result.Causes)
	if err := s.confirm(); err != nil {
		return Result{}, err
	}
	if suspects > 0 && len(s.result.Causes) == 0 {
		s.result.Unexplained = minus(upTo(len(p.Fixtures)), s.result.Upstream)
	}
	return s.result, nil
}

// round explains some of the lost fixtures, and returns those that are left.
func (s *searcher) round(series string, lost []int) ([]int, error) {
	focus := lost[:min(len(lost), maxFocus)]
	old, now := Variant{s.all, series}, Variant{s.reverted(), series}
	gap := absent
	if len(now.Reverted) < len(s.all) {
		var err error
		gap, err = s.compare(s.side(old), s.side(now), focus, screening)
		if err != nil {
			return nil, err
		}
	}
	if gap != proven {
		return s.lookUpstream(old, lost, focus, gap)
	}

	b, err := s.newBisection(old, now, focus)
	if err != nil {
		return nil, err
	}
	cause, err := b.cause()
	if err != nil {
		return nil, err
	}
	s.result.Causes = append(s.result.Causes, cause)
	left, err := s.stillLost(Variant{s.reverted(), series}, lost)
	if errors.Is(err, ErrUnresolved) {
		s.result.Causes = s.result.Causes[:len(s.result.Causes)-1]
		s.result.Unexplained = union(s.result.Unexplained, lost)
		return nil, nil
	}
	return left, err
}

// lookUpstream ends a round in which the old reviewer did not prove better.
func (s *searcher) lookUpstream(old Variant, lost, focus []int, gap finding) ([]int, error) {
	fall, err := s.compare(s.baseline, s.side(old), focus, confirming)
	switch {
	case err != nil:
		return nil, err
	case fall == absent && gap == absent:
		// The focus was not lost after all.
		s.result.Vanished = s.result.Vanished || len(s.result.Causes) == 0 && len(s.result.Upstream) == 0
		return nil, nil
	case fall != proven || gap != absent:
		s.result.Unexplained = union(s.result.Unexplained, lost)
		return nil, nil
	}
	failing, err := s.stillLost(old, lost)
	if len(failing) == 0 {
		failing = focus // too slight a loss for any one fixture to show
	}
	if s.result.Upstream == nil {
		s.result.Old = old
	}
	s.result.Upstream = union(s.result.Upstream, failing)
	return minus(lost, failing), err
}

// reverted returns the edits of all causes.
func (s *searcher) reverted() (edits []int) {
	for _, c := range s.result.Causes {
		edits = union(edits, c.edits())
	}
	return edits
}

func (c *Cause) edits() (edits []int) {
	for _, u := range c.Units {
		edits = union(edits, u.Edits)
	}
	return edits
}

// confirm drops each unit whose reversal does not prove to help. That changes
// what the others were tested beside, so they are then tested again.
func (s *searcher) confirm() error {
	const series = "confirmation"
	for i := 0; i < len(s.result.Causes); i++ {
		c := &s.result.Causes[i]
		c.With = Variant{minus(s.reverted(), c.edits()), series}
		for k := range c.Units {
			u := &c.Units[k]
			u.Without = Variant{union(c.With.Reverted, u.Edits), series}
			gap, err := s.compare(s.side(u.Without), s.side(c.With), c.Fixtures, confirming)
			if err != nil && !errors.Is(err, ErrUnresolved) {
				return err
			}
			if gap != proven {
				c.Units = slices.Delete(c.Units, k, k+1)
				if len(c.Units) == 0 {
					s.result.Causes = slices.Delete(s.result.Causes, i, i+1)
				}
				i = -1
				break
			}
		}
	}
	return nil
}

// try gets n trials of some fixtures. It returns the tallies of all.
func (s *searcher) try(v Variant, fixtures []int, n int) ([]stats.Tally, error) {
	key := v.Key()
	if err := s.broken[key]; err != nil {
		return nil, err
	}
	want := make([]int, len(s.problem.Fixtures))
	for _, f := range fixtures {
		want[f] = n
	}
	tallies, err := s.problem.Try(v, want)
	if errors.Is(err, ErrUnresolved) {
		s.broken[key] = err
	}
	return tallies, err
}

// Key identifies the reverted edits.
func (v Variant) Key() string {
	var key []byte
	for _, e := range v.Reverted {
		key = append(strconv.AppendInt(key, int64(e), 36), ' ')
	}
	return string(key)
}

// Calls returns how many trials a search is likely to take for one cause, and
// the most that it can take for one.
func Calls(edits, fixtures int) (likely, most int) {
	const perStep, perTest, perFixture = 10, 30, 2
	if edits == 0 {
		return perStep + fixtures*perFixture, lastLook + maxFocus + fixtures*maxCheck
	}
	steps := 1
	for n := 1; n < edits; n *= 2 {
		steps++
	}
	likely = 2*perTest + steps*perStep + fixtures*perFixture
	most = 4*(lastLook+maxFocus) + steps*(maxStep+maxFocus) + fixtures*maxCheck
	return likely, most
}
