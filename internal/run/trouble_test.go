package run

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
)

func failing(status int, when func(user string, n int) bool) func(string, string, int) (int, string) {
	return func(_, user string, n int) (int, string) {
		if when(user, n) {
			return status, "the prompt is too long: context_length_exceeded"
		}
		return 0, ""
	}
}

func TestErroredTrialsAreReplaced(t *testing.T) {
	w := newWorld(t, 4)
	w.behave(failing(http.StatusBadRequest, func(_ string, n int) bool { return n%8 == 0 }))
	if r := w.record(Options{}, report.Measured); r.Suite().Trials != 40 || r.Calls.Errors != 5 ||
		r.Suite().Recall.Value != 1 {
		t.Errorf("got %+v and %+v", r.Suite(), r.Calls)
	}
}

func TestErrorsNeverPass(t *testing.T) {
	for want, when := range map[string]func(string, int) bool{
		"no answer for 1 of 4 fixtures: sql0": func(user string, _ int) bool { return strings.Contains(user, "sql0") },
		"over 25%":                            func(_ string, n int) bool { return n%3 == 0 },
	} {
		w := newWorld(t, 4)
		w.behave(failing(http.StatusBadRequest, when))
		w.run(Options{Plan: runlog.Plan{Trials: 5}}, report.Inconclusive, want)
		w.replay("", report.Inconclusive, want)
		w.record(Options{}, report.Inconclusive, "the baseline is unchanged")
		if _, err := os.Stat(filepath.Join(w.dir, "baseline")); err == nil {
			t.Error("an incomplete run wrote a baseline")
		}
	}
}

func TestAProvenFailureOutranksErrors(t *testing.T) {
	w := newWorld(t, 2)
	w.write("prompt.md", "sql\n")
	w.behave(failing(http.StatusServiceUnavailable, func(user string, _ int) bool {
		return strings.Contains(user, "sql0")
	}))
	w.run(Options{}, report.Fail, "leak1", "no answer for 1")
}

func TestARejectedKeyOrAnOutageStopsTheRun(t *testing.T) {
	for status, most := range map[int]int{http.StatusUnauthorized: 8, http.StatusServiceUnavailable: 100} {
		w := newWorld(t, 100)
		w.behave(func(string, string, int) (int, string) { return status, "go away" })
		if w.run(Options{}, report.Inconclusive, "stopped: ", "go away"); w.spent("m") > most {
			t.Errorf("status %d: over %d calls", status, most)
		}
	}
}

func TestABudgetKeepsWhatWasMeasuredForResume(t *testing.T) {
	for _, limits := range []call.Limits{{Calls: new(5)}, {Cost: new(0.055)}} {
		w := newWorld(t, 4)
		w.expectCalls(w.run(Options{Plan: runlog.Plan{Trials: 3, Fresh: true}, Spending: Spending{Limits: limits}},
			report.Inconclusive, "budget"), 5, 0)
		w.replay("", report.Inconclusive, "budget")
		w.expectCalls(w.run(Options{Resume: true}, report.Pass), 7, 5)
		w.replay("", report.Pass)
	}
}

func TestABudgetThatEndsOnASuspicionIsNoPass(t *testing.T) {
	w := newWorld(t, 6)
	w.record(Options{}, report.Measured)
	w.behave(func(_, user string, _ int) (int, string) {
		if strings.Contains(user, "sql0") {
			return http.StatusOK, clean
		}
		return 0, ""
	})
	w.run(Options{Spending: Spending{Limits: call.Limits{Calls: new(12)}}}, report.Inconclusive,
		"prove or dismiss a drop in sql0")
	w.run(Options{Resume: true}, report.Fail, "sql0: recall fell")
}

func TestAnInterruptIsInconclusive(t *testing.T) {
	w := newWorld(t, 40)
	ctx, cancel := context.WithCancel(t.Context())
	w.behave(func(_, _ string, n int) (int, string) {
		if n == 20 {
			cancel()
		}
		return 0, ""
	})
	r, err := Test(ctx, w.open(), Options{Plan: fresh})
	answered := w.expect(r, err, report.Inconclusive, "interrupted").Suite().Trials
	if r = w.run(Options{Resume: true}, report.Pass); answered < 12 || r.Calls.Cached != answered ||
		r.Calls.Made != 40-answered {
		t.Errorf("after %d answers, resuming took %+v", answered, r.Calls)
	}
}

func TestEqualChangesDoNotShareAnswers(t *testing.T) {
	w := newWorld(t, 1)
	w.run(Options{}, report.Pass)
	w.spent("m")
	w.check(os.CopyFS(filepath.Join(w.dir, "fixtures", "twin"), os.DirFS(filepath.Join(w.dir, "fixtures", "sql0"))))
	w.expectCalls(w.run(Options{}, report.Pass), 1, 1)
}

