//go:build integration

package github

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/integration/github/openapi"
	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

const (
	prAgent = "pr-agent[bot]"
	rule    = "Look for SQL injection."

	cleanReview     = "review:\n  key_issues_to_review: []\n  security_concerns: |\n    No\n"
	injectionReview = `review:
  key_issues_to_review:
    - relevant_file: app/db.py
      issue_header: SQL injection
      issue_content: The name is formatted into the query.
      start_line: 12
      end_line: 13
  security_concerns: |
    No
`
)

// A sandbox has PR-Agent installed as its server would be: it runs for each comment "/review".
type sandbox struct {
	t   *testing.T
	hub *hubtest.Hub
	dir string
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Parallel()
	s := &sandbox{t: t, hub: hubtest.New(t, hubtest.Files{".reviewtest-sandbox": "\n"}), dir: t.TempDir()}
	s.env = append(rig.Env(t), "GITHUB_API_URL="+s.hub.URL, "GITHUB_TOKEN="+s.hub.Token)
	if err := os.CopyFS(filepath.Join(s.dir, "fixtures"), os.DirFS("../bots/testdata/fixtures")); err != nil {
		t.Fatal(err)
	}
	s.write("reviewtest.yaml", "reviewer:\n  hosted: example/app\n  bot: pr-agent[bot]\n  trigger: /review\n"+
		"  watch: [.pr_agent.toml]\n  timeout: 150s\n")
	s.configure("gpt-4.1", rule)

	program := rig.Tool(t, "bots/pr-agent/bin/pr-agent")
	env := append(rig.Env(t), "GITHUB__BASE_URL="+s.hub.URL, "GITHUB__USER_TOKEN="+s.hub.TokenOf(prAgent),
		"OPENAI__KEY=dummy-key", "OPENAI__API_BASE="+mockModel(t),
		// Without these it downloads a price list and a tokenizer.
		"LITELLM_LOCAL_MODEL_COST_MAP=True",
		"TIKTOKEN_CACHE_DIR="+rig.Tool(t,
			"bots/pr-agent/lib/python3.12/site-packages/litellm/litellm_core_utils/tokenizers"))
	home := t.TempDir()
	s.hub.On(func(e hubtest.Event) {
		if e.Text != "/review" {
			return
		}
		// Unless it is told a branch, it reads its settings from the default one.
		cmd := exec.Command(program, "--pr_url="+e.Pull.URL(), "--config-branch="+e.Pull.Details().Base.Ref, "review")
		cmd.Dir, cmd.Env = home, env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("PR-Agent: %v\n%s", err, out)
		}
	})
	return s
}

// mockModel finds the defect only if the prompt has both its line and the rule.
func mockModel(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		asks := func(text string) bool { return strings.Contains(string(body), text) }
		if !asks(`"gpt-4.1"`) {
			http.Error(w, `{"error":{"message":"no such model","code":"model_not_found"}}`, http.StatusNotFound)
			return
		}
		reply := cleanReview
		if asks("WHERE name = '{name}'") && asks(rule) {
			reply = injectionReview
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{
			"id": "1", "object": "chat.completion", "model": "gpt-4.1",
			"choices": []object{{"index": 0, "finish_reason": "stop",
				"message": object{"role": "assistant", "content": reply}}},
		})
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func (s *sandbox) write(name, text string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *sandbox) configure(model, instructions string) {
	s.write(".pr_agent.toml", "[config]\nmodel = '"+model+"'\nfallback_models = []\n"+
		"[pr_reviewer]\nextra_instructions = '"+instructions+"'\n")
}

// run checks the exit code and the output, that the sandbox is left as it was, and that
// reviewtest's requests and their replies are as GitHub describes them.
func (s *sandbox) run(line string, code int, phrases ...string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), rig.Binary(s.t), strings.Fields(line)...)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, _ := cmd.CombinedOutput()
	s.t.Logf("reviewtest %s\n%s", line, out)
	said := strings.Join(strings.Fields(string(out)), " ")
	lacks := func(phrase string) bool { return !strings.Contains(said, phrase) }
	if cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(phrases, lacks) {
		s.t.Fatalf("exit code %d; want %d, and %q", cmd.ProcessState.ExitCode(), code, phrases)
	}
	if branches := s.hub.Branches(); len(branches) != 1 || len(s.hub.Pulls("open")) != 0 {
		s.t.Errorf("left the branches %v", branches)
	}
	ours := slices.DeleteFunc(s.hub.Exchanges(), func(x hubtest.Exchange) bool { return x.Login == prAgent })
	openapi.Check(s.t, ours)
}

