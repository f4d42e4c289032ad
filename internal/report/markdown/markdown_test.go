package markdown

import (
	"bytes"
	"flag"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/review"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func rate(count, total int) report.Rate {
	value := float64(count) / float64(total)
	return report.Rate{Count: count, Total: total, Value: value, Low: value * 0.8, High: min(1, value*1.2)}
}

// sample returns a report with n items in each list, and every text that is not
// ours passed through say.
func sample(n int, compare bool, say func(string) string) *report.Report {
	run := report.Run{
		Reviewer: report.Reviewer{
			Name: say("main"), Label: say("openai/gpt-4.1")}, Calls: report.Calls{Made: 30, Cached: 12, Errors: 2},
		Usage: call.Usage{Input: 9000, Output: 1200, Cost: 0.25}, Review: call.Usage{Input: 300, Output: 40},
		Latency: report.Latency{Median: 900, P95: 2100},
	}
	r := &report.Report{Verdict: report.Fail, Run: run, Against: &report.Against{}}
	for i := range n {
		numbered := func(s string) string { return fmt.Sprint(say(s), i) }
		loss := report.Shift{
			Scope: gate.ScopeCategory, Name: numbered("sql"), Metric: gate.Recall, Before: 1, After: 0.6,
			BeforeRate: rate(50, 50), AfterRate: rate(18, 30),
			Fixtures: slices.Repeat([]string{say("raw_query")}, min(n, 20)), Headline: true,
			Summary: numbered("recall fell in sql"),
		}
		gain := report.Shift{
			Scope: gate.ScopeTag, Name: numbered("async"), Metric: gate.Recall, Before: 0.2, After: 0.9,
			BeforeRate: rate(4, 20), AfterRate: rate(9, 10),
			Headline: true, Summary: numbered("recall rose in async"),
		}
		r.Headlines, r.Regressions, r.Gains = append(r.Headlines, loss.Summary), append(r.Regressions, loss),
			append(r.Gains, gain)
		r.Ungated = append(r.Ungated, report.Shift{Headline: true, Summary: numbered("noise rose in go")})
		r.Suspicions = append(r.Suspicions, report.Shift{
			Headline: true, Summary: numbered("recall may have fallen in xss"),
		})
		for _, s := range []report.Shift{gain, loss} {
			r.Groups = append(r.Groups, report.Group{
				Scope: s.Scope, Name: s.Name, Fixtures: 5, Recall: s.AfterRate, Before: s.BeforeRate,
			})
			r.Differences = append(r.Differences, report.Difference{Shift: s, Delta: s.After - s.Before,
				Low: s.After - s.Before - 0.1, High: s.After - s.Before + 0.1, Proven: true})
		}
		r.Changes, r.Notes = append(r.Changes, numbered("prompt.md: edited at line ")),
			append(r.Notes, numbered("note "))
		r.Next = append(r.Next, report.Step{Why: "To find the edit that did it", Command: say("reviewtest blame")})
		r.Against.Edits = append(r.Against.Edits, report.Edit{
			File: say("fixtures/xss/expected.yaml"), Summary: numbered("known_miss added to entry "),
		})
		said := &review.Finding{File: say("db.py"), Category: say("style"), Message: say("Rename this.")}
		problem := report.Problem{Summary: numbered("missed must_flag entry "), Expected: say("security at db.py"),
			Before: said, Closest: said, Said: said, Why: say("its category is style")}
		r.Fixtures = append(r.Fixtures, report.Fixture{Name: numbered("raw_query_"), Status: report.Failed,
			Problems: slices.Repeat([]report.Problem{problem}, min(n, 5))})
		for _, name := range []string{"slow_", "slower_"} {
			r.Fixtures = append(r.Fixtures, report.Fixture{Name: numbered(name), Status: report.Errored,
				Problems: []report.Problem{{Summary: "no answer", Why: numbered("HTTP 50")}}})
		}
	}
	r.Groups = append(r.Groups, report.Group{Scope: gate.ScopeSuite, Fixtures: 10, Recall: rate(27, 40),
		Before: rate(54, 70), Findings: score.Roles{Hit: 27, Unlabelled: 3}})
	if compare {
		r.Verdict, r.Other = report.Measured, &run
	}
	return r
}

