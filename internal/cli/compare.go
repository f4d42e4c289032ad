package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/suite"
)

func (a *app) compareCommand() *cobra.Command {
	var o run.Options
	cmd := &cobra.Command{
		Use:     "compare A B [FIXTURE...]",
		GroupID: groupWhy,
		Short:   "Compare two reviewers, or two stored runs",
		Long: `Compare shows how B differs from A on the same fixtures, with intervals, beside
cost and latency. Each is the name of a reviewer, which is then run, or the log of
a stored run.

It is no gate: it exits 0 whichever is better, and 3 if too little was measured.`,
		Example: `  reviewtest compare current candidate --trials 5
  reviewtest compare monday.jsonl friday.jsonl --html compare.html`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("compare takes two reviewers or run logs; see reviewtest compare --help")
			}
			return nil
		},
	}
	out := outputFlags(cmd, "junit")
	a.tagFlag(cmd, &o.Plan.Filter)
	trialsFlag(cmd, &o.Plan.Trials, "give a reviewer `N` trials of every fixture (default 3)")
	spendingFlags(cmd, &o.Spending.Limits, &o.Plan.Fresh)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := suite.Open(a.dir, a.env, suite.Options{})
		if err != nil {
			return err
		}
		o.Plan.Filter.Names = args[2:]
		stop := a.showProgress(&o.Spending)
		r, err := run.Compare(cmd.Context(), s, args[0], args[1], o)
		stop()
		if err != nil {
			return err
		}
		return a.deliver(r, out)
	}
	return cmd
}
