//go:build integration

// Package providers checks the model clients against the providers' official
// Python SDKs: both are pointed at one mock, and what they send and what they
// make of its responses must agree.
package providers

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const dummyKey = "dummy-key-0123456789"

// bases holds what follows the host in each provider's base_url.
var bases = map[string]string{
	"openai":           "/v1",
	"openai-responses": "/v1",
	"azure":            "?api-version=2024-10-21",
	"anthropic":        "",
	"gemini":           "",
	"ollama":           "",
	"openrouter":       "/api/v1",
}

// A response is one of the cases that the unit tests of internal/call/llm read.
type response struct {
	Name    string
	Status  int
	Headers map[string]string
	Body    string
}

// responses returns a provider's cases. The first is a valid reply.
func responses(t *testing.T, provider string) []response {
	t.Helper()
	data, err := os.ReadFile("../../internal/call/llm/testdata/replies/" + provider + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	var all []response
	if err := yaml.Unmarshal(data, &all); err != nil {
		t.Fatal(err)
	}
	return all
}

// A request is the part of an HTTP request that an API acts on.
type request struct {
	Line    string
	Headers map[string]string
	Body    map[string]any
}

// A mock gives one response to every request, and keeps the requests.
type mock struct {
	baseURL string
	mu      sync.Mutex
	seen    []request
}

func newMock(t *testing.T, provider string, resp response) *mock {
	t.Helper()
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		req := request{Line: r.Method + " " + r.RequestURI, Headers: map[string]string{}}
		for _, name := range []string{"Content-Type", "Authorization", "Api-Key", "X-Api-Key", "X-Goog-Api-Key",
			"Anthropic-Version", "Anthropic-Beta"} {
			if value := r.Header.Get(name); value != "" {
				req.Headers[name] = value
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&req.Body); err != nil {
			t.Error(err)
		}
		m.mu.Lock()
		m.seen = append(m.seen, req)
		m.mu.Unlock()

		w.Header().Set("Content-Type", "application/json")
		for name, value := range resp.Headers {
			w.Header().Set(name, value)
		}
		w.WriteHeader(cmp.Or(resp.Status, http.StatusOK))
		_, _ = io.WriteString(w, resp.Body)
	}))
	t.Cleanup(server.Close)
	m.baseURL = server.URL + bases[provider]
	return m
}

func (m *mock) requests() []request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.seen
}
