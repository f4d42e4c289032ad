package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/command/feedback"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) feedbackCommand() *cobra.Command {
	var opts feedback.Options
	var since, jsonPath string
	cmd := &cobra.Command{
		Use:     "feedback --bot LOGIN",
		GroupID: groupFixtures,
		Short:   "See what became of a bot's comments, and make fixtures of them",
		Long: `Feedback reads the last 200 merged pull requests of a repository on GitHub, and
says which of a bot's comments were accepted and which dismissed. Silence is no
verdict. The suite's judge, if there is one, reads the unclear replies.

With --add it writes fixtures: bugs that escaped the bot, changes with accepted
and dismissed comments, and clean changes. Doubtful ones are drafts.

It changes nothing on GitHub or in the clone, and a second run reads only what
is new. GITHUB_TOKEN or GH_TOKEN holds the token. With --comments it needs no
token and no network. The clone should be up to date, and have the pull
requests:

  git fetch origin
  git fetch origin '+refs/pull/*/head:refs/pull/*/head'

It exits 3 after a rate limit or an outage, or if the judge left a reply unread.`,
		Example: `  reviewtest feedback --bot coderabbitai
  reviewtest feedback --repo ../shop --bot copilot --since 2025-01-01 --add 20
  gh api --paginate 'repos/{owner}/{repo}/pulls/comments' > comments.json
  reviewtest feedback --bot cursor --comments comments.json --json -`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(checkFeedback(cmd, &opts, since), checkWritable(jsonPath)); err != nil {
				return err
			}
			opts.Suite, opts.Env, opts.Notify = a.dir, a.env, a.notify
			result, err := feedback.Run(cmd.Context(), opts)
			if result != nil {
				c := console.New(a.text(jsonPath), a.env)
				result.Show(c)
				err = errors.Join(err, c.Flush(), a.writeJSON(jsonPath, result))
			}
			if kind := call.KindOf(err); kind == call.Transient || kind == call.Throttled {
				fmt.Fprintln(a.stderr, err)
				return exitInconclusive
			}
			if err == nil && result.Incomplete() {
				return exitInconclusive
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Repo, "repo", "", "the clone's `folder` (default: the one that the suite is in)")
	flags.StringVar(&opts.Bot, "bot", "", "the bot's `login` on GitHub, with or without [bot]")
	flags.StringVar(&opts.Comments, "comments", "", "read this saved `file` of review comments, and not GitHub")
	flags.StringVar(&since, "since", "", "read what was merged from this `date` on: 2024-01-31, \"6 months ago\"")
	flags.IntVar(&opts.Add, "add", 0, "write up to `n` new fixtures")
	limitFlags(cmd, &opts.Limits)
	jsonFlag(cmd, &jsonPath)
	return cmd
}

// checkFeedback checks the flags, and sets the date.
func checkFeedback(cmd *cobra.Command, opts *feedback.Options, since string) (err error) {
	given := cmd.Flags().Changed
	switch {
	case strings.TrimSpace(opts.Bot) == "":
		return errors.New("name the bot by its login on GitHub, such as --bot coderabbitai")
	case given("comments") && opts.Comments == "":
		return errors.New("--comments is empty; name the file of saved comments")
	case given("add") && opts.Add < 1:
		return errors.New("--add is the number of fixtures to write; write 1 or more")
	case given("since"):
		opts.Since, err = rank.ParseSince(since, time.Now())
	}
	if err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	return nil
}
