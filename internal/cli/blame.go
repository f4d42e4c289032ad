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
		Long: `Blame finds the line or setting that made the reviewer worse. It undoes the edits
since the baseline a few at a time, on a temporary copy, until the lost fixtures
come back. Then it confirms the result with fresh trials.

It starts from the last run if the reviewer has not changed since. Otherwise it
runs the gate first.

It exits 0 with a conclusion: an edit, a change at the provider, or no regression.
It exits 3, and names nothing, if the evidence is too weak or the budget runs out.`,
		Example: `  reviewtest blame
  reviewtest blame --against origin/main --markdown blame.md
  reviewtest blame 'sql*' --max-calls 200`,
	}
	against := cmd.Flags().String("against", "",
		"compare with the files and settings of this git `revision`, not the baseline's")
	a.diagnoseFlags(cmd, func(ctx context.Context, ss *run.Session, o diagnose.Options) (diagnose.Plan, error) {
		return blame.Prepare(ctx, ss, o, *against)
	})
	return cmd
}
