// Package scaffold writes the first files of a suite. It overwrites nothing.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/schemas"
	"github.com/reviewtest/reviewtest/starter"
)

//go:embed files all:reviewers
var embedded embed.FS

// DefaultRecipe works with no key and no network.
const DefaultRecipe = "patterns"

const (
	recipeFile = "reviewer.yaml"
	promptFile = "prompts/review.md"
	// rootMark stands in a recipe for the way from the suite to the repository's root. Such a
	// recipe's files go there, since that is where the reviewer reads them.
	rootMark = "{{root}}"
)

// read returns an embedded file, with the default model for each {{maker}}.
func read(name string) string {
	data, _ := embedded.ReadFile(name) // a test writes every recipe
	return maker.ReplaceAllStringFunc(string(data), func(placeholder string) string {
		return llm.DefaultModel(strings.Trim(placeholder, "{}"))
	})
}

var maker = regexp.MustCompile(`\{\{(openai|anthropic|gemini|ollama)\}\}`)

// A Recipe is a working configuration for one kind of reviewer.
type Recipe struct{ Name, Summary string }

// Recipes lists them by name.
func Recipes() []Recipe {
	entries, _ := embedded.ReadDir("reviewers")
	recipes := make([]Recipe, len(entries))
	for i, e := range entries {
		summary, _, _ := strings.Cut(read(path.Join("reviewers", e.Name(), recipeFile)), "\n")
		recipes[i] = Recipe{e.Name(), strings.TrimSuffix(strings.TrimPrefix(summary, "# "), ".")}
	}
	return recipes
}

// synonyms are the names that the configuration's keys suggest for recipes.
var synonyms = map[string]string{"model": "openai", "builtin": "patterns", "workspace": "claude-code",
	"azure-openai": "azure", "claude": "claude-code"}

func findRecipe(name string) (string, error) {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	if meant, ok := synonyms[name]; ok {
		name = meant
	}
	var names []string
	for _, r := range Recipes() {
		names = append(names, r.Name)
	}
	if !slices.Contains(names, name) {
		return "", fmt.Errorf("there is no recipe for the reviewer %q; %s", name, suggest.Remedy(name, names))
	}
	return name, nil
}

// A Result lists paths from the suite's folder. Its JSON names are public.
type Result struct {
	Written []string `json:"written"`
	// Kept were there already.
	Kept []string `json:"kept"`
}

// A Writer adds files to a folder, and notes them in its Result.
type Writer struct {
	Dir string
	Result
}

// NewWriter returns a Writer for dir, which need not exist.
func NewWriter(dir string) *Writer {
	return &Writer{Dir: dir, Result: Result{Written: []string{}, Kept: []string{}}}
}

// Has reports whether anything, even a broken link, has that name.
func (w *Writer) Has(name string) bool {
	_, err := os.Lstat(config.Path(w.Dir, name))
	return err == nil
}

// File writes a file, unless it exists.
func (w *Writer) File(name, text string) error {
	if w.Has(name) {
		w.Kept = append(w.Kept, name)
		return nil
	}
	target, mode := config.Path(w.Dir, name), fs.FileMode(0o666)
	if strings.HasPrefix(text, "#!") {
		mode = 0o777
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	w.Written = append(w.Written, name)
	return errors.Join(err, f.Close())
}

// Reviewer writes reviewtest.yaml for the named recipe, and the files that go with it.
func (w *Writer) Reviewer(name string) error {
	name, err := findRecipe(name)
	if err != nil {
		return err
	}
	recipe := path.Join("reviewers", name)
	parts := []string{read(path.Join(recipe, recipeFile))}
	if name == DefaultRecipe {
		parts = append(parts, read("files/own.yaml"))
	}
	parts = append(parts, read("files/settings.yaml"))
	for _, key := range []string{"judge", "match"} {
		if !strings.Contains(parts[0], "\n"+key+":") {
			parts = append(parts, read("files/"+key+".yaml"))
		}
	}
	text, folder := strings.Join(parts, "\n"), ""
	if strings.Contains(text, rootMark) {
		folder = wayToRoot(w.Dir)
		text = strings.ReplaceAll(text, rootMark, folder)
	}
	// Files outside the suite act on real pull requests, so an unused recipe writes none.
	if folder != "" && w.Has(config.FileName) {
		w.Kept = append(w.Kept, config.FileName)
		return nil
	}
	if err := w.File(config.FileName, schemaLine(config.FileName, schemas.Config)+text); err != nil {
		return err
	}
	if strings.Contains(text, promptFile) {
		if err := w.File(promptFile, read("files/review.md")); err != nil {
			return err
		}
	}
	return fs.WalkDir(embedded, recipe, func(file string, entry fs.DirEntry, err error) error {
		if rel := strings.TrimPrefix(file, recipe+"/"); err == nil && !entry.IsDir() && rel != recipeFile {
			return w.File(folder+rel, read(file))
		}
		return err
	})
}

// wayToRoot returns a "../" for each folder that dir is below the root of its repository.
func wayToRoot(dir string) string {
	root, _ := filepath.Abs(ProjectRoot(dir)) // on an error both are "", and Rel gives "."
	from, _ := filepath.Abs(dir)
	way, err := filepath.Rel(from, root)
	if err != nil || way == "." {
		return ""
	}
	return filepath.ToSlash(way) + "/"
}

// Fixtures writes those of the fixtures whose folders do not exist.
func (w *Writer) Fixtures(fixtures []starter.Fixture) error {
	for _, f := range fixtures {
		name := path.Join(fixture.Folder, f.Name)
		if w.Has(name) {
			w.Kept = append(w.Kept, name+"/")
			continue
		}
		if err := os.CopyFS(config.Path(w.Dir, name), f.Files); err != nil {
			return err
		}
		w.Written = append(w.Written, name+"/")
		if err := w.linkLabels(name); err != nil {
			return err
		}
	}
	return nil
}
