package llm

import (
	"encoding/json"
	"math/bits"
	"net/url"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/call"
)

// ollama is Ollama's own API. Its OpenAI-style one cannot be told to leave a
// long prompt whole.
var ollama = provider{
	name:    "ollama",
	baseURL: "http://127.0.0.1:11434",
	domain:  "ollama.com",
	keyEnvs: []string{"OLLAMA_API_KEY"},
	path: func(base string, _ url.Values, _ string) string {
		return without(base, "/chat", "/api", "/v1") + "/api/chat"
	},
	sign:   bearer,
	encode: encodeOllama,
	decode: decodeOllama,
	verify: verifyOllama,
}

type ollamaRequest struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
	// These three default to true. With the last two, a prompt that does not
	// fit loses its middle and is answered all the same.
	Stream   bool `json:"stream"`
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`

	Format  json.RawMessage `json:"format,omitempty"`
	Think   any             `json:"think,omitempty"`
	Options struct {
		Temperature *float64 `json:"temperature,omitempty"`
		NumPredict  int      `json:"num_predict,omitempty"`
		NumCtx      int      `json:"num_ctx,omitempty"`
	} `json:"options,omitzero"`
}

func encodeOllama(m *model, req Request) any {
	body := &ollamaRequest{Model: m.name, Messages: messages(req), Format: req.Schema}
	body.Options.Temperature = m.settings.Temperature
	body.Options.NumPredict = m.settings.MaxTokens
	body.Options.NumCtx = m.settings.ContextWindow
	switch m.settings.ReasoningEffort {
	case "":
	case "none":
		body.Think = false
	default:
		body.Think = m.settings.ReasoningEffort
	}
	return body
}

func decodeOllama(body []byte) (Reply, bool) {
	var r struct {
		Error   errorField `json:"error"`
		Model   string     `json:"model"`
		Message *struct {
			Content  string `json:"content"`
			Thinking string `json:"thinking"`
		} `json:"message"`
		Done       *bool  `json:"done"`
		DoneReason string `json:"done_reason"`
		Prompt     int    `json:"prompt_eval_count"`
		Eval       count  `json:"eval_count"`
	}
	if !unmarshal(body, &r) || bool(r.Error) || r.Message == nil {
		return Reply{}, false
	}
	reply := Reply{
		Text: r.Message.Content, Model: r.Model, Usage: call.Usage{Input: r.Prompt, Output: r.Eval.n},
		counted: r.Eval.given,
	}
	switch {
	case r.DoneReason == "length":
		reply.Invalid = cutOff + " or context_window"
	case r.Done != nil && !*r.Done:
		// Ollama ends so both when it gives up on a model that repeats itself, and
		// when it breaks off for a reason of its own.
		reply.Invalid = unfinished
		return reply, endsInRepeats(reply.Text) || endsInRepeats(r.Message.Thinking)
	case r.DoneReason != "stop" && r.DoneReason != "":
		return Reply{}, false // The model was loaded or unloaded instead.
	}
	return reply, true
}

// endsInRepeats reports whether text ends in one token over and over. Ollama stops
// after 30, and takes no notice of the white space around them.
func endsInRepeats(text string) bool {
	const times, longestToken = 20, 32
	if len(text)-len(strings.TrimRightFunc(text, unicode.IsSpace)) >= times {
		return true
	}
	text = strings.Join(strings.Fields(text), "")
	for n := 1; n <= min(longestToken, len(text)); n++ {
		if strings.HasSuffix(text, strings.Repeat(text[len(text)-n:], times)) {
			return true
		}
	}
	return false
}

// verifyOllama catches a server too old to know "truncate". A cut leaves the
// whole context window or half of it, give or take a few tokens. An intact
// prompt may have that many by chance, so the text must also be too long for
// the count: code runs to about three or four bytes a token.
func verifyOllama(m *model, req Request, reply Reply) error {
	const slack, bytesPerToken, smallestCut = 8, 4.5, 1024
	read := reply.Usage.Input
	near := func(n int) bool { return n-slack <= read && read <= n+slack }
	var suspect bool
	if m.settings.ContextWindow > 0 {
		suspect = read > 0 && (near(m.settings.ContextWindow) || near(m.settings.ContextWindow/2))
	} else {
		// The server's own window is not known, but is by default a power of two.
		suspect = near(max(1<<bits.Len(uint(read+slack))/2, smallestCut))
	}
	if size := len(req.System) + len(req.User); suspect && float64(size) > bytesPerToken*float64(read) {
		return call.Errorf(call.Failed,
			"%s: the prompt was truncated: Ollama read only %d tokens of its %d bytes; raise context_window",
			m.settings.Model, read, size)
	}
	return nil
}
