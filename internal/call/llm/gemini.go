package llm

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
)

// gemini is the Gemini API's generateContent.
var gemini = provider{
	name:    "gemini",
	baseURL: "https://generativelanguage.googleapis.com",
	domain:  "googleapis.com",
	keyEnvs: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	path:    geminiPath,
	sign:    signGemini,
	encode:  encodeGemini,
	decode:  decodeGemini,
}

// geminiPath defaults to v1beta, which unlike v1 has the "-latest" aliases.
func geminiPath(base string, _ url.Values, name string) string {
	base, _, _ = strings.Cut(base+"/", "/models/")
	base = without(base, "/")
	if !strings.HasPrefix(path.Base(base), "v1") {
		base += "/v1beta"
	}
	if !strings.HasPrefix(name, "models/") && !strings.HasPrefix(name, "tunedModels/") {
		name = "models/" + name
	}
	return base + "/" + name + ":generateContent"
}

func signGemini(header http.Header, key string) {
	if key != "" {
		header.Set("X-Goog-Api-Key", key)
	}
}

type geminiRequest struct {
	System   *geminiContent  `json:"systemInstruction,omitempty"`
	Contents []geminiContent `json:"contents"`
	Config   struct {
		Temperature     *float64        `json:"temperature,omitempty"`
		MaxOutputTokens int             `json:"maxOutputTokens,omitempty"`
		MIMEType        string          `json:"responseMimeType,omitempty"`
		Schema          json.RawMessage `json:"responseJsonSchema,omitempty"`
		Thinking        struct {
			Level  string `json:"thinkingLevel,omitempty"`
			Budget *int   `json:"thinkingBudget,omitempty"`
		} `json:"thinkingConfig,omitzero"`
	} `json:"generationConfig"`
}

type geminiContent struct {
	Role  string       `json:"role,omitempty"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought,omitempty"`
}

func encodeGemini(m *model, req Request) any {
	body := &geminiRequest{Contents: []geminiContent{{Role: "user", Parts: []geminiPart{{Text: req.User}}}}}
	if req.System != "" {
		body.System = &geminiContent{Parts: []geminiPart{{Text: req.System}}}
	}
	body.Config.Temperature = m.settings.Temperature
	body.Config.MaxOutputTokens = m.settings.MaxTokens
	if req.Schema != nil {
		body.Config.MIMEType, body.Config.Schema = "application/json", req.Schema
	}
	// Newer models take a level, and older ones a number of tokens.
	if budget, err := strconv.Atoi(m.settings.ReasoningEffort); err == nil || m.settings.ReasoningEffort == "none" {
		body.Config.Thinking.Budget = &budget
	} else {
		body.Config.Thinking.Level = strings.ToUpper(m.settings.ReasoningEffort)
	}
	return body
}

func decodeGemini(body []byte) (Reply, bool) {
	var r struct {
		Error      errorField `json:"error"`
		Model      string     `json:"modelVersion"`
		Candidates []struct {
			Content      geminiContent `json:"content"`
			FinishReason string        `json:"finishReason"`
		} `json:"candidates"`
		Feedback struct {
			BlockReason string `json:"blockReason"`
		} `json:"promptFeedback"`
		Usage struct {
			Prompt     int   `json:"promptTokenCount"`
			Cached     int   `json:"cachedContentTokenCount"`
			Candidates count `json:"candidatesTokenCount"`
			Thoughts   int   `json:"thoughtsTokenCount"`
		} `json:"usageMetadata"`
	}
	if !unmarshal(body, &r) || bool(r.Error) {
		return Reply{}, false
	}
	reply := Reply{
		Model: r.Model,
		Usage: call.Usage{
			Input: r.Usage.Prompt, Cached: r.Usage.Cached, Output: r.Usage.Candidates.n + r.Usage.Thoughts,
		},
		counted: r.Usage.Candidates.given,
	}
	if len(r.Candidates) == 0 {
		reply.Invalid = because(blocked, r.Feedback.BlockReason)
		return reply, r.Feedback.BlockReason != ""
	}
	var text strings.Builder
	for _, part := range r.Candidates[0].Content.Parts {
		if !part.Thought {
			text.WriteString(part.Text)
		}
	}
	reply.Text = text.String()
	switch reason := r.Candidates[0].FinishReason; reason {
	case "STOP", "":
	case "MAX_TOKENS":
		reply.Invalid = cutOff
	case "SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII":
		reply.Invalid = because(filtered, reason)
	default:
		reply.Invalid = because(unfinished, reason)
	}
	return reply, true
}
