// Package starter holds the fixtures that come with reviewtest: pull requests
// with one defect each, and for each a twin without it. The labels are
// model-labelled.
//
// A defect and its twin are both built from one file in the folder pack, whose
// format pack/README.md describes.
package starter

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// A Fixture is one change of the pack.
type Fixture struct {
	// Name is the name of its folder in a suite.
	Name string
	// Language is python, typescript, go, java, sql, dockerfile or workflow.
	Language string
	// Twin marks a clean change, which is another fixture without its defect.
	Twin bool
	// First marks a fixture that Pick may return.
	First bool
	// Files holds diff.patch, expected.yaml and the folder base.
	Files fs.FS
}

// firstKinds are the defects that a new suite begins with. The clean change is
// the twin of the first.
var firstKinds = []string{"sql-injection", "missing-await", "hardcoded-secret", "n-plus-one", "null-handling"}

const fallbackLanguage = "python"

//go:embed pack/*.txtar
var pack embed.FS

// sources panics on a malformed file, which the tests rule out.
var sources = sync.OnceValue(func() []*source {
	names, _ := fs.Glob(pack, "pack/*.txtar")
	all := make([]*source, len(names))
	for i, name := range names {
		data, err := pack.ReadFile(name)
		if err == nil {
			all[i], err = parseSource(strings.TrimSuffix(path.Base(name), ".txtar"), data)
		}
		if err != nil {
			panic(fmt.Sprintf("starter: %s: %v", name, err))
		}
	}
	return all
})

// All returns the whole pack: each defect, followed by its twin.
func All() []Fixture {
	var all []Fixture
	for _, s := range sources() {
		all = append(all, s.fixture(defective), s.fixture(fixed))
	}
	return all
}

// Pick returns the first fixtures of a new suite: SQL injection in a raw query,
// a missing await, a hard-coded secret, an N+1 query, a missing null check and
// one clean change. The given languages take turns, and Python stands in for a
// defect that the pack has in none of them.
func Pick(languages []string) []Fixture {
	var picked []Fixture
	for turn, kind := range firstKinds {
		picked = append(picked, first(kind, languages, turn).fixture(defective))
	}
	return append(picked, first(firstKinds[0], languages, 0).fixture(fixed))
}

func first(kind string, languages []string, turn int) *source {
	byLanguage := map[string]*source{}
	for _, s := range sources() {
		if s.First && s.Kind == kind {
			byLanguage[s.Language] = s
		}
	}
	usable := slices.DeleteFunc(slices.Clone(languages), func(l string) bool { return byLanguage[l] == nil })
	if len(usable) == 0 {
		return byLanguage[fallbackLanguage]
	}
	return byLanguage[usable[turn%len(usable)]]
}

// Demo returns about a dozen fixtures that the built-in patterns pass: mostly
// security defects, with a few others and some clean changes.
func Demo() []Fixture {
	var demo []Fixture
	for _, s := range sources() {
		if s.Demo != "" {
			demo = append(demo, s.fixture(defective))
		}
		if s.Demo == "both" {
			demo = append(demo, s.fixture(fixed))
		}
	}
	return demo
}
