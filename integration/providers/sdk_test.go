//go:build integration

package providers

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A job is one call, to be made by an SDK and then by our client.
type job struct {
	Provider    string          `json:"provider"`
	Model       string          `json:"model"`
	BaseURL     string          `json:"base_url"`
	Key         string          `json:"key"`
	System      string          `json:"system"`
	User        string          `json:"user"`
	Schema      json.RawMessage `json:"schema"`
	Temperature *float64        `json:"temperature"`
	MaxTokens   *int            `json:"max_tokens"`
	Effort      *string         `json:"effort"`

	name string
	mock *mock
}

// A reading is what an SDK made of a response.
type reading struct {
	Text, Model           string
	Whole                 bool // The reply ended normally and is no refusal.
	Input, Cached, Output int
	Cost                  float64

	Error string
	Retry *bool // Only the SDKs of OpenAI and Anthropic tell.
	Wait  float64
}

func newJob(t *testing.T, provider, name string, resp response, settings bool) job {
	t.Helper()
	m := newMock(t, provider, resp)
	j := job{
		Provider: provider, Model: "gpt-5", BaseURL: m.baseURL, Key: dummyKey,
		User: "Review this diff:\n\n+\tq = \"<é😀>\" + \\x\r\n", name: provider + "/" + name, mock: m,
	}
	if settings {
		j.System, j.Schema = "Be strict.\n", format.Schema()
		j.Temperature, j.MaxTokens, j.Effort = new(0.0), new(900), new("low")
	}
	return j
}

func (j job) ours(t *testing.T) (llm.Reply, error) {
	t.Helper()
	cfg := config.Model{
		Model: j.Provider + "/" + j.Model, BaseURL: j.BaseURL, APIKeyEnv: "KEY", Temperature: j.Temperature,
	}
	if j.MaxTokens != nil {
		cfg.MaxTokens, cfg.ReasoningEffort = *j.MaxTokens, *j.Effort
	}
	client, err := llm.New(cfg, environ.Env{"KEY=" + j.Key})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	return client.Complete(t.Context(), llm.Request{
		System: j.System, User: j.User, Schema: j.Schema, SchemaName: "review",
	})
}

// theirs runs all jobs in one process, since the SDKs take seconds to import.
func theirs(t *testing.T, jobs []job) []reading {
	t.Helper()
	in, err := json.Marshal(jobs)
	if err != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), rig.Tool(t, "providers/bin/python"), "sdk.py")
	cmd.Env, cmd.Stdin, cmd.Stderr = rig.Env(t), bytes.NewReader(in), &stderr
	out, err := cmd.Output()
	var readings []reading
	if err := errors.Join(err, json.Unmarshal(out, &readings)); err != nil || len(readings) != len(jobs) {
		t.Fatalf("sdk.py: %v\n%s", err, &stderr)
	}
	return readings
}

func TestRequestsMatchTheSDKs(t *testing.T) {
	t.Parallel()
	var jobs []job
	for provider := range bases {
		answer := responses(t, provider)[0]
		jobs = append(jobs, newJob(t, provider, "no settings", answer, false),
			newJob(t, provider, "all settings", answer, true))
	}
	theirs(t, jobs)
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			if _, err := j.ours(t); err != nil {
				t.Fatal(err)
			}
			seen := j.mock.requests()
			if len(seen) != 2 {
				t.Fatalf("got %d requests, want the SDK's and ours", len(seen))
			}
			sdk, ours := seen[0], seen[1]
			dropKnownDifferences(j.Provider, sdk, ours)
			want, _ := json.Marshal(sdk)
			got, _ := json.Marshal(ours)
			if !bytes.Equal(got, want) {
				t.Errorf("we sent %s\nthe SDK %s", got, want)
			}
		})
	}
}

// dropKnownDifferences removes the defaults that an SDK spells out, and the
// fields that it has no parameter for.
func dropKnownDifferences(provider string, sdk, ours request) {
	switch provider {
	case "openrouter":
		delete(sdk.Body, "stream")
	case "ollama":
		delete(sdk.Body, "tools")
		delete(ours.Body, "truncate")
		delete(ours.Body, "shift")
	case "gemini":
		if system, ok := sdk.Body["systemInstruction"].(map[string]any); ok {
			delete(system, "role")
		}
		// Google's APIs take both spellings, and the SDK mixes them.
		settings, _ := sdk.Body["generationConfig"].(map[string]any)
		if thinking, ok := settings["thinkingConfig"].(map[string]any); ok {
			thinking["thinkingLevel"] = thinking["thinking_level"]
			delete(thinking, "thinking_level")
		}
	}
}

func TestReadingsMatchTheSDKs(t *testing.T) {
	t.Parallel()
	var jobs []job
	for provider := range bases {
		for _, resp := range responses(t, provider) {
			jobs = append(jobs, newJob(t, provider, resp.Name, resp, true))
		}
	}
	for i, sdk := range theirs(t, jobs) {
		t.Run(jobs[i].name, func(t *testing.T) {
			if len(jobs[i].mock.requests()) != 1 {
				t.Fatal("the SDK did not make exactly one request")
			}
			reply, err := jobs[i].ours(t)
			switch {
			case sdk.Error != "":
				compareErrors(t, sdk, reply, err)
			case err != nil:
				if sdk.Whole {
					t.Errorf("we fail with %v, but the SDK read %+v", err, sdk)
				}
			case reply.Text != sdk.Text, reply.Model != sdk.Model,
				(reply.Invalid == "") != (sdk.Whole && sdk.Text != ""),
				reply.Usage != call.Usage{Input: sdk.Input, Cached: sdk.Cached, Output: sdk.Output, Cost: sdk.Cost}:
				t.Errorf("we read %+v\nthe SDK %+v", reply, sdk)
			}
		})
	}
}

func compareErrors(t *testing.T, sdk reading, reply llm.Reply, err error) {
	t.Helper()
	message := strings.TrimSuffix(sdk.Error, ".")
	e, ok := errors.AsType[*call.Error](err)
	if !ok {
		// To us, a filtered or cut-off reply is an invalid answer rather than an error.
		invalid := strings.Contains(reply.Invalid, "content filter") || strings.Contains(reply.Invalid, "cut off")
		if !invalid || reply.Text != message {
			t.Errorf("we read %+v, %v; the SDK fails with %q", reply, err, sdk.Error)
		}
		return
	}
	if !strings.Contains(e.Error(), message) {
		t.Errorf("our error %q lacks the SDK's %q", e, sdk.Error)
	}
	if sdk.Retry == nil {
		return
	}
	// The SDKs retry every 429, even one that no wait can cure.
	hopeless := strings.Contains(e.Error(), "quota or credit is spent") ||
		strings.Contains(e.Error(), "prompt is too long")
	retry := e.Kind == call.Transient || e.Kind == call.Throttled
	if retry != (*sdk.Retry && !hopeless) || e.Wait.Seconds() != sdk.Wait {
		t.Errorf("we retry: %v, after %v; the SDK: %v, after %vs", retry, e.Wait, *sdk.Retry, sdk.Wait)
	}
}
