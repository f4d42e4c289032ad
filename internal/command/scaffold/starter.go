package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/starter"
)

// Choose returns the starter fixtures for the suite in dir. Each choice is "all",
// "none" or a language. With no choice it is a handful in the project's
// languages, or none if the suite has fixtures of its own.
func Choose(dir string, choices []string) ([]starter.Fixture, error) {
	if len(choices) == 0 {
		entries, _ := os.ReadDir(filepath.Join(dir, fixture.Folder))
		if slices.ContainsFunc(entries, os.DirEntry.IsDir) {
			return nil, nil
		}
		return starter.Pick(languages(dir)), nil
	}
	all, known := starter.All(), []string{"all", "none"}
	for _, f := range all {
		if !slices.Contains(known, f.Language) {
			known = append(known, f.Language)
		}
	}
	for _, choice := range choices {
		if !slices.Contains(known, choice) {
			return nil, fmt.Errorf("the starter pack has no %q; %s", choice, suggest.Remedy(choice, known))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(f starter.Fixture) bool {
		return !slices.Contains(choices, "all") && !slices.Contains(choices, f.Language)
	}), nil
}

// manifests gives the language of a project that has a file of some name.
var manifests = map[string]lang.Language{
	"pyproject.toml": lang.Python, "requirements.txt": lang.Python, "go.mod": lang.Go, "pom.xml": lang.Java,
	"package.json": lang.TypeScript, "tsconfig.json": lang.TypeScript,
}

// languageOf returns the starter pack's language that a file is a sign of, or "".
func languageOf(name string) string {
	switch family := cmp.Or(manifests[name], lang.Of(name).Family()); family {
	case lang.Python, lang.Go, lang.Java, lang.TypeScript:
		return strings.ToLower(string(family))
	}
	return ""
}

var notSource = []string{"node_modules", "vendor", "venv", "dist", "build", "target", "third_party"}

// languages returns those of the project around dir, the most used first. It
// looks at the top of the tree only, so that a huge one costs nothing.
func languages(dir string) []string {
	const maxEntries, minorShare = 5000, 10
	counts, seen, total := map[string]int{}, 0, 0
	for queue := []string{ProjectRoot(dir)}; len(queue) > 0 && seen < maxEntries; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0]) // a guess needs no more than can be read
		seen += len(entries)
		for _, e := range entries {
			switch name := e.Name(); {
			case strings.HasPrefix(name, ".") || slices.Contains(notSource, name):
			case e.IsDir():
				queue = append(queue, filepath.Join(queue[0], name))
			case languageOf(name) != "":
				counts[languageOf(name)]++
				total++
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n*minorShare < total })
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
}

// ProjectRoot returns the top of the git repository that holds dir, or else dir.
func ProjectRoot(dir string) string {
	at, err := filepath.Abs(dir)
	for ; err == nil && at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, ".git")); err == nil {
			return at
		}
	}
	return dir
}
