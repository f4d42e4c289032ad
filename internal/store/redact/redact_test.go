package redact

import (
	"fmt"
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

func TestPasswordsInValues(t *testing.T) {
	for value, secrets := range map[string]string{
		"postgres://u:made-up-1/xyz@h.invalid/db":             "made-up-1/xyz made-up-1",
		"postgres://u:made#up?2@h.invalid/db":                 "made#up?2",
		"redis://:/made+up+3==@h.invalid":                     "/made+up+3==",
		"AccountName=x;AccountKey=Made/Up+012345678901234==;": "Made/Up+012345678901234==",
		"Endpoint=sb://h.invalid/;SharedAccessKey=made-up-4=": "made-up-4=",
		"Server=h.invalid;Password='made;up&5'":               "made;up&5",
		`{"apiKeys": ["made-up-6", "made-up-7"]}`:             "made-up-6 made-up-7",
	} {
		r := New(environ.Env{"SETTING=" + value})
		for secret := range strings.FieldsSeq(secrets) {
			if got := r.Text(secret); got != Mark {
				t.Errorf("%s: %q became %q", value, secret, got)
			}
		}
	}
}

func TestCommandLines(t *testing.T) {
	env := environ.Env{"PW=made-up-1", "LOGIN=bot:made-up-1"}
	for _, line := range []string{
		"curl -u bot:made-up-1", "curl -ubot:made-up-1", "curl -sSu bot@a.invalid:made-up-1|jq .",
		"curl --user=bot:made-up-1", `curl --proxy-user "bot:made-up-1"`, "curl -u :made-up-1",
		"sh -c 'curl -u $ME:made-up-1'", "curl -u bot:$PW", `curl -u "${LOGIN}"`, "curl https://bot:$PW@h.invalid",
		"review --key ${API_KEY:-made-up-1}",
	} {
		if got := New(env, &config.Reviewer{Command: config.Command{Shell: line}}).Text("made-up-1"); got != Mark {
			t.Errorf("%s: the password became %q", line, got)
		}
	}
	for _, password := range []string{"PASSWORD", "made_up_words", "/made-up-1", "123/made-up"} {
		line := config.Command{Shell: "curl -u 1234:" + password}
		if got := New(nil, &config.Reviewer{Command: line}).Text(password); got != Mark {
			t.Errorf("%q became %q", password, got)
		}
	}
	args := config.Command{Args: []string{"curl", "-u", "bot:made up&2", "--password", "made;up&3"}}
	for _, secret := range []string{"made up&2", "Ym90Om1hZGUgdXAmMg", "made;up&3"} {
		if got := New(nil, &config.Reviewer{Command: args}).Text(secret); got != Mark {
			t.Errorf("%q became %q", secret, got)
		}
	}
}

func TestOrdinarySettingsStay(t *testing.T) {
	for _, line := range []string{
		"docker run -u 100000:100000 image:v1.2.3", `docker run -u "$(id -u):$(id -g)"`,
		"run --user app_user:app_group", "python -u review_v2.py", "review -out:result-2.json",
		"python -u bot:run_review", "review -u https://h.invalid/v1/review",
		"review -u localhost:8080/v1/review", "review http://h.invalid:8080/pkg/@scope/v2",
		"review http://h.invalid:${PORT}/v1/a?to=me@a.invalid", "review http://[::1]:8080/v1/pkg@2",
		"review modelKey=gpt-5.4-mini cacheKey=review-v2 maxTokens=12800000", `review --token "$(cat token-2.txt)"`,
		`review '{"sort_keys": ["severity-2", "line_number"]}'`, `review --token "${TOKEN_2:-$TOKEN_3}"`,
	} {
		if got := New(nil, &config.Reviewer{Command: config.Command{Shell: line}}).Text(line); got != line {
			t.Errorf("%s became %s", line, got)
		}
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

func TestHoldsSecretInAnyLayout(t *testing.T) {
	for _, layout := range []string{
		`{"api_keys": ["dummy", "%s"]}`, "{\"tokens\": [\n  \"%s\"\n]}", "api_keys: [%s]", "api_keys:\n- a\n- %s",
		"api_key: >-\n  %s", "password: |\r\n  %s", "password:\n  %s", `os.getenv("OPENAI_API_KEY", "%s")`,
		"env(\n  'API_KEY',\n  default='%s')", `os.environ.get("API_KEY") or "%s"`, "process.env.API_KEY ?? `%s`",
		`apiKey := "%s"`, `'password' => '%s'`, `api_key: str | None = "%s"`, `var apiKey string = "%s"`,
		"${API_KEY:-%s}", "<password>%s</password>", `<db:Password type="a"><![CDATA[%s]]></db:Password>`,
		`<add key="ApiKey" value="%s"/>`, "- name: API_KEY\n  value: %s", "curl -u bot:%s",
	} {
		if text := fmt.Sprintf(layout, "made-up-1234"); !HoldsSecret(text) {
			t.Errorf("no secret in %q", text)
		}
		for _, harmless := range []string{"${OTHER}", "none"} {
			if text := fmt.Sprintf(layout, harmless); HoldsSecret(text) {
				t.Errorf("a secret in %q", text)
			}
		}
	}
	for text, want := range map[string]bool{
		"ENV API_KEY MadeUp0123456789abcd":                         true,
		"machine h.invalid login bot password MadeUp0123456789abc": true,
		"key = sha256HexDigestOfFile(path)":                        false,
		`Client(os.getenv("API_KEY"), "gpt-5.4-mini")`:             false,
		`os.getenv("MODEL_KEY", "gpt-5.4-mini")`:                   false,
		`for name in ("API_KEY", "S3_API_KEY"):`:                   false,
		"api_key:\n  from_env_v2: API_KEY":                         false,
		"Look for credentials:\n- hard-coded ones\n- logged ones":  false,
	} {
		if got := HoldsSecret(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
