package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/suite"
)

func init() { commands = append(commands, (*app).reportCommand) }

func (a *app) reportCommand() *cobra.Command {
	var reviewer string
	cmd := &cobra.Command{
		Use:     "report [LOG]",
		GroupID: groupDaily,
		Short:   "Score a stored run again, with no calls",
		Long: `Report scores a stored run, by default the last, under today's labels, settings
and baseline. It makes no call and needs no key. Its exit codes are those of run.`,
		Example: `  reviewtest report
  reviewtest report --open
  reviewtest report .reviewtest/runs/<id>.jsonl --junit junit.xml`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("report takes one log; to merge shards, use reviewtest run --from")
			}
			return nil
		},
	}
	out := outputFlags(cmd)
	a.reviewerFlag(cmd, &reviewer)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := suite.Open(a.dir, a.env, suite.Opening{NoConfig: true})
		if err != nil {
			return err
		}
		log, err := s.FindLog(strings.Join(args, ""), reviewer)
		if err != nil {
			return err
		}
		r, err := s.Replay(cmd.Context(), log)
		if err != nil {
			return err
		}
		return a.deliver(r, out)
	}
	return cmd
}
