package run

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// These tests hold the known ways to a false pass, and to a false failure.

// crashing makes a reviewer that errs in four calls of five on the fixtures whose names
// start with prefix.
func crashing(prefix string) func(model, user string, n int) (int, string) {
	var mu sync.Mutex
	calls := map[string]int{}
	return failing(http.StatusBadRequest, func(user string, _ int) bool {
		mu.Lock()
		defer mu.Unlock()
		calls[user]++
		return strings.Contains(user, "+"+prefix) && calls[user]%5 != 0
	})
}

func always(text string) func(model, user string, n int) (int, string) {
	return func(string, string, int) (int, string) { return http.StatusOK, text }
}

func TestErrorsCountUntilNewCallsShowThatTheyHaveStopped(t *testing.T) {
	for name, again := range map[string]Options{"the same command": {}, "resume": {Resume: true}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 12)
			w.record(Options{}, report.Measured)
			w.behave(crashing("sql"))
			w.run(Options{}, report.Inconclusive, "over 25%", "the prompt is too long")
			for range 5 {
				w.run(again, report.Inconclusive, "from earlier runs")
				w.replay("", report.Inconclusive, "from earlier runs")
			}
			w.behave(nil)
			w.spent("m")
			w.expectCalls(w.run(again, report.Pass), 12, 12)
			w.replay("", report.Pass)
			w.expectCalls(w.run(Options{}, report.Pass), 0, 24)
		})
	}
}

func TestErrorsThatWereAllReplacedStillNeedNewCalls(t *testing.T) {
	w := newWorld(t, 4)
	w.configure("concurrency: 1")
	w.behave(failing(http.StatusBadRequest, func(_ string, n int) bool { return n%3 == 0 }))
	five := Options{Plan: runlog.Plan{Trials: 5}}
	w.run(five, report.Inconclusive, "over 25%")
	w.run(Options{Plan: five.Plan, Spending: Spending{Limits: call.Limits{Calls: new(0)}}}, report.Inconclusive,
		"earlier")
	w.behave(nil)
	if r := w.run(five, report.Pass); r.Calls.Made == 0 || r.Calls.Made > 6 {
		t.Errorf("it passed on %+v", r.Calls)
	}
}

func TestAFewErrorsCostNoCallLater(t *testing.T) {
	w := newWorld(t, 12)
	w.behave(failing(http.StatusBadRequest, func(_ string, n int) bool { return n == 3 }))
	w.run(Options{}, report.Pass)
	w.spent("m")
	w.expectCalls(w.run(Options{}, report.Pass), 0, 12)
}

func TestAFixtureThatMostlyErrsIsAFinding(t *testing.T) {
	w := newWorld(t, 60)
	w.fixture("sql_hard", "must_flag: [{keywords: sql}]")
	w.record(Options{}, report.Measured)
	w.behave(crashing("sql_hard"))
	for range 3 {
		r := w.run(Options{}, report.Inconclusive, "no answer in most trials of sql_hard")
		if f := r.Fixtures[60]; f.Status != report.Errored || !strings.Contains(f.Explain(), "too long") {
			t.Errorf("%s: %s %s", f.Name, f.Status, f.Explain())
		}
	}
	// Once a baseline has accepted that, it is no news.
	w.record(Options{Plan: fresh}, report.Measured)
	w.run(Options{}, report.Pass)
}

func TestAnOutageOfAnswersIsNotKept(t *testing.T) {
	for name, again := range map[string]Options{"the same command": {}, "resume": {Resume: true}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 6)
			w.record(Options{}, report.Measured)
			w.behave(always(""))
			r := w.run(Options{}, report.Fail, "invalid answers rose")
			for _, step := range r.Next {
				if strings.Contains(step.Command, "baseline") {
					t.Errorf("it advises accepting the outage: %v", step)
				}
			}
			w.record(Options{Plan: fresh}, report.Inconclusive, "60 of 60 answers were invalid",
				"the baseline is unchanged")
			w.record(Options{From: []string{r.Log}}, report.Inconclusive, "were invalid")
			w.behave(nil)
			w.run(again, report.Pass)
			w.record(again, report.Measured, "unchanged for 6 fixtures")
		})
	}
}

