package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/mine"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) mineCommand() *cobra.Command {
	var adder mine.Adder
	var top int
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "mine [REVISION...]",
		GroupID: groupFixtures,
		Short:   "Find the bug fixes in git history, and make fixtures of them",
		Long: `Mine ranks the commits that most likely fixed a real bug: reverts, security
fixes, hotfixes, and small changes that come with a test. It lists the best and
asks which to add, or with --top adds them unasked. Fixes that the suite already
has are left out, and the repository is never changed.

It reads the history of HEAD, or of the revisions and ranges that you name.`,
		Example: `  reviewtest mine
  reviewtest mine --repo ../shop --top 5 --twin
  reviewtest mine v2.0..main --json -`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("top") && top < 1 {
				return errors.New("--top is the number of fixtures to add; write 1 or more")
			}
			adder.Suite, adder.Env = a.dir, a.env
			c := console.New(a.text(jsonPath), a.env)
			mined, err := adder.Mine(cmd.Context(), args, top, mine.Dialogue{Out: c, In: a.stdin, Status: a.stderr})
			if err != nil {
				return err
			}
			return errors.Join(c.Flush(), a.writeJSON(jsonPath, mined))
		},
	}
	fixFlags(cmd, &adder)
	cmd.Flags().IntVar(&top, "top", 0, "add the best `n` without asking")
	jsonFlag(cmd, &jsonPath)
	return cmd
}
