package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/cli/browser"
	"github.com/reviewtest/reviewtest/internal/command/against"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

func (a *app) reportCommand() *cobra.Command {
	var reviewer string
	cmd := &cobra.Command{
		Use:     "report [LOG]",
		GroupID: groupDaily,
		Short:   "Score a stored run again, with no calls",
		Long: `Report scores a stored run again, with today's labels, settings, prices and
baseline. Without a log, it takes the last run. It makes no call and needs no key.
Its exit codes are those of run.`,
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
	rev := againstFlag(cmd)
	open := cmd.Flags().Bool("open", false, "show the result in a web browser")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *open && out.path("html") == "-" {
			return errors.New("--open needs a file; name one with --html, or leave --html out")
		}
		s, err := suite.Open(a.dir, a.env, suite.Options{NoConfig: true})
		if err != nil {
			return err
		}
		log, err := s.FindLog(strings.Join(args, ""), reviewer)
		if err != nil {
			return err
		}
		r, err := against.With(cmd.Context(), s, *rev, func() (*report.Report, error) {
			return run.Replay(cmd.Context(), s, log)
		})
		if err != nil {
			return err
		}
		if *open {
			return a.deliverAndOpen(r, out)
		}
		return a.deliver(r, out)
	}
	return cmd
}

// deliverAndOpen is deliver with a page, which it then shows. Having no browser
// is no error, since the path is printed.
func (a *app) deliverAndOpen(r *report.Report, out outputs) (err error) {
	path := &out[renderingOf("html")]
	if *path == "" {
		*path, err = store.Of(r.Dir).Page()
		if err != nil {
			return err
		}
	}
	result := a.deliver(r, out)
	if _, err := os.Stat(*path); err == nil {
		fmt.Fprintf(a.text(out...), "\nReport: %s\n", plain.Line(*path))
		if err := browser.Open(*path, a.env); err != nil {
			fmt.Fprintf(a.stderr, "note: no browser was started (%s); open the file yourself\n",
				plain.Line(err.Error()))
		}
	}
	return result
}
