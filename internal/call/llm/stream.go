package llm

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
)

// joinAnthropicEvents returns the message that a stream of events describes. For a stream
// that has failed it returns the error, and for one that broke off an error of its own.
func joinAnthropicEvents(events []byte) []byte {
	message, usage := map[string]any{}, map[string]any{}
	var text strings.Builder
	// The counts of a later event are totals, and null where they have not changed.
	addUsage := func(counts map[string]any) {
		maps.DeleteFunc(counts, func(_ string, n any) bool { return n == nil })
		maps.Copy(usage, counts)
	}
	for line := range bytes.Lines(events) {
		data, ok := bytes.CutPrefix(line, []byte("data:"))
		if !ok {
			continue
		}
		event := decodeLeniently[struct {
			Type    string `json:"type"`
			Message struct {
				Model string         `json:"model"`
				Usage map[string]any `json:"usage"`
			} `json:"message"`
			Block block          `json:"content_block"`
			Delta map[string]any `json:"delta"`
			Usage map[string]any `json:"usage"`
		}](data)
		switch event.Type {
		case "error":
			return data
		case "message_start":
			message["model"] = event.Message.Model
			addUsage(event.Message.Usage)
		case "content_block_start":
			text.WriteString(event.Block.Text)
		case "content_block_delta":
			part, _ := event.Delta["text"].(string) // thinking has another key
			text.WriteString(part)
		case "message_delta":
			maps.Copy(message, event.Delta)
			addUsage(event.Usage)
		case "message_stop":
			message["content"], message["usage"] = []block{{"text", text.String()}}, usage
			body, _ := json.Marshal(message) // it came from JSON
			return body
		}
	}
	return []byte(`{"error": {"message": "the stream broke off before the end of the reply"}}`)
}
