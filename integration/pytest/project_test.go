//go:build integration

// Package pytest drives the pytest plugin, from its source, with the real pytest.
package pytest

import (
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// The reviewer finds what a diff's last line names, unless the file "mode" says
// otherwise. It imports pytest, which only pytest's own interpreter has.
const reviewer = `import os, pathlib, time, pytest

def review(diff):
    with open("calls", "a") as calls:
        calls.write("call\n")
    mode, category = pathlib.Path("mode").read_text(), diff.split()[-2]
    if mode == "slow":
        time.sleep(600)
    if mode == "down" or mode == "flaky" and os.path.getsize("calls") == len("call\n"):
        raise RuntimeError("the model is down")
    if mode == "blind" and category == "security" or mode != "cured" and category == "race":
        return [{"category": "style", "message": "Rename \x1b[31mthis."}]
    return [{"category": category, "message": "A defect."}]
`

const settings = "reviewer: {python: 'reviewer:review'}\nconcurrency: 2\n"

// A project is a folder with a suite in review/.
type project struct {
	*testing.T
	dir string
	env []string
}

func emptyProject(t *testing.T) *project {
	t.Parallel()
	source, err := filepath.Abs("../../python/src")
	if err != nil {
		t.Fatal(err)
	}
	return &project{T: t, dir: t.TempDir(), env: append(rig.Env(t),
		"PATH="+filepath.Dir(rig.Binary(t))+":/usr/bin:/bin", "PYTHONPATH="+source,
		"PYTEST_PLUGINS=pytest_reviewtest.plugin")}
}

func newProject(t *testing.T) *project {
	p := emptyProject(t)
	p.write("review/reviewtest.yaml", settings)
	p.write("review/reviewer.py", reviewer)
	p.write("review/mode", "")
	p.fixture("sql_raw", "security", false)
	p.fixture("go/sql_format", "security", false)
	p.fixture("slow_loop", "performance", false)
	p.fixture("counter", "race", true)
	return p
}

func (p *project) write(name, text string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		p.Fatal(err)
	}
}

func (p *project) fixture(name, category string, knownMiss bool) {
	p.write("review/fixtures/"+name+"/diff.patch",
		fmt.Sprintf("--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-old\n+ %s %s\n", category, name))
	p.write("review/fixtures/"+name+"/expected.yaml",
		fmt.Sprintf("must_flag: [{category: %s, known_miss: %v}]\n", category, knownMiss))
}

// calls returns how often the reviewer was called since the last time.
func (p *project) calls() int {
	path := filepath.Join(p.dir, "review/calls")
	text, _ := os.ReadFile(path) // it is missing if there was no call
	os.Remove(path)
	return strings.Count(string(text), "\n")
}

func (p *project) wantCalls(want int) {
	p.Helper()
	if got := p.calls(); got != want {
		p.Errorf("%d calls, want %d", got, want)
	}
}

func (p *project) python() string { return rig.Tool(p, "packaging/venv/bin/python") }

func (p *project) baseline() {
	p.Helper()
	cmd := exec.Command(rig.Binary(p), "baseline", "-C", "review")
	cmd.Dir, cmd.Env = p.dir, append(slices.Clip(p.env), "REVIEWTEST_PYTHON="+p.python())
	if out, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%v\n%s", err, out)
	}
	p.calls()
}

func (p *project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.python(), append([]string{"-m", "pytest", "-rA", "--junitxml=junit.xml"}, args...)...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// A session is what pytest printed, and each test's outcome in its JUnit file.
type session struct {
	*testing.T
	output   string
	outcomes map[string]string
}

func (p *project) pytest(code int, args ...string) session {
	p.Helper()
	cmd := p.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		p.Fatalf("pytest %q: %v, want exit code %d\n%s", args, err, code, out)
	}
	var junit struct {
		Cases []struct {
			Name    string `xml:"name,attr"`
			Results []struct {
				XMLName xml.Name
				Type    string `xml:"type,attr"`
			} `xml:",any"`
		} `xml:"testsuite>testcase"`
	}
	s := session{p.T, string(out), map[string]string{}}
	if text, err := os.ReadFile(filepath.Join(p.dir, "junit.xml")); err == nil {
		if err := xml.Unmarshal(text, &junit); err != nil {
			p.Fatal(err)
		}
	}
	for _, c := range junit.Cases {
		s.outcomes[c.Name] = "pass"
		for _, r := range c.Results {
			if s.outcomes[c.Name] = r.XMLName.Local; r.Type == "pytest.xfail" {
				s.outcomes[c.Name] = "xfail"
			}
		}
	}
	return s
}

// had checks every test's outcome, given as "name=outcome".
func (s session) had(outcomes string) session {
	s.Helper()
	want := map[string]string{}
	for pair := range strings.FieldsSeq(outcomes) {
		name, outcome, _ := strings.Cut(pair, "=")
		want[name] = outcome
	}
	if !maps.Equal(s.outcomes, want) {
		s.Errorf("got  %v\nwant %v\n%s", s.outcomes, want, s.output)
	}
	return s
}

func (s session) said(phrases ...string) session {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(s.output, phrase) {
			s.Errorf("the output lacks %q:\n%s", phrase, s.output)
		}
	}
	return s
}
