package llm

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
)

// responses is OpenAI's Responses API.
var responses = provider{
	name:    "openai-responses",
	baseURL: openAI.baseURL,
	domain:  openAI.domain,
	keyEnvs: openAI.keyEnvs,
	path:    func(base string, _ url.Values, _ string) string { return without(base, "/responses") + "/responses" },
	sign:    bearer,
	encode:  encodeResponses,
	decode:  decodeResponses,
}

type responsesRequest struct {
	Model        string `json:"model"`
	Instructions string `json:"instructions,omitempty"`
	Input        string `json:"input"`
	// Store is always false: by default OpenAI keeps the exchange, and so the code.
	Store           bool      `json:"store"`
	Temperature     *float64  `json:"temperature,omitempty"`
	MaxOutputTokens int       `json:"max_output_tokens,omitempty"`
	Reasoning       reasoning `json:"reasoning,omitzero"`
	Text            struct {
		Format *responsesFormat `json:"format"`
	} `json:"text,omitzero"`
}

type reasoning struct {
	Effort string `json:"effort"`
}

type responsesFormat struct {
	Type string `json:"type"`
	namedSchema
}

func encodeResponses(m *model, req Request) any {
	body := &responsesRequest{
		Model:           m.name,
		Instructions:    req.System,
		Input:           req.User,
		Temperature:     m.settings.Temperature,
		MaxOutputTokens: m.settings.MaxTokens,
		Reasoning:       reasoning{m.settings.ReasoningEffort},
	}
	if req.Schema != nil {
		body.Text.Format = &responsesFormat{"json_schema", namedSchema{req.SchemaName, true, req.Schema}}
	}
	return body
}

func decodeResponses(body []byte) (Reply, bool) {
	var r struct {
		Error      errorField `json:"error"`
		Model      string     `json:"model"`
		Status     string     `json:"status"`
		Incomplete struct {
			Reason string `json:"reason"`
		} `json:"incomplete_details"`
		Output []struct {
			Type    string `json:"type"`
			Phase   string `json:"phase"`
			Content []struct {
				Type    string `json:"type"`
				Text    string `json:"text"`
				Refusal string `json:"refusal"`
			} `json:"content"`
		} `json:"output"`
		Usage struct {
			Input   int          `json:"input_tokens"`
			Output  count        `json:"output_tokens"`
			Details cachedTokens `json:"input_tokens_details"`
		} `json:"usage"`
	}
	if !unmarshal(body, &r) || bool(r.Error) || r.Status == "" && r.Output == nil {
		return Reply{}, false
	}
	reply := Reply{
		Model:   r.Model,
		Usage:   call.Usage{Input: r.Usage.Input, Cached: r.Usage.Details.Cached, Output: r.Usage.Output.n},
		counted: r.Usage.Output.given,
	}
	switch {
	case r.Status == "completed" || r.Status == "":
	case r.Status != "incomplete":
		return Reply{}, false
	case r.Incomplete.Reason == "max_output_tokens":
		reply.Invalid = cutOff
	case r.Incomplete.Reason == "content_filter":
		reply.Invalid = filtered
	default:
		reply.Invalid = because(unfinished, r.Incomplete.Reason)
	}
	var text strings.Builder
	for _, item := range r.Output {
		if item.Type != "message" || item.Phase == "commentary" {
			continue
		}
		for _, part := range item.Content {
			text.WriteString(cmp.Or(part.Text, part.Refusal))
			if part.Type == "refusal" {
				reply.Invalid = refused
			}
		}
	}
	reply.Text = text.String()
	return reply, true
}
