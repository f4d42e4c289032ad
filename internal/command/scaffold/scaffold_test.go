package scaffold

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

func TestRecipes(t *testing.T) {
	for _, recipe := range Recipes() {
		t.Run(recipe.Name, func(t *testing.T) {
			w := NewWriter(t.TempDir())
			if err := w.Reviewer(recipe.Name); err != nil {
				t.Fatal(err)
			}
			cfg, err := config.Load(w.Dir)
			if err != nil {
				t.Fatal(err)
			}
			r := cfg.Reviewer
			if !cfg.Gate.Control {
				t.Error("the control is off")
			}
			if r.Kind() == config.KindModel && (cfg.Judge == nil || cfg.Judge.Model.Model != r.Model.Model) {
				t.Errorf("the judge is %+v", cfg.Judge)
			}
			agent := slices.Contains([]string{"claude-code", "codex", "gemini-cli"}, recipe.Name)
			if agent && (cfg.Judge == nil || len(cfg.Judge.Command.Args) == 0) {
				t.Errorf("the judge is %+v", cfg.Judge)
			}
			if files := snapshot.Files(w.Dir, r); len(files) > 0 && len(r.Watch) == 0 {
				t.Errorf("it depends on %q, and has no watch", files)
			}
			// On Windows, cmd.exe runs a line.
			if line := r.Command.Shell + r.GitHubBot.Shell; strings.ContainsAny(line, "$'") ||
				strings.HasPrefix(line, "sh ") {
				t.Errorf("%q needs sh", line)
			}
		})
	}
}

func TestAHostedBotsConfigurationIsAtTheRoot(t *testing.T) {
	for recipe, name := range map[string]string{
		"coderabbit-hosted": ".coderabbit.yaml", "copilot": ".github/copilot-instructions.md",
		"bugbot": ".cursor/BUGBOT.md", "greptile": "greptile.json", "gemini-code-assist": ".gemini/styleguide.md",
		"codex-hosted": "AGENTS.md",
	} {
		for _, exists := range []bool{true, false} {
			root := NewWriter(t.TempDir())
			err := root.File(".git/HEAD", "")
			if exists {
				err = errors.Join(err, root.File(name, "the team's own\n"))
			}
			w := NewWriter(filepath.Join(root.Dir, "tests", "review"))
			if err := errors.Join(err, w.Reviewer(recipe)); err != nil {
				t.Fatal(err)
			}
			cfg, err := config.Load(w.Dir)
			if err != nil {
				t.Fatal(err)
			}
			want := "../../" + name
			watched, err := snapshot.Watched(w.Dir, cfg.Reviewer)
			if !slices.Equal(watched, []string{want}) || w.Has(name) || slices.Contains(w.Kept, want) != exists {
				t.Errorf("%s watches %q, %v, after %+v", recipe, watched, err, w.Result)
			}
		}
	}
}
