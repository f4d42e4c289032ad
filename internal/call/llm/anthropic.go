package llm

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
)

// anthropic is the Messages API.
var anthropic = provider{
	name:    "anthropic",
	baseURL: "https://api.anthropic.com",
	domain:  "anthropic.com",
	keyEnvs: []string{"ANTHROPIC_API_KEY"},
	path: func(base string, _ url.Values, _ string) string {
		return without(base, "/messages", "/v1") + "/v1/messages"
	},
	sign:   signAnthropic,
	encode: encodeAnthropic,
	decode: decodeAnthropic,
	join:   joinAnthropicEvents,
}

// anthropicMaxTokens stands in where the user sets no limit, since the API
// requires one. It leaves room for thinking.
const anthropicMaxTokens = 16000

// longestUnstreamed is the number of tokens that Anthropic expects in ten minutes. It wants
// a longer reply streamed, since networks drop a connection that is idle for so long.
const longestUnstreamed = 21333

func signAnthropic(header http.Header, key string) {
	header.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		header.Set("X-Api-Key", key)
	}
}

type anthropicRequest struct {
	Model        string    `json:"model"`
	MaxTokens    int       `json:"max_tokens"`
	Stream       bool      `json:"stream,omitempty"`
	System       string    `json:"system,omitempty"`
	Messages     []message `json:"messages"`
	Temperature  *float64  `json:"temperature,omitempty"`
	OutputConfig struct {
		Effort string           `json:"effort,omitempty"`
		Format *anthropicFormat `json:"format,omitempty"`
	} `json:"output_config,omitzero"`
}

type anthropicFormat struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema"`
}

func encodeAnthropic(m *model, req Request) any {
	body := &anthropicRequest{
		Model:       m.name,
		MaxTokens:   cmp.Or(m.settings.MaxTokens, anthropicMaxTokens),
		System:      req.System,
		Messages:    []message{{"user", req.User}},
		Temperature: m.settings.Temperature,
	}
	body.Stream = body.MaxTokens > longestUnstreamed
	body.OutputConfig.Effort = m.settings.ReasoningEffort
	if req.Schema != nil {
		body.OutputConfig.Format = &anthropicFormat{"json_schema", req.Schema}
	}
	return body
}

// A block is one part of a message: text, or something else such as thinking.
type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func joinText(blocks []block) string {
	var text strings.Builder
	for _, b := range blocks {
		if b.Type == "text" {
			text.WriteString(b.Text)
		}
	}
	return text.String()
}

func decodeAnthropic(body []byte) (Reply, bool) {
	var r struct {
		Error       errorField `json:"error"`
		Model       string     `json:"model"`
		Content     []block    `json:"content"`
		StopReason  string     `json:"stop_reason"`
		StopDetails struct {
			Category    string `json:"category"`
			Explanation string `json:"explanation"`
		} `json:"stop_details"`
		Usage struct {
			Input      int   `json:"input_tokens"`
			CacheWrite int   `json:"cache_creation_input_tokens"`
			CacheRead  int   `json:"cache_read_input_tokens"`
			Output     count `json:"output_tokens"`
		} `json:"usage"`
	}
	if !unmarshal(body, &r) || bool(r.Error) || r.Content == nil && r.StopReason == "" {
		return Reply{}, false
	}
	reply := Reply{
		Text:  joinText(r.Content),
		Model: r.Model,
		Usage: call.Usage{
			Input:  r.Usage.Input + r.Usage.CacheWrite + r.Usage.CacheRead,
			Cached: r.Usage.CacheRead, Output: r.Usage.Output.n,
		},
		counted: r.Usage.Output.given,
	}
	switch r.StopReason {
	case "end_turn", "stop_sequence", "":
	case "max_tokens":
		reply.Invalid = cutOff
	case "model_context_window_exceeded":
		reply.Invalid = windowFull
	case "refusal":
		reply.Invalid = because(refused, r.StopDetails.Category)
		reply.Text = cmp.Or(reply.Text, r.StopDetails.Explanation)
	case "schema_enforcement_failed":
		reply.Invalid = offSchema
	case "tool_use":
		reply.Invalid = toolCall
	default:
		reply.Invalid = because(unfinished, r.StopReason)
	}
	return reply, true
}
