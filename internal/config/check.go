package config

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

var (
	// A reviewer's name is also its baseline's folder.
	reviewerName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+-]*$`)
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
)

// owners gives, for each key that suits only some kinds of reviewer, those kinds.
var owners = map[string][]string{
	"prompt": {KindModel}, "user_prompt": {KindModel}, "output": {KindModel},
	"base_url": {KindModel}, "api_key_env": {KindModel}, "temperature": {KindModel},
	"max_tokens": {KindModel}, "reasoning_effort": {KindModel}, "context_window": {KindModel},
	"workspace": {KindCommand, KindGitHubBot}, "ok_exit_codes": {KindCommand, KindGitHubBot},
	"interpreter": {KindPython}, "headers": {KindURL},
}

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
	require(c.Gate.FalseAlarm > 0 && c.Gate.FalseAlarm <= 0.5, "a chance above 0 and up to 0.5, such as 0.01", "gate", "false_alarm")
	require(c.Gate.MaxTrials >= 1 && c.Gate.MaxTrials <= 1000, "a number from 1 to 1000", "gate", "max_trials")
	require(len(c.Gate.Scopes) > 0, "at least one of fixture, category, tag and suite", "gate", "scopes")
	for name, floor := range c.Gate.MinRecall {
		require(floor >= 0 && floor <= 1, "a share from 0 to 1, such as 0.8", "gate", "min_recall", name)
	}

	if c.Reviewer != nil && len(c.Reviewers) > 0 {
		doc.Errorf(yamlfile.Path{"reviewers"}, "both reviewer and reviewers are given; move the first under reviewers, as \"default\"")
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
	switch path := (yamlfile.Path{"judge"}); {
	case c.Judge == nil || !doc.Sound(path):
	case c.Judge.Model == "":
		doc.Errorf(path, "the judge has no model; add one, such as \"model: openai/gpt-4.1\"")
	default:
		c.checkReviewer(doc, path, &Reviewer{Model: *c.Judge}, checks)
	}
}

func (c *Config) checkReviewer(doc *yamlfile.Doc, path yamlfile.Path, r *Reviewer, checks []Check) {
	kinds := r.kinds()
	switch {
	case len(kinds) > 1:
		doc.Errorf(path.With(kinds[1]), "a reviewer is of one kind, but this has %s; keep one", strings.Join(kinds, " and "))
		return
	case len(kinds) == 0 && doc.Sound(path):
		doc.Errorf(path, "the reviewer is of no kind; give one of model, command, python, url, github_bot, recorded and builtin")
		return
	case len(kinds) == 0:
		return
	}
	for key, suits := range owners {
		if doc.Has(path.With(key)...) && !slices.Contains(suits, kinds[0]) {
			doc.Errorf(path.With(key), "%s is for a %s reviewer, and this is %s; remove it (a file that a program reads goes under watch)",
				key, strings.Join(suits, " or "), kinds[0])
		}
	}
	for key, file := range map[string]string{"prompt": r.Prompt, "user_prompt": r.UserPrompt, "recorded": r.Recorded} {
		if file == "" {
			continue
		}
		switch info, err := os.Stat(Path(c.Dir, file)); {
		case err != nil:
			doc.Errorf(path.With(key), "%.80q does not exist; %s takes a path, relative to %s", file, key, FileName)
		case key == "recorded" && !info.IsDir():
			doc.Errorf(path.With(key), "%q is a file; name a folder that holds a file <fixture>.<ext> for each fixture", file)
		case key != "recorded" && info.IsDir():
			doc.Errorf(path.With(key), "%q is a folder; name one file in it", file)
		}
	}
	// The value is not repeated, since it may well be the key itself.
	if r.APIKeyEnv != "" && !variableName.MatchString(r.APIKeyEnv) {
		doc.Errorf(path.With("api_key_env"), "api_key_env is not the name of a variable; write one such as OPENAI_API_KEY, and keep the key out of this file")
	}
	if r.MaxTokens < 0 || r.ContextWindow < 0 || min(r.Price.Input, r.Price.Output, r.Price.Call) < 0 {
		doc.Errorf(path, "token limits and prices cannot be negative; correct or remove them")
	}
	for _, check := range checks {
		check(r, func(key string, err error) { doc.Errorf(path.With(key), "%v", err) })
	}
}
