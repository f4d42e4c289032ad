package sim

import (
	"fmt"
	"math/rand/v2"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// Arbitrary draws an odd suite with its baseline, two reviewers and settings, for
// tests of what must always hold.
func Arbitrary(r *rand.Rand, size int) (World, gate.Settings) {
	var w World
	for i := range size {
		f := gate.Fixture{Name: fmt.Sprint("f", i), Tags: []string{"a", "b"}[:r.IntN(3)]}
		for e := range r.IntN(4) {
			x := gate.Expectation{ID: fmt.Sprint(e), Category: oneOf(r, "", "a", "c"), KnownMiss: r.IntN(10) == 0}
			f.Expectations = append(f.Expectations, x)
		}
		before := arbitraryHabit(r, len(f.Expectations))
		after := oneOf(r, before, arbitraryHabit(r, len(f.Expectations)))
		for range oneOf(r, 0, 1, 3, 10, 10, 10) {
			f.Before = append(f.Before, before.Trial(r))
		}
		w.Fixtures, w.Before, w.After = append(w.Fixtures, f), append(w.Before, before), append(w.After, after)
		w.Old = append(w.Old, oneOf(r, before, before, after))
	}
	s := gate.Settings{
		FirstPass: r.IntN(5), MaxTrials: oneOf(r, 0, 0, 1, 5, 30),
		MinRecall: oneOf(r, nil, map[string]float64{"a": 0.5}, map[string]float64{"b": 1, "c": 0.8}),
	}
	for range r.IntN(4) {
		s.Scopes = append(s.Scopes, oneOf(r, gate.ScopeFixture, gate.ScopeCategory, gate.ScopeTag, gate.ScopeSuite))
	}
	return w, s
}

func arbitraryHabit(r *rand.Rand, expectations int) Habit {
	h := Habit{
		Together: oneOf(r, 0.0, 1), Remarks: oneOf(r, 0.0, 0, 1, 6), Forbidden: oneOf(r, 0, 0, 0.5),
		Misplaced: oneOf(r, 0, 0, 0.3, 1), Repeat: oneOf(r, 0.0, 0, 1),
		Invalid: oneOf(r, 0, 0, 0, 0.3, 1), Error: oneOf(r, 0, 0, 0, 0.5),
	}
	for range expectations {
		h.Catch = append(h.Catch, oneOf(r, 0, 0.5, 1, 1))
	}
	return h
}

func oneOf[T any](r *rand.Rand, from ...T) T {
	return from[r.IntN(len(from))]
}
