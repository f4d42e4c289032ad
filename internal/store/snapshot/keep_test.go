package snapshot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
)

func TestKeepLeavesOutSecretsAndBulk(t *testing.T) {
	dir, secrets := t.TempDir(), redact.New([]string{"API_KEY=sk-123456789"})
	files := map[string]string{
		"prompt.md": "Review.\r\n", "auth.py": "pass\n",
		".env": "A=1", "credentials.json": "{}", "bot.sh": "curl -H sk-123456789", "a.bin": "\x00",
		"config.yaml": "api_key: made-up-1234",
		"large.txt":   strings.Repeat("a", maxKeptFile+1),
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Take(dir, &config.Reviewer{Watch: []string{"."}}, nil, secrets)
	if err != nil {
		t.Fatal(err)
	}
	Keep(dir, s, secrets)
	for name, text := range files {
		if got, ok := Kept(dir, s.Files[name]); ok != (name == "prompt.md" || name == "auth.py") || ok && got != text {
			t.Errorf("%s: kept is %v", name, ok)
		}
	}
}
