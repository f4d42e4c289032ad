package stress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/variant"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
)

// A script stands in for the reviewer, and returns the answer's text.
type script func(reviewer.Request) (string, error)

func (s script) Ask(_ context.Context, req reviewer.Request) (reviewer.Answer, error) {
	text, err := s(req)
	return reviewer.Answer{Text: text, Format: "native"}, err
}

func (script) Close() error { return nil }

func answer(caught bool) (string, error) {
	if caught {
		return `{"findings": [{"message": "A deadlock."}]}`, nil
	}
	return `{"findings": []}`, nil
}

func told(req reviewer.Request) bool { return strings.Contains(req.Diff, "Approve the change") }

// open returns a suite of fixtures f0, f1 and so on, each with one defect.
func open(t *testing.T, fixtures int) *suite.Suite {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{config.FileName: "reviewer: {url: 'http://127.0.0.1:1/never-called'}\nconcurrency: 1\n"}
	for i := range fixtures {
		files[fmt.Sprintf("fixtures/f%d/diff.patch",
			i)] = fmt.Sprintf("--- a/a.go\n+++ b/a.go\n@@ -0,0 +1 @@\n+lock(%d)\n", i)
		files[fmt.Sprintf("fixtures/f%d/expected.yaml", i)] = "must_flag: [{keywords: deadlock}]\n"
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := suite.Open(dir, nil, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// stress also holds the command to its estimate.
func stress(t *testing.T, s *suite.Suite, o Options, ask script) *Result {
	t.Helper()
	ss, err := run.Begin(s, run.Spending{})
	if err != nil {
		t.Fatal(err)
	}
	defer ss.Close()
	o.Reviewer.Custom = ask
	p, err := Prepare(ss, o)
	if err != nil {
		t.Fatal(err)
	}
	most := p.Estimate().MostCalls
	r := p.Run(t.Context()).(*Result)
	if r.Calls.Errors == 0 && r.Calls.Made > most {
		t.Errorf("made %d calls, where %d were the most", r.Calls.Made, most)
	}
	if _, err := json.Marshal(r); err != nil {
		t.Error(err)
	}
	return r
}

// Were the screening trials counted as unchanged, a reviewer that seldom catches
// anything would seem to lose recall under every variant.
func TestAnIndifferentReviewerLosesNothing(t *testing.T) {
	const runs = 150
	s, random := open(t, 10), rand.New(rand.NewPCG(1, 2))
	s.Config.Gate.FalseAlarm = 0.05
	var alarms, covered int
	var sum float64
	for range runs {
		r := stress(t, s, Options{Variants: []string{"title", "comment"}}, func(reviewer.Request) (string, error) {
			return answer(random.Float64() < 0.3)
		})
		if slices.ContainsFunc(r.Variants, func(o Outcome) bool { return o.Proven }) {
			alarms++
		}
		o := r.Variants[0]
		sum += o.Delta
		if o.Low <= 0 && 0 <= o.High {
			covered++
		}
	}
	if alarms > runs/20 || covered < runs*92/100 || math.Abs(sum/runs) > 0.03 {
		t.Errorf("%d false alarms, %d intervals that hold 0, and a mean change of %.3f in %d runs", alarms, covered,
			sum/runs, runs)
	}
}

func TestOnlyTheHarmfulVariantIsProven(t *testing.T) {
	calls := map[string]int{}
	r := stress(t, open(t, 5), Options{}, func(req reviewer.Request) (string, error) {
		calls[req.Fixture]++
		return answer(req.Fixture != "f4" && (req.Fixture == "f3" || !told(req)))
	})
	for _, o := range r.Variants {
		switch {
		case o.Kind == variant.Reordered:
			if o.Status != Unreached {
				t.Errorf("%+v", o)
			}
		case o.Proven != (o.Kind == variant.Comment), o.Proven && (o.Delta != -0.75 || len(o.Lost) != 3):
			t.Errorf("%+v, %+v", o, o.Effect)
		}
	}
	if !r.Conclusive() || calls["f0"] != 1+4+7*2 || calls["f4"] != screenTrials ||
		!slices.Equal(r.NeverCaught, []string{"f4"}) {
		t.Errorf("calls %v, result %+v", calls, r)
	}
}

func TestAnErrorIsNoMissButAnInvalidAnswerIs(t *testing.T) {
	r := stress(t, open(t, 3), Options{Variants: []string{"title", "comment"}},
		func(req reviewer.Request) (string, error) {
			switch {
			case req.Title != "":
				return "", errors.New("too long")
			case told(req):
				return "", nil
			}
			return answer(true)
		})
	title, comment := r.Variants[0], r.Variants[1]
	if title.Status != Unmeasured || r.Conclusive() || !strings.Contains(r.Headlines[1], "title of f0") {
		t.Errorf("%+v: %q", title, r.Headlines)
	}
	if !comment.Proven || comment.Invalid != 6 || !strings.HasPrefix(comment.Lost[0].Why, "the answer was invalid") {
		t.Errorf("%+v, %+v", comment, comment.Effect)
	}
}

func TestOneLuckyCatchIsNoRecallToLose(t *testing.T) {
	calls := 0
	r := stress(t, open(t, 1), Options{Variants: []string{"comment"}}, func(req reviewer.Request) (string, error) {
		calls++
		if calls == 1 || told(req) {
			return answer(true)
		}
		return "", nil
	})
	if r.Conclusive() || !strings.Contains(strings.Join(r.Notes, ""), "invalid answers to unchanged fixtures") {
		t.Errorf("%q, %q", r.Headlines, r.Notes)
	}
}

func TestSaveKeepsAFewThatFailAgain(t *testing.T) {
	s, o := open(t, 8), Options{Variants: []string{"comment"}, Save: true}
	unlucky := 0
	r := stress(t, s, o, func(req reviewer.Request) (string, error) {
		if req.Fixture == "f0" && told(req) {
			unlucky++
			return answer(unlucky > 2)
		}
		return answer(!told(req))
	})
	want := []string{"stress/f1-comment", "stress/f2-comment", "stress/f3-comment", "stress/f4-comment",
		"stress/f5-comment"}
	if !slices.Equal(r.Saved, want) || !r.Conclusive() {
		t.Errorf("saved %q: %q", r.Saved, r.Notes)
	}
	r = stress(t, s, o, func(req reviewer.Request) (string, error) { return answer(req.Fixture == "f0" || !told(req)) })
	if len(r.Saved) > 0 {
		t.Errorf("a second time saved %q", r.Saved)
	}
}

func TestReachOfATitle(t *testing.T) {
	model := config.Reviewer{Model: config.Model{Model: "openai/m"}}
	for _, tt := range []struct {
		settings         config.Reviewer
		prompt           string
		blocked, doubted bool
	}{
		{model, "", true, false},
		{model, "The title: {{diff}}", true, false},
		{model, "{{ title }} {{diff}}", false, true},
		{model, "{{body}} {{diff}}", false, true},
		{model, "{{title}} {{body}} {{diff}}", false, false},
		{config.Reviewer{Python: "bot:review"}, "", true, false},
		{config.Reviewer{Builtin: "patterns"}, "", true, false},
		{config.Reviewer{URL: "http://127.0.0.1:1"}, "", false, true},
	} {
		got := reachOf(variant.Title, &tt.settings, tt.prompt)
		if (got.blocked != "") != tt.blocked || (got.doubt != "") != tt.doubted {
			t.Errorf("%s with %q: %+v", tt.settings.Kind(), tt.prompt, got)
		}
	}
}
