package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

func isGeminiCLI(values []*tree.Value) bool {
	return slices.ContainsFunc(values, func(v *tree.Value) bool {
		return v.Has("stats", "session_id") && v.Has("response", "error") && !v.Has("findings") ||
			v.Str("type") == "init" && v.Has("session_id")
	})
}

func readGeminiCLI(values []*tree.Value, depth int) (Review, error) {
	if !isGeminiCLI(values) && !values[0].Has("response") {
		// The model's own JSON, from --output-format text.
		return readNative(values, depth)
	}
	last := values[len(values)-1]
	text, model, stats := last.Str("response"), "", last.Get("stats")
	if !last.Has("response", "error") {
		if last.Str("type") != "result" {
			return Review{},
				cmp.Or(reportedError(last, true), invalidf("Gemini CLI's events are cut off before the result"))
		}
		text, model = geminiStream(values), strings.Clone(values[0].Str("model"))
	}
	var r Review
	err := reportedError(last, true)
	if err == nil {
		r, err = readInner(text, depth)
	}
	outputTokens := stats.Get("output_tokens")
	r.Usage = call.Usage{Input: stats.Get("input_tokens").Int(), Output: outputTokens.Int()}
	for _, m := range stats.Get("models").Members() {
		tokens := m.Get("tokens")
		outputTokens = tokens.Get("candidates")
		r.Usage.Input += tokens.Get("prompt", "input").Int()
		r.Usage.Output += outputTokens.Int() + tokens.Get("thoughts").Int()
	}
	if r.Usage.Output == 0 {
		err = cmp.Or(err, checkOutputTokens(r, outputTokens))
	}
	r.Model = cmp.Or(model, mostUsedModel(stats.Get("models"), "tokens", "candidates"))
	return r, err
}

// geminiStream joins the pieces of what the model said after its last use of a tool.
func geminiStream(events []*tree.Value) string {
	var text strings.Builder
	for _, event := range events {
		switch {
		case event.Str("type") == "tool_use":
			text.Reset()
		case event.Str("type") == "message" && event.Str("role") == "assistant":
			text.WriteString(event.Get("content").Exact())
		}
	}
	return text.String()
}
