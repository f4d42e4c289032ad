// Package demo tells the product's story on a real suite in a temporary folder:
// a baseline, a harmful edit, and the gate catching it.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/scaffold"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/reviewer/patterns"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/starter"
)

const rulesFile = "rules.yaml"

// Run tells the story on c. It hands the last report to save while that can still
// be read, and leaves no file of its own. It is an error if the gate does not act
// as told.
func Run(ctx context.Context, c *console.Console, save func(*report.Report) error) error {
	dir, err := os.MkdirTemp("", "reviewtest-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := scaffold.NewWriter(dir).Fixtures(starter.Demo()); err != nil {
		return err
	}
	s, err := suite.Open(dir, nil, suite.Options{NoConfig: true})
	if err != nil {
		return err
	}
	act := func(do func(context.Context, *suite.Suite, run.Options) (*report.Report, error), rules []byte,
		want report.Verdict) (*report.Report, error) {
		reviewer, err := patterns.FromRules(rules)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, rulesFile), rules, 0o666))
		if err != nil {
			return nil, err
		}
		settings := &config.Reviewer{Builtin: "patterns", Watch: []string{rulesFile}}
		r, err := do(ctx, s, run.Options{Reviewer: run.Choice{Custom: reviewer, Describe: settings}})
		if err == nil && r.Verdict != want {
			err = fmt.Errorf("the demo's run ended as %s: %s", r.Verdict, strings.Join(r.Headlines, "; "))
		}
		return r, err
	}
	const indent = "   "
	rules := patterns.Rules()

	c.Item(console.Bold, "1. ", "Record a baseline. The reviewer here is built-in patterns, not an LLM, so no "+
		"key is needed.")
	r, err := act(run.Record, rules, report.Measured)
	if err != nil {
		return err
	}
	c.Item(console.Plain, indent, fmt.Sprintf("%d fixtures, %d trials, recall %s", r.Suite().Fixtures, r.Suite().Trials,
		r.Suite().Recall))
	c.Gap()

	c.Item(console.Bold, "2. ", "Run the gate on the same reviewer.")
	r, err = act(run.Test, rules, report.Pass)
	if err != nil {
		return err
	}
	c.Item(console.Green, indent+"PASS  ", r.Headlines[0])
	c.Gap()

	c.Item(console.Bold, "3. ", "Someone drops the security rules from "+rulesFile+". Run the gate again.")
	r, err = act(run.Test, patterns.Without("security"), report.Fail)
	if err != nil {
		return err
	}
	// The folder is about to go.
	r.Log, r.Next = "", nil
	c.Gap()
	report.Brief(c, r)
	c.Gap()
	c.Say("In CI, that run exits 1. To test your own reviewer:")
	c.Command("  ", "reviewtest init")
	return save(r)
}
