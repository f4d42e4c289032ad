//go:build integration

package starter_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/starter"
)

// verdict is what a check prints when it sees the defect. It tells that failure
// from any other, such as a check that does not compile.
const verdict = "DEFECT:"

// A runner prepares a check in a project's folder and returns its command.
type runner func(t *testing.T, dir string, check []byte) *exec.Cmd

// TestChecks runs the checks in testdata/LANGUAGE.txtar, each of which is named
// after a fixture, on that fixture and on its twin.
func TestChecks(t *testing.T) {
	t.Parallel()
	fixtures := map[string]starter.Fixture{}
	for _, f := range starter.All() {
		fixtures[f.Name] = f
	}
	runners := map[string]runner{"python": runPython, "typescript": runTypeScript, "go": runGo, "java": runJava}
	count := 0
	for language, run := range runners {
		for name, check := range readArchive(t, language) {
			count++
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				if fixtures[name].Files == nil {
					t.Fatal("no fixture has this name")
				}
				defective, fixed := t.TempDir(), t.TempDir()
				checkOut(t, fixtures[name], defective)
				checkOut(t, fixtures[name+"_clean"], fixed)
				out, err := run(t, defective, check).CombinedOutput()
				if err == nil || !strings.Contains("\n"+string(out), "\n"+verdict) {
					t.Errorf("the check does not show the defect (error: %v)\n%s", err, out)
				}
				succeed(t, run(t, fixed, check))
			})
		}
	}
	if count < 20 {
		t.Errorf("%d checks, want at least 20", count)
	}
}

func write(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
}

func runPython(t *testing.T, dir string, check []byte) *exec.Cmd {
	write(t, dir, "check.py", append(readArchive(t, "tools")["prelude.py"], check...))
	return command(t, dir, python(t), "check.py")
}

func runTypeScript(t *testing.T, dir string, check []byte) *exec.Cmd {
	write(t, dir, "check.js", check)
	return command(t, dir, "node", "--require", script(t, "prelude.js"), "check.js")
}

// runGo puts the check in the project's one package, so that it sees all of it.
func runGo(t *testing.T, dir string, check []byte) *exec.Cmd {
	folder := filepath.Dir(filesBelow(t, dir)[".go"][0])
	write(t, dir, "go.mod", []byte("module project\n\ngo 1.25\n"))
	write(t, folder, "check_test.go", check)
	write(t, folder, "prelude_test.go", append([]byte("package "+filepath.Base(folder)+"\n"),
		readArchive(t, "tools")["prelude.go"]...))
	// An empty cache would mean compiling the standard library again.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	cmd := command(t, folder, "go", "test", "-vet=off", "-count=1")
	cmd.Env = append(cmd.Env, "GOCACHE="+strings.TrimSpace(string(cache)), "CGO_ENABLED=0", "GOPROXY=off",
		"GOTOOLCHAIN=local")
	return cmd
}

// runJava gives the check a class Check to be the members of.
func runJava(t *testing.T, dir string, check []byte) *exec.Cmd {
	write(t, dir, "Check.java", []byte(strings.Replace(string(readArchive(t, "tools")["Check.java"]), "// The check.",
		string(check), 1)))
	succeed(t, command(t, dir, "javac", append([]string{"-proc:none", "-d", "classes"},
		filesBelow(t, dir)[".java"]...)...))
	return command(t, dir, "java", "-cp", "classes", "Check")
}
