package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/blame"
	"github.com/reviewtest/reviewtest/internal/run"
)

func (a *app) blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "blame [FIXTURE...]",
		GroupID: groupWhy,
		Short:   "Find the edit that caused a regression",
		Long: `Blame splits what has changed since the baseline into lines and settings, and
finds those whose reversal restores the regressed fixtures. It confirms them with
fresh trials, and works on a temporary copy.

It takes the regression from the last run if that was of today's reviewer, and
otherwise runs the gate first.

It exits 0 with a conclusion: a culprit, a change upstream, or no regression. It
exits 3, and names nothing, if the evidence is too weak or the budget runs out.`,
		Example: `  reviewtest blame
  reviewtest blame --against origin/main --markdown blame.md
  reviewtest blame 'sql*' --max-calls 200`,
	}
	against := cmd.Flags().String("against", "", "compare with the files and settings of this git `revision`, not the baseline's")
	a.diagnoseFlags(cmd, func(ctx context.Context, ss *run.Session, o diagnose.Options) (diagnose.Plan, error) {
		return blame.Prepare(ctx, ss, o, *against)
	})
	return cmd
}
