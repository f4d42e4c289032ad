package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

func (a *app) parseCommand() *cobra.Command {
	var name, jsonPath string
	cmd := &cobra.Command{
		Use:     "parse FILE",
		GroupID: groupWhy,
		Short:   "Show how a reviewer's answer is read",
		Long: `Parse reads one saved answer as a run would, and shows its format and its
findings. It needs no suite. The file - is standard input.

It exits 1 if the answer is invalid or reports an error.

Formats:
  ` + strings.Join(format.Names(), "\n  "),
		Example: `  reviewtest parse answer.md
  ruff check --output-format sarif | reviewtest parse -
  reviewtest parse comments.json --format github --json -`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("parse takes one file, or - for standard input; see reviewtest parse --help")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if !slices.Contains(format.Names(), name) {
				return fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(format.Names(), ", "))
			}
			raw, err := a.readAnswer(args[0])
			if err != nil {
				return fmt.Errorf("cannot read the answer: %w", err)
			}
			reading := format.Explain(raw, name)
			if err := a.writeJSON(jsonPath, reading); err != nil {
				return err
			}
			if reading.Status != format.StatusOK {
				fmt.Fprint(a.stderr, plain.Text(reading.String()))
				return exitFailed
			}
			if jsonPath != "-" {
				fmt.Fprint(a.stdout, plain.Text(reading.String()))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&name, "format", "auto", "read the answer in the format of this `name`")
	_ = cmd.RegisterFlagCompletionFunc("format",
		cobra.FixedCompletions(format.Names(), cobra.ShellCompDirectiveNoFileComp))
	jsonFlag(cmd, &jsonPath)
	return cmd
}

// readAnswer reads just enough to tell that an answer is too large.
func (a *app) readAnswer(path string) (string, error) {
	in := a.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer f.Close()
		in = f
	}
	raw, err := io.ReadAll(io.LimitReader(in, call.MaxAnswer+1))
	return string(raw), err
}
