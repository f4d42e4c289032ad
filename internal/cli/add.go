package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/mine"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// addFlags are the flags of add that say what to add.
type addFlags struct{ from, diff, pr, file, lines string }

func (a *app) addCommand() *cobra.Command {
	var adder mine.Adder
	var f addFlags
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "add {FIX | --diff FILE | --pr URL | --draft FIXTURE}",
		GroupID: groupFixtures,
		Short:   "Make a fixture from a bug fix, a patch or a pull request",
		Long: `Add writes a new fixture, and says what to check in it. A doubtful one is a
draft, which does not count until it is settled. The repository is never changed.

FIX is a commit that fixed a bug. Add finds the commit that introduced the bug,
from the fix's message or by blame, and trims it to a reviewable size. Where no
commit is seen to bring the bug in, it uses the fix in reverse. The fix's tests,
documents and comments stay out of the reviewer's sight.

With --draft, a model checks that the bug can be seen, and writes its description
and lines. Give it a fixture's name to redo one that the suite already has.

With --diff, the change is a patch of yours. With --pr, it is a pull request on
GitHub, whose review comments become the expectations; GITHUB_TOKEN or GH_TOKEN
holds the token, and GITHUB_API_URL names an Enterprise server's API.`,
		Example: `  reviewtest add 3f9c2ab --twin
  reviewtest add HEAD --repo ../shop --from reversed
  git diff | reviewtest add --diff - --file app/db.py --lines 12-14 \
      --description "The user's name reaches the SQL query unescaped."
  reviewtest add --pr https://github.com/OWNER/REPO/pull/123`,
		Args: func(cmd *cobra.Command, args []string) error { return f.check(cmd, args) },
		RunE: func(cmd *cobra.Command, args []string) error {
			adder.Suite, adder.Env, adder.Notify = a.dir, a.env, a.notify
			adder.Options.Reversed, adder.Options.Introducing = f.from == "reversed", f.from == "introducing"
			added, err := a.add(cmd.Context(), adder, f, args)
			if err != nil {
				return err
			}
			c := console.New(a.text(jsonPath), a.env)
			added.Show(c)
			if added.Draft {
				c.Say("A draft is in no total. Settle it with %s in a terminal, or check its expected.yaml and "+
					"remove \"draft: true\".", plain.Command(a.dir, "mine"))
			} else {
				c.Say("Try it with %s", plain.Command(a.dir, "run", plain.Operands(added.Fixture)...))
			}
			return errors.Join(c.Flush(), a.writeJSON(jsonPath, added))
		},
	}
	flags := cmd.Flags()
	fixFlags(cmd, &adder)
	flags.StringVar(&f.from, "from", "",
		"the `change` to show: introducing or reversed (default: the first if it holds the bug)")
	_ = cmd.RegisterFlagCompletionFunc("from",
		cobra.FixedCompletions([]string{"introducing", "reversed"}, cobra.ShellCompDirectiveNoFileComp))
	flags.StringVar(&f.diff, "diff", "", "take the change from this patch `file` (- for stdin)")
	flags.StringVar(&f.pr, "pr", "", "take the change and the comments from the pull request at this `url`")
	flags.StringVar(&f.file, "file", "", "with --diff, the `path` of the file that has the defect")
	flags.StringVar(&f.lines, "lines", "", "with --diff, the defect's `lines` in the new file: 12 or 12-14")
	flags.StringVar(&adder.Options.Description, "description", "",
		"the defect, in the `words` that a reviewer would use")
	flags.StringVar(&adder.Name, "name", "", "the fixture's `name` (default: from the description)")
	jsonFlag(cmd, &jsonPath)
	return cmd
}

// fixFlags adds the flags that add and mine share.
func fixFlags(cmd *cobra.Command, adder *mine.Adder) {
	cmd.Flags().StringVar(&adder.Repo, "repo", "",
		"the git repository's `folder` (default: the one that the suite is in)")
	cmd.Flags().BoolVar(&adder.Options.Twin, "twin", false, "also write the same change without the bug")
	cmd.Flags().BoolVar(&adder.Model, "draft", false,
		"let the suite's judge or model reviewer check and write the label")
}

// check wants one source, and only the flags that go with it.
func (f *addFlags) check(cmd *cobra.Command, args []string) error {
	source, sources, unfit := "a commit", len(args), "file lines"
	if f.diff != "" {
		source, sources, unfit = "--diff", sources+1, "from twin"
	}
	if f.pr != "" {
		source, sources, unfit = "--pr", sources+1, "from twin file lines description repo"
	}
	if sources != 1 {
		return errors.New("add takes one of: a commit that fixed a bug, --diff FILE or --pr URL; reviewtest mine " +
			"lists likely commits")
	}
	for name := range strings.FieldsSeq(unfit) {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not go with %s; see reviewtest add --help", name, source)
		}
	}
	if cmd.Flags().Changed("from") && f.from != "introducing" && f.from != "reversed" {
		return fmt.Errorf("--from is %q; write introducing or reversed", f.from)
	}
	return nil
}

func (a *app) add(ctx context.Context, adder mine.Adder, f addFlags, args []string) (*mine.Added, error) {
	switch {
	case f.pr != "":
		return adder.Pull(ctx, f.pr)
	case f.diff == "":
		return adder.Fix(ctx, args[0])
	}
	place := fixture.Place{File: f.file}
	if f.lines != "" {
		var err error
		place.Lines, err = fixture.ParseLines(f.lines)
		if err != nil {
			return nil, fmt.Errorf("--lines: %w", err)
		}
	}
	patch, err := a.readPatch(f.diff)
	if err != nil {
		return nil, fmt.Errorf("--diff: %w", err)
	}
	return adder.Patch(ctx, patch, place)
}

func (a *app) readPatch(path string) (string, error) {
	if path != "-" {
		return textfile.Read(path, fixture.MaxDiff)
	}
	data, err := io.ReadAll(io.LimitReader(a.stdin, fixture.MaxDiff+1))
	if len(data) > fixture.MaxDiff {
		return "", fmt.Errorf("the patch is too large: the limit is %d MiB", fixture.MaxDiff>>20)
	}
	return textfile.Decode(data), err
}
