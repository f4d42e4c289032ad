// Package ci writes the pipeline that runs a suite on GitHub Actions or GitLab CI.
// What it is run for, and what it needs, come from the suite's configuration.
package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/scaffold"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// Systems returns the names that Write takes.
func Systems() []string { return []string{"github", "gitlab"} }

// Check returns an error unless system is one of Systems.
func Check(system string) error {
	if slices.Contains(Systems(), system) {
		return nil
	}
	return fmt.Errorf("there is no pipeline for %q; %s", system, suggest.Remedy(system, Systems()))
}

// Options say which pipeline to write.
type Options struct {
	// System is one of Systems.
	System string
	// Source is REPO@REV, from which the pipeline builds reviewtest. If it is "", the pipeline
	// takes that from variables that the user sets.
	Source string
}

// Check says what is wrong with the options.
func (o Options) Check() error {
	if o.System == "" && o.Source != "" {
		return errors.New("--source says where a pipeline gets reviewtest; add --ci github or --ci gitlab")
	}
	_, err := parseSource(o)
	return err
}

// Write adds the pipeline for w's suite at the root of its repository, overwriting
// nothing. It returns what is left for the user to do.
func Write(ctx context.Context, w *scaffold.Writer, o Options, env environ.Env) (todo []string, err error) {
	cfg, err := config.Load(w.Dir)
	if err != nil {
		return nil, err
	}
	if len(cfg.Reviewers) == 0 {
		_, _, err := cfg.Pick("")
		return nil, err
	}
	p, err := locate(ctx, w.Dir, env)
	if err != nil {
		return nil, err
	}
	p.source, err = parseSource(o)
	if err != nil {
		return nil, err
	}
	p.read(cfg)

	pipeline := github
	if o.System == "gitlab" {
		pipeline = gitlab
	}
	file, text, todo := pipeline(p)
	name, err := filepath.Rel(config.Path(p.root, p.dir), config.Path(p.root, file))
	if err != nil {
		return nil, err
	}
	// The writer's folder may be reached through a link, which ".." would not undo.
	at := scaffold.NewWriter(config.Path(p.root, p.dir))
	if err := at.File(filepath.ToSlash(name), text); err != nil {
		return nil, err
	}
	w.Written, w.Kept = append(w.Written, at.Written...), append(w.Kept, at.Kept...)
	if len(at.Kept) > 0 {
		return []string{"To have " + file + " follow the configuration, remove it and run this again."}, nil
	}
	return append(todo, p.todo...), nil
}

// locate returns a plan that knows where the suite is. Outside a repository the
// root is the current folder, if the suite is below it.
func locate(ctx context.Context, dir string, env environ.Env) (*plan, error) {
	suite, err := textfile.RealPath(dir)
	if err != nil {
		return nil, err
	}
	p := &plan{root: suite, branch: "main", env: env}
	if repo, err := git.Open(ctx, suite, env); err == nil {
		p.root, p.branch = filepath.Clean(repo.Dir), cmp.Or(defaultBranch(ctx, repo), p.branch)
	} else if top := scaffold.ProjectRoot(suite); exists(filepath.Join(top, ".git")) {
		// Git is missing, or refuses a repository that another user owns.
		p.root = top
		p.todo = append(p.todo, "Check that the default branch is "+p.branch+", since git could not say: "+err.Error())
	} else if here, err := textfile.RealPath("."); err == nil && !filepath.IsAbs(dir) && filepath.IsLocal(dir) {
		p.root = here
	}
	var ok bool
	p.dir, ok = p.fromRoot(suite)
	if !ok {
		p.root, p.dir = suite, "."
	}
	if strings.Contains(p.dir, "${{") || strings.ContainsAny(p.dir, "\r\n") {
		return nil, errors.New("a pipeline cannot name the suite's folder, whose path has a line break or ${{; " +
			"rename it")
	}
	return p, nil
}

// defaultBranch returns the remote's, else one with a usual name, else the current.
func defaultBranch(ctx context.Context, repo *git.Repo) string {
	for _, args := range [][]string{
		{"symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"},
		{"for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "refs/heads/main", "refs/heads/master"},
		{"symbolic-ref", "--quiet", "--short", "HEAD"},
	} {
		if out, err := repo.Output(ctx, args...); err == nil && out != "" {
			return strings.TrimPrefix(strings.TrimSpace(out), "origin/")
		}
	}
	return ""
}

// header is a pipeline's first line, by which a later init knows whose it is.
func (p *plan) header() string { return headerStart + strconv.Quote(p.dir) + "." }

const headerStart = "# Runs reviewtest on the suite in "

// owner says whether a file, from the root, is the pipeline of this suite or of
// another. One that is missing, or that someone wrote, is neither.
func (p *plan) owner(file string) (ours, theirs bool) {
	text, _ := os.ReadFile(config.Path(p.root, file))
	ours = strings.HasPrefix(string(text), p.header())
	return ours, !ours && strings.HasPrefix(string(text), headerStart)
}

// longName tells this suite's pipeline from those of others in the repository.
func (p *plan) longName() string {
	words := regexp.MustCompile(`[A-Za-z0-9_]+`).FindAllString(p.dir, -1)
	return "reviewtest-" + cmp.Or(strings.Join(words, "-"), "root")
}
