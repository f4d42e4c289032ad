//go:build integration

// Package bots drives real pull-request bots and GitHub clients through
// reviewtest run, starting from what init --reviewer writes.
package bots

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestExampleBot(t *testing.T) {
	newSuite(t, "github-bot").run().passed()
}

func TestPyGithub(t *testing.T) {
	s := newSuite(t, "github-bot")
	s.edit("python3 bot.py", "python3 pygithub_bot.py")
	r := s.run()
	r.passed()
	r.says("a comment was rejected with 422, as on GitHub: its line is not part of the diff")
}

func TestOctokit(t *testing.T) {
	suiteFor := func(t *testing.T, bot string) *suite {
		s := newSuite(t, "github-bot")
		s.edit("python3 bot.py", "node "+bot)
		modules := rig.Tool(t, "bots/octokit/node_modules")
		if err := os.Symlink(modules, filepath.Join(s.dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
		return s
	}
	t.Run("review", func(t *testing.T) {
		s := suiteFor(t, "octokit_bot.mjs")
		r := s.run("clean", "--max-calls", "1")
		r.exited(3)
		r.says("set REVIEWTEST_MAY_APPROVE to true in env")
		s.edit("  github_bot:", "  env: {REVIEWTEST_MAY_APPROVE: true}\n  github_bot:")
		s.run().passed()
	})
	t.Run("check run", func(t *testing.T) {
		r := suiteFor(t, "action_bot.mjs").run()
		r.passed()
		r.says("POST /graphql is not served")
	})
}

func TestReviewdog(t *testing.T) {
	for _, reporter := range []string{"github-pr-review", "github-pr-check", "github-pr-annotations"} {
		t.Run(reporter, func(t *testing.T) {
			s := newSuite(t, "reviewdog")
			s.edit("github-pr-review", reporter)
			s.run().passed()
		})
	}
	t.Run("without the rule", func(t *testing.T) {
		s := newSuite(t, "reviewdog")
		s.edit("--select S ", "--select S --ignore S608 ")
		s.run().exited(1)
	})
}

func prAgentSuite(t *testing.T) *suite {
	t.Helper()
	t.Parallel() // it takes seconds to start
	s := newSuite(t, "pr-agent")
	s.env = append(s.env, "OPENAI_API_KEY=dummy-key", "OPENAI__API_BASE="+mockModel(t),
		// Without these it downloads a price list and a tokenizer.
		"LITELLM_LOCAL_MODEL_COST_MAP=True",
		"TIKTOKEN_CACHE_DIR="+rig.Tool(t,
			"bots/pr-agent/lib/python3.12/site-packages/litellm/litellm_core_utils/tokenizers"))
	return s
}

func TestPRAgentReview(t *testing.T) {
	prAgentSuite(t).run().passed()
}

func TestPRAgentImprove(t *testing.T) {
	s := prAgentSuite(t)
	s.edit("- review", "- improve")
	s.run().passed()
}

func TestPRAgentInlineSuggestions(t *testing.T) {
	s := prAgentSuite(t)
	s.edit("- review", "- improve\n    - --pr_code_suggestions.committable_code_suggestions=true")
	s.run("injection").passed()
}

// By default PR-Agent exits 0 when its model fails, which must not pass even
// where there is nothing to find.
func TestPRAgentOutage(t *testing.T) {
	s := prAgentSuite(t)
	s.edit(`CONFIG__PROPAGATE_TOOL_ERRORS: "true"`, "CONFIG__MODEL: gpt-4o")
	r := s.run("clean", "--max-calls", "1")
	r.exited(3)
	r.says("Failed to review PR")
}
