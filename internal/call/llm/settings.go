package llm

import (
	"cmp"

	"github.com/reviewtest/reviewtest/internal/config"
)

// KeyEnv returns the variable in which the model's key is first looked for, or ""
// if the settings are wrong or name a local Ollama.
func KeyEnv(cfg config.Model) string {
	m, err := resolve(cfg)
	if err != nil || m.provider == &ollama && cfg.BaseURL == "" {
		return cfg.APIKeyEnv
	}
	return cmp.Or(cfg.APIKeyEnv, m.provider.keyEnvs[0])
}

// ReportsCost reports whether the model's provider gives the cost of each reply.
func ReportsCost(cfg config.Model) bool {
	m, err := resolve(cfg)
	return err == nil && m.provider == &openRouter
}
