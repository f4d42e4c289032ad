package llm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func TestTheSDKsVariableGivesTheAddress(t *testing.T) {
	for provider, c := range map[string]struct{ variable, path string }{
		"openai":           {"OPENAI_BASE_URL", "/gateway/chat/completions"},
		"openai-responses": {"OPENAI_BASE_URL", "/gateway/responses"},
		"anthropic":        {"ANTHROPIC_BASE_URL", "/gateway/v1/messages"},
		"gemini":           {"GOOGLE_GEMINI_BASE_URL", "/gateway/v1beta/models/m:generateContent"},
	} {
		env := environ.Env{c.variable + "=https://first.invalid/gateway"}
		for base, want := range map[string]string{
			"": "first.invalid", "https://second.invalid/gateway": "second.invalid",
		} {
			client, err := New(config.Model{Model: provider + "/m", BaseURL: base}, env)
			if err != nil {
				t.Fatal(err)
			}
			if got := client.address.URL; got.Host != want || got.Path != c.path {
				t.Errorf("%s with the base_url %q goes to %s", provider, base, got)
			}
		}
	}
}

func TestTwoGoogleKeys(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("X-Goog-Api-Key")
		_, _ = io.WriteString(w, `{"candidates":[{"content":{"parts":[{"text":"`+key+`"}]}}]}`)
	}))
	defer server.Close()
	for google, notes := range map[string]int{"": 0, "first": 0, "second": 1} {
		client, err := New(config.Model{Model: "gemini/m", BaseURL: server.URL},
			environ.Env{"GEMINI_API_KEY=first", "GOOGLE_API_KEY=" + google})
		if err != nil {
			t.Fatal(err)
		}
		reply, err := client.Complete(t.Context(), testRequest)
		if reply.Text != "first" || len(client.Notes()) != notes {
			t.Errorf("with GOOGLE_API_KEY=%s: got %+v, %v and %q", google, reply, err, client.Notes())
		}
		client.Close()
	}
}

func TestARetiredModel(t *testing.T) {
	env := environ.Env{"OPENAI_API_KEY=" + testKey}
	cfg := config.Model{Model: "openai-responses/o1-mini"}
	if _, err := New(cfg, env); err == nil ||
		!strings.Contains(err.Error(), "retired on 2025-10-27; choose a current one, such as openai-responses/gpt-") {
		t.Errorf("got %v", err)
	}
	m, _ := resolve(cfg)
	earlier := &Client{model: m}
	if err := earlier.checkRetirement(time.Date(2025, 10, 1, 0, 0, 0, 0, time.UTC)); err != nil ||
		len(earlier.notes) != 1 {
		t.Errorf("before the day: got %v and the notes %q", err, earlier.notes)
	}
	gateway := serve(t, cfg, http.NotFound)
	if _, err := gateway.Complete(t.Context(), testRequest); err == nil ||
		!strings.Contains(err.Error(), "is retired") {
		t.Errorf("behind a gateway: got %v", err)
	}
}

func TestALongAnthropicReplyIsStreamed(t *testing.T) {
	const start = `event: message_start
data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":9,"output_tokens":1}}}

data: {"type":"content_block_delta","delta":{"type":"thinking_delta","thinking":"hmm"}}

data: {"type":"content_block_start","content_block":{"type":"text","text":""}}

data: {"type":"content_block_delta","delta":{"type":"text_delta","text":"fi"}}

data: {"type":"content_block_delta","delta":{"type":"text_delta","text":"ne"}}

`
	end := func(reason string) string {
		return `data: {"type":"message_delta","delta":{"stop_reason":"` + reason + `"},` +
			`"usage":{"input_tokens":null,"output_tokens":40}}` + "\n\n" + `data: {"type":"message_stop"}` + "\n\n"
	}
	for _, c := range []struct{ end, invalid, err string }{
		{end: end("end_turn")},
		{end: end("max_tokens"), invalid: cutOff},
		{end: `data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, err: "Overloaded"},
		{err: "broke off"},
	} {
		cfg := config.Model{Model: "anthropic/m", MaxTokens: 32000}
		client := serve(t, cfg, func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"stream":true`) {
				w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
				_, _ = io.WriteString(w, start+c.end)
			}
		})
		reply, err := client.Complete(t.Context(), testRequest)
		if c.err != "" {
			if call.KindOf(err) != call.Transient || !strings.Contains(err.Error(), c.err) {
				t.Errorf("got %v, want %s", err, c.err)
			}
		} else if reply.Text != "fine" || reply.Invalid != c.invalid ||
			reply.Usage != (call.Usage{Input: 9, Output: 40}) {
			t.Errorf("got %+v, %v", reply, err)
		}
	}
}

func TestOpenRouterNamesTheSchemaOnlyIfNothingElseIsAsked(t *testing.T) {
	client := serve(t, config.Model{Model: "openrouter/m"}, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"No endpoints found that can handle the requested parameters"}}`,
			http.StatusNotFound)
	})
	if _, err := client.Complete(t.Context(), testRequest); err == nil ||
		!strings.Contains(err.Error(), ErrSchema.Error()) {
		t.Errorf("got %v", err)
	}
}