func TestADamagedBaselineStopsARunButCanBeRecordedAgain(t *testing.T) {
	w := newWorld(t, 2)
	w.record(Options{}, report.Measured)
	w.spent("m")
	w.write("baseline/default/fixtures/sql0.yaml", "version: 1\n<<<<<<< HEAD\n")
	if _, err := Test(t.Context(), w.open(), Options{}); err == nil || !strings.Contains(err.Error(),
		"merge conflict") || !strings.HasSuffix(err.Error(), " sql0") || w.spent("m") != 0 {
		t.Errorf("got %v", err)
	}
	w.record(Options{}, report.Measured)
	w.run(Options{}, report.Pass)

	w.write("baseline/default/fixtures/sql0.yaml", "version: 2\n")
	if _, err := Record(t.Context(), w.open(), Options{}); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer baseline was not left alone: %v", err)
	}
}

// One branch records all anew while another adds a fixture. Git merges them
// cleanly, and drops the configuration that the added entry names.
func TestAMergeThatLosesAConfigurationNamesWhatToRecord(t *testing.T) {
	w := newWorld(t, 3)
	w.record(Options{}, report.Measured)
	added, err := os.ReadFile(filepath.Join(w.dir, "baseline/default/fixtures/leak1.yaml"))
	w.check(err)
	w.write("prompt.md", "leak\nsql\n")
	w.record(Options{}, report.Measured)
	w.write("baseline/default/fixtures/leak1.yaml", string(added))
	if _, err := Test(t.Context(), w.open(), Options{}); err == nil ||
		!strings.HasSuffix(err.Error(), suite.Command(w.dir, "baseline", "leak1")) {
		t.Errorf("got %v", err)
	}
}

func TestResumingAFinishedRunMeasuresAgain(t *testing.T) {
	w := newWorld(t, 2)
	w.run(Options{Plan: fresh}, report.Pass)
	w.behave(func(string, string, int) (int, string) { return http.StatusOK, clean })
	w.run(Options{Plan: fresh, Resume: true}, report.Fail, "had finished")
}

func TestDriftExpiresTheCache(t *testing.T) {
	w := newWorld(t, 2)
	w.record(Options{}, report.Measured)
	w.behave(func(string, string, int) (int, string) { return http.StatusOK, clean })
	w.run(Options{Plan: fresh}, report.Fail, "upstream")
	w.record(Options{}, report.Measured, "10/10 → 0/10")
}

func TestShardsErrorsCountInTheMerge(t *testing.T) {
	w := newWorld(t, 1)
	w.behave(failing(http.StatusBadRequest, func(_ string, n int) bool { return n%2 == 1 }))
	log := w.run(Options{Plan: runlog.Plan{Shard: runlog.Shard{Index: 1, Count: 1}}}, report.Inconclusive,
		"over 25%").Log
	w.run(Options{From: []string{log}}, report.Inconclusive, "over 25%")
}

func TestAVariableThatIsOnlyNamedLikeASecretSpoilsNoMatch(t *testing.T) {
	w := newWorld(t, 0)
	w.fixture("f", "must_flag: [{keywords: billing-service}]")
	w.behave(func(string, string, int) (int, string) { return http.StatusOK, finding("billing-service") })
	s, err := suite.Open(w.dir, []string{"SONAR_PROJECT_KEY=billing-service"}, suite.Options{})
	w.check(err)
	r, err := Test(t.Context(), s, Options{})
	w.expect(r, err, report.Pass)
}

func TestRecordingAfterDriftDoesNotReplayTheOldBaseline(t *testing.T) {
	w := newWorld(t, 4)
	w.record(Options{}, report.Measured)
	w.behave(func(string, string, int) (int, string) { return http.StatusOK, clean })
	w.run(Options{}, report.Fail)
	if r := w.record(Options{}, report.Measured); r.Suite().Recall.Count != 0 {
		t.Errorf("recall is %s, with %+v", r.Suite().Recall, r.Calls)
	}
}

func TestAcceptingARunStaysClearOfTheCacheWhenResumed(t *testing.T) {
	w := newWorld(t, 2)
	w.record(Options{}, report.Measured)
	w.behave(func(string, string, int) (int, string) { return http.StatusOK, clean })
	log := w.run(Options{Plan: runlog.Plan{Strict: true}}, report.Fail).Log
	w.record(Options{From: []string{log}, Spending: Spending{Limits: call.Limits{Calls: new(3)}}}, report.Inconclusive)
	if r := w.record(Options{Resume: true}, report.Measured); r.Suite().Recall.Count != 0 {
		t.Errorf("recall is %s, with %+v", r.Suite().Recall, r.Calls)
	}
}
