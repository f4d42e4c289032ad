// Package config reads reviewtest.yaml.
//
// The yaml tags are the file's keys and the doc tags their descriptions in the
// JSON Schema. Paths are kept as written, relative to the suite's folder.
package config

import "path/filepath"

// FileName is the name of a suite's configuration file.
const FileName = "reviewtest.yaml"

// DefaultName names the reviewer under the key "reviewer".
const DefaultName = "default"

// Config is a suite's settings, with defaults filled in.
type Config struct {
	// Dir is the suite's folder.
	Dir string `yaml:"-"`

	Reviewer    *Reviewer            `yaml:"reviewer" doc:"The reviewer under test."`
	Reviewers   map[string]*Reviewer `yaml:"reviewers" doc:"Several reviewers by name; --reviewer picks one."`
	Judge       *Judge               `yaml:"judge" doc:"A model or a program that settles what the rules are unsure of."`
	Concurrency int                  `yaml:"concurrency" doc:"How many calls run at once. Default 8."`
	MinPassRate float64              `yaml:"min_pass_rate" doc:"Without a baseline, the share of trials in which each expectation must hold. Default 1."`
	Match       Match                `yaml:"match" doc:"How findings are matched with expectations."`
	Gate        Gate                 `yaml:"gate" doc:"How a run is compared with the baseline."`
}

// Match tunes the matching of findings with expectations.
type Match struct {
	Ignore        []string            `yaml:"ignore" enum:"category,file,lines,line,severity" doc:"Fields that this reviewer never reports."`
	Aliases       map[string][]string `yaml:"aliases" doc:"For a category, the reviewer's names for it."`
	LineTolerance int                 `yaml:"line_tolerance" doc:"How many lines a finding may be off. Default 3. Once it is set, a finding further off is a miss whatever it says."`
	// ExactLines says that the user has set LineTolerance.
	ExactLines bool `yaml:"-"`
}

// Gate tunes the comparison with the baseline.
type Gate struct {
	FalseAlarm float64            `yaml:"false_alarm" doc:"The highest chance that an unchanged reviewer fails a run. Default 0.01."`
	Scopes     []string           `yaml:"scopes" enum:"fixture,category,tag,suite" doc:"The scopes in which a regression fails the run. Default: all."`
	MinRecall  map[string]float64 `yaml:"min_recall" doc:"For a category or tag, the recall below which the run fails whatever the baseline."`
	MaxTrials  int                `yaml:"max_trials" doc:"The most trials of a fixture under suspicion. Default 20."`
	Control    bool               `yaml:"control" doc:"Run the baseline's configuration beside the new one on suspect fixtures, so that a loss that both have does not fail the run."`
}

// Path returns a path of the configuration as the process can open it.
func Path(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}
