//go:build integration

// Package inject_test gives each defect that inject can put into the sample
// programs to the language's real compiler. Go's turn is in package kinds.
package inject_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/command/inject/kinds"
)

func TestPython(t *testing.T) {
	compiles(t, "shop.py", "import os\n", rig.Tool(t, "lint/bin/ruff"), "check", "--isolated", "--no-cache",
		"--select=F,ARG")
	compiles(t, "shop.py", "def (\n", rig.Tool(t, "lint/bin/python"), "-W", "error", "-m", "py_compile")
}

func TestJavaScript(t *testing.T) {
	compiles(t, "shop.js", "function (\n", "sh", "-ec", `for file; do node --check "$file"; done`, "sh")
}

func TestTypeScript(t *testing.T) {
	compiles(t, "shop.ts", "export const n: number = ''\n", "node", tsc(t), "--noEmit", "--target", "es2022",
		"--lib", "es2022", "--strict", "--noUnusedLocals", "--noUnusedParameters", "--noImplicitReturns")
}

func TestJava(t *testing.T) {
	compiles(t, "Shop.java", "class Shop { int n = \"\"; }\n", "java", must(filepath.Abs("testdata/Compile.java")))
}

func tsc(t *testing.T) string { return rig.Tool(t, "starter/node_modules/typescript/bin/tsc") }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// compiles checks that a compiler, given any number of files, accepts the sample
// with each of its defects, and that it refuses a faulty file.
func compiles(t *testing.T, sample, faulty string, compiler ...string) {
	t.Helper()
	dir := t.TempDir()
	write := func(folder, text string) string {
		path := filepath.Join(dir, folder, sample)
		if err := os.Mkdir(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	run := func(files ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), compiler[0], slices.Concat(compiler[1:], files)...)
		cmd.Dir, cmd.Env = dir, rig.Env(t)
		return cmd.CombinedOutput()
	}

	text := must(os.ReadFile(filepath.Join("../../internal/command/inject/kinds/testdata", sample)))
	change := kinds.NewChange(sample, "", string(text))
	var files []string
	for i, d := range change.Find(kinds.All) {
		if broken := change.Apply(d); broken != nil {
			files = append(files, write(fmt.Sprintf("%s-%d", d.Kind, i), broken.Text))
		}
	}
	if len(files) < 10 {
		t.Fatalf("%s has only %d defects", sample, len(files))
	}
	if out, err := run(files...); err != nil {
		t.Errorf("%s: %v\n%s", compiler[0], err, out)
	}
	if _, err := run(write("faulty", faulty)); err == nil {
		t.Errorf("%s accepts a faulty file", compiler[0])
	}
}
