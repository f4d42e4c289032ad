package page

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/review"
)

func entry(keyword string) fixture.Entry {
	return fixture.Entry{ID: keyword, Keywords: []string{keyword}}
}

// said returns an answer with a finding for each message, scored against f.
func said(f *fixture.Fixture, messages ...string) report.Answer {
	var findings []review.Finding
	for _, message := range messages {
		findings = append(findings, review.Finding{Message: message})
	}
	result := match.New(config.Match{}).Match(f, findings, nil, nil)
	return report.Answer{Count: 1, Raw: strings.Join(messages, "\n"), Outcome: score.Outcome{Result: result}}
}

// saying returns a failed report that has text in every place that can hold any.
func saying(text string) *report.Report {
	f := &fixture.Fixture{Name: text, Diff: text,
		Labels: fixture.Labels{Title: text, Body: text, MustFlag: []fixture.Entry{entry("leak")}}}
	return &report.Report{
		Verdict: report.Fail, Headlines: []string{text}, Notes: []string{text}, Changes: []string{text},
		Run:    report.Run{Reviewer: report.Reviewer{Name: text, Label: text}, Log: text},
		Groups: []report.Group{{Scope: gate.ScopeTag, Name: text}, {Scope: gate.ScopeSuite}},
		Fixtures: []report.Fixture{{
			Name: text, Status: report.Failed, Tags: []string{text}, Trials: 1, Source: f,
			MustFlag: []report.Defect{{ID: text}}, Problems: []report.Problem{{Summary: text, Why: text}},
		}},
		Detail: func(int) (*report.Detail, error) { return &report.Detail{After: []report.Answer{said(f, text)}}, nil },
	}
}

func render(t rapid.TB, r *report.Report) string {
	var out strings.Builder
	if err := Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}

func TestTextAddsNoMarkup(t *testing.T) {
	want := strings.Count(render(t, saying("plain")), "<")
	pieces := []string{"</script>", "<!--", "<script>", "</title>", `"`, "'", "&lt;", "%s", "%", "\x00", "\u2028", "\n",
		"é"}
	property.Check(t, func(t *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "pieces"), "")
		page := render(t, saying(text))
		if got := strings.Count(page, "<"); got != want {
			t.Fatalf("the page has %d opening brackets, want %d", got, want)
		}
		var d detail
		if err := json.Unmarshal([]byte(between(page, `id="fixture-0">`, "</script>")), &d); err != nil ||
			d.Answers[0].Raw != text {
			t.Fatalf("read back %+v, %v", d, err)
		}
	})
}

func TestPolicyAllowsJustThePagesOwnCode(t *testing.T) {
	page := render(t, saying("text"))
	script, style := between(page, "<script>", "</script>"), between(page, "<style>", "</style>")
	want := fmt.Sprintf("default-src 'none'; script-src '%s'; style-src '%s';", digest(script), digest(style))
	if policy := between(page, `Policy" content="`, `"`); !strings.HasPrefix(policy, want) {
		t.Errorf("the policy is %s, want it to start with %s", policy, want)
	}
	unsafe := regexp.MustCompile(`https?:|innerHTML|insertAdjacentHTML|<!--|@import|url\(`)
	if found := unsafe.FindString(script + style); found != "" {
		t.Errorf("the page's code has %q", found)
	}
}

func TestVerdictNeedsNoScript(t *testing.T) {
	r := saying("a & b fell")
	if got := between(render(t, r), "<main>", `id="plain"`); !strings.Contains(got, "<h1>FAIL</h1>") ||
		!strings.Contains(got, "a &amp; b fell") {
		t.Errorf("got %s", got)
	}
	r.Verdict, r.Headlines = report.Measured, nil
	*r.Suite() = report.Group{Scope: gate.ScopeSuite, Fixtures: 1, Trials: 4,
		Recall: report.Rate{Count: 3, Total: 4, Value: 0.75}}
	if got, want := between(render(t, r), "<title>", " ·"),
		"MEASURED: 4 reviews of 1 fixture, with a recall of 75% (3/4)"; got != want {
		t.Errorf("the title is %q, want %q", got, want)
	}
}

