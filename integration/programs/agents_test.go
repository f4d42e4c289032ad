//go:build integration

package programs

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/reviewtest/reviewtest/internal/format"
)

// An agent is a CLI that reviews a workspace with the help of a model.
type agent struct {
	model model
	// failure is what the CLI says when the model rejects its request.
	failure string
	// connect points the CLI at a model, as a user would: by its own settings.
	connect func(s *suite, m model)
}

var agents = map[string]agent{
	"codex": {codexModel, "the mock declines", func(s *suite, m model) {
		write(s.t, s.getenv("HOME"), ".codex/config.toml", fmt.Sprintf(`model = "mock"
model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
`, serve(s.t, m, "/responses")))
		s.env = append(s.env, "MOCK_API_KEY=dummy-key")
	}},
	"claude-code": {claudeModel, "the mock declines", func(s *suite, m model) {
		s.env = append(s.env, "ANTHROPIC_BASE_URL="+serve(s.t, m, "/messages"), "ANTHROPIC_API_KEY=dummy-key",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	}},
	"gemini-cli": {geminiModel, "the mock declines", func(s *suite, m model) {
		write(s.t, s.getenv("HOME"), ".gemini/settings.json",
			`{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`)
		s.env = append(s.env, "GOOGLE_GEMINI_BASE_URL="+serve(s.t, m, ":streamGenerateContent"),
			"GEMINI_API_KEY=dummy-key")
	}},
	"open-code-review": {ocrModel, "failed", func(s *suite, m model) {
		s.env = append(s.env, "OCR_LLM_URL="+serve(s.t, m, "/chat/completions")+"/v1/chat/completions",
			"OCR_LLM_TOKEN=dummy-key", "OCR_LLM_MODEL=mock", "OCR_USE_ANTHROPIC=false")
	}},
}

func TestAgents(t *testing.T) {
	for name, a := range agents {
		t.Run(name+"/finds the defect", func(t *testing.T) {
			t.Parallel()
			s := newSuite(t, name, "severity: high")
			a.connect(s, a.model)
			s.wantPass(1)
		})
		t.Run(name+"/an API error is no clean review", func(t *testing.T) {
			t.Parallel()
			s := newSuite(t, name, "")
			a.connect(s, rejecting)
			s.wantExit(3, a.failure, "safe")
		})
	}
}

func TestClaudeCodeAsksForTheNativeSchema(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(newSuite(t, "claude-code", "").dir, "findings.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	var got, want any
	if json.Unmarshal(data, &got) != nil || json.Unmarshal(format.Schema(), &want) != nil ||
		!reflect.DeepEqual(got, want) {
		t.Errorf("findings.schema.json differs from %s", format.Schema())
	}
}

func TestBandit(t *testing.T) {
	newSuite(t, "sarif", "category: sql-injection").wantPass(1)
}

func TestRuff(t *testing.T) {
	s := newSuite(t, "sarif", "category: sql-injection")
	write(t, s.dir, "reviewtest.yaml", `reviewer:
  command: ruff check --select S --output-format sarif --exit-zero
  workspace: true
match:
  aliases:
    sql-injection: [S608, hardcoded-sql-expression]
`)
	s.wantPass(1)
}

func TestStandIns(t *testing.T) {
	for _, name := range []string{"command", "python", "patterns"} {
		t.Run(name, func(t *testing.T) { newSuite(t, name, "category: security").wantPass(1) })
	}
}

func TestRecorded(t *testing.T) {
	s := newSuite(t, "recorded", "category: security")
	write(t, s.dir, "answers/unsafe.json", nativeAnswer(defect))
	s.wantExit(3, "no recorded answer")
	write(t, s.dir, "answers/safe/1.md", "Looks good to me.")
	s.wantPass(1)
}
