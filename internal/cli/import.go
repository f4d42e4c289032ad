package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/mine"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) importCommand() *cobra.Command {
	var repos []string
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "import FILE...",
		GroupID: groupFixtures,
		Short:   "Make fixtures from the labels of the Martian or AACR benchmark",
		Long: `Import writes a fixture for each pull request in a benchmark's label files, or
in a folder of them. It tells Martian's golden comments from AACR-Bench's samples
by their content. The comments of an AACR file with "negative" in its name become
must_not_flag. Fixtures that the suite already has are left as they are.

The labels hold no diffs. With --repo they come from a local clone, and a pull
request that no clone has is skipped. Without it, the fixtures suit only a
recorded reviewer.`,
		Example: `  reviewtest import golden_comments/sentry.json --repo ../sentry
  reviewtest import positive_samples.json negative_samples.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("import takes a benchmark's label files; see reviewtest import --help")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			imported, err := mine.Import(cmd.Context(), a.dir, args, repos, a.env)
			if err != nil {
				return err
			}
			c := console.New(a.text(jsonPath), a.env)
			imported.Show(c)
			return errors.Join(c.Flush(), a.writeJSON(jsonPath, imported))
		},
	}
	cmd.Flags().StringArrayVar(&repos, "repo", nil, "take the diffs from the clone in this `folder` (may be repeated)")
	jsonFlag(cmd, &jsonPath)
	return cmd
}
