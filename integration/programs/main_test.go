//go:build integration

// Package programs tests the command and python reviewers with real programs,
// through the configurations that init writes.
package programs

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// execute runs a program that must exit with the given code, and returns all
// that it printed.
func execute(t *testing.T, dir string, env []string, code int, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%s %v: %v, want exit %d\n%s", filepath.Base(program), args, err, code, out)
	}
	return string(out)
}
