package gotest

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

func say[Self T[Self]](t Self, text string) { fmt.Fprintln(t.Output(), plain.Text(text)) }

func fail[Self T[Self]](t Self, text string) {
	say(t, text)
	t.Fail()
}

func tellFixture[Self T[Self]](t Self, f *report.Fixture) {
	if f.Status != report.Passed {
		fail(t, f.Explain())
	}
	for _, d := range f.MustFlag {
		if d.KnownMiss && f.Trials > 0 {
			say(t, plain.Line(fmt.Sprintf("known miss: must_flag entry %s was caught in %d of %s", d.ID, d.Caught,
				plain.Count(f.Trials, "trial"))))
		}
	}
}

// tellGroups fails a subtest for each reason that is no one fixture's.
func tellGroups[Self T[Self]](t Self, r *report.Report) {
	failure := func(name, text string) { t.Run(name, func(t Self) { fail(t, text) }) }
	name := func(scope gate.Scope, group, what string) string {
		if scope == gate.ScopeSuite {
			return what
		}
		return string(scope) + ":" + group + ":" + what
	}
	for _, s := range r.Regressions {
		if s.Scope != gate.ScopeFixture {
			failure(name(s.Scope, s.Name, string(s.Metric)),
				plain.Line(s.Summary)+"\n"+plain.Line("in "+plain.List(s.Fixtures, 20)))
		}
	}
	for _, f := range r.Floors {
		failure(name(f.Scope, f.Name, "min_recall"), plain.Line(f.Summary))
	}
	if r.Verdict == report.Inconclusive {
		failure("conclusive", strings.Join(r.Headlines, "\n"))
	}
}

// tellVerdict sums up in the parent, which fails with the run whichever subtests
// were left out.
func tellVerdict[Self T[Self]](t Self, r *report.Report) {
	say(t, r.Spending())
	for _, note := range r.Notes {
		say(t, "note: "+plain.Line(note))
	}
	for _, headline := range r.Headlines {
		say(t, string(r.Verdict)+": "+plain.Line(headline))
	}
	for _, step := range r.Next {
		say(t, step.Why+": "+step.Command)
	}
	if r.Verdict == report.Fail || r.Verdict == report.Inconclusive {
		t.Fail()
	}
}

// ownSteps replaces the report's advice, whose commands cannot reach a Go function.
func ownSteps(r *report.Report, test string) []report.Step {
	command := recordVar + "=1 go test -run " + plain.Shell("^"+test+"$")
	switch {
	case r.Verdict == report.Fail && len(r.Floors) == 0:
		return []report.Step{{Why: "To accept what the reviewer does now", Command: command}}
	case len(r.Gains) > 0:
		return []report.Step{{Why: "To lock the gain in", Command: command}}
	}
	return nil
}
