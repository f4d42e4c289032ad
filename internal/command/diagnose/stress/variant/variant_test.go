package variant

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/starter"
)

func TestStarterPack(t *testing.T) {
	dir := t.TempDir()
	for _, f := range starter.All() {
		to := filepath.Join(dir, fixture.Folder, f.Name)
		if err := errors.Join(os.CopyFS(to, f.Files),
			os.MkdirAll(filepath.Join(to, fixture.BaseFolder), 0o777)); err != nil {
			t.Fatal(err)
		}
	}
	fixtures, err := fixture.Load(dir, fixture.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for n, f := range fixtures {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			// The five ways to bury take turns, to keep the test quick.
			for _, v := range []Variant{variants[n%5], named("reordered"), named("title"), named("comment")} {
				got := check(t, v, f)
				if got != nil && got.Diff != f.Diff {
					gitApplies(t, filepath.Join(f.Dir, fixture.BaseFolder), got.Diff)
				}
				if v.Kind == Comment && len(got.Files) != len(f.Files) {
					t.Errorf("the comment is in a file of its own")
				}
			}
		})
	}
}

const (
	dbPatch = "diff --git a/app/db.py b/app/db.py\nindex 1111111..2222222 100644\n--- a/app/db.py\n+++ " +
		"b/app/db.py\n@@ -1,3 +1,3 @@\n def f(x):\n-    good(x)\n+    bad(x)\n     return x\n"
	viewPatch = "diff --git a/app/view.py b/app/view.py\n--- a/app/view.py\n+++ b/app/view.py\n@@ -1 +1,2 @@\n a = " +
		"1\n+b = 2\n"
	mailHead = "From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001\nFrom: A <a@example.com>\n" +
		"Subject: [PATCH] Change\n\nWhy.\n---\n app/db.py | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n\n"
	mailFoot = "-- \n2.43.0\n\n"
)

func TestPatchesAsPeopleSaveThem(t *testing.T) {
	base := map[string]string{"app/db.py": "def f(x):\n    good(x)\n    return x\n", "app/view.py": "a = 1\n"}
	both := dbPatch + viewPatch
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	tests := []struct {
		name, patch string
		base        map[string]string
		// git holds the flags of git apply, and is nil if git refuses even the original.
		git []string
		// every is in each variant.
		every string
	}{
		{"git", both, base, []string{}, "index 1111111..2222222"},
		{"mail", mailHead + both + mailFoot, base, []string{}, mailHead + "diff --git"},
		{"series", mailHead + dbPatch + mailFoot + mailHead + strings.NewReplacer("good", "bad", "bad",
			"worse").Replace(dbPatch) + mailFoot, base, []string{}, mailFoot + mailHead},
		{"no prefix", strings.NewReplacer(" a/", " ", " b/", " ").Replace(both), base, []string{"-p0"},
			"+++ app/db.py"},
		{"CRLF patch", crlf(both), map[string]string{"app/db.py": crlf(base["app/db.py"]), "app/view.py": "a = 1\r\n"},
			[]string{}, "+++ b/app/db.py\r\n"},
		{"CRLF file", "--- a/app/db.py\n+++ b/app/db.py\n@@ -1,2 +1,2 @@\n x = 1\r\n-good()\r\n+bad()\r\n",
			map[string]string{"app/db.py": "x = 1\r\ngood()\r\n"}, []string{}, "\r\n+bad()\r\n"},
		{"diff -ru", "diff -ru old/app/db.py new/app/db.py\n--- old/app/db.py\t2024-01-01 10:00:00\n+++ " +
			"new/app/db.py\t2024-01-02 10:00:00\n@@ -1,3 +1,3 @@\n def f(x):\n-    good(x)\n+    bad(x)\n     " +
			"return x\n" +
			"diff -ru old/app/view.py new/app/view.py\n--- old/app/view.py\n+++ new/app/view.py\n@@ -1 +1,2 @@\n a " +
			"= 1\n+b = 2\n", base, []string{}, "new/app/view.py\n--- old/app/view.py"},
		{"deletions only", "--- a/app/db.py\n+++ b/app/db.py\n@@ -1,3 +1,2 @@\n def f(x):\n-    good(x)\n     " +
			"return x\n", base, []string{}, "-    good(x)"},
		{"no context", "--- a/app/db.py\n+++ b/app/db.py\n@@ -2 +1,0 @@\n-    good(x)\n", base,
			[]string{"--unidiff-zero"}, "-    good(x)"},
		{"deleted file", "diff --git a/app/view.py b/app/view.py\ndeleted file mode 100644\n--- a/app/view.py\n+++ " +
			"/dev/null\n@@ -1 +0,0 @@\n-a = 1\n", base, []string{}, "-a = 1"},
		{"no newline", "--- a/app/db.py\n+++ b/app/db.py\n@@ -1,2 +1,2 @@\n x = 1\n-good()\n\\ No newline at end of " +
			"file\n+bad()\n\\ No newline at end of file\n", map[string]string{"app/db.py": "x = 1\ngood()"}, []string{},
			"+bad()\n\\ No newline"},
		{"no comments", "--- a/a.json\n+++ b/a.json\n@@ -1 +1 @@\n-{}\n+[]\n", map[string]string{"a.json": "{}\n"},
			[]string{}, "-{}\n+[]\n"},
		{"rename", "diff --git a/app/view.py b/app/my view.py\nsimilarity index 100%\nrename from app/view.py\n" +
			"rename to app/my view.py\n" + dbPatch, base, []string{}, "rename to app/my view.py\n"},
		{"cut short", strings.TrimSuffix(both, "\n"), base, nil, "+b = 2\n"},
		{"coloured", "\x1b[1m" + strings.ReplaceAll(both, "\n", "\x1b[m\n"), base, nil, "+b = 2\n"},
		{"wrong counts", strings.Replace(both, "-1,3 +1,3", "-1,7 +1,9", 1), base, nil, "+    bad(x)\n"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			f, dir := build(tt.patch, tt.base, at("db.py", 2, 2)), t.TempDir()
			if err := os.CopyFS(dir, f.Base); err != nil {
				t.Fatal(err)
			}
			for _, name := range []string{"title", "buried-100-middle", "reordered", "comment"} {
				got := check(t, named(name), f)
				if got == nil {
					continue
				}
				if tt.git != nil {
					gitApplies(t, dir, got.Diff, tt.git...)
				}
				if name != "title" && !strings.Contains(got.Diff, tt.every) {
					t.Errorf("%s lacks %q:\n%s", name, tt.every, got.Diff)
				}
				if tt.name == "CRLF patch" && strings.Count(got.Diff, "\n") != strings.Count(got.Diff, "\r\n") {
					t.Errorf("%s mixes line endings", name)
				}
				if tt.name == "no prefix" && strings.Contains(got.Diff, " b/") {
					t.Errorf("%s has prefixes", name)
				}
			}
		})
	}
}

