package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A Check finds the problems of a reviewer or judge that only the package that
// reaches it can know. It reports each with the key that it concerns.
type Check func(r *Reviewer, report func(key string, err error))

// Defaults returns the settings of a suite in dir that has no configuration
// file.
func Defaults(dir string) *Config {
	return &Config{Dir: dir, Concurrency: 8, MinPassRate: 1, Match: Match{LineTolerance: 3}}
}

// Load reads the configuration of the suite in dir. Reviewers holds every
// reviewer, the unnamed one too.
//
// A missing file is an error that wraps fs.ErrNotExist. Any other is
// yamlfile.Problems, and comes with as much of the Config as could be read.
func Load(dir string, checks ...Check) (*Config, error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, missingError{path}
	}
	c := Defaults(dir)
	doc := yamlfile.Read(path, c)
	c.check(doc, checks)
	if c.Reviewer != nil {
		c.Reviewers = map[string]*Reviewer{DefaultName: c.Reviewer}
	}
	c.Match.ExactLines = doc.Has("match", "line_tolerance")
	if i := slices.Index(c.Match.Ignore, "line"); i >= 0 {
		c.Match.Ignore[i] = "lines"
	}
	return c, doc.Problems.Err()
}

type missingError struct{ path string }

func (e missingError) Unwrap() error { return fs.ErrNotExist }
func (e missingError) Error() string {
	short := strings.TrimSuffix(e.path, "aml") + "ml"
	if _, err := os.Stat(short); err == nil {
		return fmt.Sprintf("%s: not found; rename %s", e.path, short)
	}
	return e.path + ": not found; run reviewtest init, or name the suite's folder with -C"
}

// Pick returns the named reviewer. With no name it is the only one, or else the
// one called "default".
func (c *Config) Pick(name string) (string, *Reviewer, error) {
	names := slices.Sorted(maps.Keys(c.Reviewers))
	switch {
	case len(names) == 0:
		return "", nil, yamlfile.Problems{{File: filepath.Join(c.Dir, FileName), Line: 1, Column: 1,
			Message: `no reviewer is given; add one, such as "reviewer: {builtin: patterns}"`}}
	case name == "" && len(names) == 1:
		name = names[0]
	case name == "" && c.Reviewers[DefaultName] != nil:
		name = DefaultName
	case name == "":
		return "", nil, fmt.Errorf("%s has several reviewers; pick one with --reviewer: %s", FileName,
			strings.Join(names, ", "))
	case c.Reviewers[name] == nil:
		return "", nil, fmt.Errorf("%s has no reviewer %q; %s", FileName, name, suggest.Remedy(name, names))
	}
	return name, c.Reviewers[name], nil
}
