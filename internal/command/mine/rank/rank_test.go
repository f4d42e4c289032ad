package rank

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
)

func subjects(candidates []Candidate) []string {
	var list []string
	for _, c := range candidates {
		list = append(list, c.Subject)
	}
	return list
}

func TestRun(t *testing.T) {
	var steps []gittest.Step
	commit := func(message, path string, lines int) {
		steps = append(steps, gittest.Step{Message: message,
			Files: gittest.Files{fmt.Sprint(len(steps), path): strings.Repeat("cart_page = prices\n", lines)}})
	}
	commit("Fix everything, from the root", ".py", 1)
	want := []string{"Fix SQL injection in search", "hotfix: totals crash on an empty cart",
		`Revert "Cache the prices"`, "Fix rendering of the last page", "Fix type annotations of the cart",
		`Revert "Sort the prices"`, "Fix rendering of all pages"}
	for i, message := range want {
		if i == 2 {
			message += "\n\nCustomers saw the prices of yesterday."
		}
		commit(message, ".py", 3+i/6*400)
	}
	for _, message := range []string{"Fix typo", "Bump version to 1.2", "Merge branch 'fix-crash'",
		"docs: fix the crash page", "Add a security page", "Fix lint", "Add search", "fix(docs): a crash in a sample"} {
		commit(message, ".py", 1)
	}
	commit("Fix the crash in the example", ".md", 1)
	commit("Fix the crash in a test", "_test.go", 1)
	h := gittest.New(t, steps...)

	got, read, err := Scan{Want: 20}.Run(t.Context(), h.Repo)
	if err != nil || read != len(steps) || !slices.Equal(subjects(got), want) {
		t.Errorf("read %d, %v:\n%q", read, err, subjects(got))
	}
	got, _, err = Scan{Want: 1, Revisions: []string{h.Hashes[4]},
		Skip: map[string]bool{h.Hashes[1]: true}}.Run(t.Context(), h.Repo)
	if err != nil || !slices.Equal(subjects(got), want[1:2]) {
		t.Errorf("with Skip: %v, %q", err, subjects(got))
	}
}

func TestSinceAndPaths(t *testing.T) {
	fix := func(path string) gittest.Step {
		return gittest.Step{Message: "Fix the crash in " + path, Files: gittest.Files{path: "x = 1\n"}}
	}
	h := gittest.New(t, fix("root.py"), fix("api/v1/a.py"), fix("web/b.js"), fix("api/c.go"))
	third, err := h.Commit(t.Context(), h.Hashes[2])
	if err != nil {
		t.Fatal(err)
	}
	for want, scan := range map[string]Scan{
		"api/c.go web/b.js":    {Since: third.Time},
		"api/c.go api/v1/a.py": {Paths: []string{"./api/"}},
		"api/v1/a.py":          {Paths: []string{"*.py"}},
		"web/b.js api/v1/a.py": {Paths: []string{"api/**/*.py", "web"}},
		"":                     {Paths: []string{"v1"}},
	} {
		scan.Want = 5
		found, _, err := scan.Run(t.Context(), h.Repo)
		if got := strings.ReplaceAll(strings.Join(subjects(found), " "), "Fix the crash in ", ""); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestRevertedAndRepeatedFixesAreLeftOut(t *testing.T) {
	step := func(message, text string) gittest.Step {
		return gittest.Step{Message: message, Files: gittest.Files{"a.py": text}}
	}
	h := gittest.New(t, step("Start", "x = 1\n"), step("Fix the first crash", "x = 2\n"), step("Again", "x = 1\n"),
		step("Fix the second crash", "x = 2\n"), step("Fix the third crash", "x = 3\n"), step("Undo", "x = 2\n"))
	h.Reword("Undo\n\nThis reverts commit " + h.Hashes[4] + ".")
	got, _, err := Scan{Want: 5}.Run(t.Context(), h.Repo)
	if err != nil || !slices.Equal(subjects(got), []string{"Fix the second crash"}) {
		t.Errorf("got %q, %v", subjects(got), err)
	}
}

func TestParseSince(t *testing.T) {
	now := time.Date(2024, 7, 15, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{"2023-02-03": "2023-02-03", "2021": "2021-01-01",
		"6 months ago": "2024-01-15", "2.weeks": "2024-07-01", "last summer": "", "2023-13-01": ""} {
		got, err := ParseSince(text, now)
		if (err != nil) != (want == "") || err == nil && got.Format(time.DateOnly) != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestEmptyRepository(t *testing.T) {
	if got, read, err := (Scan{Want: 5}).Run(t.Context(), gittest.New(t).Repo); len(got) > 0 || read > 0 || err != nil {
		t.Errorf("got %v, %d, %v", got, read, err)
	}
}

func TestPick(t *testing.T) {
	list := []Candidate{{Hash: "a", Subject: "a"}, {Hash: "b", Subject: "b"}, {Hash: "c", Subject: "c"}}
	for answer, want := range map[string]string{"": "", "3, 1-3": "cab", "ALL": "abc", "4": "error", "0": "error",
		"x": "error"} {
		picked, err := Pick(list, answer)
		got := strings.Join(subjects(picked), "")
		if err != nil {
			got = "error"
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}

// BenchmarkRun scans 50,000 commits to 500 files. Every fourth is a fix.
func BenchmarkRun(b *testing.B) {
	messages := []string{"Fix a crash in handler %d", "Add handler %d", "Refactor handler %d",
		"Update the texts of handler %d"}
	steps := make([]gittest.Step, 50_000)
	for i := range steps {
		steps[i] = gittest.Step{
			Message: fmt.Sprintf(messages[i%4], i) + "\n\n" +
				strings.Repeat("The handler is called for each request, and answers it.\n", 4),
			Files: gittest.Files{fmt.Sprintf("pkg%d/file%d.py", i%25, i%500): strings.Repeat("pass\n", 50) +
				fmt.Sprintf("x = %d\n", i)},
		}
	}
	h := gittest.New(b, steps...)
	for b.Loop() {
		if got, _, err := (Scan{Want: 20}).Run(b.Context(), h.Repo); err != nil || len(got) != 20 {
			b.Fatal(len(got), err)
		}
	}
}
