package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/scaffold"
	"github.com/reviewtest/reviewtest/internal/command/scaffold/ci"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

func (a *app) initCommand() *cobra.Command {
	var recipe, system, jsonPath, recipes string
	var choices, names []string
	for _, r := range scaffold.Recipes() {
		recipes, names = recipes+fmt.Sprintf("\n  %-28s %s", r.Name, r.Summary), append(names, r.Name)
	}
	cmd := &cobra.Command{
		Use:     "init",
		GroupID: groupDaily,
		Short:   "Start a suite",
		Long: `Init writes a commented reviewtest.yaml, a review prompt, and a handful of
fixtures in the project's languages. It overwrites nothing.

With --ci it also writes, at the repository's root, a pipeline that follows the
configuration. That works for an existing suite too.

Recipes for --reviewer:` + recipes,
		Example: `  reviewtest init
  reviewtest init -C review-tests --reviewer anthropic
  reviewtest init --starter all
  reviewtest init --ci github`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			fixtures, err := scaffold.Choose(a.dir, choices)
			if err != nil {
				return err
			}
			w := scaffold.NewWriter(a.dir)
			if !w.Has(config.FileName) || cmd.Flags().Changed("reviewer") {
				err = w.Reviewer(recipe)
			} else {
				w.Kept = append(w.Kept, config.FileName)
			}
			if err == nil {
				err = w.Fixtures(fixtures)
			}
			var todo []string
			if err == nil && system != "" {
				todo, err = ci.Write(cmd.Context(), w, system, a.env)
			}
			if err == nil {
				err = w.Schemas()
			}
			if err != nil {
				return err
			}
			c := console.New(a.text(jsonPath), a.env)
			for _, name := range w.Written {
				c.Item(console.Green, "wrote  ", name)
			}
			for _, name := range w.Kept {
				c.Item(console.Faint, "kept   ", name)
			}
			c.Gap()
			if slices.Contains(w.Kept, config.FileName) && cmd.Flags().Changed("reviewer") {
				c.Say("%s still names its own reviewer. To see the %s recipe, run init in an empty folder.", config.FileName, plain.Line(recipe))
			}
			for _, step := range todo {
				c.Item(console.Yellow, "to do  ", step)
			}
			c.Gap()
			c.Say("Next:")
			c.Command("  ", suite.Command(a.dir, "run"))
			if err := c.Flush(); err != nil {
				return err
			}
			return a.writeJSON(jsonPath, w.Result)
		},
	}
	cmd.Flags().StringVar(&recipe, "reviewer", scaffold.DefaultRecipe, "the `recipe` for the reviewer")
	cmd.Flags().StringSliceVar(&choices, "starter", nil, "install `which` of the starter pack: all, none, or languages such as go,sql")
	cmd.Flags().Var(parsed(func(s string) error {
		system = strings.ToLower(s)
		return ci.Check(system)
	}), "ci", "also write a pipeline for this `system`: github or gitlab")
	jsonFlag(cmd, &jsonPath)
	complete(cmd, "ci", ci.Systems)
	complete(cmd, "reviewer", func() []string { return names })
	return cmd
}
