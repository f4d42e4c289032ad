package scaffold

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// KeysToSet returns a sentence for each API key that the suite in dir needs, and env lacks.
// A configuration that cannot be read needs none: the first run says what is wrong with it.
func KeysToSet(dir string, env environ.Env) (todo []string) {
	cfg, _ := config.Load(dir)
	if cfg == nil {
		return nil
	}
	var models []config.Model
	for _, r := range cfg.Reviewers {
		models = append(models, r.Model)
	}
	if cfg.Judge != nil {
		models = append(models, cfg.Judge.Model)
	}
	for _, m := range models {
		// A server of the user's own may need no key.
		if name := llm.KeyEnv(m); name != "" && m.BaseURL == "" && env.Get(name) == "" {
			todo = append(todo, "Set "+name+" in your environment to your API key.")
		}
	}
	slices.Sort(todo)
	return slices.Compact(todo)
}
