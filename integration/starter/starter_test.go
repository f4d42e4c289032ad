//go:build integration

// Package starter_test proves the starter pack's claims with each language's
// own tools, on the files that git makes of the fixtures.
package starter_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/starter"
)

func TestMain(m *testing.M) { rig.Main(m) }

// checkOut writes the project, as the fixture's patch leaves it, to dir.
func checkOut(t *testing.T, f starter.Fixture, dir string) {
	t.Helper()
	base, err := fs.Sub(f.Files, "base")
	must(t, err)
	must(t, os.MkdirAll(dir, 0o755))
	if err := os.CopyFS(dir, base); !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	patch, err := fs.ReadFile(f.Files, "diff.patch")
	must(t, err)
	apply := command(t, dir, "git", "apply")
	apply.Stdin = strings.NewReader(string(patch))
	succeed(t, apply)
}

// readArchive returns the files of an archive in testdata, by name.
func readArchive(t *testing.T, name string) map[string][]byte {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	must(t, err)
	files := map[string][]byte{}
	for _, f := range archive.Files {
		files[f.Name] = f.Data
	}
	return files
}

// script writes one of the programs in tools.txtar, and returns its path.
func script(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, readArchive(t, "tools")[name], 0o644))
	return path
}

func command(t *testing.T, dir, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(rig.Env(t),
		"NODE_PATH="+rig.Tool(t, "starter/node_modules"),
		// These programs are short, so start-up is all that counts.
		"JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData")
	return cmd
}

func python(t *testing.T) string { return rig.Tool(t, "starter/venv/bin/python") }

func succeed(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", filepath.Base(cmd.Path), err, out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filesBelow returns the paths of the files below dir, by their endings.
func filesBelow(t *testing.T, dir string) map[string][]string {
	t.Helper()
	files := map[string][]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[filepath.Ext(path)] = append(files[filepath.Ext(path)], path)
		}
		return err
	}))
	return files
}
