package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
)

func TestAnswersOfARealModel(t *testing.T) {
	tests := []struct {
		file, output, finish string
		// want is the start of "invalid: why", or of "format, findings: the first one".
		want string
	}{
		{"schema_finding", "json", "stop", "native, 1: shop/orders.py:3-10 critical The order is unknown"},
		{"schema_loop", "json", "length", "invalid: the reply was cut off"},
		// A server that does not own up to the cut must not get a review either.
		{"schema_loop", "json", "stop", "invalid: "},
		{"text_json", "text", "stop", "native, 1: shipping/rates.py:1-1 critical FLAT_RATE is not defined"},
		{"text_unclosed_list", "text", "stop", "invalid: the JSON is broken"},
		{"text_summary", "text", "stop", "unsure"},
		// Nor is prose a review from a server that ignored the schema.
		{"text_summary", "json", "stop", "invalid: "},
		{"prose_numbered", "text", "stop", "markdown, 5: "},
		{"prose_bullets", "text", "stop", "markdown, 4: "},
		{"prose_loop", "text", "length", "invalid: the reply was cut off"},
	}
	for _, tc := range tests {
		t.Run(tc.file+"/"+tc.output+"/"+tc.finish, func(t *testing.T) {
			text, err := os.ReadFile("testdata/" + tc.file + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			content, _ := json.Marshal(string(text))
			body := fmt.Sprintf(`{"choices":[{"finish_reason":%q,"message":{"content":%s}}]}`, tc.finish, content)
			_, answer, err := ask(t, "", config.Reviewer{Output: tc.output}, 200, body)
			if err != nil || answer.Text != string(text) {
				t.Fatalf("got %+v, %v", answer, err)
			}

			var got string
			read, err := format.Read(answer.Text, answer.Format)
			_, unreadable := errors.AsType[*format.Invalid](err)
			switch {
			case answer.Invalid != "":
				got = "invalid: " + answer.Invalid
			case unreadable:
				got = "invalid: " + err.Error()
			case read.Unsure && tc.want == "unsure":
				return
			case err != nil || len(read.Findings) == 0:
				t.Fatalf("got %+v, %v", read, err)
			default:
				f := read.Findings[0]
				got = fmt.Sprintf("%s, %d: %s:%d-%d %s %s", read.Format, len(read.Findings), f.File, f.LineStart,
					f.LineEnd, f.Severity, f.Message)
			}
			if !strings.HasPrefix(got, tc.want) {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}
