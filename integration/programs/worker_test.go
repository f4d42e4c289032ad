//go:build integration

package programs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/python"
	"github.com/reviewtest/reviewtest/review"
)

// evaluator is a reviewer that takes its diff for the expression to return.
const evaluator = `
import asyncio, dataclasses, enum, json, os, subprocess, sys, time, typing
import pydantic, pydantic.v1
print("importing")

class Level(enum.IntEnum):
    HIGH = 3

@dataclasses.dataclass
class Data:
    message: str
    severity: Level = Level.HIGH

class Named(typing.NamedTuple):
    message: str

class V2(pydantic.BaseModel):
    message: str

class V1(pydantic.v1.BaseModel):
    message: str

class Review(pydantic.BaseModel):
    findings: list[V2]

def throw(error):
    raise error

async def loop_id():
    await asyncio.sleep(0)
    return str(id(asyncio.get_running_loop()))

def meet(count):
    open(f"{os.getpid()}.here", "w").close()
    while sum(name.endswith(".here") for name in os.listdir()) < count:
        time.sleep(0.01)
    return str(os.getpid())

def review(diff):
    return eval(diff)
`

func newPython(t *testing.T, suite, target string) (reviewer.Reviewer, error) {
	t.Helper()
	env := append(rig.Env(t), "VIRTUAL_ENV="+rig.Tool(t, "programs/venv"))
	r, err := python.New(suite, &config.Reviewer{Python: target}, env)
	if err == nil {
		t.Cleanup(func() { _ = r.Close() })
	}
	return r, err
}

func newEvaluator(t *testing.T) reviewer.Reviewer {
	t.Helper()
	suite := t.TempDir()
	write(t, suite, "src/team/bot.py", evaluator)
	r, err := newPython(t, suite, "team.bot:review")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func eval(ctx context.Context, r reviewer.Reviewer, expression string) (reviewer.Answer, error) {
	return r.Ask(ctx, reviewer.Request{Change: review.Change{Diff: expression, Title: "A title"}})
}

func mustEval(t *testing.T, r reviewer.Reviewer, expression string) string {
	t.Helper()
	answer, err := eval(t.Context(), r, expression)
	if err != nil || answer.Invalid != "" {
		t.Errorf("%s: %+v, %v", expression, answer, err)
	}
	return answer.Text
}

func TestPythonResults(t *testing.T) {
	r := newEvaluator(t)
	const one = `[{"message": "m"}]`
	for expression, want := range map[string]string{
		`diff # é😀 {{ x }}` + "\r\n":                   `diff # é😀 {{ x }}` + "\r\n",
		`b"bytes"`:                                     "bytes",
		`[]`:                                           "[]",
		`{"line": float("nan")}`:                       `{"line": null}`,
		`[Data("m")]`:                                  `[{"message": "m", "severity": "HIGH"}]`,
		`(Named("m"),)`:                                one,
		`[V1(message="m")]`:                            one,
		`(V2(message=m) for m in "m")`:                 one,
		`pydantic.RootModel([V2(message="m")])`:        one,
		`Review(findings=[V2(message="m")])`:           `{"findings": ` + one + `}`,
		`asyncio.sleep(0, "later")`:                    "later",
		`os.environ["REVIEWTEST_TITLE"]`:               "A title",
		`print("é" * 200_000) or "printed"`:            "printed",
		`os.write(1, b"raw\n") and "wrote"`:            "wrote",
		`str(subprocess.call("echo x; cat", shell=1))`: "0",
		`sys.stdin.read() + "no input"`:                "no input",
	} {
		if got := mustEval(t, r, expression); got != want {
			t.Errorf("%s = %q, want %q", expression, got, want)
		}
	}
	if mustEval(t, r, "loop_id()") != mustEval(t, r, "loop_id() ") {
		t.Error("two calls had two event loops")
	}
	for expression, want := range map[string]string{
		`None`:                "returned None",
		`object()`:            "type object",
		`V2()`:                "ValidationError",
		`V1()`:                "ValidationError",
		`json.loads("{cut")`:  "JSONDecodeError",
		`"word " * 4_000_000`: "16 MiB",
	} {
		if got, err := eval(t.Context(), r, expression); err != nil || !strings.Contains(got.Invalid, want) ||
			len(got.Text) > 4096 {
			t.Errorf("%s: invalid = %q, %v; want %q", expression, got.Invalid, err, want)
		}
	}
}

func TestPythonFaults(t *testing.T) {
	r := newEvaluator(t)
	pid := func() string { return mustEval(t, r, "str(os.getpid())") }
	for _, tc := range []struct {
		expression, want string
		replaced         bool
	}{
		{`throw(KeyError("k"))`, "KeyError: 'k'\n  File", false},
		{`sys.exit(4)`, "SystemExit: 4", false},
		{`print("last words") or os._exit(3)`, "exit status 3; its last output:\nimporting\nlast words", true},
		{`os._exit(3) if os.fork() else time.sleep(600)`, "exit status 3", true},
	} {
		before := pid()
		_, err := eval(t.Context(), r, tc.expression)
		if err == nil || call.KindOf(err) != call.Failed || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: error = %v, want %q", tc.expression, err, tc.want)
		}
		if replaced := pid() != before; replaced != tc.replaced {
			t.Errorf("%s: replaced = %t", tc.expression, replaced)
		}
	}

	before := pid()
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := eval(ctx, r, "time.sleep(600)"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v", err)
	}
	if _, err := os.Stat("/proc/" + before); err == nil || pid() == before {
		t.Error("the worker that hung lives on")
	}
}

