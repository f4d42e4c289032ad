package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// Users have files like those in testdata/format1. Never regenerate them: every
// release has to open them as they are.
func TestFormat1OpensWhole(t *testing.T) {
	w := &world{t: t, dir: t.TempDir()}
	w.check(os.CopyFS(w.dir, os.DirFS("testdata/format1")))
	r := w.replay(filepath.Join(w.dir, "run.jsonl"), report.Fail, "db/sql: recall fell from 100% (10/10) to 0%")
	if r.Calls.Errors != 1 || r.Review.Cost < 0.009 || r.Reviewer.Models[0] != "m-1" || len(r.Changes) != 1 ||
		len(r.Notes) != 1 {
		t.Errorf("got %+v, changes %q, notes %q", r.Run, r.Changes, r.Notes)
	}
	for _, f := range r.Fixtures {
		if f.BeforeTrials != 10 || f.Trials < 2 {
			t.Errorf("%s has %d trials before and %d after", f.Name, f.BeforeTrials, f.Trials)
		}
	}
	if d, err := r.Detail(2); err != nil || len(d.Before) != 2 || d.Before[1].Invalid == "" ||
		!strings.HasSuffix(d.Before[1].Raw, "\n  {\"message\": \"cut") {
		t.Errorf("the invalid answer reads as %+v, %v", d, err)
	}

	// A verdict is still found under its key, and a run under its reviewer's ID.
	stored := baseline.At(w.dir, "default").Read()
	defer stored.Close()
	entry, err := stored.Entry("f")
	w.check(err)
	d, err := r.Detail(1)
	w.check(err)
	pair := match.Pair{
		Description: r.Fixtures[1].Source.MustFlag[0].Description, Message: d.Before[0].Findings[0].Message,
	}
	if !entry.Verdicts[pair.Key("openai/j")].Match {
		t.Errorf("the verdicts are %v", entry.Verdicts)
	}
	s := w.open()
	l, err := s.OpenLog("run.jsonl")
	w.check(err)
	if now, err := snapshot.Take(s.Dir, s.Config.Reviewer, nil, s.Secrets); err != nil || now.ID != l.Config.ID {
		t.Errorf("the reviewer is now %+v, %v", now, err)
	}
}
