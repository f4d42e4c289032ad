package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reviewtest/reviewtest/internal/command/lint"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

func (a *app) lintCommand() *cobra.Command {
	var jsonPath string
	cmd := &cobra.Command{
		Use:     "lint",
		GroupID: groupFixtures,
		Short:   "Check the configuration, fixtures and baselines",
		Long: `Lint lists every error that would stop a run, and warns of labels that measure
less than they seem to, such as a keyword that any comment would meet. It makes no
call and needs no key.

It exits 2 on errors, and 0 on warnings.`,
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := lint.Check(cmd.Context(), a.dir, a.env)
			if err != nil {
				return err
			}
			c := console.New(a.text(jsonPath), a.env)
			for _, p := range r.Warnings {
				p.Message = "warning: " + p.Message
				c.Say("%s", p)
			}
			for _, p := range r.Errors {
				c.Say("%s", p)
			}
			if r.DraftsNote != "" {
				c.Say("%s.", r.DraftsNote)
			}
			c.Gap()
			c.Say("%s sound, %s, %s.", plain.Count(r.Fixtures, "fixture"),
				plain.Count(len(r.Errors), "error"), plain.Count(len(r.Warnings), "warning"))
			if err := errors.Join(c.Flush(), a.writeJSON(jsonPath, r)); err != nil || len(r.Errors) == 0 {
				return err
			}
			return exitUsage
		},
	}
	jsonFlag(cmd, &jsonPath)
	return cmd
}
