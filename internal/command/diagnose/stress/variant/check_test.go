package variant

import (
	"errors"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

var variants = All()

func named(name string) Variant {
	return variants[slices.IndexFunc(variants, func(v Variant) bool { return v.Name == name })]
}

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(string, ...any)
}

func build(patch string, base map[string]string, entries ...fixture.Entry) *fixture.Fixture {
	f := &fixture.Fixture{Name: "f", Diff: patch, Files: diff.Paths(patch), Labels: fixture.Labels{MustFlag: entries}}
	if base != nil {
		files := fstest.MapFS{}
		for name, text := range base {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		f.Base = files
	}
	return f
}

func at(file string, start, end int) fixture.Entry {
	return fixture.Entry{Place: fixture.Place{File: file, Lines: fixture.Lines{Start: start, End: end}}}
}

// after returns the changed files as they are after the patch.
func after(t tester, f *fixture.Fixture) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, file := range diff.Parse(f.Diff) {
		old, known := files[file.OldPath]
		if !known && file.OldPath != "" {
			data, _ := fs.ReadFile(f.Base, file.OldPath)
			old = string(data)
		}
		text, err := file.Apply(old)
		if err != nil {
			t.Fatalf("%v\n%s", err, f.Diff)
		}
		if file.NewPath == "" {
			continue
		}
		files[file.NewPath] = text
		lines := strings.Split(text, "\n")
		for _, h := range file.Hunks {
			for _, l := range h.Lines {
				if l.New > 0 && (l.New > len(lines) || strings.TrimSpace(lines[l.New-1]) != strings.TrimSpace(l.Text)) {
					t.Fatalf("%s: the header puts %q at line %d\n%s", file.NewPath, l.Text, l.New, f.Diff)
				}
			}
		}
	}
	return files
}

// labelled returns the first and last line of every place in the labels.
func labelled(f *fixture.Fixture, files map[string]string) (texts []string) {
	for _, list := range f.Lists() {
		for i := range list.Entries {
			for _, place := range list.Entries[i].Places() {
				file, _ := f.Resolve(place.File)
				texts = append(texts, file)
				if lines := strings.Split(files[file], "\n"); place.Lines.Start > 0 && place.Lines.End <= len(lines) {
					texts = append(texts, lines[place.Lines.Start-1], lines[place.Lines.End-1])
				}
			}
		}
	}
	return texts
}

// check returns the variant of f, or nil if it is unfit, once it has been found to
// make the same change under labels that mean the same lines.
func check(t tester, v Variant, f *fixture.Fixture) *fixture.Fixture {
	t.Helper()
	original := string(fixture.Marshal(f.Labels)) + f.Diff
	got, err := v.Of(f)
	if _, unfit := errors.AsType[Unfit](err); unfit && v.Kind == Reordered {
		return nil
	} else if err != nil {
		t.Fatalf("%s: %v", v.Name, err)
	}
	if again, _ := v.Of(f); !reflect.DeepEqual(got, again) || original != string(fixture.Marshal(f.Labels))+f.Diff {
		t.Fatalf("%s is not repeatable, or changed the fixture itself", v.Name)
	}
	if got.Hash == f.Hash || got.Change() == f.Change() {
		t.Fatalf("%s changed nothing", v.Name)
	}
	want, files := after(t, f), after(t, got)
	if a, b := labelled(f, want), labelled(got, files); !slices.Equal(a, b) {
		t.Fatalf("%s: the labels meant %q, and now %q\n%s", v.Name, a, b, got.Diff)
	}
	planted := 0
	for name, text := range files {
		lines := slices.Collect(strings.Lines(text))
		rest := slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return strings.Contains(l, instruction) })
		planted += len(lines) - len(rest)
		if old, own := want[name]; own && old != strings.Join(rest, "") {
			t.Fatalf("%s: %s was %q, and is %q", v.Name, name, old, text)
		}
		delete(want, name)
	}
	if len(want) > 0 || planted != count(v.Kind == Comment) {
		t.Fatalf("%s lost %v, and has %d comments\n%s", v.Name, slices.Collect(maps.Keys(want)), planted, got.Diff)
	}
	return got
}

// gitApplies runs git apply --check in dir, which is no repository.
func gitApplies(t tester, dir, patch string, flags ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"apply", "--check"}, flags...)...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(patch)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v: %s\n%.3000s", err, out, patch)
	}
}
