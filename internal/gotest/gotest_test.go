package gotest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/review"
)

// A fakeT records a test and its subtests.
type fakeT struct {
	name     string
	parent   *fakeT
	all      map[string]*fakeT
	skip     string
	deadline time.Time
	failed   bool
	out      strings.Builder
}

func newT() *fakeT { return &fakeT{name: "TestX", all: map[string]*fakeT{}} }

func (t *fakeT) Name() string                { return t.name }
func (t *fakeT) Context() context.Context    { return context.Background() }
func (t *fakeT) Deadline() (time.Time, bool) { return t.deadline, !t.deadline.IsZero() }
func (t *fakeT) Output() io.Writer           { return &t.out }

func (t *fakeT) Fail() {
	for ; t != nil; t = t.parent {
		t.failed = true
	}
}

func (t *fakeT) Run(name string, f func(*fakeT)) bool {
	if name == t.skip {
		return true
	}
	sub := &fakeT{name: t.name + "/" + name, parent: t, all: t.all}
	t.all[strings.TrimPrefix(sub.name, "TestX/")] = sub
	f(sub)
	return !sub.failed
}

// expect checks which subtests failed. The parent has to fail with them.
func (t *fakeT) expect(outer *testing.T, failures ...string) {
	outer.Helper()
	var got []string
	for name, sub := range t.all {
		if sub.failed {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, failures) || t.failed != (len(failures) > 0) {
		outer.Fatalf("failed: %q, and the parent: %v; want %q\n%s", got, t.failed, failures, &t.out)
	}
}

func (t *fakeT) said(outer *testing.T, phrases ...string) {
	outer.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(t.out.String(), phrase) {
			outer.Errorf("%s does not say %q:\n%s", t.name, phrase, &t.out)
		}
	}
}