func TestUnreadableAnswersAreTold(t *testing.T) {
	r := saying("text")
	r.Detail = func(int) (*report.Detail, error) { return nil, errors.New("the log is gone") }
	if !strings.Contains(render(t, r), `"unread":"the log is gone"`) {
		t.Error("the page does not say so")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestWriteErrorIsReturned(t *testing.T) {
	if err := Write(fullDisk{}, saying("text")); err == nil {
		t.Error("no error")
	}
}

func TestEqualAnswersAreStoredOnce(t *testing.T) {
	r := saying("text")
	f := r.Fixtures[0].Source
	thrice := said(f, "leak")
	thrice.Count = 3
	r.Detail = func(int) (*report.Detail, error) {
		return &report.Detail{Before: []report.Answer{thrice},
			After: []report.Answer{said(f), said(f, "leak"), {Count: 1, Error: "down"}, said(f)}}, nil
	}
	d := detailOf(r, 0)
	if got := rowOf(&r.Fixtures[0], d).Marks; len(d.Answers) != 3 || got != [sideCount]string{"ggg", "mgem"} {
		t.Errorf("%d answers, with the marks %q", len(d.Answers), got)
	}
}

func TestMarks(t *testing.T) {
	known := entry("race")
	known.KnownMiss = true
	two := &fixture.Fixture{Labels: fixture.Labels{MustFlag: []fixture.Entry{entry("leak"), entry("race")},
		MustNotFlag: []fixture.Entry{entry("naming")}, MaxTotalComments: new(3)}}
	excused := &fixture.Fixture{Labels: fixture.Labels{MustFlag: []fixture.Entry{known}}}
	clean := &fixture.Fixture{}
	for _, test := range []struct {
		f      *fixture.Fixture
		answer report.Answer
		want   mark
	}{
		{two, said(two, "leak", "race", "other"), markGood},
		{two, said(two, "leak"), markPartly},
		{two, said(two, "naming"), markMissed},
		{two, said(two, "leak", "race", "naming"), markNoise},
		{two, said(two, "leak", "race", "one", "two"), markNoise},
		{two, report.Answer{Outcome: score.Outcome{Invalid: "cut off"}}, markInvalid},
		{two, report.Answer{Error: "down"}, markError},
		{excused, said(excused), markKnownMiss},
		{excused, said(excused, "race"), markGood},
		{clean, said(clean), markGood},
		{clean, said(clean, "other"), markRemarks},
	} {
		if got := markOf(test.f, &test.answer); got != test.want {
			t.Errorf("%q: got %s, want %s", test.answer.Raw, got, test.want)
		}
	}
}

func TestAFloodOfCommentsKeepsTheHit(t *testing.T) {
	f := &fixture.Fixture{Labels: fixture.Labels{MustFlag: []fixture.Entry{entry("leak")}}}
	flood := said(f, append(strings.Fields(strings.Repeat("other ", mostComments+50)), "leak")...)
	got := answerOf(f, &flood, storage{}, 10)
	if got.LeftOut != 50 || got.Comments[got.Catches[0].Comment].Message != "leak" ||
		!strings.HasSuffix(got.Raw, "bytes left out]") {
		t.Errorf("left out %d; catches %+v; raw %q", got.LeftOut, got.Catches, got.Raw)
	}
}

func TestClipKeepsCharactersWhole(t *testing.T) {
	for n := 4; n < 12; n++ {
		if got := clip("aé😀😀😀", n); !utf8.ValidString(got) {
			t.Errorf("clip to %d gave %q", n, got)
		}
	}
}

func TestExcerpt(t *testing.T) {
	got := excerptOf("diff --git a/old.py b/new.py\nrename from old.py\nrename to new.py\n--- a/old.py\n+++ b/new.py\n"+
		"@@ -7,2 +9,2 @@ def f():\n same\r\n-gone\r\n+come\r\n", nil, leastShare)
	want := excerpt{Files: []file{{
		Path: "new.py", OldPath: "old.py", Note: "renamed from old.py, CRLF", Added: 1, Removed: 1,
		Hunks: []hunk{{Old: 7, New: 9, Section: "def f():", Lines: []string{" same", "-gone", "+come"}}},
	}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestExcerptOfAHugeDiffKeepsThePlacesAndTheirNumbers(t *testing.T) {
	var patch strings.Builder
	for _, name := range []string{"a", "b", "c"} {
		fmt.Fprintf(&patch, "--- /dev/null\n+++ b/%s\n@@ -0,0 +1,2000 @@\n", name)
		for n := range 2000 {
			fmt.Fprintf(&patch, "+%d\n", n+1)
		}
	}
	got := excerptOf(patch.String(), []place{{"c", 1500, 1501}, {"c", 1, 1 << 30}}, leastShare)
	if len(got.Files) != 2 || got.FilesLeftOut != 1 {
		t.Fatalf("%d files, and %d left out", len(got.Files), got.FilesLeftOut)
	}
	top, near := got.Files[0].Hunks[0], got.Files[1].Hunks[0]
	if near.New != 1500-nearby || near.Lines[nearby] != "+1500" || len(near.Lines) != 2+2*nearby {
		t.Errorf("near the place: %+v", near)
	}
	if kept := len(top.Lines) + len(near.Lines); kept > 2*leastShare/lineCost || kept+got.LinesLeftOut != 6000 ||
		got.Files[1].Added != 2000 {
		t.Errorf("kept %d lines, and left out %d", kept, got.LinesLeftOut)
	}
}
