package llm

import (
	"io"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// sent returns the headers and the body of the request that a client makes.
func sent(t *testing.T, cfg config.Model, req Request) (http.Header, string) {
	t.Helper()
	headers, bodies := make(chan http.Header, 1), make(chan []byte, 1)
	client := serve(t, cfg, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		headers <- r.Header
		bodies <- body
	})
	_, _ = client.Complete(t.Context(), req)
	return <-headers, strings.TrimSpace(string(<-bodies))
}

func TestRequests(t *testing.T) {
	const (
		user   = `"messages":[{"role":"user","content":"U"}]`
		both   = `"messages":[{"role":"system","content":"S"},{"role":"user","content":"U"}]`
		schema = `{"type":"object"}`
		format = `"response_format":{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":` +
			schema + `}}`
		bearer = "Authorization: Bearer " + testKey
	)
	tests := []struct{ model, header, bare, full string }{{
		"openai/gpt-5", bearer,
		`{"model":"gpt-5",` + user + `}`,
		`{"model":"gpt-5",` + both + `,"temperature":0,"max_completion_tokens":99,"reasoning_effort":"low",` + format +
			`}`,
	}, {
		"openai/org/llama", bearer,
		`{"model":"org/llama",` + user + `}`,
		`{"model":"org/llama",` + both + `,"temperature":0,"max_tokens":99,"reasoning_effort":"low",` + format + `}`,
	}, {
		"azure/m", "Api-Key: " + testKey,
		`{"model":"m",` + user + `}`,
		`{"model":"m",` + both + `,"temperature":0,"max_completion_tokens":99,"reasoning_effort":"low",` + format + `}`,
	}, {
		"openrouter/vendor/m:free", bearer,
		`{"model":"vendor/m:free",` + user + `}`,
		`{"model":"vendor/m:free",` + both + `,"temperature":0,"max_tokens":99,` + format +
			`,"reasoning":{"effort":"low"},"provider":{"require_parameters":true}}`,
	}, {
		"openai-responses/m", bearer,
		`{"model":"m","input":"U","store":false}`,
		`{"model":"m","instructions":"S","input":"U","store":false,"temperature":0,"max_output_tokens":99,` +
			`"reasoning":{"effort":"low"},` +
			`"text":{"format":{"type":"json_schema","name":"answer","strict":true,"schema":` + schema + `}}}`,
	}, {
		"anthropic/m", "X-Api-Key: " + testKey,
		`{"model":"m","max_tokens":16000,` + user + `}`,
		`{"model":"m","max_tokens":99,"system":"S",` + user +
			`,"temperature":0,"output_config":{"effort":"low","format":{"type":"json_schema","schema":` + schema +
			`}}}`,
	}, {
		"gemini/m", "X-Goog-Api-Key: " + testKey,
		`{"contents":[{"role":"user","parts":[{"text":"U"}]}],"generationConfig":{}}`,
		`{"systemInstruction":{"parts":[{"text":"S"}]},"contents":[{"role":"user","parts":[{"text":"U"}]}],` +
			`"generationConfig":{"temperature":0,` +
			`"maxOutputTokens":99,"responseMimeType":"application/json","responseJsonSchema":` + schema +
			`,"thinkingConfig":{"thinkingLevel":"LOW"}}}`,
	}, {
		"ollama/m:7b", bearer,
		`{"model":"m:7b",` + user + `,"stream":false,"truncate":false,"shift":false}`,
		`{"model":"m:7b",` + both + `,"stream":false,"truncate":false,"shift":false,"format":` + schema +
			`,"think":"low","options":{"temperature":0,"num_predict":99}}`,
	}}
	for _, tc := range tests {
		t.Run(tc.model, func(t *testing.T) {
			header, body := sent(t, config.Model{Model: tc.model}, Request{User: "U"})
			if name, want, _ := strings.Cut(tc.header, ": "); header.Get(name) != want {
				t.Errorf("headers %v lack %s", header, tc.header)
			}
			if body != tc.bare {
				t.Errorf("with no settings:\n got %s\nwant %s", body, tc.bare)
			}
			_, body = sent(t,
				config.Model{Model: tc.model, Temperature: new(0.0), MaxTokens: 99, ReasoningEffort: "low"},
				testRequest)
			if body != tc.full {
				t.Errorf("with all settings:\n got %s\nwant %s", body, tc.full)
			}
		})
	}
}

func TestSettingsOfOneProvider(t *testing.T) {
	for want, cfg := range map[string]config.Model{
		`"thinkingConfig":{"thinkingBudget":0}`:    {Model: "gemini/m", ReasoningEffort: "none"},
		`"thinkingConfig":{"thinkingBudget":2048}`: {Model: "gemini/m", ReasoningEffort: "2048"},
		`"think":false`:             {Model: "ollama/m", ReasoningEffort: "none"},
		`"num_ctx":32768`:           {Model: "ollama/m", ContextWindow: 32768},
		`"max_completion_tokens":5`: {Model: "openai/o3", MaxTokens: 5},
		`"max_tokens":5`:            {Model: "openai/gpt-oss:20b", MaxTokens: 5},
	} {
		if _, body := sent(t, cfg, testRequest); !strings.Contains(body, want) {
			t.Errorf("%s lacks %s", body, want)
		}
	}
}

func TestAzureToken(t *testing.T) {
	header := http.Header{}
	signAzure(header, "eyJhbGc.eyJhdWQ.c2ln")
	if len(header) != 1 || header.Get("Authorization") != "Bearer eyJhbGc.eyJhdWQ.c2ln" {
		t.Errorf("got %v", header)
	}
}

