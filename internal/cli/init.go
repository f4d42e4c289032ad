package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/scaffold"
	"github.com/reviewtest/reviewtest/internal/command/scaffold/ci"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

type initFlags struct {
	recipe string
	// recipeGiven says that recipe is the user's choice, and not the default.
	recipeGiven bool
	starter     []string
	pipeline    ci.Options
	jsonPath    string
}

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	var recipes string
	var names []string
	for _, r := range scaffold.Recipes() {
		recipes += fmt.Sprintf("\n  %-28s %s", r.Name, r.Summary)
		names = append(names, r.Name)
	}
	cmd := &cobra.Command{
		Use:     "init",
		GroupID: groupDaily,
		Short:   "Start a suite",
		Long: `Init writes a commented reviewtest.yaml, a review prompt, and a handful of
fixtures in the project's languages. It overwrites nothing.

With --ci it also writes, at the repository's root, a pipeline that follows the
configuration. That works for an existing suite too. The pipeline builds
reviewtest from --source, or else from variables that init tells you to set.

Recipes for --reviewer:` + recipes,
		Example: `  reviewtest init
  reviewtest init -C review-tests --reviewer anthropic
  reviewtest init --starter all
  reviewtest init --ci github --source my-org/reviewtest@COMMIT`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			f.recipeGiven = cmd.Flags().Changed("reviewer")
			return a.runInit(cmd.Context(), f)
		},
	}
	cmd.Flags().StringVar(&f.recipe, "reviewer", scaffold.DefaultRecipe, "the `recipe` for the reviewer")
	cmd.Flags().StringSliceVar(&f.starter, "starter", nil,
		"install `which` of the starter pack: all, none, or languages such as go,sql")
	cmd.Flags().Var(parsed(func(s string) error {
		f.pipeline.System = strings.ToLower(s)
		return ci.Check(f.pipeline.System)
	}), "ci", "also write a pipeline for this `system`: github or gitlab")
	cmd.Flags().StringVar(&f.pipeline.Source, "source", "", "have the pipeline build reviewtest from `REPO@REV`")
	jsonFlag(cmd, &f.jsonPath)
	complete(cmd, "ci", ci.Systems)
	complete(cmd, "reviewer", func() []string { return names })
	return cmd
}

func (a *app) runInit(ctx context.Context, f initFlags) error {
	if err := f.pipeline.Check(); err != nil {
		return err
	}
	fixtures, err := scaffold.Choose(a.dir, f.starter)
	if err != nil {
		return err
	}
	w := scaffold.NewWriter(a.dir)
	if !w.Has(config.FileName) || f.recipeGiven {
		err = w.Reviewer(f.recipe)
	} else {
		w.Kept = append(w.Kept, config.FileName)
	}
	if err == nil {
		err = w.Fixtures(fixtures)
	}
	var todo []string
	if err == nil && f.pipeline.System != "" {
		todo, err = ci.Write(ctx, w, f.pipeline, a.env)
	}
	if err == nil && f.pipeline.System == "" {
		todo = scaffold.KeysToSet(a.dir, a.env)
	}
	if err == nil {
		err = w.Schemas()
	}
	if err == nil {
		err = a.showInit(f, w.Result, todo)
	}
	if err != nil {
		return err
	}
	return a.writeJSON(f.jsonPath, w.Result)
}

func (a *app) showInit(f initFlags, result scaffold.Result, todo []string) error {
	c := console.New(a.text(f.jsonPath), a.env)
	for _, name := range result.Written {
		c.Item(console.Green, "wrote  ", name)
	}
	for _, name := range result.Kept {
		c.Item(console.Faint, "kept   ", name)
	}
	c.Gap()
	_, noFixtures := os.Stat(filepath.Join(a.dir, fixture.Folder))
	existed := slices.Contains(result.Kept, config.FileName)
	if existed && f.recipeGiven {
		c.Say("%s still names its own reviewer. To see the %s recipe, run init in an empty folder.",
			config.FileName, plain.Line(f.recipe))
	}
	for _, step := range todo {
		c.Item(console.Yellow, "to do  ", step)
	}
	c.Gap()
	_, noBaseline := os.Stat(filepath.Join(a.dir, baseline.Folder))
	switch {
	case noFixtures != nil:
		// There is nothing to run until the commands below have made some.
	case f.pipeline.System == "":
		c.Say("Next:")
		c.Command("  ", suite.Command(a.dir, "run"))
	case noBaseline != nil:
		c.Say("Next, record a baseline, and commit it with the suite and the pipeline:")
		c.Command("  ", suite.Command(a.dir, "baseline"))
	default:
		c.Say("Next, commit the pipeline with the suite and its baseline.")
	}
	if !existed || noFixtures != nil {
		c.Gap()
		c.Say("For a suite from your own repository, find the bugs that it has fixed, " +
			"and put known defects into its commits:")
		// In this order, inject can avoid the commits that hold a mined bug.
		c.Command("  ", suite.Command(a.dir, "mine"))
		c.Command("  ", suite.Command(a.dir, "inject"))
	}
	return c.Flush()
}
