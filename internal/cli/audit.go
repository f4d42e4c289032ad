package cli

import (
	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/audit"
)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit [FIXTURE...]",
		GroupID: groupWhy,
		Short:   "Find the prompt edits that the suite would miss",
		Long: `Audit shows whether the suite would notice a damaged prompt. On a temporary copy,
it removes each section of the prompt in turn, adds edits that are known to do
harm, and runs the gate on each result.

It also shows how large a drop the suite can catch in each category and tag, and
lists the fixtures that never pass, are flaky, or are so easy that simple patterns
pass them.

Each edit costs about as much as a run, so try --dry-run first. It exits 0 whatever
it finds, and 3 if it could not finish.`,
		Example: `  reviewtest audit --dry-run
  reviewtest audit --tag security --markdown audit.md`,
	}
	a.diagnoseFlags(cmd, audit.Prepare)
	return cmd
}
