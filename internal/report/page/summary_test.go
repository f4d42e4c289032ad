package page

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/review"
)

func TestEachFixtureIsScoredOnce(t *testing.T) {
	r := saying("text")
	r.Fixtures = slices.Repeat(r.Fixtures, 150)
	asked := make([]atomic.Int32, len(r.Fixtures))
	r.Detail = func(i int) (*report.Detail, error) {
		asked[i].Add(1)
		return &report.Detail{}, nil
	}
	render(t, r)
	for i := range asked {
		if n := asked[i].Load(); n != 1 {
			t.Errorf("fixture %d was scored %d times", i, n)
		}
	}
}

func TestAnEditAtTheEndOfALongLineShows(t *testing.T) {
	start := strings.Repeat("word ", mostLine)
	r := saying("text")
	r.Diffs = func() []report.FileDiff {
		return []report.FileDiff{
			{File: "prompt.md", Hunks: diff.Between(start+"always\n", start+"never\n", 3)},
			{File: "model.bin", Note: "not shown"},
		}
	}
	edits := editsOf(r)
	if got := edits[0].Hunks[0].Lines; !slices.Equal(got, []string{"-" + start + "always", "+" + start + "never"}) {
		t.Errorf("the lines are %.40q", got)
	}
	if edits[1].Note != "not shown" {
		t.Errorf("the second file is %+v", edits[1])
	}
}

func TestAnOfferNamesWhatAnExampleCannotMakeUpFor(t *testing.T) {
	e := &fixture.Entry{Category: "sql-injection", Severity: review.High}
	for _, c := range []struct {
		found review.Finding
		lacks []string
		want  string
	}{
		{review.Finding{Category: "security", Severity: review.High}, nil, ""},
		{review.Finding{}, []string{"category", "severity"}, ""},
		{review.Finding{Category: "performance", Severity: review.Low}, nil, "severity: high, category: sql-injection"},
	} {
		if got := strings.Join(unmet(e, match.Finding{Finding: c.found}, c.lacks), ", "); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.found, got, c.want)
		}
	}
}

// BenchmarkWrite measures the page's own cost, apart from scoring: 2,000 fixtures, each with
// twelve distinct answers of 2 KB.
func BenchmarkWrite(b *testing.B) {
	r := saying("text")
	f := r.Fixtures[0].Source
	f.Diff = "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,40 @@\n" + strings.Repeat("+total += price(item)\n", 40)
	var answers []report.Answer
	for n := range 12 {
		message := fmt.Sprint(n, strings.Repeat(" The cursor stays open.", 17))
		answers = append(answers, said(f, slices.Repeat([]string{message}, 5)...))
	}
	r.Fixtures = slices.Repeat(r.Fixtures, 2000)
	r.Detail = func(int) (*report.Detail, error) {
		return &report.Detail{Before: answers[:10], After: answers[10:]}, nil
	}
	b.ReportAllocs()
	for b.Loop() {
		if err := Write(io.Discard, r); err != nil {
			b.Fatal(err)
		}
	}
}
