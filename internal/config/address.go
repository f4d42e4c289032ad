package config

import "strings"

// urlEnvs gives, by provider, the variable from which its SDK takes another address.
var urlEnvs = map[string]string{
	"openai":           "OPENAI_BASE_URL",
	"openai-responses": "OPENAI_BASE_URL",
	"anthropic":        "ANTHROPIC_BASE_URL",
	"gemini":           "GOOGLE_GEMINI_BASE_URL",
}

// URLEnv returns the variable that, if it is set, gives the model's address, as it does for
// the provider's SDK. It returns "" if there is none, or if base_url overrules it.
func (m Model) URLEnv() string {
	if m.BaseURL != "" {
		return ""
	}
	provider, _, _ := strings.Cut(strings.TrimSpace(m.Model), "/")
	return urlEnvs[strings.ToLower(provider)]
}
