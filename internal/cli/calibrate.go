package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) calibrateCommand() *cobra.Command {
	var jsonPath string
	var opts calibrate.Options
	cmd := &cobra.Command{
		Use:     "calibrate [FILE]",
		GroupID: groupWhy,
		Short:   "Measure how well findings are matched by meaning",
		Long: `Calibrate compares the offline matcher, and the judge if the suite has one, with
labels that you trust. It shows Cohen's kappa, the confusion table and the worst
disagreements.

Without a file, the labels are the suite's examples and counterexamples, each
left out in turn. A file needs no suite, and has one review on each line:

  {"findings": ["text"], "expectations": [{"description": "text", "matched": 0}]}

"matched" is the index of the finding that caught the defect, or null. Lines
with the same "pr" lend each other examples.

It exits 3 if the judge left a question unanswered.`,
		Example: `  reviewtest calibrate
  reviewtest calibrate cases.jsonl --max-calls 200 --json -`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("calibrate takes one file at most; see reviewtest calibrate --help")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Dir, opts.Env = a.dir, a.env
			if len(args) == 1 {
				opts.File = args[0]
			}
			result, err := calibrate.Run(cmd.Context(), opts)
			if err != nil {
				return err
			}
			out := console.New(a.text(jsonPath), a.env)
			result.Print(out)
			if err := errors.Join(out.Flush(), a.writeJSON(jsonPath, result)); err != nil {
				return err
			}
			if result.Judge != nil && result.Judge.Errors > 0 {
				return exitInconclusive
			}
			return nil
		},
	}
	limitFlags(cmd, &opts.Limits)
	jsonFlag(cmd, &jsonPath)
	return cmd
}