// newSuite has two SQL injections and a known miss, and then the given files.
func newSuite(t *testing.T, files ...string) string {
	t.Helper()
	var all []string
	for name, entry := range map[string]string{"sql_a": "category: sql-injection",
		"go/sql_b": "category: sql-injection", "race": "{category: race, known_miss: true}"} {
		all = append(all,
			"fixtures/"+name+"/diff.patch", fmt.Sprintf("--- a/x.go\n+++ b/x.go\n@@ -1 +1 @@\n-old\n+%s\n", name),
			"fixtures/"+name+"/expected.yaml", "must_flag:\n  - "+entry+"\n")
	}
	dir := t.TempDir()
	for pair := range slices.Chunk(append(all, files...), 2) {
		path := filepath.Join(dir, pair[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777),
			os.WriteFile(path, []byte(pair[1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func saying(category, message string) review.Func {
	return func(context.Context, review.Change) ([]review.Finding, error) {
		return []review.Finding{{Category: category, Message: message}}, nil
	}
}

var (
	sharp = saying("sql-injection", "Input reaches the query.")
	blind = saying("style", "Rename \x1b[31mthis.")
	stuck = review.Func(func(ctx context.Context, _ review.Change) ([]review.Finding, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	recording = []string{recordVar + "=1"}
)

func runSuite(dir string, reviewer review.Reviewer, env ...string) *fakeT {
	t := newT()
	Run(t, dir, reviewer, env)
	return t
}

func TestPass(t *testing.T) {
	dir := newSuite(t)
	got := runSuite(dir, sharp)
	got.expect(t)
	got.said(t, "3 calls made", "pass: 3 fixtures passed")
	got.all["race"].said(t, "known miss: must_flag entry 1 was caught in 0 of 1 trial")
	if info, err := os.Stat(filepath.Join(dir, ".reviewtest", "go-test")); err != nil ||
		!info.ModTime().After(time.Now()) {
		t.Errorf("no file keeps go test from caching the pass: %v", err)
	}
}

func TestMissIsExplained(t *testing.T) {
	got := runSuite(newSuite(t), blind)
	got.expect(t, "go/sql_b", "sql_a")
	got.all["sql_a"].said(t, "missed must_flag entry 1 in 1 of 1 trial", "expected: ", "closest: ", "why: ")
	got.said(t, "fail: 2 of 3 fixtures failed", "REVIEWTEST_BASELINE=1 go test -run '^TestX$'")
	if text := got.all["sql_a"].out.String(); strings.Contains(text, "\x1b") {
		t.Errorf("an escape code got through: %q", text)
	}
}

func TestBaselineAndRegression(t *testing.T) {
	dir := newSuite(t, "reviewtest.yaml", "gate: {scopes: [category]}\n")
	got := runSuite(dir, sharp, recording...)
	got.expect(t)
	got.said(t, "Recorded 30 trials of 3 fixtures")
	runSuite(dir, sharp).expect(t)

	got = runSuite(dir, blind)
	got.expect(t, "go/sql_b", "sql_a", "suite", "suite/category:sql-injection:recall")
	got.all["suite/category:sql-injection:recall"].said(t, "sql-injection: recall fell from 100% (20/20) to 0%")

	runSuite(dir, blind, recording...).expect(t)
	runSuite(dir, blind).expect(t)
	runSuite(dir, sharp).said(t, "To lock the gain in")
}

func TestFloor(t *testing.T) {
	got := runSuite(newSuite(t, "reviewtest.yaml", "min_pass_rate: 0\ngate: {min_recall: {sql-injection: 0.9}}\n"),
		blind)
	got.expect(t, "go/sql_b", "sql_a", "suite", "suite/category:sql-injection:min_recall")
}

func TestSettingsApplyToAFunction(t *testing.T) {
	runSuite(newSuite(t, "reviewtest.yaml", "match: {aliases: {sql-injection: [style]}}\n"), blind).expect(t)

	got := runSuite(newSuite(t, "reviewtest.yaml", "reviewer: {builtin: patterns, timeout: 10ms}\n"), stuck)
	got.all["sql_a"].said(t, "timed out after 10ms")

	dir := newSuite(t, "reviewtest.yaml", "reviewers: {mine: {builtin: patterns}}\n")
	runSuite(dir, sharp, recording...).said(t, filepath.Join("baseline", "mine"))
}

func TestNoAnswerIsNoPass(t *testing.T) {
	broken := review.Func(func(context.Context, review.Change) ([]review.Finding, error) { panic("boom") })
	for _, env := range [][]string{nil, recording} {
		got := runSuite(newSuite(t), broken, env...)
		got.expect(t, "go/sql_b", "race", "sql_a", "suite", "suite/conclusive")
		got.all["race"].said(t, "no answer", "panicked: boom")
	}
}

func TestParentFailsWhenTheSuiteSubtestIsLeftOut(t *testing.T) {
	calls := 0
	flaky := review.Func(func(ctx context.Context, c review.Change) ([]review.Finding, error) {
		calls++
		if calls <= 3 {
			return nil, errors.New("down")
		}
		return sharp(ctx, c)
	})
	got := newT()
	got.skip = suiteTest
	Run(got, newSuite(t, "reviewtest.yaml", "concurrency: 1\n"), flaky, nil)
	got.said(t, "inconclusive: 3 of 6 trials were errors")
	if !got.failed || got.all["sql_a"].failed {
		t.Errorf("the parent failed: %v, a fixture: %v; want only the parent", got.failed, got.all["sql_a"].failed)
	}
}

func TestDeadline(t *testing.T) {
	got := newT()
	got.deadline = time.Now().Add(50 * time.Millisecond)
	Run(got, newSuite(t), stuck, nil)
	got.expect(t, "go/sql_b", "race", "sql_a", "suite", "suite/conclusive")
	got.said(t, "longer -timeout")
}

func TestWrongSetUp(t *testing.T) {
	for want, got := range map[string]*fakeT{
		"holds no fixture":           runSuite(t.TempDir(), sharp),
		"reviewtest.yaml: not found": runSuite(newSuite(t), nil),
		"no reviewer is given":       runSuite(newSuite(t, "reviewtest.yaml", "concurrency: 2\n"), nil),
		`unknown key "must_flags"`:   runSuite(newSuite(t, "fixtures/race/expected.yaml", "must_flags: []\n"), sharp),
		`BASELINE is "please"`:       runSuite(newSuite(t), sharp, recordVar+"=please"),
	} {
		got.said(t, want)
		if !got.failed {
			t.Errorf("passed despite: %s", want)
		}
		for name, sub := range got.all {
			if !sub.failed {
				t.Errorf("%s passed despite: %s", name, want)
			}
		}
	}
}
