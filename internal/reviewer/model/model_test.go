package model

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/review"
)

const cleanReply = `{"model":"m-1","choices":[{"message":{"content":"{\"findings\":[]}"}}],` +
	`"usage":{"prompt_tokens":7,"completion_tokens":3}}`

var change = review.Change{Diff: "+ {{title}} {{diff}} ${{ x }} $(id) $1 <é>\r\n\n", Title: "Fix {{body}}", Body: "B"}

type chatRequest struct {
	Messages []struct{ Role, Content string }
	Format   *struct {
		JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
	} `json:"response_format"`
}

func suite(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// ask reviews change against a server that gives one response.
func ask(t *testing.T, dir string, cfg config.Reviewer, status int, body string) (chatRequest, reviewer.Answer, error) {
	t.Helper()
	requests := make(chan chatRequest, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req chatRequest
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			t.Error(err)
		}
		requests <- req
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	cfg.Model = config.Model{Model: "openai/m", BaseURL: server.URL}
	r, err := New(dir, &cfg, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	answer, err := r.Ask(t.Context(), reviewer.Request{Change: change, Fixture: "sql", Trial: 1})
	return <-requests, answer, err
}

func TestDefaultMessageAndSchema(t *testing.T) {
	dir := suite(t, map[string]string{"p.md": "\uFEFFBe strict. {{diff}}\r\n"})
	req, answer, err := ask(t, dir, config.Reviewer{Prompt: "p.md"}, 200, cleanReply)
	if err != nil {
		t.Fatal(err)
	}
	if len(req.Messages) != 2 || req.Messages[0].Content != "Be strict. {{diff}}\r\n" ||
		req.Messages[1].Content != "Review this diff:\n\n"+change.Diff {
		t.Errorf("got messages %q", req.Messages)
	}
	if req.Format == nil || string(req.Format.JSONSchema.Schema) != string(format.Schema()) {
		t.Errorf("got format %s", req.Format)
	}
	if answer.Text != `{"findings":[]}` || answer.Format != "native" || answer.Model != "m-1" ||
		answer.Usage != (call.Usage{Input: 7, Output: 3}) {
		t.Errorf("got %+v", answer)
	}
}

func TestUserPromptAndTextOutput(t *testing.T) {
	dir := suite(t, map[string]string{"u.md": "{{title}}|{{ body }}|{{other}}|{{{diff}}}|{{diff}}"})
	req, answer, err := ask(t, dir, config.Reviewer{UserPrompt: "u.md", Output: "text"}, 200, cleanReply)
	if err != nil {
		t.Fatal(err)
	}
	if want := "Fix {{body}}|B|{{other}}|{" + change.Diff + "}|" + change.Diff; len(req.Messages) != 1 ||
		req.Messages[0].Content != want {
		t.Errorf("got messages %q, want only %q", req.Messages, want)
	}
	if req.Format != nil || answer.Format != "" {
		t.Errorf("text output sent %s and expects %q", req.Format, answer.Format)
	}
}

func TestRejectedSchemaNamesTheRemedy(t *testing.T) {
	_, _, err := ask(t, "", config.Reviewer{}, 400, `{"error":{"message":"This response_format type is unavailable"}}`)
	if call.KindOf(err) != call.Fatal || !strings.Contains(err.Error(), "`output: text`") {
		t.Errorf("got %v", err)
	}
}

func TestAllProblemsAtOnce(t *testing.T) {
	dir := suite(t, map[string]string{"u.md": "Review {{title}}: {diff}"})
	_, err := New(dir, &config.Reviewer{Model: config.Model{Model: "openai/m"}, Prompt: "gone.md", UserPrompt: "u.md"},
		nil)
	for _, want := range []string{
		"prompt: gone.md does not exist", "u.md has no {{diff}}", "OPENAI_API_KEY is not set",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
