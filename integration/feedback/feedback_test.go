//go:build integration

// Package feedback checks what reviewtest feedback sends, and what the stand-in answers,
// against GitHub's description of its API.
package feedback

import (
	"encoding/json"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/github/openapi"
	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestRequestsKeepToTheDescription(t *testing.T) {
	const bot = "helper[bot]"
	hub := hubtest.New(t, hubtest.Files{"db.py": "a = 1\nb = 2\n"})
	pr := hub.Open("Add search", hubtest.Files{"db.py": "a = 1\nb = run(q + name)\n"})
	id := pr.Comment(bot, "db.py", 2, 2, "The name reaches the query unescaped.")
	pr.Reply(hubtest.Author, id, "Good catch.")
	pr.React(hubtest.Author, id, "+1")
	pr.ForcePush("Add search", hubtest.Files{"db.py": "a = 1\nb = run(q, name)\n"})
	pr.Merge("squash")
	pr = hub.Open("Add logging", hubtest.Files{"log.py": "level = 3\n"})
	pr.Review("carol", "APPROVE", "")
	pr.Say(bot, "No issues found.")
	pr.React(bot, 0, "+1")
	pr.Merge("merge")
	hub.SetPageSize(1)

	cmd := exec.Command(rig.Binary(t), "feedback", "--repo", hub.Clone(), "--bot", bot, "--add", "5", "--json", "-")
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
	cmd.Env = append(rig.Env(t), "GITHUB_API_URL="+hub.URL, "GITHUB_TOKEN="+hub.Token)
	out, err := cmd.Output()
	var result struct{ Comments, Added []any }
	if err != nil || json.Unmarshal(out, &result) != nil || len(result.Comments) != 1 || len(result.Added) != 2 {
		t.Fatalf("%v\n%s%s", err, out, &stderr)
	}

	openapi.Check(t, hub.Exchanges())
	// These are all the kinds of request that the command has.
	if operations := openapi.Operations(t, hub.Exchanges()); len(operations) != 9 {
		t.Errorf("want 9 operations, got %q", operations)
	}
	for _, x := range hub.Exchanges() {
		if x.Method != http.MethodGet {
			t.Errorf("sent %s %s", x.Method, x.URL)
		}
	}
}
