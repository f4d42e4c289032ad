package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/httpcall"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const testKey = "sk-test-0123456789"

var testRequest = Request{System: "S", User: "U", Schema: json.RawMessage(`{"type":"object"}`)}

// A replyCase is an entry of testdata/replies.
type replyCase struct {
	Name    string
	Status  int
	Headers map[string]string
	Body    string
	Want    struct {
		Text, Model, Invalid, Kind, Error string
		Input, Cached, Output             int
		Cost                              float64
		Wait                              time.Duration
	}
}

// readCases returns the cases by the name of their file.
func readCases(t testing.TB) map[string][]replyCase {
	t.Helper()
	files, _ := filepath.Glob("testdata/replies/*.yaml")
	if len(files) != len(providers)+1 {
		t.Fatalf("want a file for each provider and one for compatible servers, got %v", files)
	}
	all := map[string][]replyCase{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var cases []replyCase
		if err := yaml.Unmarshal(data, &cases); err != nil {
			t.Fatal(file, err)
		}
		all[strings.TrimSuffix(filepath.Base(file), ".yaml")] = cases
	}
	return all
}

// serve returns a client of a server that answers with handler. Any BaseURL in
// cfg is a path on that server.
func serve(t testing.TB, cfg config.Model, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cfg.BaseURL, cfg.APIKeyEnv = server.URL+cfg.BaseURL, "TEST_KEY"
	client, err := New(cfg, environ.Env{"TEST_KEY=" + testKey})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func TestReplies(t *testing.T) {
	for file, cases := range readCases(t) {
		provider := strings.Replace(file, "compatible", "openai", 1)
		for _, tc := range cases {
			t.Run(file+"/"+tc.Name, func(t *testing.T) {
				cfg := config.Model{Model: provider + "/m", Temperature: new(0.0), ReasoningEffort: "low"}
				client := serve(t, cfg, func(w http.ResponseWriter, _ *http.Request) {
					for name, value := range tc.Headers {
						w.Header().Set(name, value)
					}
					w.WriteHeader(cmp.Or(tc.Status, http.StatusOK))
					_, _ = io.WriteString(w, tc.Body)
				})
				got, err := client.Complete(t.Context(), testRequest)
				tc.check(t, got, err)
			})
		}
	}
}

func (tc replyCase) check(t *testing.T, got Reply, err error) {
	t.Helper()
	want := tc.Want
	if want.Kind != "" {
		kinds := map[call.Kind]string{
			call.Failed:    "failed",
			call.Transient: "transient",
			call.Throttled: "throttled",
			call.Fatal:     "fatal",
		}
		e, ok := errors.AsType[*call.Error](err)
		if !ok {
			t.Fatalf("got %+v, %v; want a %s error", got, err, want.Kind)
		}
		if kinds[e.Kind] != want.Kind || e.Wait != want.Wait || !strings.Contains(e.Error(), want.Error) {
			t.Errorf("got %s, wait %v: %v\nwant %s, wait %v: %s", kinds[e.Kind], e.Wait, e, want.Kind, want.Wait,
				want.Error)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if got.Text != want.Text || got.Model != want.Model ||
		got.Usage != (call.Usage{Input: want.Input, Cached: want.Cached, Output: want.Output, Cost: want.Cost}) ||
		(got.Invalid == "") != (want.Invalid == "") || !strings.Contains(got.Invalid, want.Invalid) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestOversizedReplyIsInvalid(t *testing.T) {
	client := serve(t, config.Model{Model: "openai/m"}, func(w http.ResponseWriter, _ *http.Request) {
		for chunk := make([]byte, 1<<20); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	})
	if got, err := client.Complete(t.Context(), testRequest); err != nil ||
		!strings.Contains(got.Invalid, "larger than 16 MiB") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOllamaCutPrompt(t *testing.T) {
	tests := []struct {
		name                  string
		window, bytes, tokens int
		cut                   bool
	}{
		{"half of the default window", 0, 30_000, 2050, true},
		{"all of the default window", 0, 30_000, 4095, true},
		{"half of a window that was set", 10_000, 60_000, 5002, true},
		{"half a window by chance", 0, 7_000, 2050, false},
		{"a power of two that is not the window", 10_000, 30_000, 4096, false},
		{"long runs of spaces", 0, 30_000, 3000, false},
		{"a short prompt", 0, 3_000, 512, false},
		{"no count", 0, 30_000, 0, false},
	}
	for _, tc := range tests {
		t.Run(tc.name, func(t *testing.T) {
			client := serve(t, config.Model{Model: "ollama/m", ContextWindow: tc.window},
				func(w http.ResponseWriter, _ *http.Request) {
					_ = json.NewEncoder(w).Encode(map[string]any{
						"message":           message{"assistant", "fine"},
						"done":              true,
						"prompt_eval_count": tc.tokens,
					})
				})
			_, err := client.Complete(t.Context(), Request{User: strings.Repeat("x", tc.bytes)})
			if (err != nil) != tc.cut || call.KindOf(err) != call.Failed {
				t.Errorf("got %v, want cut = %v", err, tc.cut)
			}
		})
	}
}

// Whatever a server sends, a failure never reads as a valid reply.
func FuzzResponse(f *testing.F) {
	for _, cases := range readCases(f) {
		for _, tc := range cases {
			f.Add(cmp.Or(tc.Status, http.StatusOK), []byte(tc.Body))
		}
	}
	client := serve(f, config.Model{Model: "openai/m"}, nil)
	f.Fuzz(func(t *testing.T, status int, body []byte) {
		for _, p := range providers {
			if _, ok := p.decode(body); ok && !json.Valid(body) {
				t.Errorf("%s read a reply from what is not JSON", p.name)
			}
		}
		if reply, err := client.failure(testRequest, &httpcall.Response{Status: status, Body: body}); err == nil &&
			reply.Invalid == "" {
			t.Errorf("a failure became the reply %+v", reply)
		}
	})
}

func BenchmarkComplete(b *testing.B) {
	body := []byte(readCases(b)["openai"][0].Body)
	client := serve(b, config.Model{Model: "openai/m"}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(body)
	})
	req := testRequest
	req.System, req.User = strings.Repeat("Review well.\n", 150), strings.Repeat("+\tx := f(\"y\")\n", 150)
	b.SetParallelism(16)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := client.Complete(b.Context(), req); err != nil {
				b.Error(err)
			}
		}
	})
}
