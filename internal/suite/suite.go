// Package suite opens a suite's folder, and checks its configuration and fixtures.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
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

// Options adjust Open. The zero value is the usual way.
type Options struct {
	// NoConfig lets the configuration file be absent.
	NoConfig bool
	// Inspect is that of fixture.Options.
	Inspect func(*fixture.Fixture, *yamlfile.Doc)
}

// Open reads the suite in dir. Unless the configuration is missing, its error is
// yamlfile.Problems, listing all that is wrong with it and with the fixtures.
func Open(dir string, env environ.Env, o Options) (*Suite, error) {
	cfg, err := config.Load(dir, connect.Check, checkFiles(dir))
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
		reviewers = append(reviewers, cfg.Judge.Reviewer())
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

// Find returns the named fixture, or nil.
func (s *Suite) Find(name string) *fixture.Fixture {
	byName := func(f *fixture.Fixture, name string) int { return strings.Compare(f.Name, name) }
	i, found := slices.BinarySearchFunc(s.Fixtures, name, byName)
	if !found {
		return nil
	}
	return s.Fixtures[i]
}

// Command returns a command line for the user to copy, for the suite in dir. Names of
// fixtures and files come last, and through plain.Operands.
func Command(dir, verb string, args ...string) string {
	return plain.Command(dir, verb, args...)
}

// Command is the function Command for one reviewer, which may be "".
func (s *Suite) Command(verb, reviewer string, args ...string) string {
	if reviewer != "" && len(s.Config.Reviewers) > 1 {
		args = append([]string{"--reviewer", reviewer}, args...)
	}
	return Command(s.Dir, verb, args...)
}

// Hide returns err without secrets.
func (s *Suite) Hide(err error) error {
	if text := s.Secrets.Text(err.Error()); text != err.Error() {
		return errors.New(text)
	}
	return err
}

// RecordCommand returns the command that records the named fixtures, or the whole
// suite if they are too many to read.
func (s *Suite) RecordCommand(reviewer string, names []string) string {
	if len(names) > 20 {
		names = nil
	}
	return s.Command("baseline", reviewer, plain.Operands(slices.Sorted(slices.Values(names))...)...)
}

// DraftsNote says how many of some fixtures of the suite in dir are drafts, and how to
// settle them. It is "" if none is.
func DraftsNote(dir string, fixtures []*fixture.Fixture) string {
	var names []string
	for _, f := range fixtures {
		if f.Draft {
			names = append(names, f.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("%s left out of totals and verdicts: %s; settle drafts with %s in a terminal, "+
		"or check each label and remove its \"draft: true\"",
		plain.Count(len(names), "draft"), plain.List(names, 5), Command(dir, "mine"))
}
