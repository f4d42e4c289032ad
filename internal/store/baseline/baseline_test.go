package baseline

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func entryOf(config string, texts ...string) *Entry {
	e := &Entry{Version: Version, Change: "00e1", Config: config}
	for _, text := range texts {
		e.Add(&reviewer.Answer{Text: text})
	}
	return e
}

func TestAnEntryReadsBackWhateverTheOrderAndLineEndings(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", " ", "\n", "\t", "\r", "# x", ": ", "---", "<<<<<<< x", "é", "\u2028", "\u0085", "\x00", "\uFEFF", "null",
	})
	text := rapid.OneOf(rapid.String(),
		rapid.Map(rapid.SliceOf(pieces), func(s []string) string { return strings.Join(s, "") }))
	property.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(text, 1, 5).Draw(t, "texts")
		want := entryOf("12", texts...)
		other := entryOf("12", rapid.Permutation(texts).Draw(t, "order")...)
		if string(other.marshal()) != string(want.marshal()) {
			t.Fatal("the order of the calls shows in the file")
		}
		want.Verdicts = map[string]match.Ruling{"0e1": {Match: true, Reason: "It is: so."},
			"0e2": {Reading: "[\n{\"first\": \"a\"}\n]"}}
		for _, ending := range []string{"\n", "\r\n"} {
			got, err := parseEntry("f", strings.ReplaceAll(string(want.marshal()), "\n", ending))
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\ngave %#v, %v", want.marshal(), got, err)
			}
		}
	})
}

func TestBadEntriesAreRefused(t *testing.T) {
	good := string(entryOf("ab", "x", "y").marshal())
	for text, want := range map[string]string{
		strings.Replace(good, "trials", "<<<<<<< HEAD\ntrials", 1): "f:4:1: holds a merge conflict",
		"version: 2\nnew: key\n":                                   "upgrade reviewtest",
		good[:strings.LastIndex(good, "  - count")]:                "damaged",
		strings.Replace(good, `"ab"`, `"../x"`, 1):                 "damaged",
		"": "damaged",
	} {
		if _, err := parseEntry("f", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestReplace(t *testing.T) {
	store := At(t.TempDir(), "default")
	record := func(config string, fail error, names ...string) ([]string, error) {
		return store.Replace(Update{
			Config: &snapshot.Snapshot{ID: config}, Fixtures: names,
			Keep:  func(name string) bool { return name != "gone" },
			Entry: func(int) (*Entry, error) { return entryOf(config, "x"), fail },
		})
	}
	check := func(want ...string) {
		t.Helper()
		r := store.Read()
		defer r.Close()
		names, _ := r.Names()
		for i, name := range names {
			e, err := r.Entry(name)
			if err == nil {
				_, err = r.Config(e.Config)
			}
			if err != nil {
				t.Fatal(err)
			}
			names[i] += "=" + e.Config
		}
		if !slices.Equal(names, want) {
			t.Errorf("the baseline holds %q, want %q", names, want)
		}
	}
	if _, err := record("0a", nil, "a", "b/c", "gone"); err != nil {
		t.Fatal(err)
	}
	if _, err := record("0b", errors.New("disk full"), "a"); err == nil {
		t.Error("a failed update gave no error")
	}
	check("a=0a", "b/c=0a", "gone=0a")

	// A process that died between two renames left the baseline aside.
	if err := os.Rename(store.Dir, store.backup()); err != nil {
		t.Fatal(err)
	}
	check("a=0a", "b/c=0a", "gone=0a")
	if dropped, err := record("0b", nil, "a"); err != nil || !slices.Equal(dropped, []string{"gone"}) {
		t.Errorf("dropped %q, %v", dropped, err)
	}
	check("a=0b", "b/c=0a")
	if left, _ := os.ReadDir(filepath.Dir(store.Dir)); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestReplaceKeepsTheUsersOwnFiles(t *testing.T) {
	store := At(t.TempDir(), "default")
	own := []string{"README.md", "notes/why.yaml", "fixtures/.gitattributes", "fixtures/go/OWNERS", "configs/README.md"}
	for _, name := range append(own, "configs/0a.json") {
		if err := write(filepath.Join(store.Dir, name), []byte(name)); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := store.Replace(Update{
		Config: &snapshot.Snapshot{ID: "0b"}, Fixtures: []string{"a"},
		Entry: func(int) (*Entry, error) { return entryOf("0b", "x"), nil },
	}); err != nil {
		t.Fatal(err)
	}
	for _, name := range own {
		if data, err := os.ReadFile(filepath.Join(store.Dir, name)); string(data) != name {
			t.Errorf("%s holds %q: %v", name, data, err)
		}
	}
	if exists(configPath(store.Dir, "0a")) {
		t.Error("a configuration that no entry names was kept")
	}
}