func TestPRAgentThroughPagesAndLimits(t *testing.T) {
	s := newSandbox(t)
	s.hub.SetPageSize(1)
	s.hub.Limit(1000, time.Hour)
	s.hub.Throttle(2, time.Second)
	s.run("run --trials 1", 0, "PASS 2 fixtures passed")
	for what, happened := range map[string]func(hubtest.Exchange) bool{
		"second page":        func(x hubtest.Exchange) bool { return x.URL.Query().Get("page") == "2" },
		"rate limit":         func(x hubtest.Exchange) bool { return x.Status == http.StatusForbidden },
		"poll that was free": func(x hubtest.Exchange) bool { return x.Status == http.StatusNotModified },
	} {
		ours := func(x hubtest.Exchange) bool { return x.Login == hubtest.Author && happened(x) }
		if !slices.ContainsFunc(s.hub.Exchanges(), ours) {
			t.Errorf("there was no %s", what)
		}
	}
}

func TestPRAgentReadsTheWatchedFile(t *testing.T) {
	s := newSandbox(t)
	s.configure("gpt-4.1", "Be brief.")
	s.run("run injection --trials 1", 1, "the review has no findings")
}

func TestPRAgentOutageIsNoCleanReview(t *testing.T) {
	s := newSandbox(t)
	s.configure("gpt-4o", rule)
	s.run("run clean --trials 1 --max-calls 1", 3, "Failed to review PR")
}

func TestBadToken(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, "GITHUB_TOKEN=expired-token")
	s.run("run", 3, "wrong, expired or revoked")
}

// What a bot did to the pull request is no review of the fixture.
func TestForcePushAndSquashInTheSandbox(t *testing.T) {
	s := newSandbox(t)
	s.hub.On(func(e hubtest.Event) {
		switch {
		case e.Kind != "comment":
		case e.Pull.Number == 1:
			e.Pull.ForcePush("Fix", hubtest.Files{"app/db.py": "safe\n"})
		default:
			s.hub.Do(prAgent, "PUT pulls/2/merge", object{"merge_method": "squash"}, nil)
		}
	})
	s.run("run clean --trials 1 --max-calls 1", 3, "something pushed to the pull request")
	s.run("run clean --trials 1 --max-calls 1", 3, "something closed or merged the pull request")
}

func TestRequestsForCopilotAndCodex(t *testing.T) {
	s := newSandbox(t)
	s.write("reviewtest.yaml", "reviewers:\n"+
		"  copilot: {hosted: example/app, bot: Copilot, timeout: 60s}\n"+
		"  codex: {hosted: example/app, bot: chatgpt-codex-connector, trigger: '@codex review', timeout: 60s}\n")
	s.hub.On(func(e hubtest.Event) {
		switch e.Kind {
		case "review_requested":
			e.Pull.Review(e.Text, "COMMENT", "Copilot reviewed 1 out of 1 changed files and generated no comments.")
		case "comment":
			e.Pull.React("chatgpt-codex-connector[bot]", 0, "+1")
		}
	})
	s.run("run clean --trials 1 --reviewer copilot", 0)
	s.run("run clean --trials 1 --reviewer codex", 0)
}

func TestAddTakesTheVersionThatAForcePushDropped(t *testing.T) {
	s := newSandbox(t)
	s.hub.Commit(hubtest.Main, "Start", hubtest.Files{"db.py": "a\nb\n"})
	pr := s.hub.Open("Add search", hubtest.Files{"db.py": "a\nb\nunsafe(name)\n"})
	pr.Comment("someone", "db.py", 3, 3, "This is open to SQL injection.")
	pr.Comment("someone", "db.py", 0, 0, "This file leaks its connection.")
	pr.ForcePush("Add search", hubtest.Files{"db.py": "a\nb\nsafe(name)\n"})
	pr.Merge("squash")
	s.hub.SetPageSize(1)
	s.hub.Limit(3, time.Second)

	s.run("add --pr "+pr.URL(), 0, "rate limit")
	for name, want := range map[string]string{"diff.patch": "+unsafe(name)", "expected.yaml": "leaks its connection"} {
		text, err := os.ReadFile(filepath.Join(s.dir, "fixtures/app-1", name))
		if !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q: %v\n%s", name, want, err, text)
		}
	}
}
