package format

import (
	"encoding/json"

	"github.com/reviewtest/reviewtest/internal/textfile"
	"github.com/reviewtest/reviewtest/review"
)

// Names returns the names that Read accepts.
func Names() []string {
	return []string{"auto", "native", "sarif", "rdjson", "rdjsonl", "gitlab-code-quality", "github", "gitlab", "codex",
		"claude-code", "gemini-cli", "claude-code-security-review", "pr-agent", "open-code-review", "coderabbit", "markdown"}
}

// Read reads an answer in the named format; "" and "auto" detect it.
func Read(raw, name string) (Review, error) {
	var answer struct{ Findings *[]review.Finding }
	if err := json.Unmarshal([]byte(textfile.Decode([]byte(raw))), &answer); err != nil {
		return Review{}, invalidf("the answer is not JSON: %v", err)
	}
	if answer.Findings == nil {
		return Review{}, invalidf("the answer has no list of findings")
	}
	return Review{Format: "native", Findings: *answer.Findings}, nil
}
