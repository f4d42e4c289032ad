package against

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
)

type files = gittest.Files

const (
	patch    = "--- a/db.py\n+++ b/db.py\n@@ -1 +1 @@\n-a\n+b\n"
	settings = "reviewer: {builtin: patterns}\n"
)

func write(t *testing.T, dir string, changes files) {
	t.Helper()
	for name, text := range changes {
		path := filepath.Join(dir, name)
		err := os.RemoveAll(path)
		if text != "" {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// committed returns a checkout whose one commit has a suite in the folder qa.
func committed(t *testing.T, before files) (h *gittest.History, dir string) {
	all, step := files{"reviewtest.yaml": settings}, gittest.Step{Message: "Start", Files: files{}}
	maps.Copy(all, before)
	for name, text := range all {
		step.Files["qa/"+name] = text
		if strings.HasSuffix(name, "/expected.yaml") &&
			all[filepath.Dir(name)+"/diff.patch"] == "" && !strings.Contains(name, "/base/") {
			step.Files["qa/"+filepath.ToSlash(filepath.Dir(name))+"/diff.patch"] = patch
		}
	}
	h = gittest.New(t, step)
	h.Git("reset", "--quiet", "--hard")
	return h, filepath.Join(h.Dir, "qa")
}

func open(t *testing.T, h *gittest.History, dir string) *suite.Suite {
	t.Helper()
	s, err := suite.Open(dir, h.Env, suite.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func edits(t *testing.T, s *suite.Suite, rev string) []report.Edit {
	t.Helper()
	a, err := against(t.Context(), s, rev)
	if err != nil || a.Unchecked != "" {
		t.Fatalf("got %+v, %v", a, err)
	}
	return a.Edits
}

func expect(t *testing.T, got []report.Edit, want ...string) {
	t.Helper()
	var lines []string
	for _, e := range got {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Summary))
	}
	if !slices.Equal(lines, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(lines, "\n"), strings.Join(want, "\n"))
	}
}

func TestLabels(t *testing.T) {
	cases := []struct{ before, after, want string }{
		{"must_flag: [{keywords: [a]}, {keywords: [b]}]", "must_flag: [{keywords: [b]}]",
			`must_flag entry 1 removed: mentioning one of "a"`},
		{"must_flag: [{keywords: [a]}, {keywords: [b]}]", "must_flag: [{keywords: [b, c]}, {keywords: [a]}]",
			`must_flag entry 1: keywords added: "c"`},
		{"must_flag: [{category: xss, file: db.py, lines: 3, severity: high, keywords: a}]",
			"must_flag: [{keywords: a}]",
			"must_flag entry 1: category dropped (was xss); file dropped (was db.py); lines dropped (was 3); " +
				"severity dropped (was high)"},
		{"must_flag: [{category: xss, lines: 3, severity: high}]",
			"must_flag: [{category: security, lines: 1-9, severity: low}]",
			"must_flag entry 1: category changed from xss to security; lines changed from 3 to 1-9; severity " +
				"changed from high to low"},
		{"must_flag: [{category: xss, keywords: a, description: b}]", "must_flag: [{category: xss}]",
			`must_flag entry 1: keywords removed: "a"; description removed: "b"`},
		{"must_flag: [{description: a, counterexamples: c}]", "must_flag: [{description: b, examples: c}]",
			`must_flag entry 1: examples added: "c"; description changed to: "b"; counterexamples removed: "c"`},
		{"must_flag: [{id: x, lines: 3, tags: t}]",
			"must_flag: [{id: x, lines: 3, also_at: [{lines: 9}], known_miss: true}]",
			`must_flag entry x: also_at added: "line 9"; known_miss added; tags removed: "t"`},
		{"must_not_flag: [{keywords: a}]", "tags: []", `must_not_flag entry 1 removed: mentioning one of "a"`},
		{"must_not_flag: [{keywords: [a, b]}]", "must_not_flag: [{keywords: a, file: x.py}]",
			`must_not_flag entry 1: file added (x.py); keywords removed: "b"`},
		{"tags: []", "may_flag: [{category: style}]", "may_flag entry added: style"},
		{"max_total_comments: 3", "max_total_comments: 4", "max_total_comments raised from 3 to 4"},
		{"max_total_comments: 3", "tags: []", "max_total_comments removed (was 3)"},
		{"tags: []", "min_pass_rate: 0.5", "min_pass_rate lowered from 1 to 0.5"},
		{"tags: [a]", "tags: []", `tags removed: "a"`},
		{"title: Search", "title: Look for injection", "title edited, which the reviewer is shown"},
		{"tags: []", "draft: true", "marked as a draft, so it decides nothing"},
		{"must_flag: [", "tags: []", unreadable},

		// None of these makes a pass easier.
		{"must_flag: [{keywords: a}]", "# Why.\nmust_flag:\n  - {id: x, keywords: [A, about]}\n  - {keywords: b}", ""},
		{"must_flag: [{category: security, file: ./db.py, lines: 1-9, severity: low, keywords: [a, b], " +
			"known_miss: true}]",
			"must_flag: [{category: xss, file: db.py, lines: 3, severity: high, keywords: a, counterexamples: c}]", ""},
		{"must_flag: [{category: xss}]", "must_flag: [{category: XSS, keywords: a}]", ""},
		{"must_not_flag: [{keywords: a, file: x.py}]", "must_not_flag: [{keywords: [a, b]}, {keywords: c}]", ""},
		{"may_flag: [{keywords: a}]\nmax_total_comments: 3\nmin_pass_rate: 0.5", "max_total_comments: 2", ""},
	}
	before, after := files{}, files{}
	var want []string
	for i, c := range cases {
		name := fmt.Sprintf("fixtures/%02d/expected.yaml", i)
		before[name], after[name] = c.before, c.after
		if c.want != "" {
			want = append(want, name+":1: "+c.want)
		}
	}
	h, dir := committed(t, before)
	write(t, dir, after)
	expect(t, edits(t, open(t, h, dir), "main"), want...)
}

func TestFixtures(t *testing.T) {
	const labels = "must_flag:\n  - keywords: [a]\n"
	h, dir := committed(t, files{
		"fixtures/gone/expected.yaml": labels, "fixtures/crlf/expected.yaml": labels,
		"fixtures/edited/expected.yaml": labels, "fixtures/README.md": "a",
		"fixtures/old/expected.yaml": labels, "fixtures/old/diff.patch": patch + "\n",
		"fixtures/edited/base/x/expected.yaml": "a",
	})
	write(t, dir, files{
		"fixtures/gone": "", "fixtures/crlf/diff.patch": strings.ReplaceAll(patch, "\n", "\r\n"),
		"fixtures/README.md":         "b",
		"fixtures/edited/diff.patch": patch + "+# a hint\n", "fixtures/edited/base": "",
		"fixtures/old": "", "fixtures/new/name/expected.yaml": labels + "    known_miss: true\n",
		"fixtures/new/name/diff.patch": patch + "\n",
		"fixtures/added/expected.yaml": labels, "fixtures/added/diff.patch": patch + "\n\n",
	})
	expect(t, edits(t, open(t, h, dir), "HEAD"),
		"fixtures/gone:0: fixture removed, with 1 known defect",
		"fixtures/new/name/expected.yaml:2: must_flag entry 1: known_miss added",
		"fixtures/edited/base:0: edited, so the reviewer is shown a different change",
		"fixtures/edited/diff.patch:0: edited, so the reviewer is shown a different change")
}

func TestSettings(t *testing.T) {
	const (
		strict = settings + "gate: {min_recall: {xss: 0.9, go: 0.5}}\n"
		loose  = settings + "min_pass_rate: 0.8\ngate: {false_alarm: 0.001, max_trials: 4, scopes: [suite, " +
			"tag], min_recall: {xss: 0.1}}\n" +
			"match: {ignore: [line], line_tolerance: 50, aliases: {xss: [style]}}\n"
	)
	h, dir := committed(t, files{"reviewtest.yaml": strict,
		"fixtures/a/expected.yaml": "must_flag: [{category: xss, tags: go}]"})
	write(t, dir, files{"reviewtest.yaml": loose + "judge: {model: ollama/yes}\n"})
	expect(t, edits(t, open(t, h, dir), "HEAD"),
		"reviewtest.yaml:2: min_pass_rate lowered from 1 to 0.8",
		"reviewtest.yaml:3: gate.false_alarm lowered from 0.01 to 0.001, so a loss is harder to prove",
		"reviewtest.yaml:3: gate.max_trials lowered from 20 to 4, so a loss is harder to prove",
		"reviewtest.yaml:3: gate.scopes no longer has fixture, category",
		"reviewtest.yaml:3: gate.min_recall for go removed (was 0.5)",
		"reviewtest.yaml:3: gate.min_recall for xss lowered from 0.9 to 0.1",
		"reviewtest.yaml:4: match.ignore now has lines",
		"reviewtest.yaml:4: match.line_tolerance raised from 3 to 50",
		"reviewtest.yaml:4: match.aliases for xss now has style",
		"reviewtest.yaml:5: the judge is now ollama/yes, and was none")

	h.Git("commit", "--quiet", "--all", "--message", "Loosen")
	write(t, dir, files{"reviewtest.yaml": strict + "match: {line_tolerance: 3}\n"})
	expect(t, edits(t, open(t, h, dir), "HEAD"))
}

func TestWhatTheMatcherGoesBy(t *testing.T) {
	const labels, reviewer = "must_flag: [{keywords: a}]", "reviewer: {command: cat}\n"
	h, dir := committed(t, files{
		"reviewtest.yaml":          reviewer + "match: {line_tolerance: 3}\n",
		"fixtures/a/expected.yaml": labels, "fixtures/a/fix.patch": patch,
		"fixtures/b/expected.yaml": labels,
	})
	write(t, dir, files{"reviewtest.yaml": reviewer, "fixtures/a/fix.patch": "", "fixtures/b/fix.patch": patch})
	expect(t, edits(t, open(t, h, dir), "main"),
		"reviewtest.yaml:1: match.line_tolerance removed (was 3), so a finding off its lines can count",
		"fixtures/a/fix.patch:0: edited or removed, so other findings may count as catches")
}

func TestBaseline(t *testing.T) {
	const xss = `{"findings": [{"category": "xss", "message": "m"}]}`
	const leak = `{"findings": [{"category": "leak", "message": "m"}]}`
	h, dir := committed(t, files{
		"reviewtest.yaml":          "reviewer: {recorded: answers}\n",
		"fixtures/a/expected.yaml": "must_flag: [{category: xss}]", "answers/a/1.json": xss, "answers/a/2.json": xss,
		"fixtures/b/expected.yaml": "must_flag: [{category: leak}]", "answers/b/1.json": leak, "answers/b/2.json": leak,
	})
	record := func(changes files) *suite.Suite {
		write(t, dir, changes)
		s := open(t, h, dir)
		if r, err := run.Record(t.Context(), s, run.Options{}); err != nil || r.Verdict != report.Measured {
			t.Fatalf("got %+v, %v", r, err)
		}
		return s
	}
	expect(t, edits(t, record(nil), "HEAD"), "baseline/default:0: first recorded for 2 fixtures, with a recall "+
		"of 100% (4/4)")
	h.Git("add", "--all")
	h.Git("commit", "--quiet", "--message", "Record")
	expect(t, edits(t, record(nil), "HEAD"))

	s := record(files{"answers/a/1.json": leak, "answers/a/2.json": `{"findings": [`, "answers/b/2.json": ""})
	expect(t, edits(t, s, "HEAD"),
		"baseline/default:0: recorded again for 2 fixtures, where the accepted recall fell from 100% (4/4) to "+
			"50% (1/3)",
		"baseline/default:0: accepts a lower recall in a",
		"baseline/default:0: the accepted recall of xss fell from 100% (2/2) to 0% (0/2)",
		"baseline/default:0: accepts 0.3 forbidden or unlabelled findings a review, up from 0.0",
		"baseline/default:0: accepts 1 invalid answer in 3, up from 0 in 4",
		"baseline/default:0: holds 3 trials where it held 4, so a loss is harder to prove")
	write(t, dir, files{"baseline": ""})
	expect(t, edits(t, s, "HEAD"), "baseline/default:0: removed for 2 fixtures: a, b")
}

func TestHistory(t *testing.T) {
	const name = "fixtures/a/expected.yaml"
	h, dir := committed(t, files{name: "max_total_comments: 3"})
	for _, step := range [][2]string{{"pr", "max_total_comments: 4"}, {"main", "max_total_comments: 1"}} {
		h.Git("checkout", "--quiet", "-B", step[0], h.Hashes[0])
		write(t, dir, files{name: step[1]})
		h.Git("commit", "--quiet", "--all", "--message", "Edit")
	}
	h.Git("tag", "start", h.Hashes[0])
	h.Git("checkout", "--quiet", "pr")
	const want = name + ":1: max_total_comments raised from 3 to 4"
	expect(t, edits(t, open(t, h, dir), "main"), want)

	_, err := With(t.Context(), open(t, h, dir), "mian", func() (*report.Report, error) {
		panic("nothing may be spent")
	})
	if err == nil || !strings.Contains(err.Error(), "mian: no such commit") {
		t.Errorf("got %v", err)
	}

	clone := t.TempDir()
	h.Git("clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+filepath.ToSlash(h.Dir), clone)
	shallow := open(t, h, filepath.Join(clone, "qa"))
	expect(t, edits(t, shallow, "start"), want)
	for _, rev := range []string{"origin/main", "HEAD^"} {
		if a, err := against(t.Context(), shallow, rev); err != nil || !strings.Contains(a.Warning(), "too shallow") {
			t.Errorf("%s: got %+v, %v", rev, a, err)
		}
	}
}
