package run

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

func TestPrecision(t *testing.T) {
	w := newWorld(t, 2)
	sorted := Options{Plan: runlog.Plan{Precision: true, Trials: 2}}
	if _, err := Test(t.Context(), w.open(), sorted); err == nil || !strings.Contains(err.Error(), "needs a judge") {
		t.Errorf("without a judge: %v", err)
	}
	w.configure("concurrency: 1\njudge: {model: openai/j, base_url: '" + w.url + "'}")
	w.behave(func(model, _ string, _ int) (int, string) {
		if model == "j" {
			return http.StatusOK, `{"comments": [{"id": 1, "reason": "It is.", "merit": "right"},
				{"id": "2", "merit": "Nit"}, {"id": 3, "merit": "wrong"}]}`
		}
		return http.StatusOK, `[{"message": "sql leak"}, {"message": "A race."},
			{"message": "Rename."}, {"message": "Slow."}]`
	})

	// The gate's calls come first, and the verdict does not wait for the rest.
	capped := sorted
	capped.Spending.Limits.Calls = new(5)
	r := w.run(capped, report.Pass, "did not sort all")
	if line := r.PrecisionLine(); !strings.Contains(line, "38% to 75%") || !strings.Contains(line, "6 unsorted") {
		t.Errorf("under a cap: %s", line)
	}
	want := report.Precision{Value: 0.5, Right: 4, Nit: 4, Wrong: 4}
	r = w.run(sorted, report.Pass)
	if *r.Precision != want || w.spent("j") != 2 ||
		!strings.Contains(r.PrecisionLine(), "50% of 16 findings, model-labelled") {
		t.Errorf("%+v: %s", r.Precision, r.PrecisionLine())
	}

	// The log alone holds the rulings.
	w.check(os.RemoveAll(filepath.Join(w.dir, store.Folder, "verdicts")))
	r = w.replay("", report.Pass)
	d, err := r.Detail(0)
	w.check(err)
	if *r.Precision != want || d.After[0].Merits[1] != (match.Ruling{Merit: match.Right, Reason: "It is."}) {
		t.Errorf("from the log: %+v, %+v", r.Precision, d.After[0].Merits)
	}
}
