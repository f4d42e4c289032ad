package annotations

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/review"
)

var onActions = environ.Env{"GITHUB_ACTIONS=true"}

// tree makes files, each holding labels, and returns their folder.
func tree(t *testing.T, files ...string) string {
	root := t.TempDir()
	for _, file := range files {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("must_flag:\n  - keywords: [a]\n  - keywords: [b]\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func render(r *report.Report, env environ.Env) string {
	var b strings.Builder
	_ = Write(&b, r, env) // a Builder takes it all
	return b.String()
}

func failed(name string, problems ...report.Problem) report.Fixture {
	return report.Fixture{Name: name, Status: report.Failed, Problems: problems}
}

func TestWrite(t *testing.T) {
	root := tree(t, ".git", "prompt.md", "qa/fixtures/a,b/expected.yaml")
	outage := []report.Problem{{Summary: "no answer"}}
	r := &report.Report{
		Dir: filepath.Join(root, "qa"), Verdict: report.Fail, Headlines: []string{"fell from 100%"},
		Regressions: []report.Shift{{Summary: "fell from 100%"}},
		Changes:     []string{"../prompt.md: edited"},
		Edited:      []fixture.Place{{File: "../prompt.md", Lines: fixture.Lines{Start: 7}}},
		Against: &report.Against{Edits: []report.Edit{{File: "fixtures/gone", Summary: "fixture removed"},
			{File: "fixtures/a,b/expected.yaml", Line: 2, Summary: "looser"}}},
		Fixtures: []report.Fixture{
			failed("a,b", report.Problem{Summary: "missed", Why: "no findings", At: yamlfile.Path{"must_flag", 1}}),
			{Name: "c", Status: report.Errored, Problems: outage},
			{Name: "d", Status: report.Errored, Problems: outage}, {Name: "e", Status: report.Passed},
		},
	}
	const want = `::error file=prompt.md,line=7,title=reviewtest%3A regression::fell from 100%25%0Achanged: ../prompt.md: edited
::error file=qa/fixtures/a%2Cb/expected.yaml,line=3,title=reviewtest%3A a%2Cb::missed%0Awhy: no findings
::warning title=reviewtest%3A this change edits the suite::fixtures/gone: fixture removed
::warning file=qa/fixtures/a%2Cb/expected.yaml,line=2,title=reviewtest%3A this change edits the suite::fixtures/a,b/expected.yaml: looser
::warning title=reviewtest%3A c::no answer
`
	if got := render(r, onActions); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := render(r, environ.Env{"GITHUB_ACTIONS=false"}) + render(&report.Report{Verdict: report.Pass,
		Headlines: []string{"fine"}}, onActions); got != "" {
		t.Errorf("elsewhere, or for a pass, got:\n%s", got)
	}
}

func TestPathsAreFromTheRepositorysRoot(t *testing.T) {
	for _, c := range []struct {
		name, workspace, want string
		checkouts             []string
	}{
		{"no checkout", "w", "a/b/f", nil},
		{"the workspace", "w", "a/b/f", []string{"w/.git"}},
		{"a checkout in a folder", "w", "b/f", []string{".git", "w/a/.git"}},
		{"a submodule", "w", "a/b/f", []string{"w/.git", "w/a/.git"}},
		{"outside the workspace", "elsewhere", "b/f", []string{".git", "w/a/.git"}},
	} {
		root := tree(t, append(c.checkouts, "w/a/b/f", "elsewhere/f")...)
		if got, _ := repositoryOf(filepath.Join(root, "w/a/b"),
			filepath.Join(root, c.workspace)).locate(&annotation{file: "f"}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestGitHubsLimits(t *testing.T) {
	r := &report.Report{Verdict: report.Fail}
	for i := range 30 {
		r.Headlines = append(r.Headlines, "headline")
		r.Fixtures = append(r.Fixtures, failed(fmt.Sprint(i),
			report.Problem{Summary: "first", Why: strings.Repeat("long ", 5000)}, report.Problem{Summary: "second"}))
	}
	got := render(r, onActions)
	if strings.Count(got, "\n") != perLevel || strings.Count(got, "::first") != 6 ||
		!strings.Contains(got, "and 54 more") || len(got) > 4096 {
		t.Errorf("got:\n%s", got)
	}
}

func TestTextStartsNoCommand(t *testing.T) {
	command := regexp.MustCompile(`^(::(error|warning) title=[^:,[:cntrl:]]*::[^[:cntrl:]]*\n){3}$`)
	property.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{
			"a", "\n", "\r", "\u2028", "::", "::stop-commands::x", "##[error]", "#", "[", ",file=x", "%0A", "%",
			"\x1b[2J",
		})).Draw(t, "parts"), "")
		got := render(&report.Report{
			Verdict: report.Fail, Headlines: []string{s},
			Against:  &report.Against{Edits: []report.Edit{{File: s, Summary: s}}},
			Fixtures: []report.Fixture{failed(s, report.Problem{Summary: s, Said: &review.Finding{Message: s}})},
		}, onActions)
		if !command.MatchString(got) || strings.Contains(got, "##[") || strings.Count(got, "%0A") != 1 {
			t.Fatalf("got %q", got)
		}
	})
}