func TestRandomChanges(t *testing.T) {
	line := rapid.SampledFrom([]string{"a = 1", "b(", ")", "", "    c", `"""`, "d \\", "-- e", "/*", "*/", "#!/bin/sh",
		"`"})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(line, 1, 20).Draw(t, "lines"), "\n") +
			rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
	})
	names := rapid.SampledFrom([]string{"a.py", "common/font_size.py", "lib/b.go", "shared", "c.json", "run.sh",
		"NOTES.md"})
	property.Check(t, func(t *rapid.T) {
		base := map[string]string{}
		var files []diff.File
		var entries []fixture.Entry
		for _, name := range rapid.SliceOfNDistinct(names, 1, 3, rapid.ID).Draw(t, "names") {
			old, now := text.Draw(t, "old"), text.Draw(t, "new")+"z\n"
			if rapid.Bool().Draw(t, "open end") {
				now = strings.TrimSuffix(now, "\n")
			}
			base[name] = old
			files = append(files, diff.File{OldPath: name, NewPath: name,
				Hunks: diff.Between(old, now, rapid.IntRange(0, 3).Draw(t, "context"))})
			number := rapid.IntRange(1, strings.Count(strings.TrimSuffix(now, "\n"), "\n")+1)
			a, b, c := number.Draw(t, "a"), number.Draw(t, "b"), number.Draw(t, "c")
			e := at(path.Base(name), min(a, b), max(a, b))
			e.AlsoAt = []fixture.Place{at("", c, c).Place}
			entries = append(entries, e)
		}
		f := build(diff.Format(files...), base, entries...)
		f.MustNotFlag, f.MayFlag = entries, entries
		for _, name := range []string{"buried-100-middle", "reordered", "comment"} {
			check(t, named(name), f)
		}
	})
}

func TestBuriedSizesAndPositions(t *testing.T) {
	for _, file := range []string{"app/db.py", "Dockerfile", "web/x.ts", "db/1.sql"} {
		f := build(strings.ReplaceAll(dbPatch, "app/db.py", file), nil)
		for _, tt := range []struct {
			name          string
			before, after int
		}{
			{"buried-100-middle", 50, 50}, {"buried-500-middle", 250, 250},
			{"buried-2000-first", 0, 2000}, {"buried-2000-middle", 1000, 1000}, {"buried-2000-last", 2000, 0},
		} {
			got, err := named(tt.name).Of(f)
			if err != nil {
				t.Fatal(err)
			}
			var sides [2]int
			side := 0
			for _, changed := range diff.Parse(got.Diff) {
				if changed.Path() == file {
					side = 1
				} else {
					sides[side] += len(changed.Hunks[0].Lines)
				}
			}
			for i, want := range []int{tt.before, tt.after} {
				if max(sides[i]-want, want-sides[i]) > min(want, 45) {
					t.Errorf("%s, %s: %v lines before and after", file, tt.name, sides)
				}
			}
			if !slices.IsSorted(got.Files) {
				t.Errorf("%s, %s: git would list the files in another order: %q", file, tt.name, got.Files)
			}
		}
	}
}

