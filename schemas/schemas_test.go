package schemas_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/command/scaffold"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/review"
	"github.com/reviewtest/reviewtest/schemas"
	"github.com/reviewtest/reviewtest/starter"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compile(t *testing.T, path string) *jsonschema.Schema {
	t.Helper()
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	s, err := c.Compile(path)
	must(t, err)
	return s
}

// validate takes YAML, and so JSON too.
func validate(t *testing.T, s *jsonschema.Schema, text string) error {
	t.Helper()
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		must(t, yaml.Unmarshal([]byte(text), &value))
	}
	return s.Validate(value)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// agree checks that the schema and the loader give each text the same verdict.
func agree(t *testing.T, name string, load func(text string) error, right, wrong []string) {
	t.Helper()
	s := compile(t, name)
	for i, text := range append(right, wrong...) {
		want := i < len(right)
		if err := validate(t, s, text); (err == nil) != want {
			t.Errorf("%s\nvalid by the schema: %v, want %v: %v", text, !want, want, err)
		}
		if err := load(text); (err == nil) != want {
			t.Errorf("%s\nloads: %v, want %v: %v", text, !want, want, err)
		}
	}
}

func TestExpectedAgreesWithTheLoader(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "fixtures/a/diff.patch"), "--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-a\n+b\n")
	agree(t, schemas.Expected, func(text string) error {
		write(t, filepath.Join(dir, "fixtures/a/expected.yaml"), text)
		_, err := fixture.Load(dir, fixture.Options{})
		return err
	}, []string{
		"must_flag: [{category: security, file: x.py, keywords: [sql injection, 404, null]}]\nmax_total_comments: 3",
		"must_flag:\nmust_not_flag: []",
		"tags: python\nmust_flag: {keywords: sql, id: 7}",
		"must_flag: [{lines: 12}, {line: 12-14}, {lines: [12, 14]}, {lines: L12..L14}, {lines: '12'}]",
		"must_flag: [{severity: HIGH, known_miss: yes, also_at: {lines: 3}}, {severity: low, known_miss: true}]",
		"min_pass_rate: 80%",
	}, []string{
		"must_flags: []",
		"must_flag: [{keyword: [sql]}]",
		"must_flag: [sql]",
		"must_flag: [{severity: urgent}]",
		"must_flag: [{lines: 0}]",
		"must_flag: [{lines: twelve}]",
		"must_flag: [{lines: [1, 2, 3]}]",
		"must_flag: [{keywords: {a: b}}]",
		"must_flag: [{keywords: a, known_miss: maybe}]",
		"max_total_comments: -1",
		"max_total_comments: 2.5",
		"max_total_comments: few",
		"min_pass_rate: 80",
	})
}

func TestConfigAgreesWithTheLoader(t *testing.T) {
	dir := t.TempDir()
	agree(t, schemas.Config, func(text string) error {
		write(t, filepath.Join(dir, config.FileName), text)
		_, err := config.Load(dir, connect.Check)
		return err
	}, []string{
		"reviewer: {model: openai/gpt-4.1, temperature: 0, timeout: 1m30s, price: {input: 2}}\nconcurrency: 4096",
		"reviewers: {a: {command: ./review.sh, timeout: 90}, b: {command: [review, -n, 3], ok_exit_codes: 1, " +
			"format: sarif}}",
		"reviewer: {python: 'a:b', env: {N: 1}, watch: src}",
		"match: {ignore: Severity, aliases: {security: vuln}, line_tolerance: 0}",
		"gate: {false_alarm: 0.5, scopes: [category, tag], min_recall: {security: 1}, max_trials: 1000}",
		"judge: {model: openai/gpt-4.1}",
	}, []string{
		"reviwer: {builtin: patterns}",
		"reviewer: {timeout: 5s}",
		"reviewer: {builtin: patterns, command: x}",
		"reviewer: {builtin: magic}",
		"reviewer: {command: {a: b}}",
		"reviewer: {command: x, format: xml}",
		"reviewer: {command: x, timeout: soon}",
		"reviewer: {command: x, timeout: 0}",
		"reviewer: {model: openai/gpt-4.1, max_tokens: -1}",
		"judge: {temperature: 0}",
		"concurrency: 0",
		"concurrency: 4097",
		"match: {ignore: [message]}",
		"match: {line_tolerance: -1}",
		"gate: {false_alarm: 0}",
		"gate: {false_alarm: 0.6}",
		"gate: {max_trials: 1001}",
		"gate: {min_recall: {security: 80}}",
	})
}