func render(r *report.Report) string {
	var b strings.Builder
	_ = Write(&b, r) // a Builder takes it all
	return b.String()
}

func asIs(s string) string { return s }

func TestGolden(t *testing.T) {
	pass := &report.Report{
		Verdict: report.Pass, Headlines: []string{"2 fixtures passed"},
		Run:     report.Run{Reviewer: report.Reviewer{Name: "default", Label: "python bot:review"}},
		Against: &report.Against{Unchecked: "this clone is too shallow"},
		Groups:  []report.Group{{Scope: gate.ScopeSuite, Fixtures: 2, Recall: rate(2, 2)}},
	}
	comparison := sample(1, true, asIs)
	comparison.Against, comparison.Fixtures = nil, nil
	for name, r := range map[string]*report.Report{"fail": sample(1, false, asIs), "compare": comparison,
		"pass": pass} {
		path, got := filepath.Join("testdata", name+".md"), render(r)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || got != string(want) {
			t.Errorf("%s differs (%v); got:\n%s", path, err, got)
		}
	}
}

func TestAnySizeFitsAComment(t *testing.T) {
	for _, filler := range []string{"", "a", "😀", "|@", "`", "|😀@"} {
		long := strings.Repeat(filler, 450)
		for _, compare := range []bool{false, true} {
			page := render(sample(40, compare, func(s string) string { return s + long }))
			closed := strings.Count(page, "<details") == strings.Count(page, "</details>")
			if len(page) > MaxBytes || !utf8.ValidString(page) || !closed {
				t.Errorf("filled with %q, the page is broken, or too long at %d bytes", filler, len(page))
			}
			for _, kept := range []string{"- **recall fell in sql", "40 fixtures failed", "**Next**", "replayed"} {
				if !strings.Contains(page, kept) {
					t.Errorf("filled with %q, the page lacks %q", filler, kept)
				}
			}
		}
	}
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	page := render(sample(1000, false, asIs))
	for _, want := range []string{
		"note 9\n- … and 990 more\n", "entry 24\n> - … and 975 more\n", "| … and 1988 more |",
		"`raw_query` and 12 more", "  - … and 2 more",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
}

// Whatever the texts are, the page has the same elements, and outside code nothing
// that GitHub makes a link of.
func TestTextStaysText(t *testing.T) {
	var (
		rawHTML = goldmark.WithRendererOptions(renderer.WithUnsafe())
		github  = goldmark.New(goldmark.WithExtensions(extension.GFM), rawHTML)
		tag     = regexp.MustCompile(`<[^>]*>`)
		code    = regexp.MustCompile(`<code>.*?</code>`)
		live    = regexp.MustCompile(`(?i)@\w|#\d|gh-\d|://|www\.|\x1b`)
	)
	property.Check(t, func(t *rapid.T) {
		hostile := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
			"a", " ", "\n", "\n\n", "\r", "\\", "`", "```", "*", "**", "_", "|", "# ", "- ", "1. ", "> ", "\x1b[2J",
			"$x$", "&#64;team", "@team", "@", "#12", "GH-3",
			"[x](y)", "![x](y)", "[x]: y", "<img src=x>", "</details>", "</sub>", "</code>", "<!--",
			"https://a.example", "www.a.example", "a@b.example",
		}), 1, 8).Draw(t, "parts"), "")
		compare := rapid.Bool().Draw(t, "compare")
		show := func(say func(string) string) (tags, text string) {
			var out bytes.Buffer
			if err := github.Convert([]byte(render(sample(1, compare, say))), &out); err != nil {
				t.Fatal(err)
			}
			tags = strings.Join(tag.FindAllString(out.String(), -1), "")
			outsideCode := code.ReplaceAllString(out.String(), " ")
			return tags, html.UnescapeString(tag.ReplaceAllString(outsideCode, " "))
		}
		want, _ := show(asIs)
		tags, text := show(func(s string) string { return hostile + s + hostile })
		if tags != want || live.MatchString(text) {
			t.Fatalf("%q shows as:\n%s\nin %s", hostile, text, tags)
		}
	})
}
