package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/mine"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) mineCommand() *cobra.Command {
	var adder mine.Adder
	var search mine.Search
	var since string
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "mine [REVISION...]",
		GroupID: groupFixtures,
		Short:   "Find the bug fixes in git history, and make fixtures of them",
		Long: `Mine ranks the commits that most likely fixed a real bug, and makes fixtures of
them. On a terminal it shows each change beside its fix, and you keep, reword or
reject it with one key. It starts with the drafts that the suite already has.

With --top it adds the best without asking, and marks the doubtful ones as drafts.
Without a terminal it lists the best, and adds those whose numbers are on stdin.

It reads the history of HEAD, or of the revisions and ranges that you name. Fixes
that the suite has or has rejected are left out. The repository is never changed.`,
		Example: `  reviewtest mine
  reviewtest mine --repo ../shop --top 20 --twin
  reviewtest mine --since 2024-01-01 --path 'src/billing/**'
  reviewtest mine v2.0..main --json -`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("top") && search.Top < 1 {
				return errors.New("--top is the number of fixtures to add; write 1 or more")
			}
			if cmd.Flags().Changed("since") {
				search.Since, err = rank.ParseSince(since, time.Now())
				if err != nil {
					return fmt.Errorf("--since: %w", err)
				}
			}
			for _, glob := range search.Paths {
				if glob == "" || !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
					return fmt.Errorf("--path: %q is not a glob; write a folder, or a pattern such as "+
						"'src/**/*.py'", glob)
				}
			}
			adder.Suite, adder.Env, adder.Notify, search.Revisions = a.dir, a.env, a.notify, args
			out := a.text(jsonPath)
			c := console.New(out, a.env)
			user := mine.Dialogue{Out: c, In: a.stdin, Status: a.stderr, Person: console.OnTerminal(a.stdin, out)}
			mined, err := adder.Mine(cmd.Context(), search, user)
			if err != nil {
				return err
			}
			return errors.Join(c.Flush(), a.writeJSON(jsonPath, mined))
		},
	}
	fixFlags(cmd, &adder)
	cmd.Flags().IntVar(&search.Top, "top", 0, "add the best `n` without asking")
	cmd.Flags().StringVar(&since, "since", "", "only fixes from this `date` on: 2024-01-31, or \"6 months ago\"")
	cmd.Flags().StringArrayVar(&search.Paths, "path", nil,
		"only fixes of code in this folder or `glob`; may be repeated")
	jsonFlag(cmd, &jsonPath)
	return cmd
}
