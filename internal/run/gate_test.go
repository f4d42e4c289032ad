package run

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
)

func TestARegressionFromBaselineToAcceptance(t *testing.T) {
	w := newWorld(t, 6)
	w.expectCalls(w.record(Options{}, report.Measured), 60, 0)
	w.expectCalls(w.run(Options{}, report.Pass, "could have been missed"), 12, 0)
	w.expectCalls(w.run(Options{}, report.Pass), 0, 12)
	w.expectCalls(w.run(Options{Plan: fresh}, report.Pass), 12, 0)

	w.write("prompt.md", "leak\n")
	r := w.run(Options{}, report.Fail, "sql: recall fell from 100% (30/30) to 0%")
	if len(r.Headlines) != 1 || len(r.Changes) != 1 || !strings.Contains(r.Changes[0], `prompt.md: edited, "-sql"`) {
		t.Errorf("headlines %q, changes %q", r.Headlines, r.Changes)
	}
	for _, f := range r.Fixtures {
		if lost := strings.HasPrefix(f.Name, "sql"); lost != (f.Status == report.Failed) || !lost && f.Trials != 2 ||
			lost && !strings.Contains(f.Explain(), `used to say: "a sql defect"`) {
			t.Errorf("%s is %s after %d trials: %s", f.Name, f.Status, f.Trials, f.Explain())
		}
	}
	paid := w.spent("m")
	if again := w.replay("", report.Fail); !reflect.DeepEqual(again.Regressions, r.Regressions) || w.spent("m") != 0 {
		t.Errorf("the stored run scores differently: %+v", again.Regressions)
	}

	w.expectCalls(w.record(Options{From: []string{r.Log}}, report.Measured, "sql0: entry 1 caught 10/10 → 0/10"),
		60-paid, paid)
	if r := w.run(Options{}, report.Pass); r.Calls.Cached != 0 {
		t.Errorf("%d of the baseline's own answers counted as the run's", r.Calls.Cached)
	}
	w.write("prompt.md", "sql\nleak\nagain\n")
	if r := w.run(Options{}, report.Pass); len(r.Gains) == 0 || !strings.Contains(r.Next[0].Command, "--from") {
		t.Errorf("gains %+v, next %+v", r.Gains, r.Next)
	}
}

func TestEditedLabelsScoreTheBaselineAgainForFree(t *testing.T) {
	w := newWorld(t, 2)
	w.fixture("sql0", "must_flag: [{keywords: injection}]")
	w.record(Options{}, report.Measured)
	w.write("prompt.md", "leak\n")
	w.run(Options{Plan: runlog.Plan{Trials: 10}}, report.Pass)
	w.spent("m")
	w.fixture("sql0", "must_flag: [{keywords: sql}]")
	w.replay("", report.Fail, "sql0: recall fell from 100% (10/10)")
	if n := w.spent("m"); n != 0 {
		t.Errorf("%d calls", n)
	}
}

func TestFixturesWithNoBaselineAreUnderTheStrictRule(t *testing.T) {
	w := newWorld(t, 2)
	w.fixture("hard", "must_flag: [{keywords: never}]")
	w.record(Options{}, report.Measured)
	w.run(Options{}, report.Pass)
	w.run(Options{Plan: runlog.Plan{Strict: true}}, report.Fail, "1 of 3 fixtures failed: hard")

	w.fixture("hard", "title: Edited\nmust_flag: [{keywords: never}]")
	w.fixture("sql_new", "must_flag: [{keywords: sql}]")
	r := w.run(Options{}, report.Fail, "new since the baseline", "edited since the baseline")
	if last := r.Next[len(r.Next)-1].Command; !strings.HasSuffix(last, " hard sql_new") {
		t.Errorf("the next step is %q", last)
	}
	w.spent("m")
	w.expectCalls(w.record(Options{Plan: runlog.Plan{Filter: fixture.Filter{Names: []string{"hard", "sql_new"}}}},
		report.Measured), 20, 0)
	w.run(Options{}, report.Pass, "no regression in 4 fixtures")
}

