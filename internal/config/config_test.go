package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func load(t *testing.T, text string) (*Config, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestLoadFillsInDefaults(t *testing.T) {
	c, err := load(t, "reviewer: {command: [run, 3], timeout: 1.5}\nmatch: {ignore: line}\n")
	if err != nil {
		t.Fatal(err)
	}
	name, r, err := c.Pick("")
	if err != nil || name != DefaultName || r.Kind() != KindCommand || r.Command.Args[1] != "3" ||
		r.Limit() != 1500*time.Millisecond {
		t.Errorf("got %q, %+v, %v", name, r, err)
	}
	if c.Concurrency != 8 || c.MinPassRate != 1 || c.Match.LineTolerance != 3 || c.Match.Ignore[0] != "lines" {
		t.Errorf("got %+v", c)
	}
}

func TestLoadAndPickRefuse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no reviewer is given",
		"reviewer: {format: auto}":               ":1:11: the reviewer is of no kind",
		"reviewer: {command: a, url: b}":         "has command and url; keep one",
		"reviewer: {command: a, temperature: 0}": "temperature is for a model reviewer",
		"reviewer: {model: a/b, prompt: no.md}":  `"no.md" does not exist`,
		"reviewer: {command: a, timeout: soon}":  "write it as 90s",
		"concurrency: 0":                         ":1:14: concurrency is out of range",
		"gate: {min_recall: {security: 80}}":     "security is out of range",
		"gate: {scopes: []}":                     "at least one of",
		"judge: {temperature: 0}":                "the judge has no model",
		"reviewers: {../x: {command: a}}":        "cannot name a reviewer",
		"reviewers: {a: {url: a}, b: {url: b}}":  "pick one with --reviewer: a, b",
		"reviewer: {url: a}\nreviewers: {b: ~}":  "both reviewer and reviewers",
	} {
		c, err := load(t, text)
		if err == nil {
			_, _, err = c.Pick("")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAKeyInTheFileIsNotRepeated(t *testing.T) {
	_, err := load(t, "reviewer: {model: a/b, api_key_env: sk-live-123}")
	if err == nil || strings.Contains(err.Error(), "sk-live") {
		t.Errorf("got %v", err)
	}
}
