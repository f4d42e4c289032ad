package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/cli/demo"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "demo",
		GroupID: groupDaily,
		Short:   "Watch the gate catch a regression",
		Long: `Demo records a baseline for the built-in reviewer, drops its security rules, and
runs the gate. It needs no key and no network, and leaves nothing behind but the
files that you ask for, which hold the last run's result.`,
		Example: `  reviewtest demo
  reviewtest demo --html report.html`,
		Args: noArgs,
	}
	out := outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c := console.New(a.text(out...), a.env)
		err := demo.Run(cmd.Context(), c, func(r *report.Report) error { return a.save(r, out) })
		return errors.Join(err, c.Flush())
	}
	return cmd
}