func TestNoiseAndInvalidAnswersAreRegressions(t *testing.T) {
	for want, text := range map[string]string{
		"forbidden finding rose":          finding("naming"),
		"comments on a clean change rose": finding("hm"),
		"invalid answers rose":            `{"findings": [`,
	} {
		w := newWorld(t, 0)
		w.fixture("fine", "must_not_flag: [{keywords: naming}]")
		w.record(Options{}, report.Measured)
		w.behave(func(string, string, int) (int, string) { return http.StatusOK, text })
		if r := w.run(Options{}, report.Fail, want, "upstream"); r.Fixtures[0].Explain() == "" {
			t.Errorf("%s: the fixture has no explanation", want)
		}
	}
}

func TestAFloorHoldsWhateverTheBaseline(t *testing.T) {
	w := newWorld(t, 6)
	w.write("prompt.md", "leak\n")
	w.record(Options{}, report.Measured)
	w.configure("gate: {min_recall: {sql: 0.8, leak: 0.8}}")
	if r := w.run(Options{}, report.Fail, "under its floor of 80%"); len(r.Floors) != 1 {
		t.Errorf("floors: %+v", r.Floors)
	}
	w.run(Options{Plan: runlog.Plan{Filter: fixture.Filter{Names: []string{"sql0"}}}}, report.Pass)
	w.configure("gate: {min_recall: {sqll: 0.8}}")
	_, err := suite.Open(w.dir, nil, suite.Options{})
	if err == nil || !strings.Contains(err.Error(), `did you mean "sql"?`) {
		t.Errorf("got %v", err)
	}
}

func TestShardsGiveOneVerdict(t *testing.T) {
	w := newWorld(t, 6)
	w.record(Options{}, report.Measured)
	w.write("prompt.md", "leak\n")
	var logs []string
	for i := range 3 {
		logs = append(logs, w.run(Options{Plan: runlog.Plan{Shard: runlog.Shard{Index: i + 1, Count: 3}}}, report.Pass,
			"merging").Log)
	}
	w.check(os.RemoveAll(filepath.Join(w.dir, ".reviewtest", "cache")))
	w.spent("m")
	w.expectCalls(w.run(Options{From: []string{logs[0], logs[2], logs[2]}}, report.Inconclusive,
		"shard 2/3 is missing"), 0, 8)
	if r := w.run(Options{From: logs}, report.Fail, "sql: recall fell"); r.Calls.Cached != 12 {
		t.Errorf("calls: %+v", r.Calls)
	}
	w.write("prompt.md", "other\n")
	if _, err := Test(t.Context(), w.open(), Options{From: logs}); err == nil ||
		!strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
}

func TestCompare(t *testing.T) {
	w := twoModels(t, 12, "")
	r := w.compare("a", "weak", Options{}, report.Measured, "sql: recall fell from 100% (18/18) to 0% (0/18)")
	if d, err := r.Detail(0); err != nil || len(d.Before) != 3 || len(d.After) != 3 || w.spent("m") != 72 {
		t.Errorf("the detail is %+v, %v, after %+v", d, err, r.Calls)
	}
	w.compare(r.Log, r.Other.Log, Options{}, report.Measured, "sql: recall rose")
	if w.spent("m") != 0 {
		t.Error("stored runs cost calls")
	}
	w.compare("a", "a", Options{}, report.Measured, "level with A", "does not show that they are equal")
	if w.spent("m") != 36 {
		t.Error("a reviewer was compared with its own answers")
	}
}

