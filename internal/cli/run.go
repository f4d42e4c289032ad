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
		Long: `Run gives each fixture to the reviewer, and checks what it found. Choose fixtures
by name, folder or glob, or leave them out to run all. With -, the names are read
from stdin, one on each line.

With a baseline, the run fails only if the reviewer has provably got worse. It
repeats a fixture only where it suspects a loss. With gate.control, it proves the
loss against the baseline's reviewer, which it runs beside this one. Without a
baseline, every expectation has to hold in every trial.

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
	trialsFlag(cmd, &o.Plan.Trials, "review every fixture `N` times (default 1, or as often as the gate needs)")
	cmd.Flags().BoolVar(&o.Plan.Strict, "strict", false, "ignore the baseline: every expectation has to hold")
	cmd.Flags().BoolVar(&o.Plan.Precision, "precision", false,
		"have the judge sort unlabelled findings into right, nit and wrong")
	cmd.Flags().StringArrayVar(&o.From, "from", nil,
		"merge the shards' `logs`, and finish the run; a folder stands for the logs in it")
	cmd.Flags().Var(parsed(func(s string) error {
		i, n, _ := strings.Cut(s, "/")
		o.Plan.Shard.Index, _ = strconv.Atoi(i) // 0 is refused below
		o.Plan.Shard.Count, _ = strconv.Atoi(n)
		if o.Plan.Shard.Index < 1 || o.Plan.Shard.Index > o.Plan.Shard.Count || o.Plan.Shard.Count > runlog.MaxTrials {
			return errors.New("write it as 2/4, counting from 1")
		}
		return nil
	}), "shard", "run only part `i/n` of the suite; merge the parts with --from")
	cmd.MarkFlagsMutuallyExclusive("shard", "from")
	return cmd
}

func (a *app) baselineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "baseline [FIXTURE...]",
		GroupID: groupDaily,
		Short:   "Accept what the reviewer does now",
		Long: `Baseline records the reviewer's answers in baseline/<reviewer>/. Commit that
folder. Later runs fail only if they are provably worse than it. If you name
fixtures or a tag, the rest of the baseline stays as it is.

It exits 0 however much the reviewer catches. If answers are missing, or so many
are invalid that it looks like an outage, it exits 3 and keeps the old baseline.`,
		Example: `  reviewtest baseline
  reviewtest baseline new_fixture
  reviewtest baseline --from .reviewtest/runs/<id>.jsonl`,
	}
	o := a.trialFlags(cmd, run.Record, outputFlags(cmd, "junit", "markdown"))
	trialsFlag(cmd, &o.Plan.Trials, "review every fixture `N` times (default 10)")
	cmd.Flags().StringArrayVar(&o.From, "from", nil,
		"accept the answers in this run's `log`, and pay only for the missing trials")
	return cmd
}

// trialFlags gives cmd what run and baseline share, and makes it call do.
func (a *app) trialFlags(
	cmd *cobra.Command, do func(context.Context, *suite.Suite, run.Options) (*report.Report, error), out outputs,
) *run.Options {
	o := &run.Options{}
	a.reviewerFlag(cmd, &o.Reviewer.Name)
	a.tagFlag(cmd, &o.Plan.Filter)
	spendingFlags(cmd, &o.Spending.Limits, &o.Plan.Fresh)
	cmd.Flags().BoolVar(&o.Resume, "resume", false, "continue the last run, without repeating a finished call")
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
