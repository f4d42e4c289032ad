//go:build integration

package pytest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const allPass = "sql_raw=pass go/sql_format=pass slow_loop=pass counter=xfail suite:overall=pass"

func TestOneTestForEachFixture(t *testing.T) {
	p := newProject(t)
	p.write("review/fixtures/sql_raw/base/conftest.py", "raise SystemExit('the reviewed code ran')\n")
	p.write("review/fixtures/sql_raw/base/test_app.py", "def test_app(): assert False\n")
	p.pytest(0).had(allPass).said("known miss: must_flag entry 1", "calls: 4 made", "pass: 4 fixtures passed")
	p.wantCalls(4)

	p.write("review/mode", "cured")
	p.pytest(0, "-o", "xfail_strict=true").said("1 xpassed", "remove known_miss")

	p.write("review/mode", "blind")
	s := p.pytest(1).had("sql_raw=failure go/sql_format=failure slow_loop=pass counter=xfail suite:overall=pass")
	s.said("missed must_flag entry 1 in 1 of 1 trial", "closest: ", "reviewtest baseline -C review --from")
	if strings.Contains(s.output, "\x1b") || strings.Contains(s.output, "nodes.py") {
		t.Errorf("there is an escape code or a traceback:\n%q", s.output)
	}
}

func TestOnlyTheSelectionIsPaidFor(t *testing.T) {
	p := newProject(t)
	p.pytest(0, "--collect-only", "-q").said("review/reviewtest.yaml::go/sql_format")
	p.pytest(0, "--setup-plan")
	p.pytest(5, "-m", "not reviewtest", "--strict-markers")
	p.wantCalls(0)

	p.pytest(0, "-k", "sql").had("sql_raw=pass go/sql_format=pass")
	p.wantCalls(2)
	p.pytest(0, "-k", "not sql").had("slow_loop=pass counter=xfail suite:overall=pass")
	p.wantCalls(2)
	p.pytest(0, "review/reviewtest.yaml::go/sql_format", "review/reviewtest.yaml::sql_raw",
		"--reviewtest-args=--trials 3")
	p.wantCalls(6)
}

func TestLastFailedWithBrackets(t *testing.T) {
	p := newProject(t)
	p.write("review/reviewtest.yaml", "reviewer: {builtin: patterns}\n")
	p.fixture("page_[id]", "race", false)
	p.pytest(1)
	p.pytest(1, "--lf", "-v").said("page_[id] FAILED")
}

func TestLongSelection(t *testing.T) {
	p := newProject(t)
	p.write("review/reviewtest.yaml", "reviewer: {builtin: patterns}\n")
	// Together the names are longer than a Windows command line.
	for i := range 200 {
		p.fixture(fmt.Sprintf("-many %d %s", i, strings.Repeat("é", 100)), "race", true)
	}
	p.pytest(0, "-k", "many", "-q").said("200 xfailed", "calls: 200 made")
}

func TestRegressionFailsItsCategory(t *testing.T) {
	p := newProject(t)
	p.baseline()
	p.write("review/mode", "blind")
	p.pytest(1, "-k", "not overall").said("security: recall fell from 100% (20/20) to 0%").had(`sql_raw=failure go/sql_format=failure
		slow_loop=pass counter=xfail category:security=failure category:performance=pass category:race=pass`)

	// By itself, a group's test runs the group.
	p.pytest(1, "-k", "security").had("category:security=failure")
	p.pytest(0, "-k", "slow_loop or security").had("slow_loop=pass category:security=skipped")
}

func TestFloorFailsItsCategory(t *testing.T) {
	p := newProject(t)
	p.write("review/reviewtest.yaml", settings+"min_pass_rate: 0\ngate: {min_recall: {security: 0.9}}\n")
	p.write("review/mode", "blind")
	p.pytest(1, "-k", "category").had("category:security=failure")
}

func TestOneRunServesEveryWorker(t *testing.T) {
	p := newProject(t)
	scratch := t.TempDir()
	p.env = append(p.env, "TMPDIR="+scratch)
	p.pytest(0, "-n", "3").had(allPass).said("pass: 4 fixtures passed")
	p.wantCalls(4)
	p.pytest(0, "-n", "2", "-k", "sql").had("sql_raw=pass go/sql_format=pass")
	p.wantCalls(2)
	if left, _ := filepath.Glob(filepath.Join(scratch, "*reviewtest*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestInconclusiveIsNeverGreen(t *testing.T) {
	p := newProject(t)
	p.write("review/mode", "down")
	p.pytest(1).said("the model is down").had("sql_raw=error go/sql_format=error slow_loop=error counter=error " +
		"suite:overall=error")
	p.calls()

	// The fixture passes on its second try, but half of the trials were errors.
	p.write("review/mode", "flaky")
	p.write("review/reviewtest.yaml", settings+"gate: {min_recall: {race: 0}}\n")
	p.pytest(1, "-k", "slow_loop or race").had("slow_loop=error category:race=skipped").said("1 of 2 trials " +
		"were errors")
}

func TestWrongSetUpIsNeverGreen(t *testing.T) {
	p := newProject(t)
	p.pytest(4, "--reviewtest-args=--dry-run").said("the plugin sets --dry-run itself")
	p.pytest(2, "--reviewtest-args=--frehs").said("unknown flag: --frehs")

	p.write("review/reviewer.py", "import missing_package\n")
	p.pytest(1, "-k", "sql").had("sql_raw=error go/sql_format=error").said("missing_package")
	p.write("lib/missing_package.py", reviewer)
	p.write("review/reviewer.py", "from missing_package import review\n")
	p.write("pytest.ini", "[pytest]\npythonpath = lib\n")
	p.pytest(0).had(allPass)

	p.write("review/fixtures/sql_raw/expected.yaml", "must_flags: []\n")
	p.pytest(2).said(`review/fixtures/sql_raw/expected.yaml:1:1: unknown key "must_flags"`)
}

func TestInterruptEndsTheRun(t *testing.T) {
	p := newProject(t)
	p.write("review/mode", "slow")
	cmd := p.command()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); p.calls() == 0 && time.Since(start) < time.Minute; {
		time.Sleep(20 * time.Millisecond)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("got %v, want exit code 2", err)
	}
	logs, _ := filepath.Glob(filepath.Join(p.dir, "review/.reviewtest/runs/*.jsonl"))
	if len(logs) != 1 {
		t.Fatalf("logs: %v", logs)
	}
	if text, _ := os.ReadFile(logs[0]); !strings.Contains(string(text), "interrupted") {
		t.Errorf("the run did not wind down:\n%s", text)
	}
}

func TestProjectWithNoSuite(t *testing.T) {
	p := emptyProject(t)
	p.env = append(p.env, "PATH=")
	p.write("fixtures/a/expected.yaml", "")
	p.write("fixtures/a/base/test_app.py", "def test_app(): pass\n")
	if s := p.pytest(0).had("test_app=pass"); strings.Contains(s.output, "reviewtest") {
		t.Errorf("the plugin shows itself:\n%s", s.output)
	}
}
