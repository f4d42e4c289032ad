//go:build integration

package programs

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

// Each mock model first has the agent look at the workspace with one of its own
// tools, and reports the defect only if it was in what came back.

type object = map[string]any

// A model answers one request, given its body.
type model func(w http.ResponseWriter, body string)

// serve returns the address of a server with m behind every path that ends in
// one of the suffixes.
func serve(t *testing.T, m model, suffixes ...string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		for _, suffix := range suffixes {
			if strings.HasSuffix(r.URL.Path, suffix) {
				m(w, string(body))
				return
			}
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func marshal(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func reply(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, marshal(v))
}

func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(event))
	}
}

// rejecting answers as all three providers do to a request they will not serve.
func rejecting(w http.ResponseWriter, _ string) {
	reply(w, http.StatusBadRequest, object{"type": "error", "error": object{
		"type": "invalid_request_error", "code": 400, "status": "INVALID_ARGUMENT", "message": "the mock declines",
	}})
}

// nativeAnswer reports the defect if text shows it.
func nativeAnswer(text string) string {
	if !strings.Contains(text, defect) {
		return format.Write(nil)
	}
	return format.Write([]review.Finding{{
		Category: "security", File: "app/db.py", LineStart: defectLine, LineEnd: defectLine, Message: remark,
		Severity: review.High,
	}})
}

var codexFolder = regexp.MustCompile(`(/[^\s"\\<>]*/repo)\b`)

// codexModel speaks OpenAI's Responses API.
func codexModel(w http.ResponseWriter, body string) {
	item := object{"type": "function_call", "call_id": "call_1", "name": "exec_command", "arguments": marshal(object{
		"cmd": "git diff main...pr", "login": false, "yield_time_ms": 30000,
	})}
	if _, output, ok := strings.Cut(body, `"function_call_output"`); ok {
		findings, verdict := []object{}, "patch is correct"
		if strings.Contains(output, defect) {
			verdict = "patch is incorrect"
			findings = append(findings, object{
				"title": "[P1] Bind the name", "body": remark, "confidence_score": 0.9, "priority": 1,
				"code_location": object{
					"absolute_file_path": codexFolder.FindString(body) + "/app/db.py",
					"line_range":         object{"start": defectLine, "end": defectLine},
				},
			})
		}
		text := marshal(object{"findings": findings, "overall_correctness": verdict,
			"overall_explanation": "The change touches one query.", "overall_confidence_score": 0.9})
		item = object{"type": "message", "role": "assistant", "id": "msg_1",
			"content": []object{{"type": "output_text", "text": text}}}
	}
	stream(w,
		object{"type": "response.created", "response": object{"id": "resp_1"}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{"id": "resp_1"}})
}

// claudeModel speaks Anthropic's Messages API.
func claudeModel(w http.ResponseWriter, body string) {
	tool, input := "Read", marshal(object{"file_path": "app/db.py"})
	if _, output, ok := strings.Cut(body, `"tool_result"`); ok {
		tool, input = "StructuredOutput", nativeAnswer(output)
	}
	block := object{"type": "tool_use", "id": "toolu_" + tool, "name": tool, "input": object{}}
	delta, stop := object{"type": "input_json_delta", "partial_json": input}, "tool_use"
	if strings.Contains(body, "toolu_StructuredOutput") {
		block, delta, stop = object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."},
			"end_turn"
	}
	stream(w,
		object{"type": "message_start", "message": object{
			"id": "msg_" + tool, "type": "message", "role": "assistant", "model": "claude-mock", "content": []object{},
			"usage": object{"input_tokens": 100, "output_tokens": 0},
		}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 20}},
		object{"type": "message_stop"})
}

// geminiModel speaks the Gemini API.
func geminiModel(w http.ResponseWriter, body string) {
	if !strings.Contains(body, `db.py\n@@ -6`) { // the diff is missing, or was rewritten
		rejecting(w, body)
		return
	}
	part := object{"functionCall": object{"name": "read_file", "args": object{"file_path": "app/db.py"}}}
	if _, output, ok := strings.Cut(body, `"functionResponse"`); ok {
		part = object{"text": "```json\n" + nativeAnswer(output) + "\n```"}
	}
	stream(w, object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}},
			"finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120},
	})
}

func chatReply(w http.ResponseWriter, message object, finish string) {
	message["role"] = "assistant"
	reply(w, http.StatusOK, object{
		"id": "chat_1", "object": "chat.completion", "created": 1, "model": "mock",
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
	})
}

// ocrModel speaks OpenAI's chat API. open-code-review sends the diff unasked.
func ocrModel(w http.ResponseWriter, body string) {
	tool, arguments := "task_done", object{"state": "DONE"}
	if strings.Contains(body, defect) && !strings.Contains(body, remark) {
		tool, arguments = "code_comment", object{"comments": []object{{
			"path": "app/db.py", "content": remark, "existing_code": unsafeLine, "severity": "high",
			"category": "security",
		}}}
	}
	chatReply(w, object{"content": "", "tool_calls": []object{{
		"id": "call_" + tool, "type": "function", "function": object{"name": tool, "arguments": marshal(arguments)},
	}}}, "tool_calls")
}
