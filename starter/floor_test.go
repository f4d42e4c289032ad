package starter_test

import (
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/patterns"
	"github.com/reviewtest/reviewtest/review"
	"github.com/reviewtest/reviewtest/starter"
)

func findings(t *testing.T, r reviewer.Reviewer, change review.Change) []review.Finding {
	t.Helper()
	answer, err := r.Ask(t.Context(), reviewer.Request{Change: change})
	if err != nil {
		t.Fatal(err)
	}
	read, err := format.Read(answer.Text, answer.Format)
	if err != nil {
		t.Fatal(err)
	}
	return read.Findings
}

// A new suite and the demo must begin green with the built-in reviewer.
func TestPatternsPassTheFirstFixtures(t *testing.T) {
	suites := [][]starter.Fixture{starter.Demo()}
	for _, language := range []string{"python", "typescript", "go", "java"} {
		suites = append(suites, starter.Pick([]string{language}))
	}
	for _, suite := range suites {
		for _, f := range load(t, suite) {
			got := findings(t, patterns.New(), f.Change())
			if len(got) != len(f.MustFlag) {
				t.Errorf("%s: got %+v, want %d findings", f.Name, got, len(f.MustFlag))
				continue
			}
			for i, want := range f.MustFlag {
				if g := got[i]; g.Category != want.Tags[0] || g.File != want.File || g.Severity < want.Severity ||
					g.LineStart > want.Lines.End || g.LineEnd < want.Lines.Start {
					t.Errorf("%s: got %+v, want %+v", f.Name, g, want)
				}
			}
		}
	}
}

func TestDemoDependsOnTheSecurityRules(t *testing.T) {
	fewer, err := patterns.FromRules(patterns.Without("security"))
	if err != nil {
		t.Fatal(err)
	}
	lost := 0
	for _, f := range load(t, starter.Demo()) {
		if f.Clean() {
			continue
		}
		missed := len(findings(t, fewer, f.Change())) == 0
		if security := slices.Contains(f.MustFlag[0].Tags, "security"); missed != security {
			t.Errorf("%s: missed is %v without the security rules", f.Name, missed)
		}
		if missed && f.MustFlag[0].Tags[0] == "sql-injection" {
			lost++
		}
	}
	if lost < 3 {
		t.Errorf("%d SQL injections are lost, want at least 3", lost)
	}
}
