package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// A planner checks a command. Its error means that nothing was spent. Under
// --dry-run the session is offline.
type planner func(context.Context, *run.Session, diagnose.Options) (diagnose.Plan, error)

// diagnoseFlags gives cmd what blame, audit and stress share, and makes it print
// the plan's estimate, carry the plan out, and deliver the result. Its arguments
// choose fixtures.
func (a *app) diagnoseFlags(cmd *cobra.Command, prepare planner) {
	var o diagnose.Options
	var spending run.Spending
	var jsonPath, markdownPath string
	a.reviewerFlag(cmd, &o.Reviewer.Name)
	a.tagFlag(cmd, &o.Filter)
	spendingFlags(cmd, &spending.Limits, &o.Fresh)
	jsonFlag(cmd, &jsonPath)
	cmd.Flags().StringVar(&markdownPath, "markdown", "", "write the result as Markdown to `file` (- for stdout)")
	cmd.Flags().BoolVar(&spending.Offline, "dry-run", false, dryRunUsage)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if jsonPath != "" && jsonPath == markdownPath {
			return fmt.Errorf("--json and --markdown both name %s; give each its own file", jsonPath)
		}
		if err := errors.Join(checkWritable(jsonPath), checkWritable(markdownPath)); err != nil {
			return err
		}
		o.Filter.Names = args
		s, err := suite.Open(a.dir, a.env, suite.Options{})
		if err != nil {
			return err
		}
		// Progress is shown only once the estimate is out.
		shown := run.Spending{Progress: func(trial.Progress) {}}
		spending.Progress = func(p trial.Progress) { shown.Progress(p) }
		ss, err := run.Begin(s, spending)
		if err != nil {
			return err
		}
		defer ss.Close()
		plan, err := prepare(cmd.Context(), ss, o)
		if err != nil {
			return err
		}

		c := console.New(a.text(jsonPath, markdownPath), a.env)
		estimate := plan.Estimate()
		c.Say("%s", estimate)
		if err := c.Flush(); err != nil {
			return err
		}
		if spending.Offline {
			return a.writeJSON(jsonPath, estimate)
		}

		stop := a.showProgress(&shown)
		result := plan.Run(cmd.Context())
		stop()
		doc := result.Document()
		doc.Terminal(c)
		err = errors.Join(c.Flush(), a.writeJSON(jsonPath, result), a.write(markdownPath, doc.Markdown))
		if err != nil {
			fmt.Fprintln(a.stderr, err)
		}
		if err != nil || !result.Conclusive() {
			return exitInconclusive
		}
		return nil
	}
}
