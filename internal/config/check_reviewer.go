package config

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// owners gives, for each key that suits only some kinds of reviewer, those kinds.
var owners = map[string][]string{
	"prompt": {KindModel}, "user_prompt": {KindModel}, "output": {KindModel},
	"base_url": {KindModel}, "api_key_env": {KindModel}, "temperature": {KindModel},
	"max_tokens": {KindModel}, "reasoning_effort": {KindModel}, "context_window": {KindModel},
	"workspace": {KindCommand, KindGitHubBot}, "ok_exit_codes": {KindCommand, KindGitHubBot},
	"interpreter": {KindPython}, "headers": {KindURL},
	"bot": {KindHosted}, "trigger": {KindHosted}, "allow_public": {KindHosted},
}

func (c *Config) checkReviewer(doc *yamlfile.Doc, path yamlfile.Path, r *Reviewer, checks []Check) {
	kinds := r.kinds()
	switch {
	case len(kinds) > 1:
		doc.Errorf(path.With(kinds[1]), "a reviewer is of one kind, but this has %s; keep one",
			strings.Join(kinds, " and "))
		return
	case len(kinds) == 0 && doc.Sound(path):
		doc.Errorf(path, "the reviewer is of no kind; give one of model, command, python, url, github_bot, "+
			"hosted, recorded and builtin")
		return
	case len(kinds) == 0:
		return
	}
	for key, suits := range owners {
		if doc.Has(path.With(key)...) && !slices.Contains(suits, kinds[0]) {
			doc.Errorf(path.With(key), "%s is for a %s reviewer, and this is %s; remove it (a file that a "+
				"program reads goes under watch)",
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
			doc.Errorf(path.With(key), "%q is a file; name a folder that holds a file <fixture>.<ext> for each fixture",
				file)
		case key != "recorded" && info.IsDir():
			doc.Errorf(path.With(key), "%q is a folder; name one file in it", file)
		}
	}
	// The value is not repeated, since it may well be the key itself.
	if r.APIKeyEnv != "" && !variableName.MatchString(r.APIKeyEnv) {
		doc.Errorf(path.With("api_key_env"), "api_key_env is not the name of a variable; write one such as "+
			"OPENAI_API_KEY, and keep the key out of this file")
	}
	if r.MaxTokens < 0 || r.ContextWindow < 0 || min(r.Price.Input, r.Price.Output, r.Price.Call) < 0 {
		doc.Errorf(path, "token limits and prices cannot be negative; correct or remove them")
	}
	for _, check := range checks {
		check(r, func(key string, err error) { doc.Errorf(path.With(key), "%v", err) })
	}
}
