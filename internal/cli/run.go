package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/against"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [FIXTURE...]",
		GroupID: groupDaily,
		Short:   "Test the reviewer",
		Long: `Run has the reviewer review each fixture, and checks what it found. Fixtures are
chosen by name, folder or glob; the default is all. With -, the names are read
from stdin, one a line.

With a baseline, the run fails only on a proven regression, and adds trials only
where it suspects one. With gate.control, it proves the loss against the baseline's
reviewer, run beside this one. Without a baseline, every expectation has to hold in
every trial.

It exits 0 on a pass, 1 on a failure, 2 on wrong usage or a bad file, and 3 if too
little was measured.`,
		Example: `  reviewtest run
  reviewtest run 'sql*' --trials 5
  reviewtest run --fresh --max-cost 2 --html report.html
  reviewtest run --shard 1/4
  reviewtest run --from logs/*.jsonl`,
	}
	rev := againstFlag(cmd)
	test := func(ctx context.Context, s *suite.Suite, o run.Options) (*report.Report, error) {
		return against.With(ctx, s, *rev, func() (*report.Report, error) { return run.Test(ctx, s, o) })
	}
	o := a.trialFlags(cmd, test, outputFlags(cmd))
	trialsFlag(cmd, &o.Plan.Trials, "give every fixture `N` trials (default 1, or the gate's choice)")
	cmd.Flags().BoolVar(&o.Plan.Strict, "strict", false, "ignore the baseline: every expectation has to hold")
	cmd.Flags().BoolVar(&o.Plan.Precision, "precision", false, "have the judge sort unlabelled findings into right, nit and wrong")
	cmd.Flags().StringArrayVar(&o.From, "from", nil, "merge the shards' `logs`, and finish the run; a folder stands for the logs in it")
	cmd.Flags().Var(parsed(func(s string) error {
		i, n, _ := strings.Cut(s, "/")
		o.Plan.Shard.Index, _ = strconv.Atoi(i) // 0 is refused below
		o.Plan.Shard.Count, _ = strconv.Atoi(n)
		if o.Plan.Shard.Index < 1 || o.Plan.Shard.Index > o.Plan.Shard.Count || o.Plan.Shard.Count > runlog.MaxTrials {
			return errors.New("write it as 2/4, counting from 1")
		}
		return nil
	}), "shard", "run only the first pass of part `i/n`")
	cmd.MarkFlagsMutuallyExclusive("shard", "from")
	return cmd
}

func (a *app) baselineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "baseline [FIXTURE...]",
		GroupID: groupDaily,
		Short:   "Accept what the reviewer does now",
		Long: `Baseline records the reviewer's answers in baseline/<reviewer>/, for you to
commit. Later runs fail only if they are provably worse. With fixtures or a tag,
the rest of the baseline stays as it is.

It exits 0 whatever the recall. If the run is incomplete it exits 3, and leaves
the baseline as it was.`,
		Example: `  reviewtest baseline
  reviewtest baseline new_fixture
  reviewtest baseline --from .reviewtest/runs/<id>.jsonl`,
	}
	o := a.trialFlags(cmd, run.Record, outputFlags(cmd, "junit", "markdown"))
	trialsFlag(cmd, &o.Plan.Trials, "give every fixture `N` trials (default 10)")
	cmd.Flags().StringArrayVar(&o.From, "from", nil, "accept the answers in this run's `log`, and pay only for the missing trials")
	return cmd
}

// trialFlags gives cmd what run and baseline share, and makes it call do.
func (a *app) trialFlags(cmd *cobra.Command, do func(context.Context, *suite.Suite, run.Options) (*report.Report, error), out outputs) *run.Options {
	o := &run.Options{}
	a.reviewerFlag(cmd, &o.Reviewer.Name)
	a.tagFlag(cmd, &o.Plan.Filter)
	spendingFlags(cmd, &o.Spending.Limits, &o.Plan.Fresh)
	cmd.Flags().BoolVar(&o.Resume, "resume", false, "go on with the last run, repeating no finished call")
	dry := cmd.Flags().Bool("dry-run", false, dryRunUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, arg := range args {
			// A shell spreads --from *.jsonl over the arguments.
			if info, err := os.Stat(arg); len(o.From) > 0 && (runlog.IsLog(arg) || err == nil && !info.IsDir()) {
				o.From = append(o.From, arg)
			} else if arg == "-" {
				names, err := readNames(a.stdin)
				if err != nil {
					return err
				}
				o.Plan.Filter.Names = append(o.Plan.Filter.Names, names...)
			} else {
				o.Plan.Filter.Names = append(o.Plan.Filter.Names, arg)
			}
		}
		s, err := suite.Open(a.dir, a.env, suite.Options{})
		if err != nil {
			return err
		}
		if *dry {
			e, err := run.DryRun(cmd.Context(), s, cmd.Name(), *o)
			if err != nil {
				return err
			}
			return a.deliverEstimate(e, out.path("json"))
		}
		stop := a.showProgress(&o.Spending)
		r, err := do(cmd.Context(), s, *o)
		stop()
		if err != nil {
			return err
		}
		return a.deliver(r, out)
	}
	return o
}

// readNames reads fixtures' names, one a line. None is an error, since it would
// choose them all.
func readNames(r io.Reader) ([]string, error) {
	text, err := io.ReadAll(r)
	names := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' })
	if err == nil && len(names) == 0 {
		err = errors.New("stdin names no fixture; with -, give one name a line")
	}
	return names, err
}

const dryRunUsage = "estimate calls and cost, and make no call"

func (a *app) deliverEstimate(e *run.Estimate, jsonPath string) error {
	c := console.New(a.text(jsonPath), a.env)
	e.Print(c)
	return errors.Join(c.Flush(), a.writeJSON(jsonPath, e))
}
