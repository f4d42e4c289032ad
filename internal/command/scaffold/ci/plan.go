package ci

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A plan is what any pipeline has to know. All paths but root are slash-separated,
// from root.
type plan struct {
	root, dir string
	branch    string
	// reviewers is empty if there is no choice to make.
	reviewers []string
	// triggers are what the result depends on.
	triggers []trigger
	// variables are those that the reviewers and the judge read.
	variables []string

	python, node bool
	// install holds shell commands that are run in root, once Python and Node are there.
	install []string
	// todo holds what could not be worked out.
	todo []string
}

// A trigger is a file, a folder or a glob.
type trigger struct {
	path         string
	folder, glob bool
}

func (p *plan) fromRoot(path string) (rel string, ok bool) {
	rel, err := filepath.Rel(p.root, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// inSuite turns a path of the configuration into one that can be opened.
func (p *plan) inSuite(name string) string { return config.Path(config.Path(p.root, p.dir), name) }

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (p *plan) read(cfg *config.Config) {
	p.triggers = []trigger{
		{path: path.Join(p.dir, config.FileName)},
		{path: path.Join(p.dir, fixture.Folder), folder: true},
		{path: path.Join(p.dir, baseline.Folder), folder: true},
	}
	// Of several reviewers, those with a baseline are the ones that are gated on.
	names := slices.Sorted(maps.Keys(cfg.Reviewers))
	gated := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !exists(baseline.At(cfg.Dir, name).Dir)
	})
	if len(gated) > 0 {
		names = gated
	} else {
		p.todo = append(p.todo, "Record a baseline and commit it: without one, every miss fails the pipeline.")
	}
	if len(cfg.Reviewers) > 1 {
		p.reviewers = names
	}
	for _, name := range names {
		p.reviewer(cfg.Reviewers[name])
	}
	if cfg.Judge != nil {
		p.reviewer(cfg.Judge.Reviewer())
	}
	slices.Sort(p.variables)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// watch adds a trigger for a path of the configuration.
func (p *plan) watch(name string) {
	rel, ok := p.fromRoot(p.inSuite(name))
	if name == "" || !ok {
		return
	}
	info, err := os.Stat(p.inSuite(name))
	t := trigger{path: rel, folder: err == nil && info.IsDir(), glob: err != nil && strings.ContainsAny(name, "*?[{")}
	covers := func(by trigger) bool { return by.folder && strings.HasPrefix(t.path, by.path+"/") }
	if !slices.ContainsFunc(p.triggers, covers) {
		p.triggers = appendNew(p.triggers, t)
	}
}

func (p *plan) reviewer(r *config.Reviewer) {
	for _, name := range append([]string{r.Prompt, r.UserPrompt, r.Recorded}, r.Watch...) {
		p.watch(name)
	}
	files := snapshot.Files(p.inSuite("."), r)
	unwatched := *r
	unwatched.Watch = nil
	own := snapshot.Files(p.inSuite("."), &unwatched)
	for _, name := range own {
		// The pipeline is written once, and a package will get more modules.
		if folder := path.Dir(name); path.Ext(name) == ".py" && strings.Trim(folder, "./") != "" {
			name = folder
		}
		p.watch(name)
	}

	texts := slices.Concat([]string{r.URL}, slices.Collect(maps.Values(r.Env)), slices.Collect(maps.Values(r.Headers)))
	for _, text := range texts {
		p.need(environ.References(text)...)
	}
	switch r.Kind() {
	case config.KindModel:
		p.model(&r.Model)
	case config.KindURL:
		p.local(r.URL)
	case config.KindCommand, config.KindGitHubBot, config.KindPython:
		p.program(r, own, files)
	}
}

func (p *plan) model(m *config.Model) {
	p.need(append(environ.References(m.BaseURL), llm.KeyEnv(*m))...)
	if m.BaseURL == "" && strings.HasPrefix(m.Model, "ollama/") {
		p.local("//localhost")
	}
	p.local(m.BaseURL)
}

func (p *plan) local(url string) {
	if strings.Contains(url, "//localhost") || strings.Contains(url, "//127.") {
		p.todo = appendNew(p.todo,
			"The configuration names a server on this machine: add a step that starts it, or use a runner that has it.")
	}
}

// need adds variables, but none that a runner or reviewtest itself sets.
func (p *plan) need(names ...string) {
	for _, name := range names {
		family, _, _ := strings.Cut(name, "_")
		given := slices.Contains([]string{"", "CI", "GITHUB", "GH", "RUNNER", "REVIEWTEST", "PR"}, family) ||
			slices.Contains([]string{"HOME", "PATH", "PWD", "TMPDIR", "USER", "PYTHONPATH", "VIRTUAL_ENV"}, name)
		if !given {
			p.variables = appendNew(p.variables, name)
		}
	}
}
