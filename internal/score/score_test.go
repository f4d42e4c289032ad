package score_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

const secret = "sk-0123456789abcdefghij"

// TestMain lets the test binary serve as a judge's command.
func TestMain(m *testing.M) {
	if manner := os.Getenv("JUDGE_MANNER"); manner != "" {
		os.Exit(actAsJudge(manner))
	}
	os.Exit(m.Run())
}

// actAsJudge says yes to comments that have the word "rows".
func actAsJudge(manner string) int {
	input, _ := io.ReadAll(os.Stdin)
	var question struct {
		Review   string
		Comments []struct{ Text string }
		Pairs    []struct{ ID, Comment int }
	}
	_ = json.Unmarshal(input[strings.LastIndex(string(input), "\n\n"):], &question)
	switch {
	case manner == "crash":
		fmt.Fprintln(os.Stderr, "bad key", os.Getenv("JUDGE_API_KEY"))
		return 1
	case manner == "hang":
		time.Sleep(time.Minute)
	case question.Review != "":
		fmt.Println(`{"findings": [{"first": "anyone can", "last": "all rows", "places": [{"line_start": 2}]}]}`)
		return 0
	}
	var rulings []string
	for _, p := range question.Pairs {
		yes := strings.Contains(question.Comments[p.Comment-1].Text, "rows")
		rulings = append(rulings,
			fmt.Sprintf(`{"id": %d, "reason": %q, "match": %t}`, p.ID, os.Getenv("JUDGE_API_KEY"), yes))
	}
	fmt.Printf(`{"rulings": [%s]}`, strings.Join(rulings, ","))
	return 0
}

func judgeSettings() *config.Judge {
	program, _ := os.Executable()
	return &config.Judge{Command: config.Command{Args: []string{program}}}
}

// newScorer returns one whose judge has an empty cache, and is connected if it has a manner.
func newScorer(t *testing.T, cfg *config.Judge, manner string) (*score.Scorer, *judge.Judge) {
	t.Helper()
	j := judge.Open(cfg, store.Dir(filepath.Join(t.TempDir(), "state")))
	t.Cleanup(func() { _ = j.Close() })
	if manner != "" {
		env := environ.Env{"JUDGE_MANNER=" + manner, "JUDGE_API_KEY=" + secret, "GORACE=atexit_sleep_ms=0"}
		if err := j.Connect(env, 1, call.NewBudget(call.Limits{})); err != nil {
			t.Fatal(err)
		}
	}
	return &score.Scorer{Matcher: match.New(config.Defaults("").Match), Judge: j}, j
}

func newFixture() *fixture.Fixture {
	const patch = "--- a/db.py\n+++ b/db.py\n@@ -0,0 +1,2 @@\n+def find(name):\n+    return run(f'SELECT {name}')\n"
	place := fixture.Place{File: "db.py", Lines: fixture.Lines{Start: 2, End: 2}}
	return &fixture.Fixture{Diff: patch, Files: []string{"db.py"}, Labels: fixture.Labels{
		MustFlag: []fixture.Entry{{Place: place, Description: "SQL injection through the name"}},
	}}
}

func readingOf(messages ...string) (r score.Reading) {
	for _, message := range messages {
		r.Findings = append(r.Findings, review.Finding{File: "db.py", LineStart: 2, Message: message})
	}
	return r
}

var twoComments = readingOf("Add a docstring.", "Anyone can get all rows.")

func TestOneCallSettlesAReviewUntilItsSubjectChanges(t *testing.T) {
	s, j := newScorer(t, judgeSettings(), "answer")
	o, err := s.Score(t.Context(), newFixture(), twoComments)
	if calls, _ := j.Spent(); err != nil || calls != 1 || o.Open() || !o.MustFlag[0].Caught ||
		o.MustFlag[0].Finding != 1 {
		t.Fatalf("%d calls, %+v, %v", calls, o, err)
	}
	if strings.Contains(fmt.Sprint(s.Rulings(&o)), secret) {
		t.Errorf("the key is stored: %v", s.Rulings(&o))
	}
	later, _ := newScorer(t, judgeSettings(), "")
	later.Learn(s.Rulings(&o))
	for name, edit := range map[string]func(*fixture.Fixture){
		"nothing":     func(f *fixture.Fixture) { f.Diff = strings.ReplaceAll(f.Diff, "\n", "\r\n") },
		"change":      func(f *fixture.Fixture) { f.Diff += "+pass\n" },
		"fix":         func(f *fixture.Fixture) { f.Fix = f.Diff },
		"lines":       func(f *fixture.Fixture) { f.MustFlag[0].Lines.Start = 1 },
		"keywords":    func(f *fixture.Fixture) { f.MustFlag[0].Keywords = []string{"inject"} },
		"description": func(f *fixture.Fixture) { f.MustFlag[0].Description += " argument" },
	} {
		f := newFixture()
		edit(f)
		if o := later.Known(f, twoComments); o.Open() != (name != "nothing") {
			t.Errorf("after an edit of %s, open is %t", name, o.Open())
		}
	}
}

func TestARulingOnBareTextsNeedsNoCall(t *testing.T) {
	s, j := newScorer(t, judgeSettings(), "crash")
	f := newFixture()
	key := match.Pair{Description: f.MustFlag[0].Description,
		Message: twoComments.Findings[1].Message}.Key(judgeSettings().Name())
	s.Learn(map[string]match.Ruling{key: {Match: true}})
	o, err := s.Score(t.Context(), f, twoComments)
	if calls, _ := j.Spent(); err != nil || calls != 0 || !o.MustFlag[0].Caught || !s.Rulings(&o)[key].Match {
		t.Errorf("%d calls, %+v, %v", calls, o, err)
	}
}

func TestAReadingTravelsLikeARuling(t *testing.T) {
	unsure := score.Reading{Review: format.Review{Unsure: true},
		Text: "Nice, though on line 2 anyone can get all rows. Ship it."}
	s, _ := newScorer(t, judgeSettings(), "answer")
	o, err := s.Score(t.Context(), newFixture(), unsure)
	if err != nil {
		t.Fatal(err)
	}
	later, _ := newScorer(t, judgeSettings(), "")
	if before := later.Known(newFixture(), unsure); !before.Open() || len(before.Findings) > 0 {
		t.Errorf("with no reading: %+v", before)
	}
	later.Learn(s.Rulings(&o))
	o = later.Known(newFixture(), unsure)
	if o.Open() || !o.MustFlag[0].Caught || o.Findings[0].Message != "anyone can get all rows." {
		t.Errorf("got %+v", o)
	}
}

func TestACommandInTroubleGivesNoVerdict(t *testing.T) {
	for manner, timeout := range map[string]time.Duration{"crash": time.Minute, "hang": 50 * time.Millisecond} {
		cfg := judgeSettings()
		cfg.Timeout = config.Duration(timeout)
		s, _ := newScorer(t, cfg, manner)
		_, err := s.Score(t.Context(), newFixture(), twoComments)
		if err == nil || !strings.Contains(err.Error(), "the judge gave no verdict") ||
			strings.Contains(err.Error(), secret) {
			t.Errorf("%s: got %v", manner, err)
		}
	}
}
