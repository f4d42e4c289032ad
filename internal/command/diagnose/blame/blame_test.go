package blame

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/run/edits"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const usual = "model: openai/big; prompt: a.md"

// A bench is a suite whose model finds the defect if catches says so of the request.
// The model named retired answers only until the suite has a baseline.
type bench struct {
	*testing.T
	dir, url string
}

func newBench(t *testing.T, catches func(request string) bool, fixtures ...string) bench {
	b := bench{T: t, dir: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, answer := string(must(io.ReadAll(r.Body))), `{"findings": []}`
		if _, err := os.Stat(filepath.Join(b.dir, "baseline", "done")); err == nil &&
			strings.Contains(request, "retired") {
			http.NotFound(w, r)
			return
		}
		if catches(request) {
			answer = `{"findings": [{"message": "SQL injection"}]}`
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}, "finish_reason": "stop"}]}`, answer)
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	for _, name := range fixtures {
		b.write("fixtures/"+name+"/diff.patch", "--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+"+name+"\n")
		b.write("fixtures/"+name+"/expected.yaml", "must_flag: [{keywords: injection, tags: ["+name[:1]+"]}]")
	}
	return b
}

func (b bench) write(name, text string) {
	must(0, os.MkdirAll(filepath.Dir(filepath.Join(b.dir, name)), 0o777))
	must(0, os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o666))
}

func (b bench) open(settings, prompt string) *suite.Suite {
	b.write("reviewtest.yaml", "reviewer:\n  "+strings.ReplaceAll(settings, "; ", "\n  ")+"\n  base_url: "+b.url+"\n")
	b.write("a.md", prompt)
	b.write("b.md", prompt)
	return must(suite.Open(b.dir, environ.Env{"TMPDIR=" + b.TempDir()}, suite.Options{}))
}

func (b bench) record(settings, prompt string) {
	must(run.Record(b.Context(), b.open(settings, prompt), run.Options{}))
	b.write("baseline/done", "")
}

func (b bench) blame(settings, prompt string) (r *Result, culprits []edits.Hunk) {
	ss := must(run.Begin(b.open(settings, prompt), run.Spending{}))
	defer ss.Close()
	plan := must(Prepare(b.Context(), ss, diagnose.Options{}, ""))
	most := plan.Estimate().MostCalls
	r = plan.Run(b.Context()).(*Result)
	if r.Calls.Made > most {
		b.Errorf("%d calls, after an estimate of at most %d", r.Calls.Made, most)
	}
	for _, culprit := range r.Culprits {
		culprits = append(culprits, culprit.Hunk)
	}
	return r, culprits
}

func lacks(words ...string) func(string) bool {
	return func(request string) bool {
		return !slices.ContainsFunc(words, func(s string) bool { return strings.Contains(request, s) })
	}
}

// The cases follow each other in one suite, so each meets the others' cached answers.
func TestAModel(t *testing.T) {
	var worse atomic.Bool
	b := newBench(t, func(request string) bool {
		return !worse.Load() &&
			lacks("concise", "small", "temperature")(request)
	}, "f")
	const prompt = "One.\r\nTwo.\r\n"
	b.record(usual, prompt)

	for _, c := range []struct {
		settings, prompt string
		// want is the zero Hunk for a change upstream.
		want edits.Hunk
	}{
		{usual, "One.\r\nA.\r\nBe concise.\r\nB.\r\nTwo.\r\n", edits.Hunk{File: "a.md", Line: 3, Text: "+Be concise."}},
		{"model: openai/big; prompt: " + filepath.Join(b.dir, "b.md"), "One.\nTwo.\nBe concise.",
			edits.Hunk{File: "b.md", Line: 3, Text: "+Be concise."}},
		{usual + "; max_tokens: 99; temperature: 1", "One.\n",
			edits.Hunk{File: "reviewtest.yaml", Line: 5, Text: "+temperature: 1"}},
		{"model: openai/small; prompt: a.md", prompt,
			edits.Hunk{File: "reviewtest.yaml", Line: 2, Text: "-model: openai/big\n+model: openai/small"}},
		{"model: openai/big; prompt: a.md", prompt + "Three.\r\n", edits.Hunk{}},
	} {
		wantVerdict, want := Found, []edits.Hunk{c.want}
		if c.want == (edits.Hunk{}) {
			wantVerdict, want = Upstream, nil
			worse.Store(true)
		}
		r, got := b.blame(c.settings, c.prompt)
		if r.Verdict != wantVerdict || !slices.Equal(got, want) || r.Calls.Made > 40 {
			t.Errorf("%s: got %v after %d calls: %s", c.settings, got, r.Calls.Made, r.Headlines)
		}
	}
}

func TestARetiredModelLeavesTheOtherEditsToTry(t *testing.T) {
	b := newBench(t, lacks("concise", "small"), "f")
	b.record("model: openai/retired; prompt: a.md", "One.\n")

	r, got := b.blame(usual, "One.\nA.\nBe concise.\n")
	if want := []edits.Hunk{{File: "a.md", Line: 3, Text: "+Be concise."}}; !slices.Equal(got, want) ||
		!strings.Contains(strings.Join(r.Notes, ""), "no longer answers") {
		t.Errorf("got %v: %s %s", got, r.Headlines, r.Notes)
	}
	r, _ = b.blame("model: openai/small; prompt: a.md", "One.\nA.\n")
	if r.Verdict != Inconclusive || !strings.Contains(r.Headlines[0], "could not be tried") {
		t.Errorf("with a worse model: %s, %s", r.Verdict, r.Headlines)
	}
}

func TestTheRatesAreThoseOfAllTheCulpritsFixtures(t *testing.T) {
	b := newBench(t, lacks("concise"), "a1", "a2", "b1", "b2")
	b.record(usual, "One.\n")
	r, _ := b.blame(usual, "One.\nBe concise.\n")
	if len(r.Culprits) != 1 || len(r.Culprits[0].Fixtures) != 4 ||
		!strings.Contains(r.Headlines[0], "took a1, a2, b1 and 1 more from") {
		t.Errorf("got %+v: %s", r.Culprits, r.Headlines)
	}
}

func TestAReplayedPassSaysSo(t *testing.T) {
	b := newBench(t, lacks(), "f")
	b.record(usual, "One.\n")
	for _, replayed := range []bool{false, true} {
		r, _ := b.blame(usual, "One.\n")
		if r.Verdict != NoRegression || strings.Contains(strings.Join(r.Notes, ""), "--fresh") != replayed {
			t.Errorf("replayed %v: %s, %s", replayed, r.Verdict, r.Notes)
		}
	}
}

func TestDuplicateDiffsShareTheCacheOfRun(t *testing.T) {
	b := newBench(t, func(string) bool { return true }, "a", "b")
	b.write("fixtures/b/diff.patch", "--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+a\n")
	must(run.Record(b.Context(), b.open(usual, "One."), run.Options{}))
	s := b.open(usual, "Two.")
	paid := must(run.Test(b.Context(), s, run.Options{})).Calls.Made

	ss := must(run.Begin(s, run.Spending{}))
	defer ss.Close()
	r := must(Prepare(b.Context(), ss, diagnose.Options{}, "")).Run(b.Context()).(*Result)
	if r.Verdict != NoRegression || r.Calls.Made != 0 || r.Calls.Cached != paid {
		t.Errorf("after a run of %d calls: %s, %+v", paid, r.Verdict, r.Calls)
	}
}
