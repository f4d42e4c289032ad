//go:build integration

package bots

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A suite has a reviewer from init and the two fixtures of testdata. Their
// labels allow one finding, in the right file and at the right line, and none.
type suite struct {
	t   *testing.T
	dir string
	env environ.Env
}

func newSuite(t *testing.T, reviewer string) *suite {
	t.Helper()
	s := &suite{t: t, dir: t.TempDir(), env: rig.Env(t)}
	path := []string{rig.Tool(t, "bots/bin"), rig.Tool(t, "bots/venv/bin"), rig.Tool(t, "bots/pr-agent/bin"),
		s.env.Get("PATH")}
	s.env = append(s.env, "PATH="+strings.Join(path, ":"))
	s.reviewtest("init", "--reviewer", reviewer).exited(0)
	if err := os.RemoveAll(filepath.Join(s.dir, "fixtures")); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(s.dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return s
}

// edit replaces text in reviewtest.yaml.
func (s *suite) edit(old, text string) {
	s.t.Helper()
	path := filepath.Join(s.dir, "reviewtest.yaml")
	config, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(config), old) {
		s.t.Fatalf("reviewtest.yaml lacks %q (%v):\n%s", old, err, config)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(string(config), old, text)), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// run makes one trial of the fixtures that args name, by default of both.
func (s *suite) run(args ...string) result {
	return s.reviewtest(append([]string{"run", "--trials", "1", "--json", "result.json"}, args...)...)
}

type result struct {
	*suite
	code   int
	output string
}

func (s *suite) reviewtest(args ...string) result {
	cmd := exec.CommandContext(s.t.Context(), rig.Binary(s.t), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return result{s, cmd.ProcessState.ExitCode(), string(output)}
}

func (r result) exited(code int) {
	r.t.Helper()
	if r.code != code {
		r.t.Fatalf("exit code %d, want %d:\n%s", r.code, code, r.output)
	}
}

// says ignores where the report breaks its lines.
func (r result) says(text string) {
	r.t.Helper()
	if !strings.Contains(strings.Join(strings.Fields(r.output), " "), text) {
		r.t.Errorf("the report lacks %q:\n%s", text, r.output)
	}
}

// passed checks that the defect was caught in every trial, and nothing else said.
func (r result) passed() {
	r.t.Helper()
	r.exited(0)
	data, err := os.ReadFile(filepath.Join(r.dir, "result.json"))
	if err != nil {
		r.t.Fatal(err)
	}
	var report struct {
		Fixtures []struct {
			Status   string
			Trials   int
			MustFlag []struct{ Caught int } `json:"must_flag"`
		}
	}
	if err := json.Unmarshal(data, &report); err != nil {
		r.t.Fatal(err)
	}
	caught := 0
	for _, f := range report.Fixtures {
		if f.Status != "pass" || f.Trials != 1 {
			r.t.Errorf("a fixture did not pass one trial:\n%s", data)
		}
		for _, entry := range f.MustFlag {
			caught += entry.Caught
		}
	}
	if caught != 1 {
		r.t.Errorf("caught %d defects, want 1:\n%s", caught, data)
	}
}
