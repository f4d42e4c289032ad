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
		Long: `Audit removes each section of the prompt in turn, and adds known harmful edits,
on a temporary copy. It shows which of them the gate would catch. It also lists
the fixtures that never pass, are flaky, or that the pattern reviewer passes too.

Each mutation costs about as much as a run. It exits 0 whatever it finds, and 3
if it could not finish.`,
		Example: `  reviewtest audit --dry-run
  reviewtest audit --tag security --markdown audit.md`,
	}
	a.diagnoseFlags(cmd, audit.Prepare)
	return cmd
}
