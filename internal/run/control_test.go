package run

import (
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// controlled returns a world with a control and a baseline. Its model is called "m".
func controlled(t *testing.T, fixtures int) *world {
	w := newWorld(t, fixtures)
	w.configure("gate: {control: true}\nconcurrency: 1")
	w.record(Options{}, report.Measured)
	w.spent("m")
	return w
}

// blindTo makes the provider miss one kind of defect, whatever the prompt.
func blindTo(kind string) func(model, user string, n int) (int, string) {
	return func(_, user string, _ int) (int, string) {
		if strings.Contains(user, "+"+kind) {
			return http.StatusOK, clean
		}
		return 0, ""
	}
}

func TestAControlProvesAnEditsLoss(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "leak\n")
	e, err := DryRun(t.Context(), w.open(), runlog.CommandRun, Options{})
	w.check(err)
	r := w.run(Options{}, report.Fail, "sql: recall fell", "run beside this one")
	if served := w.spent("m"); r.Calls.Made != served || r.Calls.Control == 0 || 2*r.Calls.Control > served ||
		served > e.MostCalls {
		t.Errorf("the server had %d calls, the estimate was %+v, and the report says %+v", served, e, r.Calls)
	}
	if d, err := r.Detail(4); err != nil || len(d.Control) == 0 || !d.Control[0].MustFlag[0].Caught {
		t.Errorf("the detail of %s is %+v, %v", r.Fixtures[4].Name, d, err)
	}
	for _, again := range []*report.Report{w.replay("", report.Fail), w.run(Options{}, report.Fail)} {
		if !slices.Equal(again.Headlines, r.Headlines) || w.spent("m") > 0 {
			t.Errorf("again it says %q, after %+v", again.Headlines, again.Calls)
		}
	}
}

func TestAHarmlessEditCostsNoControlCall(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.expectCalls(w.run(Options{}, report.Pass), 16, 0)
}

func TestALossUpstreamFailsOnlyTheBaselinesOwnConfiguration(t *testing.T) {
	w := controlled(t, 8)
	w.behave(blindTo("sql"))
	if r := w.run(Options{}, report.Fail, "upstream"); r.Calls.Control > 0 {
		t.Errorf("an unchanged reviewer took %+v", r.Calls)
	}
	w.write("prompt.md", "sql\nleak\nplease\n")
	r := w.run(Options{}, report.Pass, "has got worse too")
	if lost := report.Headlined(r.Upstream); len(lost) != 1 || lost[0].Name != "sql" || len(r.Regressions) > 0 {
		t.Errorf("upstream: %+v", r.Upstream)
	}
	w.replay("", report.Pass, "has got worse too")

	// An edit's own loss still shows beside it.
	w.write("prompt.md", "sql\n")
	w.run(Options{}, report.Fail, "recall fell", "has got worse too")
}

func TestOldAnswersAreNotPairedWithAnotherEditsNewOnes(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "leak\n")
	w.run(Options{}, report.Fail)
	w.behave(blindTo("sql"))
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.run(Options{}, report.Pass, "has got worse too")
}

func TestAnOutageOfBothIsNoPass(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.behave(func(_, user string, _ int) (int, string) {
		if strings.Contains(user, "+sql") {
			return http.StatusOK, ""
		}
		return 0, ""
	})
	w.run(Options{}, report.Inconclusive, "too little was measured")
	w.behave(nil)
	w.run(Options{}, report.Pass)
}

func TestARetiredModelLeavesTheStoredAnswers(t *testing.T) {
	w := controlled(t, 8)
	text, err := os.ReadFile(filepath.Join(w.dir, config.FileName))
	w.check(err)
	w.write(config.FileName, strings.Replace(string(text), "openai/m", "openai/next", 1))
	w.behave(func(model, user string, n int) (int, string) {
		if model == "m" {
			return http.StatusNotFound, "The model does not exist"
		}
		return blindTo("sql")(model, user, n)
	})
	w.run(Options{}, report.Fail, "sql: recall fell", "could not be run beside", "does not exist")
	w.replay("", report.Fail, "could not be run beside")
}

func TestAControlledRunResumesAndMerges(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "leak\n")
	whole := w.run(Options{Plan: fresh}, report.Fail)
	w.spent("m")

	capped := Options{Plan: fresh, Spending: Spending{Limits: call.Limits{Calls: new(21)}}}
	w.expectCalls(w.run(capped, report.Inconclusive, "budget"), 21, 0)
	w.replay("", report.Inconclusive)
	w.expectCalls(w.run(Options{Resume: true}, report.Fail), whole.Calls.Made-21, 21)
	w.replay("", report.Fail, whole.Headlines[0])

	var logs []string
	for i := range 2 {
		r := w.run(Options{Plan: runlog.Plan{Fresh: true, Shard: runlog.Shard{Index: i + 1, Count: 2}}}, report.Pass)
		logs = append(logs, r.Log)
	}
	if r := w.run(Options{From: logs}, report.Fail, whole.Headlines[0]); r.Calls.Control != whole.Calls.Control {
		t.Errorf("the merge took %+v, and the whole run %+v", r.Calls, whole.Calls)
	}
}

func TestMargin(t *testing.T) {
	w := newWorld(t, 20)
	w.write("weak.md", "leak\n")
	settings := "{model: openai/m, price: {call: 0.01}, base_url: '" + w.url + "', prompt: "
	w.write(config.FileName, "reviewers:\n  a: "+settings+"prompt.md}\n  weak: "+settings+"weak.md}\n")
	compare := func(b string, o Options, want report.Verdict, words ...string) *report.Report {
		t.Helper()
		r, err := Compare(t.Context(), w.open(), "a", b, o)
		return w.expect(r, err, want, words...)
	}

	e, err := DryRunCompare(t.Context(), w.open(), "a", "weak", Options{Margin: 0.05})
	if err != nil || e.Calls != 120 || e.MostCalls != 800 || math.Abs(*e.Cost-1.2) > 1e-9 || w.spent("m") > 0 {
		t.Errorf("the estimate is %+v, %v", e, err)
	}
	capped := Options{Margin: 0.05, Spending: Spending{Limits: call.Limits{Calls: new(30)}}}
	compare("a", capped, report.Inconclusive, "undecided", "budget")
	compare("a", Options{Margin: 0.05}, report.Pass, "B is no worse than A by 5 points", "for others like them")
	r := compare("weak", Options{Margin: 0.05}, report.Fail, "worse than A by more than 5 points",
		"B lost in sql (-100)")
	compare("weak", Options{Margin: 0.7}, report.Pass)
	compare("weak", Options{}, report.Measured, "B's recall is 50 points lower than A's on these 20 fixtures")

	stored, err := Compare(t.Context(), w.open(), r.Other.Log, r.Log, Options{Margin: 0.05})
	w.expect(stored, err, report.Fail)
}