func TestEstimateSpendsNothing(t *testing.T) {
	w := newWorld(t, 4)
	e, err := DryRun(t.Context(), w.open(), runlog.CommandBaseline, Options{})
	w.check(err)
	if _, statErr := os.Stat(filepath.Join(w.dir, ".reviewtest")); e.Calls != 40 || *e.Cost < 0.399 ||
		*e.Cost > 0.401 || statErr == nil || w.spent("m") != 0 {
		t.Errorf("got %+v", e)
	}
	w.run(Options{}, report.Pass)
	if e, err = DryRun(t.Context(), w.open(), runlog.CommandRun, Options{Plan: runlog.Plan{Trials: 3}}); err != nil ||
		e.Calls != 8 || e.Cached != 4 {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestAKnownMissNeverFailsTheGate(t *testing.T) {
	w := newWorld(t, 0)
	w.fixture("sql", "must_flag: [{keywords: sql, known_miss: true}]\nmust_not_flag: [{keywords: naming, "+
		"known_miss: true}]")
	w.record(Options{}, report.Measured)
	w.behave(func(string, string, int) (int, string) { return http.StatusOK, finding("naming") })
	w.run(Options{Plan: runlog.Plan{Trials: 10}}, report.Pass)
}

func TestCountsAddUpToTheirPercentage(t *testing.T) {
	w := newWorld(t, 6)
	w.record(Options{}, report.Measured)
	w.write("prompt.md", "leak\n")
	if got := w.run(Options{}, report.Fail).Suite().Recall; got.String() != "50% (3/6)" {
		t.Errorf("recall is %s", got)
	}
}

func TestFlaggingBothTwinsIsToldWithItsRate(t *testing.T) {
	w := newWorld(t, 1)
	w.fixture("sql0_clean", "twin_of: sql0\nmust_not_flag: [{keywords: sql}]")
	w.run(Options{}, report.Fail, "may be guesses: sql0_clean (in 1 of 1 trial)")
}

func TestComparingStoredRunsLeavesOutAFixtureEditedBetweenThem(t *testing.T) {
	w := newWorld(t, 4)
	old := w.run(Options{}, report.Pass)
	w.write("fixtures/sql0/diff.patch", "--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+sql, edited\n")
	r, err := Compare(t.Context(), w.open(), old.Log, w.run(Options{}, report.Pass).Log, Options{})
	w.expect(r, err, report.Measured, "on these 3 fixtures", "edited since "+old.Log+": sql0")
}

func TestAPassSaysWhenTheCapOnTrialsIsTooLow(t *testing.T) {
	w := newWorld(t, 6)
	w.record(Options{}, report.Measured)
	w.configure("gate: {max_trials: 2}")
	w.run(Options{}, report.Pass, "gate.max_trials is too low")
}

func TestAFloorCostsNoTrialsOutsideItsGroup(t *testing.T) {
	w := newWorld(t, 4)
	w.configure("gate: {min_recall: {sql: 0.5}}")
	w.expectCalls(w.run(Options{}, report.Pass), 2*2+2, 0)
}

func TestTwoConfigurationsAtOnce(t *testing.T) {
	w := newWorld(t, 2)
	ss, err := Begin(w.open(), Spending{})
	w.check(err)
	defer ss.Close()
	rv, err := ss.Pick(Choice{})
	w.check(err)
	sources := map[string]*Source{}
	for _, kind := range []string{"sql", "leak"} {
		v := &mirror.Variant{Settings: *rv.Settings, Files: map[string]mirror.File{"prompt.md": {Text: kind}}}
		sources[kind], err = ss.Connect(rv, Connection{Variant: v})
		w.check(err)
	}
	if sources["sql"].copy == sources["leak"].copy {
		t.Error("two open variants share one copy")
	}
	for kind, src := range sources {
		samples := ss.Samples("test", ss.Suite.Fixtures)
		w.check(src.Fill(t.Context(), samples, []int{1, 1}))
		for _, s := range samples {
			if caught := s.Tally.Trials[0].Caught[0]; caught != strings.HasPrefix(s.Fixture.Name, kind) {
				t.Errorf("with the prompt %q, %s is caught: %v", kind, s.Fixture.Name, caught)
			}
		}
	}
	if calls, _ := ss.Spent(); calls.Made != 4 {
		t.Errorf("the session counts %+v", calls)
	}
}

func TestACorrectedPriceAppliesToStoredAnswers(t *testing.T) {
	w := newWorld(t, 2)
	price := func(input int) {
		w.write("reviewtest.yaml", fmt.Sprintf(
			"reviewer: {model: openai/m, prompt: prompt.md, base_url: %q, price: {input: %d}}", w.url, input))
	}
	price(1)
	log := w.run(Options{}, report.Pass).Log
	price(90)
	e, err := DryRun(t.Context(), w.open(), runlog.CommandRun, Options{Plan: fresh})
	w.check(err)
	compared, err := Compare(t.Context(), w.open(), log, "default", Options{})
	w.check(err)
	replayed := w.replay(log, report.Pass)
	for what, cost := range map[string]float64{
		"estimate": *e.Cost / 2, "report": replayed.Review.Cost, "trend": replayed.History()[0].Cost,
		"cache": w.run(Options{}, report.Pass).Review.Cost, "A": compared.Other.Review.Cost, "B": compared.Review.Cost,
	} {
		if math.Abs(cost-0.09) > 1e-9 {
			t.Errorf("%s: a review costs %g", what, cost)
		}
	}
}