func TestRunningAgainDoesNotWeedOutInvalidAnswers(t *testing.T) {
	w := newWorld(t, 20)
	w.configure("concurrency: 1")
	w.record(Options{}, report.Measured)
	w.behave(func(_, _ string, n int) (int, string) {
		if n%3 == 0 {
			return http.StatusOK, "{"
		}
		return 0, ""
	})
	for range 4 {
		w.run(Options{}, report.Fail, "invalid answers rose")
	}
	w.record(Options{}, report.Inconclusive, "where the baseline has 0 of 200", "delete")
}

func TestFarMoreNoiseFails(t *testing.T) {
	repeat := func(message string, n int) string {
		one := fmt.Sprintf(`{"message": %q}`, message)
		return `{"findings": [` + strings.Join(slices.Repeat([]string{one}, n), ",") + `]}`
	}
	for labels, want := range map[string]string{
		"must_flag: [{keywords: sql}]": "duplicate and unlabelled comments rose from 0.0 to 29.0 a review",
		"title: clean":                 "comments on a clean change rose from 1.0 to 30.0 a review",
	} {
		w := newWorld(t, 0)
		for i := range 6 {
			w.fixture(fmt.Sprint("f", i), labels)
		}
		w.behave(always(repeat("sql", 1)))
		w.record(Options{}, report.Measured)
		w.behave(always(repeat("sql", 30)))
		if r := w.run(Options{}, report.Fail, want); r.Fixtures[0].Status != report.Failed {
			t.Errorf("no fixture tells of it: %+v", r.Fixtures[0])
		}
	}
}

func TestAFieldThatTheBaselineGaveIsNotWaived(t *testing.T) {
	const withSeverity = "1. [P1] `f:1` This is open to sql injection."
	const without = "1. `f:1` This is open to sql injection."
	for before, want := range map[string]report.Verdict{withSeverity: report.Fail, without: report.Pass} {
		w := newWorld(t, 0)
		reviewer := "{model: openai/m, prompt: prompt.md, output: text, base_url: '" + w.url + "'}"
		w.write("reviewtest.yaml", "reviewer: "+reviewer)
		for i := range 4 {
			w.fixture(fmt.Sprint("f", i), "must_flag: [{keywords: sql injection, severity: high}]")
		}
		w.behave(always(before))
		if r := w.record(Options{}, report.Measured); r.Suite().Recall.Value != 1 {
			t.Fatalf("the baseline's recall is %s", r.Suite().Recall)
		}
		w.behave(always(without))
		w.run(Options{}, want)
	}
}

func TestALossThatCannotBeTestedIsNoPass(t *testing.T) {
	w := newWorld(t, 8)
	w.write("reviewtest.yaml", "reviewer: {recorded: answers}")
	answer := func(text string) {
		for _, f := range w.open().Fixtures {
			w.write("answers/"+f.Name+".json", text)
		}
	}
	w.write("answers/none.json", clean)
	answer(finding("sql and leak"))
	w.record(Options{}, report.Measured)
	w.run(Options{}, report.Pass)
	answer(clean)
	w.run(Options{}, report.Inconclusive, "fell from 100% (8/8) to 0% (0/8)", "too few trials to test that")
}