func TestPythonPool(t *testing.T) {
	r := newEvaluator(t)
	pids := make([]string, 3)
	var wg sync.WaitGroup
	for i := range pids {
		wg.Go(func() { pids[i] = mustEval(t, r, "meet(3)") })
	}
	wg.Wait()
	if again := mustEval(t, r, "meet(0)"); again != pids[0] && again != pids[1] && again != pids[2] {
		t.Errorf("worker %s is none of %v", again, pids)
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	for _, pid := range pids {
		if _, err := os.Stat("/proc/" + pid); err == nil {
			t.Errorf("worker %s outlived Close", pid)
		}
	}
}

func TestPythonImportErrors(t *testing.T) {
	suite := t.TempDir()
	write(t, suite, "fine.py", "number = 1\ndef two(diff, title): return []\n")
	write(t, suite, "needs.py", "import no_such_package\n")
	write(t, suite, "broken.py", "def (\n")
	write(t, suite, "dies.py", "import os\nos._exit(9)\n")
	for target, want := range map[string]string{
		"fine":        "package.module:function",
		"absent:f":    "set PYTHONPATH",
		"fine.py:f":   "leave .py out",
		"fine:f":      "after the colon",
		"fine:number": "cannot be called",
		"fine:two":    "cannot take the diff alone: missing a required argument: 'title'",
		"needs:f":     "'no_such_package'; install what it needs",
		"broken:f":    "broken.py, line 1",
		"dies:f":      "exit status 9",
	} {
		if _, err := newPython(t, suite, target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", target, err, want)
		}
	}
	if litter, _ := filepath.Glob(filepath.Join(suite, "__pycache__")); litter != nil {
		t.Errorf("left behind: %v", litter)
	}
}

func TestPythonIgnoresStaleBytecode(t *testing.T) {
	suite := t.TempDir()
	source := func(text string) {
		write(t, suite, "bot.py", "def review(diff): return '"+text+"'\n")
		if err := os.Chtimes(filepath.Join(suite, "bot.py"), time.Time{}, time.Unix(1e9, 0)); err != nil {
			t.Fatal(err)
		}
	}
	source("old")
	execute(t, suite, rig.Env(t), 0, rig.Tool(t, "programs/venv/bin/python"), "-m", "compileall", "bot.py")
	source("new")
	r, err := newPython(t, suite, "bot:review")
	if err != nil {
		t.Fatal(err)
	}
	if got := mustEval(t, r, ""); got != "new" {
		t.Errorf("the %s code ran", got)
	}
}
