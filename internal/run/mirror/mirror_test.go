//go:build unix

package mirror

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const prompt = "../src/bot/prompts/review.md"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project returns a mirror of a project whose files each hold their own name.
func project(t *testing.T) (m *Mirror, top string) {
	top = t.TempDir()
	for _, name := range []string{"suite/notes.txt", "src/bot/__init__.py", "src/bot/__pycache__/x.pyc",
		"shared/review.md", "src/.venv/pyvenv.cfg", "src/.venv/lib/x.py"} {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o777))
		check(t, os.WriteFile(filepath.Join(top, name), []byte(name), 0o666))
	}
	check(t, os.Symlink("../../shared", filepath.Join(top, "src/bot/prompts")))
	check(t, os.Symlink(filepath.Join(top, "suite/notes.txt"), filepath.Join(top, "suite/alias.txt")))
	m, err := New(filepath.Join(top, "suite"), []string{prompt}, true, environ.Env{"TMPDIR=" + t.TempDir()})
	check(t, err)
	t.Cleanup(m.Close)
	return m, top
}

func TestTheUsersFilesStayAsTheyAre(t *testing.T) {
	m, top := project(t)
	want := func(dir string, files map[string]string) {
		t.Helper()
		for name, text := range files {
			if data, _ := os.ReadFile(filepath.Join(dir, name)); string(data) != text {
				t.Errorf("%s in %s holds %q, want %q", name, dir, data, text)
			}
		}
	}
	const installed = "../src/.venv/lib/x.py"
	check(t, m.Set(map[string]File{prompt: {Text: "new"}, installed: {Absent: true}, "added/a.txt": {Text: "a"}}))
	check(t, os.WriteFile(filepath.Join(m.Dir, "alias.txt"), []byte("the program's"), 0o666))
	want(m.Dir, map[string]string{prompt: "new", installed: "", "added/a.txt": "a", "notes.txt": "the program's",
		"../src/.venv/pyvenv.cfg": "src/.venv/pyvenv.cfg", "../src/bot/__pycache__/x.pyc": ""})

	original := map[string]string{prompt: "shared/review.md", installed: "src/.venv/lib/x.py", "added/a.txt": ""}
	check(t, m.Set(nil))
	want(m.Dir, original)
	m.Close()
	original["notes.txt"] = "suite/notes.txt"
	want(filepath.Join(top, "suite"), original)
	if _, err := os.Stat(m.root); err == nil {
		t.Error("the copy is still there")
	}
}

func TestRedirect(t *testing.T) {
	m, top := project(t)
	spell := strings.NewReplacer("REAL", top, "COPY", m.at(top)).Replace
	r, env := m.Redirect(config.Reviewer{Command: config.Command{Shell: spell(`cd "REAL/src" && python ` +
		`REAL/src/bot/__init__.py --log=REAL/suite/notes.txt`)}},
		environ.Env{spell("PYTHONPATH=/opt/lib"), spell("RULES=REAL/src/bot/prompts/")})
	got := []string{r.Command.Shell, env.Get("PYTHONPATH"), env.Get("RULES")}
	want := []string{spell(`cd "COPY/src" && python COPY/src/bot/__init__.py --log=REAL/suite/notes.txt`),
		spell("/opt/lib:COPY/src"), spell("COPY/src/bot/prompts/")}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestReads(t *testing.T) {
	m, _ := project(t)
	if !m.SeesReads() {
		t.Skip("this file system records no reads")
	}
	m.ForgetReads([]string{prompt})
	before := m.WasRead(prompt)
	_, err := os.ReadFile(filepath.Join(m.Dir, prompt))
	check(t, err)
	if before || !m.WasRead(prompt) {
		t.Errorf("read before: %v, after: %v", before, m.WasRead(prompt))
	}
}
