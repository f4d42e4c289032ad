package calibrate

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

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestKappa(t *testing.T) {
	for c, want := range map[Confusion]string{
		{20, 5, 10, 15}: "0.4",
		{3, 0, 0, 4}:    "1",
		{0, 2, 2, 0}:    "-1",
		{3, 1, 0, 0}:    "0",
		{3, 0, 0, 0}:    "none",
		{}:              "none",
	} {
		got := "none"
		if k := c.kappa(); k != nil {
			got = fmt.Sprint(*k)
		}
		if got != want {
			t.Errorf("kappa of %+v = %s, want %s", c, got, want)
		}
	}
}

func TestReadFileErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no expectations",
		"\n{":                                   "cases:2: not a labelled review",
		"[]":                                    "cases:1: not a labelled review",
		`{"findings": []}`:                      "cases:1: not a labelled review",
		`{"findings": [{}]}`:                    `"findings" has the wrong type`,
		`{"expectations": [{"matched": null}]}`: `expectation 1 has no "description"`,
		`{"expectations": [{"description": "d"}]}`:                                   `"matched" must be null or`,
		`{"findings": ["f"], "expectations": [{"description": "d", "matched": 1}]}`:  "(1 here)",
		`{"findings": ["f"], "expectations": [{"description": "d", "matched": -1}]}`: "(1 here)",
	} {
		if _, err := ReadFile(write(t, t.TempDir(), "cases", text)); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestWithExamples(t *testing.T) {
	review := func(pr string, matched int, findings ...string) Case {
		return Case{PR: pr, Findings: findings,
			Expectations: []Expectation{{Expectation: meaning.Expectation{Description: "d"}, Matched: matched}}}
	}
	cases := []Case{review("1", 0, "a"), review("2", 0, "z"), review("1", 1, "b", "c"), review("1", Missed, "d", "e"),
		review("1", 0, "f")}
	var got []string
	for _, c := range WithExamples(cases, 2) {
		got = append(got, fmt.Sprint(c.Expectations[0].Examples, c.Expectations[0].Counterexamples))
	}
	if want := []string{"[c] [d e]", "[] []", "[f] [d e]", "[f a] []", "[a c] []"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if slices.ContainsFunc(cases, hasExamples) {
		t.Error("the input was changed")
	}
}

func TestFromFixturesLeavesEachOut(t *testing.T) {
	f := &fixture.Fixture{Name: "f", Labels: fixture.Labels{MustFlag: []fixture.Entry{
		{Description: "d", Examples: []string{"a", "b"}, Counterexamples: []string{"c"}},
		{Examples: []string{"the only evidence"}},
	}}}
	var got []string
	for _, c := range FromFixtures([]*fixture.Fixture{f}) {
		e := c.Expectations[0]
		got = append(got, fmt.Sprint(c.Findings, e.Matched, e.Examples, e.Counterexamples,
			c.Expectations[1].Unlabelled))
	}
	if want := []string{"[a] 0 [b] [c] true", "[b] 0 [a] [c] true", "[c] -1 [a b] [] true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The second review is uncertain, and the matcher's guess is that it missed.
const reviews = `{"findings": ["save() is not awaited"], "expectations": [{"description": "missing await on save()", "matched": 0}]}
{"findings": ["Missing await on persist()"], "expectations": [{"description": "missing await on save()", "matched": 0}]}
{"findings": ["Rename x"], "expectations": [{"description": "missing await on save()", "matched": null}]}
`

func TestJudge(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		content := `{\"reason\": \"the same call\", \"match\": true}`
		if requests.Add(1) == 1 {
			content = "Hard to say."
		}
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "`+content+`"}, "finish_reason": "stop"}]}`)
	}))
	defer server.Close()
	dir := t.TempDir()
	write(t, dir, "reviewtest.yaml",
		"reviewer: {builtin: patterns}\njudge: {model: openai/j, base_url: '"+server.URL+"'}\n")
	opts := Options{Dir: dir, File: write(t, dir, "cases", reviews), Env: environ.Env{"OPENAI_API_KEY=dummy"}}
	for _, step := range []struct {
		name                  string
		limit                 *int
		calls, errors, caught int
	}{
		{"no budget", new(0), 0, 1, 1},
		{"an unreadable reply", nil, 1, 1, 1},
		{"a verdict", nil, 1, 0, 2},
		{"cached", new(0), 0, 0, 2},
	} {
		opts.Limits = call.Limits{Calls: step.limit}
		r, err := Run(t.Context(), opts)
		if err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		j := r.Judge
		if j.Calls != step.calls || j.Errors != step.errors ||
			j.Confusion != (Confusion{TruePositives: step.caught, TrueNegatives: 1}) {
			t.Errorf("%s: %+v, %+v", step.name, j, j.Confusion)
		}
		if r.Matcher.Confusion.FalseNegatives != 1 || r.Matcher.Uncertain != 1 {
			t.Errorf("%s: offline %+v", step.name, r.Matcher)
		}
	}
}

// The built-in model was fitted on these cases, so this guards against a change
// that was not followed by a new fit. docs/methods/matching.md has the fair figures.
func TestBenchmark(t *testing.T) {
	const path = "../../../../shared/data/matching/cases.jsonl"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the benchmark's cases are not beside the repository")
	}
	r, err := Run(t.Context(), Options{Dir: t.TempDir(), File: path})
	if err != nil {
		t.Fatal(err)
	}
	offline, taught, judged := *r.Matcher.Kappa, *r.WithExamples.Kappa, *r.PerfectJudge.Kappa
	if offline < 0.85 || taught < 0.91 || judged < 0.95 || r.Matcher.Uncertain*10 > r.Matcher.Expectations*3 {
		t.Errorf("kappa %v, with examples %v, with a judge %v on %d", offline, taught, judged, r.Matcher.Uncertain)
	}
}