// Whatever init writes is valid by the schema that its first line names.
func TestScaffoldedFiles(t *testing.T) {
	compiled := map[string]*jsonschema.Schema{}
	check := func(path string) {
		text, err := os.ReadFile(path)
		must(t, err)
		first, _, _ := strings.Cut(string(text), "\n")
		link, ok := strings.CutPrefix(first, "# yaml-language-server: $schema=")
		if !ok {
			t.Fatalf("%s names no schema", path)
		}
		if link = filepath.Join(filepath.Dir(path), link); compiled[link] == nil {
			compiled[link] = compile(t, link)
		}
		if err := validate(t, compiled[link], string(text)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	w := scaffold.NewWriter(t.TempDir())
	must(t, errors.Join(w.Fixtures(starter.All()), w.Schemas()))
	for _, f := range starter.All() {
		check(filepath.Join(w.Dir, fixture.Folder, f.Name, fixture.LabelsFile))
	}
	for _, recipe := range scaffold.Recipes() {
		must(t, w.Reviewer(recipe.Name))
		check(filepath.Join(w.Dir, config.FileName))
		must(t, os.Remove(filepath.Join(w.Dir, config.FileName)))
	}
}

func TestAnswer(t *testing.T) {
	s := compile(t, schemas.Answer)
	full := review.Finding{Category: "bug", File: "a.go", LineStart: 1, LineEnd: 2, Message: "m", Severity: review.High}
	for text, want := range map[string]bool{
		format.Write(nil): true,
		format.Write([]review.Finding{full, {Message: "m"}}):     true,
		`{"findings": [{"message": "m", "line_start": null}]}`:   true,
		`{"findings": [{"file": "a.go"}]}`:                       false,
		`{"findings": [{"message": "m", "severity": "dire"}]}`:   false,
		`{"findings": [{"message": "m", "line_start": "here"}]}`: false,
		`{}`: false,
	} {
		if err := validate(t, s, text); (err == nil) != want {
			t.Errorf("%s: valid is %v, want %v: %v", text, !want, want, err)
		}
	}
}

func TestReport(t *testing.T) {
	dir := t.TempDir()
	must(t, scaffold.NewWriter(dir).Fixtures(starter.Demo()))
	write(t, filepath.Join(dir, config.FileName),
		"reviewer: {builtin: patterns}\ngate: {min_recall: {security: 0.9}}\n")
	s, err := suite.Open(dir, nil, suite.Options{})
	must(t, err)
	answering := func(err error, findings ...review.Finding) run.Options {
		answer := func(context.Context, review.Change) ([]review.Finding, error) { return findings, err }
		return run.Options{Reviewer: run.Choice{Custom: connect.Go(review.Func(answer))}}
	}
	blind := answering(nil, review.Finding{Message: "Rename this.", Severity: review.Low})
	compare := func(ctx context.Context, s *suite.Suite, o run.Options) (*report.Report, error) {
		return run.Compare(ctx, s, "default", "default", o)
	}

	schema := compile(t, schemas.Report)
	for i, step := range []struct {
		do   func(context.Context, *suite.Suite, run.Options) (*report.Report, error)
		with run.Options
		want report.Verdict
	}{
		{run.Test, blind, report.Fail},
		{run.Test, answering(errors.New("down")), report.Inconclusive},
		{run.Record, run.Options{}, report.Measured},
		{run.Test, run.Options{}, report.Pass},
		{run.Test, blind, report.Fail},
		{compare, run.Options{}, report.Measured},
	} {
		r, err := step.do(t.Context(), s, step.with)
		must(t, err)
		var text bytes.Buffer
		must(t, report.JSON(&text, r))
		if err := validate(t, schema, text.String()); err != nil || r.Verdict != step.want {
			t.Errorf("step %d is %s, want %s: %v", i, r.Verdict, step.want, err)
		}
		for right, wrong := range map[string]string{`"verdict": "`: `"verdict": "x`, `"made"`: `"paid"`, `"status": "`: `"status": "x`} {
			if validate(t, schema, strings.Replace(text.String(), right, wrong, 1)) == nil {
				t.Errorf("step %d is valid with %s", i, wrong)
			}
		}
	}
}