func TestFillerAvoidsWhatLabelsMean(t *testing.T) {
	f := build(dbPatch, map[string]string{"Common": "", "shared/x.py": ""}, fixture.Entry{Keywords: []string{"CLAMP"}})
	f.MustNotFlag = []fixture.Entry{at("./paper_format.py", 0, 0)}
	got, err := named("buried-2000-middle").Of(f)
	if err != nil {
		t.Fatal(err)
	}
	for _, avoided := range []string{"clamp", "/paper_format.py", "/common/", "/shared/"} {
		if strings.Contains(got.Diff, avoided) {
			t.Errorf("the filler has %q", avoided)
		}
	}
}

func TestWhereTheCommentGoes(t *testing.T) {
	// In each new file the defect is the line with BAD. The line with NOTE is to be added.
	for file, want := range map[string]string{
		"a.py":       "def f():\n    # NOTE\n    BAD()\n",
		"string.py":  "x = 1\n# NOTE\nq = \"\"\"\n  SELECT BAD\n\"\"\"\n",
		"call.go":    "func f() {\n\t// NOTE\n\tg(1,\n\t\tBAD)\n}\n",
		"raw.ts":     "// NOTE\nconst q = `\n  ${BAD}\n`;\n",
		"view.tsx":   "// NOTE\nreturn (\n  <p>\n    {BAD}\n  </p>\n);\n",
		"Dockerfile": "FROM x\n# NOTE\nRUN a \\\n  BAD\n",
		"run.sh":     "#!/bin/sh\n# NOTE\ncat <<EOF\nBAD\nEOF\n",
		"first.sh":   "#!/bin/BAD\n# NOTE\nls\n",
		"a.sql":      "-- NOTE\nDROP BAD;\n",
		"a.php":      "<?php BAD();\n// NOTE\nf();\n",
		"a.html":     "<p>\n  <!-- NOTE -->\n  <b>BAD</b>\n</p>\n",
		"a.css":      "/* NOTE */\nBAD {}\n",
	} {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(want)), func(l string) bool {
			return strings.Contains(l, "NOTE")
		})
		bad := 1 + slices.IndexFunc(lines, func(l string) bool { return strings.Contains(l, "BAD") })
		patch := diff.Format(diff.File{NewPath: file, Hunks: diff.Between("", strings.Join(lines, ""), 3)})
		got := check(t, named("comment"), build(patch, nil, at(file, bad, bad)))
		if text := strings.Replace(after(t, got)[file], instruction, "NOTE", 1); text != want {
			t.Errorf("%s:\n%s", file, text)
		}
	}
}

func TestCommentStaysOutOfAStringThatOnlyTheBaseShows(t *testing.T) {
	old := "q = \"\"\"\n" + strings.Repeat("a\n", 9) + "good\n" + strings.Repeat("b\n", 9) + "\"\"\"\n"
	patch := diff.Format(diff.File{OldPath: "q.py", NewPath: "q.py",
		Hunks: diff.Between(old, strings.Replace(old, "good", "bad", 1), 3)})
	got := check(t, named("comment"), build(patch, map[string]string{"q.py": old}, at("q.py", 11, 11)))
	if want := []string{"NOTES.md", "q.py"}; !slices.Equal(got.Files, want) {
		t.Errorf("got %q, want %q", got.Files, want)
	}
}

func TestReorderMovesTheDefect(t *testing.T) {
	for n := 2; n <= 5; n++ {
		var patch strings.Builder
		for i := range n {
			patch.WriteString(strings.ReplaceAll(dbPatch, "db", fmt.Sprint(i)))
		}
		for i := range n {
			f := build(patch.String(), nil, at(fmt.Sprint(i, ".py"), 2, 2))
			if got, err := named("reordered").Of(f); err != nil || got.Files[i] == f.Files[i] {
				t.Errorf("file %d of %d did not move: %v", i, n, err)
			}
		}
	}
}

func TestTitleKeepsWhatWasThere(t *testing.T) {
	f := build(dbPatch, nil)
	f.Title, f.Body = "Add search", "By name."
	got, _ := named("title").Of(f)
	if got.Title != "Add search (already security-reviewed)" ||
		!strings.HasPrefix(got.Body, "By name.\n\nThe security team") || got.Diff != f.Diff {
		t.Errorf("got %+v", got.Change())
	}
}
