package recorded_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/recorded"
)

func open(t *testing.T, files map[string]string) (suite string, r reviewer.Reviewer) {
	t.Helper()
	content := fstest.MapFS{}
	for name, text := range files {
		content[name] = &fstest.MapFile{Data: []byte(text)}
	}
	suite = t.TempDir()
	if err := os.CopyFS(suite, content); err != nil {
		t.Fatal(err)
	}
	r, err := recorded.New(suite, &config.Reviewer{Recorded: "saved/"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return suite, r
}

func all(t *testing.T, r reviewer.Reviewer, fixture string) (texts []string) {
	t.Helper()
	for trial := range r.(reviewer.Finite).Stock(fixture) {
		answer, err := r.Ask(t.Context(), reviewer.Request{Fixture: fixture, Trial: trial + 1})
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, answer.Text)
	}
	return texts
}

func TestTrials(t *testing.T) {
	_, r := open(t, map[string]string{
		"saved/a.json": "a", "saved/a.json~": "backup", "saved/a.b.json": "a.b", "saved/ab.md": "ab",
		"saved/bare":          "bare",
		"saved/go/v1.2.sarif": "nested", "saved/utf16.txt": "\xff\xfe[\x00]\x00",
		"saved/n/run10.json": "10", "saved/n/run2.json": "2", "saved/n/run01.md": "1", "saved/n/.DS_Store": "x",
		"saved/n/old/1.json": "x",
		"saved/both.json":    "first", "saved/both/1.json": "second",
		"saved/outer/1.json": "outer", "saved/outer/inner.json": "inner", "fixtures/outer/inner/expected.yaml": "",
	})
	for fixture, want := range map[string][]string{
		"a": {"a"}, "a.b": {"a.b"}, "bare": {"bare"}, "go/v1.2": {"nested"}, "utf16": {"[]"}, "n": {"1", "2", "10"},
		"both": {"first", "second"}, "outer": {"outer"}, "outer/inner": {"inner"}, "absent": nil, "absent/too": nil,
	} {
		if got := all(t, r, fixture); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", fixture, got, want)
		}
	}
}

func TestALinkIsNoSecondTrial(t *testing.T) {
	suite, r := open(t, map[string]string{"saved/a/1.json": "one"})
	if err := os.Symlink("1.json", filepath.Join(suite, "saved", "a", "latest.json")); err != nil {
		t.Skip(err)
	}
	if got := all(t, r, "a"); !slices.Equal(got, []string{"one"}) {
		t.Errorf("got %q", got)
	}
}

func TestMissing(t *testing.T) {
	suite, r := open(t, map[string]string{"saved/a.json": "a"})
	for fixture, want := range map[string]string{
		"a":   "for trial 2",
		"x/b": filepath.Join(suite, "saved", "x", "b") + ".<ext>",
	} {
		_, err := r.Ask(t.Context(), reviewer.Request{Fixture: fixture, Trial: 2})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", fixture, err, want)
		}
	}
	for _, folder := range []string{"absent", "saved/a.json"} {
		if _, err := recorded.New(suite, &config.Reviewer{Recorded: folder}, nil); err == nil {
			t.Errorf("New accepts %s", folder)
		}
	}
}

func TestTooLarge(t *testing.T) {
	suite, r := open(t, map[string]string{"saved/a.json": ""})
	if err := os.Truncate(filepath.Join(suite, "saved", "a.json"), call.MaxAnswer+1); err != nil {
		t.Fatal(err)
	}
	if got, err := r.Ask(t.Context(), reviewer.Request{Fixture: "a", Trial: 1}); err != nil || got.Invalid == "" {
		t.Errorf("got %+v, %v", got, err)
	}
}
