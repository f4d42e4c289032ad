package format

import (
	"encoding/json"
	"strings"

	"github.com/reviewtest/reviewtest/review"
)

// schema keeps to what every provider's strict mode accepts: all properties are
// required, and null stands for "not said". The message comes before the
// severity so that a model rates a problem after it has put it into words.
const schema = `{"type":"object","properties":{"findings":{"type":"array","items":{"type":"object","properties":{` +
	`"category":{"type":"string","description":"The kind of problem, such as security, bug or performance."},` +
	`"file":{"type":"string","description":"The path of the file, as in the diff."},` +
	`"line_start":{"type":["integer","null"],"description":"The first line concerned, in the new file."},` +
	`"line_end":{"type":["integer","null"],"description":"The last line concerned, in the new file."},` +
	`"message":{"type":"string","description":"What is wrong and why it matters."},` +
	`"severity":{"type":"string","enum":["info","low","medium","high","critical"]}},` +
	`"required":["category","file","line_start","line_end","message","severity"],"additionalProperties":false}}},` +
	`"required":["findings"],"additionalProperties":false}`

// Schema returns the strict JSON Schema of the native answer.
func Schema() json.RawMessage { return json.RawMessage(schema) }

// Write returns findings as a native answer, on one line.
func Write(findings []review.Finding) string {
	if findings == nil {
		findings = []review.Finding{}
	}
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	// Strings and integers always encode, and a Builder takes every write.
	_ = enc.Encode(map[string][]review.Finding{"findings": findings})
	return strings.TrimSuffix(b.String(), "\n")
}
