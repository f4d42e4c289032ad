//go:build integration

package providers

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/call/llm"
)

func TestModelNamesAgreeWithTheSDKs(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), rig.Tool(t, "providers/bin/python"), "names.py")
	cmd.Env, cmd.Stderr = rig.Env(t), os.Stderr
	out, err := cmd.Output()
	var makers map[string]struct {
		Models   []string
		Shutdown map[string]string
	}
	if err := errors.Join(err, json.Unmarshal(out, &makers)); err != nil || len(makers) != 3 {
		t.Fatalf("names.py: %v\n%s", err, out)
	}
	// These cannot review a diff.
	notText := regexp.MustCompile(`audio|search`)
	for maker, sdk := range makers {
		name := llm.DefaultModel(maker)
		if _, listed := llm.Retirement(maker, name); listed || !slices.Contains(sdk.Models, name) {
			t.Errorf("the default %s is to be shut down, or is not one of the SDK's: %q", name, sdk.Models)
		}
		if len(sdk.Shutdown) == 0 && maker != "gemini" {
			t.Errorf("found no dates in the SDK of %s", maker)
		}
		for name, want := range sdk.Shutdown {
			if day, _ := llm.Retirement(maker, name); day.Format(time.DateOnly) != want && !notText.MatchString(name) {
				t.Errorf("retired.txt lacks: %s %s %s", maker, want, name)
			}
		}
	}
	example, err := os.ReadFile("../../examples/python-reviewer/reviewer.py")
	if err != nil || !strings.Contains(string(example), `"`+llm.DefaultModel("openai")+`"`) {
		t.Errorf("the Python example does not name the default model: %v", err)
	}
}
