// Package suite carries out the commands that run a reviewer on a suite, or
// score a stored run, by wiring the stages together. Each ends in a report.
//
// An error from this package means that nothing was spent. Whatever goes wrong
// after the first call is in the report's verdict.
package suite

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// A Suite is a folder's configuration and fixtures, found sound.
type Suite struct {
	Dir    string
	Config *config.Config
	// Fixtures holds them all, sorted by name.
	Fixtures []*fixture.Fixture
	Env      environ.Env
	Secrets  *redact.Redactor
}

// Opening adjusts Open. The zero value is the usual way.
type Opening struct {
	// NoConfig lets the configuration file be absent.
	NoConfig bool
	// Inspect is that of fixture.Options.
	Inspect func(*fixture.Fixture, *yamlfile.Doc)
}

// Open reads the suite in dir. Unless the configuration is missing, its error is
// yamlfile.Problems, listing all that is wrong with it and with the fixtures.
func Open(dir string, env environ.Env, o Opening) (*Suite, error) {
	cfg, err := config.Load(dir, connect.Check, connect.CheckFiles(dir))
	switch {
	case errors.Is(err, fs.ErrNotExist) && o.NoConfig:
		cfg = config.Defaults(dir)
	case cfg == nil:
		return nil, err
	}
	problems, _ := errors.AsType[yamlfile.Problems](err)

	reviewers := slices.Collect(maps.Values(cfg.Reviewers))
	recorded := slices.ContainsFunc(reviewers, func(r *config.Reviewer) bool { return r.Recorded != "" })
	if cfg.Judge != nil {
		reviewers = append(reviewers, &config.Reviewer{Model: *cfg.Judge})
	}
	s := &Suite{Dir: dir, Config: cfg, Env: env, Secrets: redact.New(env, reviewers...)}
	s.Fixtures, err = fixture.Load(dir, fixture.Options{NoDiff: recorded, Inspect: o.Inspect})
	if more, ok := errors.AsType[yamlfile.Problems](err); ok {
		problems = append(problems, more...)
	} else {
		problems = append(problems, s.checkGate()...)
	}
	for i := range problems {
		problems[i].Message = s.Secrets.Text(problems[i].Message)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkGate refuses a floor, or a choice of scopes, that could never fail a run.
func (s *Suite) checkGate() (problems yamlfile.Problems) {
	settings := s.Config.Gate
	if len(settings.MinRecall)+len(settings.Scopes) == 0 {
		return nil
	}
	var known []string
	exists := map[string]bool{"fixture": true, "suite": true}
	for _, f := range s.Fixtures {
		exists["tag"] = exists["tag"] || len(f.AllTags()) > 0
		for i, entry := range f.MustFlag {
			known = append(append(known, f.TagsOf(&f.MustFlag[i])...), entry.Category)
			exists["category"] = exists["category"] || entry.Category != ""
		}
	}
	slices.Sort(known)
	known = slices.DeleteFunc(slices.Compact(known), func(name string) bool { return name == "" })

	doc := yamlfile.Read(filepath.Join(s.Dir, config.FileName), &config.Config{})
	if len(settings.Scopes) > 0 && !slices.ContainsFunc(settings.Scopes, func(scope string) bool { return exists[scope] }) {
		problems = append(problems, doc.At(yamlfile.Path{"gate", "scopes"},
			"no fixture has a %s, so nothing would be gated; add suite to the scopes", strings.Join(settings.Scopes, " or ")))
	}
	for name := range settings.MinRecall {
		if !slices.ContainsFunc(s.Fixtures, func(f *fixture.Fixture) bool { return verdict.Members(f, name) > 0 }) {
			problems = append(problems, doc.At(yamlfile.Path{"gate", "min_recall", name},
				"no must_flag entry has the category or tag %q; %s", name, suggest.Remedy(name, known)))
		}
	}
	return problems
}

// Find returns the named fixture, or nil.
func (s *Suite) Find(name string) *fixture.Fixture {
	i, found := slices.BinarySearchFunc(s.Fixtures, name, func(f *fixture.Fixture, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return s.Fixtures[i]
}

func (s *Suite) has(name string) bool { return s.Find(name) != nil }

// needDiffs refuses fixtures that only a recorded reviewer can do without a patch.
func needDiffs(r *config.Reviewer, fixtures []*fixture.Fixture) error {
	var problems yamlfile.Problems
	for _, f := range fixtures {
		if f.Diff == "" && r.Kind() != config.KindRecorded {
			problems = append(problems, yamlfile.Problem{File: filepath.Join(f.Dir, fixture.PatchFile),
				Message: "not found; only a recorded reviewer can do without it"})
		}
	}
	return problems.Err()
}

// Command returns a command line for the user to copy, for the suite in dir.
func Command(dir, verb string, args ...string) string {
	words := []string{"reviewtest", verb}
	if filepath.Clean(dir) != "." {
		words = append(words, "-C", dir)
	}
	words = append(words, args...)
	for i, word := range words {
		words[i] = plain.Shell(word)
	}
	return strings.Join(words, " ")
}

// Command is the function Command for one reviewer, which may be "".
func (s *Suite) Command(verb, reviewer string, args ...string) string {
	if reviewer != "" && len(s.Config.Reviewers) > 1 {
		args = append([]string{"--reviewer", reviewer}, args...)
	}
	return Command(s.Dir, verb, args...)
}

// hide returns err without secrets.
func (s *Suite) hide(err error) error {
	if text := s.Secrets.Text(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}
