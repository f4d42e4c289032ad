package redact

import (
	"strings"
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

func TestSecretsWithinValues(t *testing.T) {
	r := New(environ.Env{
		"OPENAI_BASE_URL=https://bot:inherited-1@llm.invalid/v1", "HTTPS_PROXY=http://me:p%40ss-word-2@proxy.invalid",
		"GATEWAY=https://llm.invalid/v1?model=large-7&api_key=in-query-3", "OPENAI_API_KEYS=first-key-4,second-key-5",
		`KEYS=["listed-key-6", "listed-key-7"]`, "AUTH_HEADER=Bearer of-header-8", "DB_PWD=of-database-9",
		"EXTRA_HEADERS=Authorization: Bearer extra-10", "DATABASE=Server=db.invalid;Password=connection-11;",
		"COOKIE=theme=dark; session=of-cookie-12", "PWD=/home/me", "OLDPWD=/home/you",
	}, &config.Reviewer{Command: config.Command{Shell: "review --api-key on-line-13 --key $KEY --model large-7"}})
	for _, secret := range []string{
		"inherited-1", "Ym90OmluaGVyaXRlZC0x", "p%40ss-word-2", "p@ss-word-2", "in-query-3", "first-key-4",
		"second-key-5", "listed-key-7", "of-header-8", "of-database-9", "extra-10", "connection-11", "of-cookie-12",
		"on-line-13",
	} {
		if got := r.Text("a " + secret + " b"); got != "a "+Mark+" b" {
			t.Errorf("%q became %q", secret, got)
		}
	}
	const harmless = "https://llm.invalid/v1 large-7 Bearer db.invalid theme=dark /home/me /home/you $KEY"
	if got := r.Text(harmless); got != harmless {
		t.Errorf("got %q", got)
	}
}

func TestJSONStaysValid(t *testing.T) {
	r := New(nil, &config.Reviewer{
		Env: map[string]string{"TOKEN_LIMIT": "128000", "SECOND_PASS": "200000", "DB_PASSWORD": "73914682"},
	})
	got := r.Text(`{"limit": 128000, "pass": 200000, "pin": 73914682, "log": "pin: 73914682"}`)
	if want := `{"limit": 128000, "pass": 200000, "pin": "[redacted]", "log": "pin: [redacted]"}`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestKindOf(t *testing.T) {
	for want, pairs := range map[Kind]string{
		Setting:    "MODEL=large MAX_TOKENS=8000 TOKEN_BUDGET=8000 MAX_TOKEN=8k SCAN_SECRETS=true PWD=/a",
		Doubtful:   "MODEL_KEY=gpt-5.4-mini PROMPT_KEY=security-review-v2 SECOND_PASS=8000 AUTH_MODE=strict",
		Credential: "API_KEY=a GITHUB_TOKEN=123456 DB_PASSWORD=1234 OPENAI_KEY=sk-4fGh72kLm90PqRs13tUv",
	} {
		for pair := range strings.FieldsSeq(pairs) {
			name, value, _ := strings.Cut(pair, "=")
			if got := KindOf(name, value); got != want {
				t.Errorf("%s is of kind %d, want %d", pair, got, want)
			}
		}
	}
}

func TestHoldsSecret(t *testing.T) {
	for text, want := range map[string]bool{
		"api_key: made-up-1234\n":                    true,
		`{"auth": {"token": "made-up-1234"}}`:        true,
		"url = 'https://bot:made-up-1@llm.invalid'":  true,
		"client = OpenAI('sk-madeUp0123456789abcd')": true,
		`api_key = os.environ["OPENAI_API_KEY"]`:     false,
		"Client(api_key=self.api_key, token=token)":  false,
		"api_key: ${OPENAI_API_KEY}\nmax_token: 800": false,
		`token = reply.accessToken`:                  false,
		`f"https://{username}:{password}@{host}"`:    false,
		"Report any hard-coded secret: passwords.":   false,
	} {
		if got := HoldsSecret(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
