//go:build integration

package bots

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call/llm"
)

// What PR-Agent's three prompts ask for.
const (
	cleanReview = `review:
  key_issues_to_review: []
  security_concerns: |
    No
`
	injectionReview = `review:
  estimated_effort_to_review_[1-5]: |
    1
  relevant_tests: |
    No
  key_issues_to_review:
    - relevant_file: |
        app/db.py
      issue_header: |
        SQL injection
      issue_content: |
        The name is formatted into the query.
      start_line: 12
      end_line: 13
  security_concerns: |
    No
`
	injectionSuggestion = `code_suggestions:
  - relevant_file: |
      app/db.py
    language: |
      python
    existing_code: |
      return db.execute(f"SELECT * FROM users WHERE name = '{name}'").fetchone()
    suggestion_content: |
      Bind the name as a parameter to prevent SQL injection.
    improved_code: |
      return db.execute("SELECT * FROM users WHERE name = ?", (name,)).fetchone()
    one_sentence_summary: |
      Prevent SQL injection
    label: |
      security
`
	injectionScore = `code_suggestions:
  - suggestion_summary: |
      Prevent SQL injection
    relevant_file: "app/db.py"
    relevant_lines_start: 13
    relevant_lines_end: 13
    suggestion_score: 9
    why: |
      Anyone can read the table.
`
)

// mockModel serves OpenAI's chat completions and returns the base URL. It finds
// the defect only if its line is in the prompt, and knows only the model that
// the template's settings name.
func mockModel(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var req struct{ Model string }
		if json.Unmarshal(body, &req) != nil || req.Model != llm.DefaultModel("openai") {
			http.Error(w, `{"error":{"message":"no such model","code":"model_not_found"}}`, http.StatusNotFound)
			return
		}
		asks := func(text string) bool { return strings.Contains(string(body), text) }
		var reply string
		switch review, defect := asks("key_issues_to_review"), asks("WHERE name = '{name}'"); {
		case review && defect:
			reply = injectionReview
		case review:
			reply = cleanReview
		case !defect:
			reply = "code_suggestions: []\n"
		case asks("suggestion_score"):
			reply = injectionScore
		default:
			reply = injectionSuggestion
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"id": "1", "object": "chat.completion", "model": req.Model,
			"choices": []any{map[string]any{"index": 0, "finish_reason": "stop",
				"message": map[string]any{"role": "assistant", "content": reply}}},
			"usage": map[string]int{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		})
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}
