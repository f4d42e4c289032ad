//go:build integration

package providers

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
)

// replies holds, for each recipe, the variable that it reads its key from and
// the smallest response with ANSWER as the reply's text.
var replies = map[string]struct{ keyEnv, body string }{
	"openai":           {"OPENAI_API_KEY", chatReply},
	"azure":            {"AZURE_OPENAI_API_KEY", chatReply},
	"openrouter":       {"OPENROUTER_API_KEY", chatReply},
	"openai-responses": {"OPENAI_API_KEY", `{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":ANSWER}]}]}`},
	"anthropic":        {"ANTHROPIC_API_KEY", `{"content":[{"type":"text","text":ANSWER}],"stop_reason":"end_turn"}`},
	"gemini":           {"GEMINI_API_KEY", `{"candidates":[{"content":{"parts":[{"text":ANSWER}]},"finishReason":"STOP"}]}`},
	"ollama":           {"OLLAMA_API_KEY", `{"message":{"content":ANSWER},"done":true,"done_reason":"stop"}`},
}

const (
	chatReply = `{"choices":[{"finish_reason":"stop","message":{"content":ANSWER}}]}`
	answer    = `{"findings":[{"category":"security","file":"a.py","line_start":1,"line_end":1,"message":"eval runs user input.","severity":"high"}]}`
)

// Each recipe works as init writes it, once it is pointed at the mock.
func TestRecipes(t *testing.T) {
	quoted, _ := json.Marshal(answer)
	for provider, reply := range replies {
		t.Run(provider, func(t *testing.T) {
			m := newMock(t, provider, response{Body: strings.Replace(reply.body, "ANSWER", string(quoted), 1)})
			line := `(?m)^  prompt: .*$`
			edit := "$0\n  base_url: " + m.baseURL
			if provider == "azure" {
				edit = "$0"
			}
			runRecipe(t, provider, line, edit, reply.keyEnv+"="+dummyKey, "AZURE_OPENAI_ENDPOINT="+m.baseURL)
			if seen, _ := json.Marshal(m.requests()); !strings.Contains(string(seen), dummyKey) {
				t.Errorf("the key was not sent: %s", seen)
			}
		})
	}
	t.Run("url", func(t *testing.T) {
		runRecipe(t, "url", `(?m)^  url: .*$`, "  url: "+newMock(t, "url", response{Body: answer}).baseURL)
	})
}

// runRecipe starts a suite, replaces a line of its configuration, and expects
// it to pass a fixture that answer catches.
func runRecipe(t *testing.T, name, line, edit string, env ...string) {
	t.Helper()
	dir := t.TempDir()
	reviewtest := func(args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), rig.Binary(t), args...)
		cmd.Dir, cmd.Env = dir, append(rig.Env(t), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("reviewtest %s: %v\n%s", args[0], err, out)
		}
	}
	reviewtest("init", "--reviewer", name)
	settings, err := os.ReadFile(filepath.Join(dir, "reviewtest.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(dir, "fixtures", "eval"), 0o750); err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{
		"reviewtest.yaml":             regexp.MustCompile(line).ReplaceAllString(string(settings), edit),
		"fixtures/eval/diff.patch":    "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@\n+eval(input())\n",
		"fixtures/eval/expected.yaml": "must_flag:\n  - {category: security, file: a.py, keywords: [eval]}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reviewtest("run", "eval")
}