func TestAddresses(t *testing.T) {
	tests := []struct{ model, base, want string }{
		{"openai/m", "", "https://api.openai.com/v1/chat/completions"},
		{"openai/m", "http://h/v1/", "http://h/v1/chat/completions"},
		{"openai/m", "http://h/v1/chat/completions?x=1", "http://h/v1/chat/completions?x=1"},
		{"openai/m", "${GATEWAY}/v1", "http://gateway/v1/chat/completions"},
		{"openai-responses/m", "", "https://api.openai.com/v1/responses"},
		{"openrouter/a/b", "", "https://openrouter.ai/api/v1/chat/completions"},
		{"anthropic/m", "", "https://api.anthropic.com/v1/messages"},
		{"anthropic/m", "http://h/v1", "http://h/v1/messages"},
		{"anthropic/m", "http://h/anthropic/", "http://h/anthropic/v1/messages"},
		{"gemini/m", "", "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent"},
		{"gemini/models/m", "http://h/v1/", "http://h/v1/models/m:generateContent"},
		{"gemini/m", "http://h/v1beta/models", "http://h/v1beta/models/m:generateContent"},
		{"gemini/m", "http://h/v1/account/gemini", "http://h/v1/account/gemini/v1beta/models/m:generateContent"},
		{"gemini/a b?", "http://h", "http://h/v1beta/models/a%20b%3F:generateContent"},
		{"ollama/m", "", "http://127.0.0.1:11434/api/chat"},
		{"ollama/m", "http://h/v1", "http://h/api/chat"},
		{"ollama/m", "http://h/api", "http://h/api/chat"},
		{"azure/d", "https://h/", "https://h/openai/v1/chat/completions"},
		{"azure/d", "https://h/openai/v1/", "https://h/openai/v1/chat/completions"},
		{"azure/d", "https://h?api-version=2024-10-21",
			"https://h/openai/deployments/d/chat/completions?api-version=2024-10-21"},
		{"azure/d", "https://h/openai/deployments/e/chat/completions?api-version=1",
			"https://h/openai/deployments/e/chat/completions?api-version=1"},
	}
	for _, tc := range tests {
		client, err := New(config.Model{Model: tc.model, BaseURL: tc.base, APIKeyEnv: "K"},
			environ.Env{"K=k", "GATEWAY=http://gateway"})
		if err != nil {
			t.Fatal(err)
		}
		if got := client.address.URL.String(); got != tc.want {
			t.Errorf("%s at %q: got %s, want %s", tc.model, tc.base, got, tc.want)
		}
	}
}

func TestKeys(t *testing.T) {
	tests := []struct {
		name         string
		cfg          config.Model
		env          environ.Env
		key, problem string
	}{
		{"the usual variable, trimmed", config.Model{Model: "anthropic/m"}, environ.Env{"ANTHROPIC_API_KEY=k\r\n"}, "k",
			""},
		{"a second variable", config.Model{Model: "gemini/m"}, environ.Env{"GOOGLE_API_KEY=k"}, "k", ""},
		{"missing", config.Model{Model: "openai/m"}, environ.Env{"OPENAI_API_KEY="}, "", "OPENAI_API_KEY is not set"},
		{"missing at the provider's own address", config.Model{Model: "azure/m", BaseURL: "https://r.openai.azure.com"},
			nil, "", "AZURE_OPENAI_API_KEY is not set"},
		{"none for another server", config.Model{Model: "openai/m", BaseURL: "http://h"}, nil, "", ""},
		{"none for Ollama", config.Model{Model: "ollama/m"}, environ.Env{"OPENAI_API_KEY=k"}, "", ""},
		{"named and missing", config.Model{Model: "openai/m", BaseURL: "http://h", APIKeyEnv: "MINE"},
			environ.Env{"OPENAI_API_KEY=k"}, "", "MINE is not set"},
		{"two lines", config.Model{Model: "openai/m"}, environ.Env{"OPENAI_API_KEY=a\nb"}, "", "line break"},
	}
	for _, tc := range tests {
		t.Run(tc.name, func(t *testing.T) {
			if err := Check(tc.cfg); err != nil {
				t.Errorf("Check needs no key, but: %v", err)
			}
			client, err := New(tc.cfg, tc.env)
			switch {
			case tc.problem != "":
				if err == nil || !strings.Contains(err.Error(), tc.problem) {
					t.Errorf("got %v, want %q", err, tc.problem)
				}
			case err != nil:
				t.Error(err)
			case client.key != tc.key:
				t.Errorf("got key %q, want %q", client.key, tc.key)
			}
		})
	}
}

func TestCheck(t *testing.T) {
	for want, cfg := range map[string]config.Model{
		"not of the form provider/name": {Model: "gpt-4.1"},
		`"openai/" is not of the form`:  {Model: "openai/"},
		`unknown provider "groq"`:       {Model: "groq/llama"},
		`did you mean "anthropic"?`:     {Model: "antropic/m"},
		"needs base_url":                {Model: "azure/m"},
		"is not an HTTP address":        {Model: "openai/m", BaseURL: "user:secret@localhost:8080"},
		"temperature must be":           {Model: "openai/m", Temperature: new(math.NaN())},
		"for ollama only":               {Model: "openai/m", ContextWindow: 8192},
	} {
		if err := Check(cfg); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
