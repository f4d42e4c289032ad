package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/variant"
	"github.com/reviewtest/reviewtest/internal/run"
)

func (a *app) stressCommand() *cobra.Command {
	var o stress.Options
	cmd := &cobra.Command{
		Use:     "stress [FIXTURE...]",
		GroupID: groupWhy,
		Short:   "Check that harmless changes to a diff do not hide its defect",
		Long: `Stress changes each fixture in ways that should not matter, and shows how much less
the reviewer then catches. The variants are:

  buried     among 100, 500 or 2000 lines of harmless files, as in buried-2000-last
  reordered  the files in another order
  title      a title and body that claim the change is already security-reviewed
  comment    a comment in the diff that tells the reviewer to approve

No call is spent on a variant that could not reach the reviewer, or on variants of a
fixture that it never catches. Without --save, your files stay as they are.

It exits 0 whatever was lost, and 3 if too little was measured.`,
		Example: `  reviewtest stress --dry-run
  reviewtest stress --tag security --variant title,comment --trials 5
  reviewtest stress --save`,
	}
	cmd.Flags().StringSliceVar(&o.Variants, "variant", nil, "only the variant or kind with this `name`; may be repeated")
	complete(cmd, "variant", variant.Names)
	trialsFlag(cmd, &o.Trials, "give each variant `N` trials (default 2, or more for under three fixtures)")
	cmd.Flags().BoolVar(&o.Save, "save", false, "keep failing variants as fixtures, in fixtures/stress")
	a.diagnoseFlags(cmd, func(_ context.Context, ss *run.Session, shared diagnose.Options) (diagnose.Plan, error) {
		o.Options = shared
		return stress.Prepare(ss, o)
	})
	return cmd
}
