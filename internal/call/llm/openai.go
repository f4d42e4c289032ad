package llm

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
)

// openAI is the Chat Completions API, which many other servers also speak.
var openAI = provider{
	name:    "openai",
	baseURL: "https://api.openai.com/v1",
	domain:  "api.openai.com",
	keyEnvs: []string{"OPENAI_API_KEY"},
	path:    chatPath,
	sign:    bearer,
	encode:  encodeOpenAI,
	decode:  decodeChat,
}

func chatPath(base string, _ url.Values, _ string) string {
	return without(base, "/chat/completions") + "/chat/completions"
}

type chatRequest struct {
	Model               string      `json:"model"`
	Messages            []message   `json:"messages"`
	Temperature         *float64    `json:"temperature,omitempty"`
	MaxTokens           int         `json:"max_tokens,omitempty"`
	MaxCompletionTokens int         `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string      `json:"reasoning_effort,omitempty"`
	ResponseFormat      *chatFormat `json:"response_format,omitempty"`
}

type chatFormat struct {
	Type       string      `json:"type"`
	JSONSchema namedSchema `json:"json_schema"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

func newChatRequest(m *model, req Request) *chatRequest {
	body := &chatRequest{
		Model:               m.name,
		Messages:            messages(req),
		Temperature:         m.settings.Temperature,
		MaxCompletionTokens: m.settings.MaxTokens,
		ReasoningEffort:     m.settings.ReasoningEffort,
	}
	if req.Schema != nil {
		body.ResponseFormat = &chatFormat{"json_schema", namedSchema{req.SchemaName, true, req.Schema}}
	}
	return body
}

func encodeOpenAI(m *model, req Request) any {
	body := newChatRequest(m, req)
	// OpenAI's reasoning models refuse the older name, and some compatible
	// servers silently ignore the newer one.
	if m.settings.BaseURL != "" && !isOpenAIModel(m.name) {
		body.MaxTokens, body.MaxCompletionTokens = m.settings.MaxTokens, 0
	}
	return body
}

func isOpenAIModel(name string) bool {
	name = strings.TrimPrefix(name, "ft:")
	return strings.HasPrefix(name, "gpt-") && !strings.HasPrefix(name, "gpt-oss") ||
		len(name) > 1 && name[0] == 'o' && '0' <= name[1] && name[1] <= '9'
}

// chatText returns the text of a message's content: a string, null, or on some
// servers a list of typed parts.
func chatText(content any) (text string, ok bool) {
	if text, ok := content.(string); ok {
		return text, true
	}
	var parts []block
	data, _ := json.Marshal(content) // it came from JSON
	err := json.Unmarshal(data, &parts)
	return joinText(parts), err == nil
}

type cachedTokens struct {
	Cached int `json:"cached_tokens"`
}

func decodeChat(body []byte) (Reply, bool) {
	var r struct {
		Error   errorField `json:"error"`
		Model   string     `json:"model"`
		Choices []struct {
			Error        errorField `json:"error"`
			FinishReason string     `json:"finish_reason"`
			Message      *struct {
				Content any    `json:"content"`
				Refusal string `json:"refusal"`
			} `json:"message"`
		} `json:"choices"`
		Usage struct {
			Prompt     int          `json:"prompt_tokens"`
			Completion count        `json:"completion_tokens"`
			Details    cachedTokens `json:"prompt_tokens_details"`
			// The rest is OpenRouter's.
			Cost        float64 `json:"cost"`
			OwnKey      bool    `json:"is_byok"`
			CostDetails struct {
				Upstream float64 `json:"upstream_inference_cost"`
			} `json:"cost_details"`
		} `json:"usage"`
	}
	if !unmarshal(body, &r) || bool(r.Error) || len(r.Choices) == 0 || bool(r.Choices[0].Error) {
		return Reply{}, false
	}
	choice := r.Choices[0]
	reply := Reply{
		Model: r.Model,
		Usage: call.Usage{
			Input: r.Usage.Prompt, Cached: r.Usage.Details.Cached, Output: r.Usage.Completion.n, Cost: r.Usage.Cost,
		},
		counted: r.Usage.Completion.given,
	}
	// With the user's own key at the host, the cost is only OpenRouter's fee.
	if r.Usage.OwnKey {
		reply.Usage.Cost += r.Usage.CostDetails.Upstream
	}
	// Compatible servers have many words for a normal end, so only the known
	// bad ones count.
	switch choice.FinishReason {
	case "error", "abort", "insufficient_system_resource":
		return Reply{}, false
	case "length", "max_tokens":
		reply.Invalid = cutOff
	case "model_length":
		reply.Invalid = windowFull
	case "content_filter":
		reply.Invalid = filtered
	case "tool_calls", "function_call":
		reply.Invalid = toolCall
	}
	if choice.Message == nil {
		return reply, reply.Invalid != ""
	}
	text, ok := chatText(choice.Message.Content)
	reply.Text = cmp.Or(text, choice.Message.Refusal)
	if choice.Message.Refusal != "" {
		reply.Invalid = refused
	}
	return reply, ok
}
