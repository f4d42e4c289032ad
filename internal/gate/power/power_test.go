package power_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/power"
)

// category has n fixtures whose defect was caught, or not, in every baseline trial.
func category(name string, n, baseline int, caught bool) []gate.Fixture {
	fixtures := make([]gate.Fixture, n)
	for i := range fixtures {
		fixtures[i] = gate.Fixture{
			Name: fmt.Sprint(name, i), Tags: []string{"all"},
			Expectations: []gate.Expectation{{ID: "1", Category: name}},
			Before:       slices.Repeat([]gate.Trial{{Caught: []bool{caught}}}, baseline),
		}
	}
	return fixtures
}

func TestGroups(t *testing.T) {
	groups := power.Of(slices.Concat(
		category("few", 3, 10, true), category("many", 40, 10, true),
		category("missed", 5, 10, false), category("new", 5, 0, false), []gate.Fixture{{Name: "clean"}},
	), gate.Settings{Scopes: []gate.Scope{gate.ScopeFixture, gate.ScopeCategory}})
	var names []string
	for _, g := range groups {
		names = append(names, fmt.Sprint(g.Name, " ", g.Fixtures, " ", g.Assumed, " ", g.Gated))
	}
	want := []string{
		"few 3 false true", "many 40 false true", "missed 5 false true", "new 5 true true",
		"all 53 true false", "suite 53 true false",
	}
	if !slices.Equal(names, want) {
		t.Fatalf("got %q, want %q", names, want)
	}
	few, many, missed, unrecorded := groups[0], groups[1], groups[2], groups[3]
	if few.Plain.Drop <= power.Goal || few.Plain.MoreFixtures <= 0 || few.Control.Drop >= few.Plain.Drop {
		t.Errorf("got %+v", few)
	}
	if many.Plain.Drop == 0 || many.Plain.Drop > power.Goal || many.Plain.MoreFixtures != 0 {
		t.Errorf("got %+v", many)
	}
	if none := (power.Reach{MoreFixtures: power.NoNumber}); missed.Plain != none || missed.Control != none {
		t.Errorf("got %+v", missed)
	}
	if unrecorded.Recall < 0.4 || unrecorded.Recall > 0.5 || unrecorded.Plain.MoreFixtures <= 0 {
		t.Errorf("got %+v", unrecorded)
	}
}

func TestMoreFixturesReachTheGoal(t *testing.T) {
	more := power.Of(category("a", 2, 10, true), gate.Settings{})[0].Plain.MoreFixtures
	for n, enough := range map[int]bool{more / 2: false, more + 1: true} {
		if drop := power.Of(category("a", 2+n, 10, true), gate.Settings{})[0].Plain.Drop; drop <= power.Goal != enough {
			t.Errorf("%d more of the %d asked for catch a drop of %g", n, more, drop)
		}
	}
}

func TestOneRecordedAnswerShowsNothing(t *testing.T) {
	fixtures := category("a", 4, 1, true)
	for i := range fixtures {
		fixtures[i].After, fixtures[i].Spent = fixtures[i].Before, true
	}
	if g := power.Of(fixtures, gate.Settings{})[0]; g.Plain.Drop != 0 || g.Control.Drop != 0 {
		t.Errorf("got %+v", g)
	}
	if groups := power.Of(nil, gate.Settings{}); groups != nil {
		t.Errorf("no fixtures gave %+v", groups)
	}
}
