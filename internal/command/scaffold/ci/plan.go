package ci

import (
	"fmt"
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
	source    source
	// env is that of the user who runs init.
	env environ.Env
	// limits are the flags that cap a run's spending.
	limits string
	// triggers are what the result depends on.
	triggers []trigger
	// variables are those that the reviewers and the judge read.
	variables []string
	// hosted says that a reviewer writes to another repository, which a job's own token cannot.
	hosted bool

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
		r := cfg.Reviewers[name]
		p.reviewer(r)
		if len(r.Watch) == 0 && (!r.Command.IsZero() || !r.GitHubBot.IsZero() || r.Python != "") {
			p.nearest("prompts")
			p.todo = appendNew(p.todo, "List all that the reviewer depends on under watch in "+config.FileName+
				", and in the pipeline's paths. Until then no answer is cached, and an edit elsewhere starts no run.")
		}
	}
	if cfg.Judge != nil {
		p.reviewer(cfg.Judge.Reviewer())
	}
	slices.Sort(p.variables)
	p.limits = limits(cfg, names)
}

// The caps of a new pipeline. They leave room for a run in which many fixtures are suspected.
const (
	leastCalls       = 500
	callsEachFixture = 20
	dollars          = 25
)

// limits caps the calls, and the cost too if it can be counted.
func limits(cfg *config.Config, reviewers []string) string {
	fixtures, _ := fixture.Load(cfg.Dir, fixture.Options{NoDiff: true}) // lint tells of those that are broken
	flags := fmt.Sprintf("--max-calls %d", max(leastCalls, callsEachFixture*len(fixtures)))
	priced := func(m config.Model) bool { return m.Price != (config.Price{}) || llm.ReportsCost(m) }
	unpriced := func(name string) bool { return !priced(cfg.Reviewers[name].Model) }
	if slices.ContainsFunc(reviewers, unpriced) || cfg.Judge != nil && !priced(cfg.Judge.Model) {
		return flags
	}
	return fmt.Sprintf("%s --max-cost %d", flags, dollars)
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
		p.need(r, environ.References(text)...)
	}
	switch r.Kind() {
	case config.KindModel:
		p.model(r)
	case config.KindHosted:
		p.hosted = true
		if r.Env["GITHUB_TOKEN"]+r.Env["GH_TOKEN"] == "" {
			p.need(r, "GITHUB_TOKEN")
		}
	case config.KindURL:
		p.local(r.URL)
	case config.KindCommand, config.KindGitHubBot, config.KindPython:
		p.program(r, own, files)
	}
}

func (p *plan) model(r *config.Reviewer) {
	m := r.Model
	p.need(r, append(environ.References(m.BaseURL), llm.KeyEnv(m))...)
	if name := m.URLEnv(); name != "" && p.env.Get(name) != "" {
		p.need(r, name) // the key is a gateway's, and must not go to the provider
	}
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

// givenByReviewtest lists the variables that reviewtest sets for a program.
var givenByReviewtest = []string{"REVIEWTEST_SUITE", "REVIEWTEST_TITLE", "REVIEWTEST_BODY", "REVIEWTEST_OUTPUT"}

// need adds variables that r reads, but none that a runner or reviewtest itself sets.
func (p *plan) need(r *config.Reviewer, names ...string) {
	for _, name := range names {
		given := snapshot.IsOfMachine(name) || snapshot.IsOfStandIn(r, name) || slices.Contains(givenByReviewtest, name)
		if name != "" && !given {
			p.variables = appendNew(p.variables, name)
		}
	}
}
