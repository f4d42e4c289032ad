package cli

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// This file holds the flags that several commands share.

func noArgs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument, but got %q; name the suite's folder with -C", cmd.Name(), args[0])
	}
	return nil
}

// A parsed flag is checked as it is set, and shows no default.
type parsed func(string) error

func (p parsed) Set(s string) error { return p(s) }
func (parsed) String() string       { return "" }
func (parsed) Type() string         { return "value" }

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values func() []string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string,
		cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	})
}

func (a *app) reviewerFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "reviewer", "", "the reviewer's `name`, where there are several")
	complete(cmd, "reviewer", func() []string {
		if cfg, _ := config.Load(a.dir); cfg != nil {
			return slices.Sorted(maps.Keys(cfg.Reviewers))
		}
		return nil
	})
}

// tagFlag adds --tag, and completes it and fixtures' names.
func (a *app) tagFlag(cmd *cobra.Command, filter *fixture.Filter) {
	cmd.Flags().StringSliceVar(&filter.Tags, "tag", nil, "only the fixtures with this `tag`; may be repeated")
	each := func(of func(*fixture.Fixture) []string) (values []string) {
		fixtures, _ := fixture.Load(a.dir, fixture.Options{NoDiff: true})
		for _, f := range fixtures {
			values = append(values, of(f)...)
		}
		return slices.Compact(slices.Sorted(slices.Values(values)))
	}
	complete(cmd, "tag", func() []string { return each((*fixture.Fixture).AllTags) })
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return each(func(f *fixture.Fixture) []string { return []string{f.Name} }), cobra.ShellCompDirectiveDefault
	}
}

func againstFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("against", "",
		"warn if this branch changed the baseline or weakened labels since it left `rev`")
}

func trialsFlag(cmd *cobra.Command, trials *int, usage string) {
	cmd.Flags().Var(parsed(func(s string) (err error) {
		*trials, err = strconv.Atoi(s)
		if err != nil || *trials < 1 || *trials > runlog.MaxTrials {
			return fmt.Errorf("give a number from 1 to %d", runlog.MaxTrials)
		}
		return nil
	}), "trials", usage)
}

// spendingFlags adds --fresh, --max-calls and --max-cost.
func spendingFlags(cmd *cobra.Command, limits *call.Limits, fresh *bool) {
	cmd.Flags().BoolVar(fresh, "fresh", false, "ask the reviewer again, even where an answer is cached")
	limitFlags(cmd, limits)
}

func limitFlags(cmd *cobra.Command, limits *call.Limits) {
	cmd.Flags().Var(parsed(func(text string) error {
		n, err := strconv.Atoi(text)
		limits.Calls = &n
		if err != nil || n < 0 {
			return errors.New("give a whole number, 0 or more")
		}
		return nil
	}), "max-calls", "make at most `N` calls, counting retries and calls to the judge")
	cmd.Flags().Var(parsed(func(text string) error {
		cost, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
		limits.Cost = &cost
		if err != nil || cost < 0 || math.IsNaN(cost) {
			return errors.New("give an amount in US dollars, such as 2.50")
		}
		return nil
	}), "max-cost", "spend at most this many US `dollars`")
}

// showProgress shows the progress of s on stderr, until the returned function is
// called.
func (a *app) showProgress(s *run.Spending) (stop func()) {
	progress := console.StartProgress(a.stderr, a.env)
	s.Progress = func(p trial.Progress) { progress.Set(p.Done, p.Total, p.Errors) }
	return progress.Stop
}
