package snapshot

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func TestASecretThatWasStoredIsNoChange(t *testing.T) {
	dir := t.TempDir()
	take := func(line, database string, recognised bool) *Snapshot {
		r, env, secrets := shell(line), environ.Env{"DB=" + database}, &redact.Redactor{}
		r.Env = map[string]string{"DATABASE_URL": "${DB}"}
		if recognised {
			secrets = redact.New(env, &r)
		}
		s, err := Take(dir, &r, env, secrets)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	const database = "postgres://u:made-up-2/x@h.invalid/db"
	stored := take("review -u bot:made-up-1", database, false)
	for _, c := range []struct{ line, database, want string }{
		{"review -u bot:made-up-1", database, ""},
		{"review -u bot:made-up-3", database, ""},
		{"review -u bot:made-up-1", database + "2", "env: changed DATABASE_URL (values are not stored)"},
		{"review -u me:made-up-1", database, "command: review -u bot:[redacted] → review -u me:[redacted]"},
	} {
		today := take(c.line, c.database, true)
		if got := strings.Join(Changes(stored, today), "; "); got != c.want || today.Is(stored) != (c.want == "") {
			t.Errorf("%s with %s: Is gives %v, and the changes are %q", c.line, c.database, today.Is(stored), got)
		}
	}
}

func TestTheFirstReleaseRemovedOnlySomeSecrets(t *testing.T) {
	r := shell("curl -u bot:made-up-1")
	r.Env = map[string]string{"DB": "${DB}", "LLM": "${LLM}"}
	const database = "postgres://u:made-up-2/x@h.invalid/db"
	env := environ.Env{"DB=" + database, "LLM=https://h.invalid/made-up-3", "LLM_TOKEN=made-up-3"}
	today, err := Take(t.TempDir(), &r, env, redact.New(env, &r))
	if err != nil {
		t.Fatal(err)
	}
	stored := &Snapshot{Settings: r, Env: []string{"DB", "LLM"}, EnvDigest: digest([]string{
		"DB", "${DB}", "DB", database, "LLM", "${LLM}", "LLM", "https://h.invalid/" + redact.Mark,
	})}
	if changes := Changes(stored, today); len(changes) > 0 || !today.Is(stored) {
		t.Errorf("Is gives %v, and the changes are %q", today.Is(stored), changes)
	}
}
