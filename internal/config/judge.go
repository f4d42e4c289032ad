package config

import (
	"cmp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// Judge says how the judge is reached. Exactly one of Model.Model and Command is
// set. Timeout and Price apply to both.
type Judge struct {
	Model   `yaml:",inline"`
	Command Command `yaml:"command" doc:"In place of model: a program that gets the question on stdin and answers on stdout."`
}

// Name identifies the judge: its model, or else its command. Rulings are stored
// under it.
func (j *Judge) Name() string {
	return cmp.Or(j.Model.Model, j.Command.Shell, strings.Join(j.Command.Args, " "))
}

// Reviewer returns the judge's settings as those of a reviewer, for the code that
// treats both alike.
func (j *Judge) Reviewer() *Reviewer { return &Reviewer{Model: j.Model, Command: j.Command} }

func (c *Config) checkJudge(doc *yamlfile.Doc, checks []Check) {
	path := yamlfile.Path{"judge"}
	if c.Judge == nil || !doc.Sound(path) {
		return
	}
	switch hasModel, hasCommand := c.Judge.Model.Model != "", !c.Judge.Command.IsZero(); {
	case hasModel && hasCommand:
		doc.Errorf(path.With("command"), "the judge has both a model and a command; keep one")
	case !hasModel && !hasCommand:
		doc.Errorf(path, `the judge has no model; add one, such as "model: openai/gpt-6.1-sol", or a command`)
	default:
		c.checkReviewer(doc, path, c.Judge.Reviewer(), checks)
	}
}
