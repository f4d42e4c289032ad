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
	"github.com/reviewtest/reviewtest/internal/fixture"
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
	w.switchModel()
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

func TestABaselineThatIsPartlyOfThisReviewerHasNoControl(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.record(Options{Plan: runlog.Plan{Filter: fixture.Filter{Names: []string{"sql*"}}}}, report.Measured)
	w.behave(blindTo("sql"))
	w.run(Options{}, report.Fail, "several configurations")
}

func TestAControlThatIsMostlyInvalidProvesNothing(t *testing.T) {
	w := controlled(t, 8)
	w.switchModel()
	w.behave(func(model, user string, n int) (int, string) {
		if model == "m" && n > 1 {
			return http.StatusOK, ""
		}
		return blindTo("sql0")(model, user, n)
	})
	w.run(Options{}, report.Fail, "sql0: recall fell", "could not be run beside", "invalid")
}

func TestCachedAnswersAreNotPairedWithTodays(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.configure("concurrency: 1")
	w.behave(blindTo("sql"))
	w.run(Options{Plan: runlog.Plan{Trials: 8}}, report.Fail)

	// The bad hour is over, and only the cache remembers it.
	w.behave(nil)
	w.configure("gate: {control: true}\nconcurrency: 1")
	w.run(Options{}, report.Pass)
	w.spent("m")
	if r := w.run(Options{}, report.Pass); r.Calls.Made > 0 {
		t.Errorf("running again took %+v", r.Calls)
	}
}

func TestALogBringsItsPairsToAnotherMachine(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.behave(blindTo("sql"))
	r := w.run(Options{}, report.Pass, "has got worse too")
	w.forgetCache()
	w.behave(nil)
	w.spent("m")
	w.expectCalls(w.run(Options{From: []string{r.Log}}, report.Pass, "has got worse too"), 0, r.Calls.Made)
	w.replay("", report.Pass, "has got worse too")
}

func TestAcceptingAControlledRunTakesOnlyTheNewAnswers(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "leak\n")
	failed := w.run(Options{}, report.Fail)
	if r := w.record(Options{From: []string{failed.Log}}, report.Measured); r.Suite().Recall.Value != 0.5 {
		t.Errorf("the accepted recall is %s", r.Suite().Recall)
	}
	if r := w.run(Options{}, report.Pass); r.Calls.Control > 0 {
		t.Errorf("the accepted reviewer took %+v", r.Calls)
	}
}

// switchModel has the reviewer use the model "next".
func (w *world) switchModel() { w.editSettings("openai/m", "openai/next") }

func (w *world) editSettings(from, to string) {
	text, err := os.ReadFile(filepath.Join(w.dir, config.FileName))
	w.check(err)
	w.write(config.FileName, strings.Replace(string(text), from, to, 1))
}

func TestAControlledPassSaysIfNothingCouldBeLost(t *testing.T) {
	w := newWorld(t, 8)
	w.configure("gate: {control: true}")
	w.write("prompt.md", "nothing\n")
	w.record(Options{}, report.Measured)
	w.write("prompt.md", "nothing at all\n")
	w.run(Options{}, report.Pass, "caught too little in the baseline")
}

func TestAPassThatAnUpstreamLossLeftOpenSaysSoAndIsNotKept(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "leak\n")
	w.behave(blindTo("sql"))
	w.run(Options{}, report.Pass, "misses most defects of sql too", "run again once it has recovered")
	w.behave(nil)
	w.run(Options{}, report.Fail, "sql: recall fell")
}

func TestALongFirstPassIsInNoPair(t *testing.T) {
	w := controlled(t, 8)
	w.write("prompt.md", "sql\nleak\nplease\n")
	w.behave(func(model, user string, n int) (int, string) {
		if n > 80 {
			return 0, ""
		}
		return blindTo("sql")(model, user, n)
	})
	w.run(Options{Plan: runlog.Plan{Trials: 10}}, report.Pass)
	w.run(Options{Plan: runlog.Plan{Trials: 12}}, report.Fail, "raise that to 24")
}

func TestTheControlHasItsOwnPrice(t *testing.T) {
	w := controlled(t, 8)
	wantCost := func(r *report.Report, old, next float64) {
		t.Helper()
		want := old*float64(r.Calls.Control) + next*float64(r.Calls.Made-r.Calls.Control)
		if r.Calls.Control == 0 || math.Abs(r.Usage.Cost-want) > 1e-9 {
			t.Errorf("%+v cost %g, want %g", r.Calls, r.Usage.Cost, want)
		}
	}
	w.write("prompt.md", "leak\n")
	w.run(Options{}, report.Fail)
	w.editSettings("call: 0.01", "call: 3")
	wantCost(w.replay("", report.Fail), 3, 3)

	w.switchModel()
	wantCost(w.run(Options{Plan: fresh}, report.Fail), 0.01, 3)
	wantCost(w.replay("", report.Fail), 0.01, 3)
}

func TestACappedRunLeavesEverySuspectOpen(t *testing.T) {
	w := controlled(t, 12)
	w.write("prompt.md", "nothing\n")
	r := w.run(Options{Spending: Spending{Limits: call.Limits{Calls: new(24)}}}, report.Inconclusive)
	for _, f := range r.Fixtures {
		if !f.Undecided {
			t.Errorf("%s is %s", f.Name, f.Status)
		}
	}
	e, err := DryRun(t.Context(), w.open(), runlog.CommandRun, Options{Resume: true})
	w.check(err)
	if made := w.run(Options{Resume: true}, report.Fail).Calls.Made; e.Calls == 0 || e.Calls > made || made > e.MostCalls {
		t.Errorf("resuming took %d calls, and the estimate was %+v", made, e)
	}
}
