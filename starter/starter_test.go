package starter_test

import (
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/starter"
)

// load installs fixtures in a new suite and reads them back as a run would.
func load(t *testing.T, fixtures []starter.Fixture) []*fixture.Fixture {
	t.Helper()
	dir := t.TempDir()
	for _, f := range fixtures {
		if err := os.CopyFS(filepath.Join(dir, fixture.Folder, f.Name), f.Files); err != nil {
			t.Fatal(err)
		}
	}
	loaded, err := fixture.Load(dir, fixture.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if len(loaded) != len(fixtures) {
		t.Fatalf("loaded %d of %d fixtures", len(loaded), len(fixtures))
	}
	return loaded
}

func TestEachFixture(t *testing.T) {
	for _, f := range load(t, starter.All()) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			checkApplies(t, f)
			checkChange(t, f)
			checkLabels(t, f)
		})
	}
}

// checkApplies has git apply the patch. Go is the one language that can be
// parsed here; the integration tests parse the others.
func checkApplies(t *testing.T, f *fixture.Fixture) {
	dir := t.TempDir()
	if f.Base != nil {
		if err := os.CopyFS(dir, f.Base); err != nil {
			t.Fatal(err)
		}
	}
	apply := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=error")
	apply.Dir, apply.Stdin = dir, strings.NewReader(f.Diff)
	apply.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s", err, out)
	}
	for _, name := range f.Files {
		code, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(name) == ".go" {
			if formatted, err := format.Source(code); err != nil || string(formatted) != string(code) {
				t.Errorf("%s is not formatted Go (error: %v)", name, err)
			}
		}
	}
}

// checkChange checks the change's size, and that labels point at added lines.
func checkChange(t *testing.T, f *fixture.Fixture) {
	added := map[string][]int{}
	changed := 0
	for _, file := range diff.Parse(f.Diff) {
		for _, hunk := range file.Hunks {
			for _, line := range hunk.Lines {
				if line.Op != ' ' {
					changed++
				}
				if line.Op == '+' {
					added[file.Path()] = append(added[file.Path()], line.New)
				}
			}
		}
	}
	if changed < 20 || changed > 200 {
		t.Errorf("changes %d lines, want 20 to 200", changed)
	}
	for _, e := range slices.Concat(f.MustFlag, f.MustNotFlag) {
		for _, p := range append([]fixture.Place{e.Place}, e.AlsoAt...) {
			if !slices.ContainsFunc(added[p.File], func(n int) bool { return p.Lines.Start <= n && n <= p.Lines.End }) {
				t.Errorf("the change adds no line at %s:%s", p.File, p.Lines)
			}
		}
	}
}

func checkLabels(t *testing.T, f *fixture.Fixture) {
	text, err := os.ReadFile(filepath.Join(f.Dir, fixture.LabelsFile))
	if err != nil || !strings.Contains(string(text), "model-labelled") {
		t.Errorf("the labels do not say who made them (error: %v)", err)
	}
	if f.Title == "" {
		t.Error("no title")
	}
	if f.Clean() && (f.TwinOf+"_clean" != f.Name || len(f.MustNotFlag) == 0) {
		t.Errorf("twin of %q with %d must_not_flag entries", f.TwinOf, len(f.MustNotFlag))
	}
	for _, e := range f.MustFlag {
		if e.Category != "" || e.Description == "" || e.Severity == 0 || len(e.Tags) < 2 {
			t.Fatalf("want a description, a severity, a kind and a broad tag, and no category: %+v", e)
		}
		for _, keyword := range e.Keywords {
			if strings.Contains(strings.ToLower(f.Diff), keyword) {
				t.Errorf("a comment that only quotes the code would have the keyword %q", keyword)
			}
		}
		if kind := category.Kind(e.Tags[0]); kind != e.Tags[0] {
			t.Errorf("the kind %s is called %s elsewhere", e.Tags[0], kind)
		}
	}
	shown := strings.ToLower(f.Title + f.Body + f.Diff)
	for _, word := range []string{"bug", "vulnerab", "unsafe", "insecure", "inject", "leak", "fixme", "todo"} {
		if strings.Contains(shown, word) {
			t.Errorf("the reviewer is shown the word %q", word)
		}
	}
}

func TestBreadth(t *testing.T) {
	tagged := map[string]int{}
	defects := 0
	for _, f := range load(t, starter.All()) {
		for _, e := range f.MustFlag {
			defects++
			for _, tag := range slices.Concat(f.Tags, e.Tags) {
				tagged[tag]++
			}
		}
	}
	if defects < 40 || 2*tagged["needs-reasoning"] < defects {
		t.Errorf("%d defects of which %d need reasoning, want at least 40 and half", defects, tagged["needs-reasoning"])
	}
	for _, tag := range strings.Fields(`python typescript go java sql dockerfile workflow cross-file
		sql-injection nosql-injection command-injection template-injection ldap-injection xss xxe path-traversal ssrf
		authorization hardcoded-secret null-handling missing-await race-condition resource-leak n-plus-one
		off-by-one swallowed-error unsafe-migration`) {
		if tagged[tag] == 0 {
			t.Errorf("no defect is tagged %s", tag)
		}
	}
}

func TestFilesHoldOnlyTheFixture(t *testing.T) {
	for _, f := range starter.All() {
		entries, err := fs.ReadDir(f.Files, ".")
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range entries {
			if !slices.Contains([]string{fixture.PatchFile, fixture.LabelsFile, fixture.BaseFolder}, e.Name()) {
				t.Errorf("%s holds %s", f.Name, e.Name())
			}
		}
	}
}

func TestPick(t *testing.T) {
	for languages, want := range map[string]string{
		"":              "python python python python python python",
		"rust":          "python python python python python python",
		"typescript":    "typescript typescript typescript typescript typescript typescript",
		"java":          "java python java java java java",
		"go":            "go python go go go go",
		"go typescript": "go typescript go typescript go go",
	} {
		picked := starter.Pick(strings.Fields(languages))
		var got []string
		for i, f := range picked {
			got = append(got, f.Language)
			if !f.First || f.Twin != (i == len(picked)-1) {
				t.Errorf("Pick(%q): %s has First %v and Twin %v", languages, f.Name, f.First, f.Twin)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Pick(%q) is in %v, want %s", languages, got, want)
		}
		load(t, picked)
	}
}
