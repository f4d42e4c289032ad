package config

import (
	"maps"
	"regexp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A reviewer's name is also its baseline's folder.
var reviewerName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+-]*$`)

// check adds to doc what is wrong with the meaning of its values.
func (c *Config) check(doc *yamlfile.Doc, checks []Check) {
	require := func(ok bool, remedy string, path ...any) {
		if !ok && doc.Has(path...) && doc.Sound(path) {
			doc.Errorf(path, "%s is out of range; write %s", path[len(path)-1], remedy)
		}
	}
	require(c.Concurrency >= 1 && c.Concurrency <= 4096, "a number from 1 to 4096", "concurrency")
	require(c.MinPassRate >= 0 && c.MinPassRate <= 1, "a share from 0 to 1, such as 0.8", "min_pass_rate")
	require(c.Match.LineTolerance >= 0, "0 or more", "match", "line_tolerance")
	require(c.Gate.FalseAlarm > 0 && c.Gate.FalseAlarm <= 0.5, "a chance above 0 and up to 0.5, such as 0.01", "gate",
		"false_alarm")
	require(c.Gate.MaxTrials >= 1 && c.Gate.MaxTrials <= 1000, "a number from 1 to 1000", "gate", "max_trials")
	require(len(c.Gate.Scopes) > 0, "at least one of fixture, category, tag and suite", "gate", "scopes")
	for name, floor := range c.Gate.MinRecall {
		require(floor >= 0 && floor <= 1, "a share from 0 to 1, such as 0.8", "gate", "min_recall", name)
	}

	if c.Reviewer != nil && len(c.Reviewers) > 0 {
		doc.Errorf(yamlfile.Path{"reviewers"},
			"both reviewer and reviewers are given; move the first under reviewers, as \"default\"")
	}
	if c.Reviewer != nil {
		c.checkReviewer(doc, yamlfile.Path{"reviewer"}, c.Reviewer, checks)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Reviewers)) {
		path := yamlfile.Path{"reviewers", name}
		if !reviewerName.MatchString(name) {
			doc.Errorf(path, "%q cannot name a reviewer; use letters, digits, dots and dashes", name)
		}
		if c.Reviewers[name] == nil {
			c.Reviewers[name] = &Reviewer{}
		}
		c.checkReviewer(doc, path, c.Reviewers[name], checks)
	}
	c.checkJudge(doc, checks)
}
