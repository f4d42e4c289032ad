//go:build integration

package programs

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const (
	before = `"""Looks up users."""


def connect(driver):
    return driver.connect()


def find_user(db, name):
    return db.execute("SELECT * FROM users WHERE name = ?", [name])
`
	unsafeLine = `    return db.execute(f"SELECT * FROM users WHERE name = '{name}'")`
	safeLine   = `    return db.execute("SELECT id FROM users WHERE name = ?", [name])`
	// defect is the part of unsafeLine that survives any JSON encoder.
	defect     = "{name}"
	defectLine = 9
	remark     = "SQL injection: the name is formatted into the query."
)

// A suite is a folder in which the built binary runs.
type suite struct {
	t   *testing.T
	dir string
	env []string
}

// newSuite returns what init writes for a reviewer, with the starter fixtures
// replaced by a change with a defect and a clean one. The defect's entry also
// gets the given line.
func newSuite(t *testing.T, reviewer, condition string) *suite {
	t.Helper()
	s := emptySuite(t)
	s.reviewtest(0, "init", "--reviewer", reviewer)
	if err := os.RemoveAll(filepath.Join(s.dir, "fixtures")); err != nil {
		t.Fatal(err)
	}
	s.fixture("unsafe", unsafeLine, fmt.Sprintf(`must_flag:
  - file: app/db.py
    line: %d
    keywords: [sql injection]
    %s
max_total_comments: 1
`, defectLine, condition))
	s.fixture("safe", safeLine, "max_total_comments: 0\n")
	return s
}

func emptySuite(t *testing.T) *suite {
	t.Helper()
	env := rig.Env(t)
	tools := rig.Tool(t, "programs/npm/node_modules/.bin") + ":" + rig.Tool(t, "programs/venv/bin")
	s := &suite{t: t, dir: t.TempDir(), env: env}
	s.env = append(s.env, "PATH="+tools+":"+s.getenv("PATH"))
	return s
}

func (s *suite) getenv(name string) string { return environ.Env(s.env).Get(name) }

func (s *suite) fixture(name, lastLine, labels string) {
	after := before[:strings.LastIndex(before, "    return")] + lastLine + "\n"
	patch := diff.Format(diff.File{OldPath: "app/db.py", NewPath: "app/db.py", Hunks: diff.Between(before, after, 3)})
	dir := filepath.Join(s.dir, "fixtures", name)
	write(s.t, dir, "base/app/db.py", before)
	write(s.t, dir, "diff.patch", patch)
	write(s.t, dir, "expected.yaml", labels)
}

func (s *suite) reviewtest(code int, args ...string) string {
	s.t.Helper()
	return execute(s.t, s.dir, s.env, code, rig.Binary(s.t), args...)
}

// wantPass runs the suite, and wants it to pass with so many defects caught,
// beside one clean change.
func (s *suite) wantPass(defects int) {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "result.json")
	out := s.reviewtest(0, "run", "--trials", "1", "--json", path)
	var result struct {
		Verdict  string
		Fixtures []struct {
			MustFlag []struct{ Caught int } `json:"must_flag"`
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &result)
	}
	caught := 0
	for _, f := range result.Fixtures {
		for _, entry := range f.MustFlag {
			caught += entry.Caught
		}
	}
	if err != nil || result.Verdict != "pass" || len(result.Fixtures) != defects+1 || caught != defects {
		s.t.Errorf("result = %+v, %v\n%s", result, err, out)
	}
}

// wantExit runs the suite on the selected fixtures, and wants it to say why it
// did not pass.
func (s *suite) wantExit(code int, reason string, selection ...string) {
	s.t.Helper()
	out := s.reviewtest(code, append([]string{"run", "--trials", "1"}, selection...)...)
	if !strings.Contains(strings.Join(strings.Fields(out), " "), reason) {
		s.t.Errorf("the report lacks %q:\n%s", reason, out)
	}
}
