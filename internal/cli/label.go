package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/label"
	"github.com/reviewtest/reviewtest/internal/report/accept"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func (a *app) labelCommand() *cobra.Command {
	var reviewer, entry, jsonPath string
	var as label.Choice
	cmd := &cobra.Command{
		Use:     "label [LOG] [--as CHOICE ID...]",
		GroupID: groupFixtures,
		Short:   "Say which of a run's findings are right, and save that",
		Long: `Label asks you about the findings of a stored run that matched no label, or that
the rules were unsure of. You answer each with one key, and it writes the answer
into that fixture's expected.yaml. Then it scores the run again. Without a log, it
takes the last run. It makes no call and needs no key.

Without a terminal, or with --json, it lists the findings with their ids. Answer
them with --as:

  this      it is this defect: an example of the entry
  not       it is not this defect: a counterexample of the entry
  new       it is a new defect: a must_flag entry
  allowed   it is a fair remark: a may_flag entry
  noise     it must not be said: a must_not_flag entry

It exits 0 whatever the verdict, and 2 if an answer could not be saved.`,
		Example: `  reviewtest label
  reviewtest label --json -
  reviewtest label --as noise 3f9c2a71be 08d4e6c015
  reviewtest label --as this --entry 2 b7a0c4d9e2`,
	}
	cmd.Flags().Var(parsed(func(s string) error {
		as = label.Choice(s)
		if !slices.Contains(label.Choices(), s) {
			return fmt.Errorf("give one of %s", strings.Join(label.Choices(), ", "))
		}
		return nil
	}), "as", "file the items as this `choice`: "+strings.Join(label.Choices(), ", "))
	complete(cmd, "as", label.Choices)
	cmd.Flags().StringVar(&entry, "entry", "", "the `id` of the must_flag entry that this or not is about")
	a.reviewerFlag(cmd, &reviewer)
	jsonFlag(cmd, &jsonPath)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, ids := splitLog(args)
		switch {
		case as == "" && len(ids) > 0:
			return fmt.Errorf("%q is no run log; to file an item, say how with --as", ids[0])
		case as != "" && len(ids) == 0:
			return errors.New("--as needs the ids of items; list them with reviewtest label --json -")
		case entry != "" && as != label.This && as != label.Not:
			return errors.New("--entry goes with --as this or --as not")
		}
		if err := checkWritable(jsonPath); err != nil {
			return fmt.Errorf("--json: %w", err)
		}
		s, err := suite.Open(a.dir, a.env, suite.Options{NoConfig: true})
		if err != nil {
			return err
		}
		log, err := s.FindLog(path, reviewer)
		if err != nil {
			return err
		}
		session, err := label.Open(cmd.Context(), s, log)
		if err != nil {
			return err
		}

		out := console.New(a.text(jsonPath), a.env)
		walk := as == "" && jsonPath == "" && console.OnTerminal(a.stdin, a.stdout) && !session.Done()
		var refused error
		if walk {
			refused = session.Walk(cmd.Context(), a.stdin, out)
		} else {
			refused = session.File(cmd.Context(), ids, as, entry)
		}
		result, err := session.Result(cmd.Context())
		if err != nil || refused != nil && len(result.Filed) == 0 {
			return errors.Join(refused, err)
		}
		unsaved := a.writeJSON(jsonPath, result)
		switch {
		case walk:
			result.Summarise(out)
		case as != "":
			result.ShowFiled(out)
			result.Summarise(out)
		case jsonPath != "-":
			result.List(out)
		}
		return errors.Join(out.Flush(), unsaved, refused)
	}
	return cmd
}

// splitLog parts the arguments into a log's path, or "", and the ids of items.
func splitLog(args []string) (path string, ids []string) {
	for _, arg := range args {
		if _, err := os.Stat(arg); path == "" && !accept.IsID(arg) && (err == nil || runlog.IsLog(arg)) {
			path = arg
		} else {
			ids = append(ids, arg)
		}
	}
	return path, ids
}
