package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

var (
	hit     = gate.Trial{Caught: []bool{true}}
	miss    = gate.Trial{Caught: []bool{false}}
	invalid = gate.Trial{Caught: []bool{false}, Invalid: true}
)

func times(n int, t gate.Trial) []gate.Trial {
	return slices.Repeat([]gate.Trial{t}, n)
}

// suite has n always-caught fixtures, f0 and on, five to a category, c0 and on.
func suite(n, baseline int) []gate.Fixture {
	fixtures := make([]gate.Fixture, n)
	before := times(baseline, hit)
	for i := range fixtures {
		fixtures[i] = gate.Fixture{
			Name:         fmt.Sprint("f", i),
			Expectations: []gate.Expectation{{ID: "1", Category: fmt.Sprint("c", i/5)}},
			Before:       before,
		}
	}
	return fixtures
}

// A reviewer gives a fixture's answer in a trial.
type reviewer func(fixture, trial int) gate.Trial

// first answers t on the first n fixtures, and catches the rest.
func first(n int, t gate.Trial) reviewer {
	return func(fixture, _ int) gate.Trial {
		if fixture < n {
			return t
		}
		return hit
	}
}

// run drives the gate to a final decision, and counts the calls.
func run(tb testing.TB, fixtures []gate.Fixture, s gate.Settings, answer reviewer) (d gate.Decision, calls int) {
	tb.Helper()
	for d = gate.Decide(fixtures, s); d.Want != nil; d = gate.Decide(fixtures, s) {
		had := calls
		for i, want := range d.Want {
			for f := &fixtures[i]; len(f.After) < want; calls++ {
				f.After = append(f.After, answer(i, len(f.After)))
			}
		}
		if calls == had {
			tb.Fatal("the decision is not final, yet wants no trial")
		}
	}
	return d, calls
}

// record gives each fixture n trials, and no more.
func record(fixtures []gate.Fixture, n int, answer reviewer) []gate.Fixture {
	for i := range fixtures {
		for trial := range n {
			fixtures[i].After = append(fixtures[i].After, answer(i, trial))
		}
		fixtures[i].Spent = true
	}
	return fixtures
}

func name(s gate.Shift) string {
	return strings.Join(strings.Fields(fmt.Sprintln(s.Scope, s.Name, s.Expectation, s.Metric, s.Kind)), " ")
}

func headlines(shifts []gate.Shift) string {
	var names []string
	for _, s := range shifts {
		if s.Headline {
			names = append(names, name(s))
		}
	}
	return strings.Join(names, "; ")
}

func wantHeadlines(t *testing.T, what string, shifts []gate.Shift, want string) {
	t.Helper()
	if got := headlines(shifts); got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
