package redact

import (
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func TestText(t *testing.T) {
	env := environ.Env{
		"OPENAI_API_KEY=sk-ambient/123\n", "ODD=named-1", "IN_HEADER=header-2", "DB_PASSWORD=postgres",
		"SSH_AUTH_SOCK=/run/user/agent", "GIT_AUTHOR_NAME=Review Bot", "MAX_TOKENS=12345678",
	}
	r := New(env, &config.Reviewer{
		Model: config.Model{
			APIKeyEnv: "ODD",
			BaseURL:   "http://user:in-url-5@localhost/?api-key=query-6&model=large-7",
		},
		Headers: map[string]string{"X-Team": "${IN_HEADER}", "Authorization": "Bearer literal-3"},
		Env:     map[string]string{"BOT_TOKEN": "env-value-4", "MODEL": "large-7"},
	})
	for _, secret := range []string{
		"sk-ambient/123", `sk-ambient\/123`, "sk-ambient%2F123", "named-1", "header-2", "literal-3", "env-value-4",
		"in-url-5", "query-6",
	} {
		if got := r.Text("a " + secret + " b"); got != "a "+Mark+" b" {
			t.Errorf("%q became %q", secret, got)
		}
	}
	const harmless = "postgres /run/user/agent Review Bot 12345678 large-7 Bearer"
	if got := r.Text(harmless); got != harmless {
		t.Errorf("got %q", got)
	}
}
