package cli

import (
	"errors"
	"strconv"
	"strings"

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

With --margin, it answers "can we switch to B?". It adds trials until it can say that
B's recall is no worse than A's by that many points (exit 0), or that it is worse by
more (exit 1). If it cannot tell, it exits 3 and says what would settle it.

Without, it exits 0 whichever is better, and 3 if too little was measured.`,
		Example: `  reviewtest compare current candidate --margin 5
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
	trialsFlag(cmd, &o.Plan.Trials, "have each reviewer review every fixture at least `N` times (default 3)")
	spendingFlags(cmd, &o.Spending.Limits, &o.Plan.Fresh)
	cmd.Flags().Var(parsed(func(text string) error {
		points, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if err != nil || !(points > 0 && points < 100) {
			return errors.New("give the points of recall that B may lose, such as 5")
		}
		o.Margin = points / 100
		return nil
	}), "margin", "decide whether B's recall is no worse than A's by this many `points`")
	dry := cmd.Flags().Bool("dry-run", false, dryRunUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := suite.Open(a.dir, a.env, suite.Options{})
		if err != nil {
			return err
		}
		o.Plan.Filter.Names = args[2:]
		if *dry {
			e, err := run.DryRunCompare(cmd.Context(), s, args[0], args[1], o)
			if err != nil {
				return err
			}
			return a.deliverEstimate(e, out.path("json"))
		}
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
