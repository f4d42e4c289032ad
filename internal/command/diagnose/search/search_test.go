package search

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/sys/property"
)

// A world is a deterministic reviewer. Has says whether an edit is applied.
type world struct {
	edits, fixtures int
	lost            func(fixture int, has func(int) bool) bool
	broken          func(has func(int) bool) bool
}

func (w world) problem() Problem {
	p := Problem{Fixtures: slices.Repeat([]Fixture{{stats.Tally{Hits: 10, Trials: 10}, stats.Tally{Trials: 4}}},
		w.fixtures)}
	for e := range w.edits {
		p.Hunks = append(p.Hunks, e/3)
	}
	seen := map[string][]stats.Tally{}
	p.Try = func(v Variant, want []int) ([]stats.Tally, error) {
		has := func(e int) bool { return !slices.Contains(v.Reverted, e) }
		if w.broken != nil && w.broken(has) {
			return nil, ErrUnresolved
		}
		tallies := append(seen[v.Key()+v.Series], make([]stats.Tally, w.fixtures)...)[:w.fixtures]
		for f := range tallies {
			tallies[f].Trials = max(tallies[f].Trials, want[f])
			if !w.lost(f, has) {
				tallies[f].Hits = tallies[f].Trials
			}
		}
		seen[v.Key()+v.Series] = tallies
		return slices.Clone(tallies), nil
	}
	return p
}

// tell writes causes as lists of units, and those as lists of edits.
func tell(r Result) string {
	var causes []string
	for _, c := range r.Causes {
		var units [][]int
		for _, u := range c.Units {
			units = append(units, u.Edits)
		}
		slices.SortFunc(units, slices.Compare)
		causes = append(causes, fmt.Sprint(units))
	}
	slices.Sort(causes)
	return fmt.Sprintf("%v upstream %v unexplained %v", causes, r.Upstream, r.Unexplained)
}

func TestDeterministicWorlds(t *testing.T) {
	type has = func(int) bool
	for name, c := range map[string]struct {
		world
		want string
	}{
		"three together": {world{20, 2, func(_ int, h has) bool { return h(2) && h(9) && h(17) }, nil},
			"[[[2] [9] [17]]] upstream [] unexplained []"},
		"three apart": {world{20, 3, func(f int, h has) bool { return h(1 + 7*f) }, nil},
			"[[[15]] [[1]] [[8]]] upstream [] unexplained []"},
		"the last fixture of many": {
			world{20, 50, func(f int, h has) bool { return f < 49 && h(3) || f == 49 && h(12) }, nil},
			"[[[12]] [[3]]] upstream [] unexplained []"},
		"no edits": {world{0, 2, func(int, has) bool { return true }, nil}, "[] upstream [0 1] unexplained []"},
		"partly upstream": {world{9, 7, func(f int, h has) bool { return f < 6 || h(4) }, nil},
			"[[[4]]] upstream [0 1 2 3 4 5] unexplained []"},
		"a moved line": {world{9, 1, func(_ int, h has) bool { return h(0) && !h(8) || h(5) }, nil},
			"[[[5]]] upstream [] unexplained []"},
		"inside a rename": {
			world{18, 1, func(_ int, h has) bool { return h(7) }, func(h has) bool { return h(0) != h(17) }},
			"[[[7]]] upstream [] unexplained []"},
		"inseparable": {
			world{18, 1, func(_ int, h has) bool { return h(4) }, func(h has) bool { return h(4) != h(13) }},
			"[[[4 13]]] upstream [] unexplained []"},
		"needed by a later edit": {
			world{18, 1, func(_ int, h has) bool { return h(4) }, func(h has) bool { return h(13) && !h(4) }},
			"[[[4 13]]] upstream [] unexplained []"},
	} {
		if r, err := Run(c.problem()); err != nil || tell(r) != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, tell(r), err, c.want)
		}
	}
}

func TestOneCulpritIsAlwaysFound(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		edits := rapid.IntRange(1, 300).Draw(t, "edits")
		culprit := rapid.IntRange(0, edits-1).Draw(t, "culprit")
		w := world{edits, rapid.IntRange(1, 60).Draw(t, "fixtures"),
			func(_ int, has func(int) bool) bool { return has(culprit) }, nil}
		r, err := Run(w.problem())
		if want := fmt.Sprintf("[[[%d]]] upstream [] unexplained []", culprit); err != nil || tell(r) != want {
			t.Fatalf("got %s, %v", tell(r), err)
		}
	})
}

func TestNothingIsNamedUnconfirmed(t *testing.T) {
	p, spent := world{9, 2, func(_ int, has func(int) bool) bool { return has(4) }, nil}.problem(), errors.New("spent")
	try := p.Try
	p.Try = func(v Variant, want []int) ([]stats.Tally, error) {
		if v.Series == "confirmation" {
			return nil, spent
		}
		return try(v, want)
	}
	if r, err := Run(p); !errors.Is(err, spent) || r.Causes != nil {
		t.Errorf("got %s, %v", tell(r), err)
	}
}
