package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

func isClaudeResult(v *tree.Value) bool {
	return v.Str("type") == "result" && v.Has("subtype", "is_error", "result", "structured_output")
}

func isClaudeCode(values []*tree.Value) bool {
	return slices.ContainsFunc(objects(values), func(v *tree.Value) bool {
		return isClaudeResult(v) || v.Str("type") == "system" && v.Str("subtype") == "init"
	})
}

// readClaudeCode reads one result, the list that --verbose prints, or a stream.
func readClaudeCode(values []*tree.Value, depth int) (Review, error) {
	var result *tree.Value
	for _, v := range objects(values) {
		if isClaudeResult(v) {
			result = v
		}
	}
	if result == nil && isClaudeCode(values) {
		return Review{}, invalidf("Claude Code's messages are cut off before the result")
	}
	if result == nil {
		// The model's own JSON, from --output-format text.
		return readNative(values, depth)
	}
	r, err := readClaudeResult(result, depth)
	usage := result.Get("usage")
	r.Usage = call.Usage{
		Output: usage.Get("output_tokens").Int(), Cost: result.Get("total_cost_usd", "cost_usd").Float(),
	}
	for _, key := range []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"} {
		r.Usage.Input += usage.Get(key).Int()
	}
	r.Model = mostUsedModel(result.Get("modelUsage"), "outputTokens")
	return r, cmp.Or(err, checkOutputTokens(r, usage.Get("output_tokens")))
}

func readClaudeResult(v *tree.Value, depth int) (Review, error) {
	subtype, stop := v.Str("subtype"), v.Str("stop_reason")
	switch {
	case subtype == "error_max_structured_output_retries":
		return Review{}, invalidf("the model never gave an answer that fits the schema")
	case stop == "refusal":
		return Review{}, invalidf("the reviewer refused: %q", excerpt(v.Str("result"), 120))
	case v.Get("is_error").Is(true) || strings.HasPrefix(subtype, "error"):
		return Review{}, failure(v.Str("result"), errorText(v.Get("errors").First()), subtype, "is_error is true")
	case stop == "max_tokens":
		return Review{}, invalidf("the answer is cut off at the limit on output tokens")
	}
	inner := cmp.Or(v.Get("structured_output"), v.Get("result"))
	if inner.Kind() == tree.Object || inner.Kind() == tree.List {
		return readValues([]*tree.Value{inner}, depth)
	}
	return readInner(v.Str("result"), depth)
}

// mostUsedModel returns the key of the model that did the most, since agents also
// call a small model for side tasks.
func mostUsedModel(models *tree.Value, count ...string) (name string) {
	most := -1
	for _, m := range models.Members() {
		if n := m.At(count...).Int(); n > most {
			name, most = strings.Clone(m.Key()), n
		}
	}
	return name
}

// isClaudeCodeError accepts what Claude Code prints as text in place of an answer.
func isClaudeCodeError(text string) bool {
	return slices.ContainsFunc([]string{
		"API Error:", "Invalid API key ·", "Credit balance is too low", "Claude AI usage limit reached",
		"Not logged in ·", "Error: Reached max turns", "Execution error", "Prompt is too long",
	}, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func readClaudeCodeText(text string) (Review, error) {
	if isClaudeCodeError(text) {
		return Review{}, failure(text)
	}
	return readMarkdown(text)
}
