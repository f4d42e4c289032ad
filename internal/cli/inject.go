package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/inject"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) injectCommand() *cobra.Command {
	var opts inject.Options
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "inject",
		GroupID: groupFixtures,
		Short:   "Make fixtures by putting known defects into real commits",
		Long: `Inject takes real commits from the history of HEAD, and puts one defect into the
lines that each one adds. The label is exact, and the real commit is the twin.
It reads Go, Python, JavaScript, TypeScript and Java, calls no model, and never
changes the repository. A second run adds new fixtures only.

With --verify, a defect is kept only if your tests pass on the real commit and
fail with the defect. They run at the top of a scratch checkout.

The kinds of defect:` + columns(inject.KindNames()),
		Example: `  reviewtest inject
  reviewtest inject --repo ../shop --count 100
  reviewtest inject --kind sql-injection,missing-escape
  reviewtest inject --count 10 --verify "go test ./..."`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.Count < 1 {
				return errors.New("--count is the number of fixtures to add; write 1 or more")
			}
			if cmd.Flags().Changed("verify") && strings.TrimSpace(opts.Verify) == "" {
				return errors.New(`--verify is empty; write the command that runs your tests, such as "go test ./..."`)
			}
			if err := checkWritable(jsonPath); err != nil {
				return err
			}
			opts.Suite, opts.Env, opts.Status = a.dir, a.env, a.stderr
			result, err := inject.Run(cmd.Context(), opts)
			if result == nil {
				return err
			}
			c := console.New(a.text(jsonPath), a.env)
			result.Show(c)
			return errors.Join(err, c.Flush(), a.writeJSON(jsonPath, result))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Repo, "repo", "", "the git repository's `folder` (default: the one that the suite is in)")
	flags.IntVar(&opts.Count, "count", 20, "add up to `n` fixtures, each with a twin")
	flags.StringSliceVar(&opts.Kinds, "kind", nil, "use only this `kind` of defect; may be repeated (default: all)")
	_ = cmd.RegisterFlagCompletionFunc("kind",
		cobra.FixedCompletions(inject.KindNames(), cobra.ShellCompDirectiveNoFileComp))
	flags.Int64Var(&opts.Seed, "seed", 1, "the `number` that decides which places are picked")
	flags.StringVar(&opts.Verify, "verify", "", "keep only the defects that make this shell `command` fail")
	jsonFlag(cmd, &jsonPath)
	return cmd
}

// columns sets short names three to a line, each line after a line break.
func columns(names []string) string {
	text := ""
	for row := range slices.Chunk(names, 3) {
		line := "\n  "
		for _, name := range row {
			line += fmt.Sprintf("%-26s", name)
		}
		text += strings.TrimRight(line, " ")
	}
	return text
}
