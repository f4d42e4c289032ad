package run

import (
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
)

// baselineOf scores the baseline as a run would, and returns the first fixture's tally.
func (w *world) baselineOf(spending Spending) *score.Tally {
	w.t.Helper()
	ss, err := Begin(w.open(), spending)
	w.check(err)
	defer ss.Close()
	b, err := ss.LoadBaseline(config.DefaultName, nil, ss.Suite.Fixtures)
	w.check(err)
	return b.Of(ss.Suite.Fixtures[0]).Tally
}

func TestARememberedScoreEqualsAFreshOneAfterEveryChange(t *testing.T) {
	w := newWorld(t, 0)
	w.fixture("f", "must_flag: [{keywords: sql}]")
	w.behave(always(`[{"file": "f", "line": 3, "category": "db", "severity": "high",
		"message": "sql text is built by hand"}]`))
	w.record(Options{}, report.Measured)
	scores := store.Of(w.dir).Scores()
	entry := filepath.Join(baseline.Folder, "default", "fixtures", "f.yaml")

	var last *score.Tally
	for _, step := range []struct {
		what   string
		change func()
	}{
		{"nothing", func() {}},
		{"a keyword", func() { w.fixture("f", "must_flag: [{keywords: leak}]") }},
		{"a severity", func() { w.fixture("f", "must_flag: [{keywords: sql, severity: critical}]") }},
		{"the lines", func() { w.fixture("f", "must_flag: [{keywords: sql, file: f, lines: 1}]") }},
		{"the tolerance", func() { w.configure("match: {line_tolerance: 0}") }},
		{"a category", func() { w.fixture("f", "must_flag: [{keywords: sql, category: security}]") }},
		{"an alias", func() { w.configure("match: {aliases: {security: [db]}}") }},
		{"an answer", func() {
			text, err := os.ReadFile(filepath.Join(w.dir, entry))
			w.check(err)
			w.write(entry, strings.Replace(string(text), "sql text", "the text", 1))
		}},
	} {
		step.change()
		withMemo := []*score.Tally{w.baselineOf(Spending{}), w.baselineOf(Spending{})}
		if kept, err := os.ReadDir(scores); len(kept) == 0 {
			t.Fatalf("nothing was remembered: %v", err)
		}
		w.check(os.Rename(scores, scores+".aside"))
		fresh := w.baselineOf(Spending{Offline: true})
		w.check(os.Rename(scores+".aside", scores))
		if !reflect.DeepEqual(withMemo[0], fresh) || !reflect.DeepEqual(withMemo[1], fresh) {
			t.Errorf("after %s changed: remembered %+v, fresh %+v", step.what, withMemo, fresh)
		}
		if reflect.DeepEqual(fresh, last) {
			t.Errorf("%s changed no score, so this step proves nothing", step.what)
		}
		last = fresh
	}
}

func TestARememberedScoreDoesNotOutliveItsJudge(t *testing.T) {
	w := newWorld(t, 0)
	w.fixture("f", "must_flag: [{keywords: sql injection}]")
	w.behave(func(model, _ string, _ int) (int, string) {
		return http.StatusOK, map[string]string{"m": finding("There is no sql injection here."), "yes": "yes",
			"no": "no"}[model]
	})
	w.record(Options{}, report.Measured)
	for _, judge := range []string{"yes", "no", "yes"} {
		w.configure("judge: {model: openai/" + judge + ", base_url: '" + w.url + "'}")
		for range 3 {
			r, err := Test(t.Context(), w.open(), Options{})
			w.check(err)
			if caught := r.Suite().Before.Value == 1; caught != (judge == "yes") {
				t.Errorf("with a judge that says %s, the baseline's recall is %s", judge, r.Suite().Before)
			}
		}
	}
}