func TestADraftDecidesNothing(t *testing.T) {
	w := newWorld(t, 2)
	w.fixture("draft", "draft: true\nmust_flag: [{keywords: race, tags: sql}]")
	w.configure("gate: {min_recall: {sql: 0.9}}")
	r := w.run(Options{}, report.Pass, "1 draft left out", "reviewtest mine")
	if f := r.Fixtures[0]; !f.Draft || f.Trials == 0 || f.MustFlag[0].Caught != 0 || r.Suite().Recall.Value != 1 ||
		r.Suite().Fixtures != 2 {
		t.Errorf("%+v in %+v", f, r.Suite())
	}
	w.record(Options{}, report.Measured, "1 draft", "30 trials of 3 fixtures")
	w.behave(failing(http.StatusBadRequest, func(user string, _ int) bool { return strings.Contains(user, "+draft") }))
	w.run(Options{Plan: fresh}, report.Pass)
	w.replay("", report.Pass)
	w.record(Options{Plan: fresh}, report.Measured, "of 2 fixtures")
	w.behave(nil)
	w.run(Options{Plan: runlog.Plan{Filter: fixture.Filter{Names: []string{"draft"}}}}, report.Inconclusive,
		"every fixture is a draft")
}

func TestAStoppedRunShowsWhatIsUndecided(t *testing.T) {
	w := newWorld(t, 6)
	w.record(Options{}, report.Measured)
	w.write("prompt.md", "leak\n")
	r := w.run(Options{Spending: Spending{Limits: call.Limits{Calls: new(9)}}}, report.Inconclusive)
	for _, f := range r.Fixtures {
		if open := strings.HasPrefix(f.Name, "sql"); f.Undecided != open || (f.Status == report.Passed) == open {
			t.Errorf("%s is %s, undecided: %v", f.Name, f.Status, f.Undecided)
		}
	}
	if diffs := r.Diffs(); len(diffs) != 1 || diffs[0].File != "prompt.md" || diffs[0].Hunks[0].Lines[0].Op != '-' {
		t.Errorf("the diffs are %+v", diffs)
	}
}

func TestAnOutageLeavesBothSidesOverTheSameFixtures(t *testing.T) {
	w := newWorld(t, 6)
	w.write("prompt.md", "leak\n")
	w.record(Options{}, report.Measured)
	w.behave(failing(http.StatusServiceUnavailable, func(user string, _ int) bool {
		return strings.Contains(user, "+sql")
	}))
	r := w.run(Options{}, report.Inconclusive)
	if all := r.Suite(); all.Before.Value != 1 || all.Recall.Value != 1 || !strings.Contains(r.Headlines[0], "503") {
		t.Errorf("%s before, %s now: %q", all.Before, all.Recall, r.Headlines)
	}
}

func TestErrorsComeWithALogToAnotherMachine(t *testing.T) {
	for name, shard := range map[string]runlog.Shard{"a whole run": {}, "a shard": {Index: 1, Count: 1}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 12)
			w.record(Options{}, report.Measured)
			w.behave(crashing("sql"))
			r := w.run(Options{Plan: runlog.Plan{Shard: shard}}, report.Inconclusive, "over 25%")
			for range 3 {
				w.forgetCache()
				r = w.run(Options{From: []string{r.Log}}, report.Inconclusive, "over 25%")
				w.replay("", report.Inconclusive, "over 25%")
			}
			w.behave(nil)
			w.run(Options{From: []string{r.Log}}, report.Pass)
		})
	}
}

func TestANewDraftIsNotSaidToBeUnderTheStrictRule(t *testing.T) {
	w := newWorld(t, 2)
	w.record(Options{}, report.Measured)
	w.fixture("other", "draft: true\nmust_flag: [{keywords: race}]")
	r := w.run(Options{}, report.Pass, "1 draft left out")
	if notes := strings.Join(r.Notes, "\n"); strings.Contains(notes, "has to hold") || len(r.Next) > 0 {
		t.Errorf("it says %q, and advises %v", notes, r.Next)
	}
}

func TestAnotherReviewersRunIsNotResumed(t *testing.T) {
	w := newWorld(t, 8)
	w.record(Options{}, report.Measured)
	w.run(Options{Spending: Spending{Limits: call.Limits{Calls: new(15)}}}, report.Inconclusive, "budget")
	w.write("prompt.md", "leak\n")
	r := w.run(Options{Resume: true}, report.Fail, "the reviewer has changed since the last run")
	if r.Calls.Cached > 0 {
		t.Errorf("it took %+v", r.Calls)
	}
}
