//go:build integration

package programs

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/config"
)

const ruling = `{"match": true}`

// rulings holds, for each agent that init makes a judge of, the events of a reply with ruling.
var rulings = map[string][]object{
	"codex": {
		{"type": "response.created", "response": object{"id": "resp_1"}},
		{"type": "response.output_item.done", "item": object{
			"type": "message", "role": "assistant", "id": "msg_1",
			"content": []object{{"type": "output_text", "text": ruling}},
		}},
		{"type": "response.completed", "response": object{"id": "resp_1"}},
	},
	"claude-code": {
		{"type": "message_start", "message": object{
			"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-mock", "content": []object{},
			"usage": object{"input_tokens": 100, "output_tokens": 0},
		}},
		{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}},
		{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": ruling}},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": "end_turn"}, "usage": object{"output_tokens": 20}},
		{"type": "message_stop"},
	},
	"gemini-cli": {{
		"candidates": []object{{
			"content": object{"role": "model", "parts": []object{{"text": ruling}}}, "finishReason": "STOP",
		}},
	}},
}

// toolNames returns the tools that a request of any of the three APIs offers the model.
func toolNames(body string) (names []string) {
	type tool struct{ Name, Type string }
	var request struct {
		Tools []struct {
			tool
			FunctionDeclarations []tool
		}
	}
	_ = json.Unmarshal([]byte(body), &request) // the test also looks for its question in the body
	for _, group := range request.Tools {
		for _, t := range append(group.FunctionDeclarations, group.tool) {
			if name := cmp.Or(t.Name, t.Type); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func TestAJudgeCommandAnswersAndCannotAct(t *testing.T) {
	const question = "Does the comment describe the defect?"
	// Codex still offers these, neither of which reaches a file or a program.
	harmless := []string{"message_user", "list_agent_models"}
	for name, events := range rulings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSuite(t, name, "")
			var asked atomic.Bool
			agents[name].connect(s, func(w http.ResponseWriter, body string) {
				if strings.Contains(body, question) {
					asked.Store(true)
				}
				for _, tool := range toolNames(body) {
					if !slices.Contains(harmless, tool) {
						t.Errorf("the model is offered the tool %s", tool)
					}
				}
				stream(w, events...)
			})
			cfg, err := config.Load(s.dir)
			if err != nil {
				t.Fatal(err)
			}
			args := cfg.Judge.Command.Args
			cmd := exec.CommandContext(t.Context(), rig.Tool(t, "programs/npm/node_modules/.bin/"+args[0]), args[1:]...)
			var stderr strings.Builder
			cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = s.dir, s.env, strings.NewReader(question), &stderr
			if out, err := cmd.Output(); err != nil || strings.TrimSpace(string(out)) != ruling || !asked.Load() {
				t.Errorf("got %q, %v; the model was asked: %v\n%s", out, err, asked.Load(), &stderr)
			}
		})
	}
}
