package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"reviewtest": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "jsonq": jsonq, "serve": serve,
		},
		Condition: func(name string) (bool, error) {
			if name != "sees-reads" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			// Not every file system records when a file was read.
			m, err := mirror.New(t.TempDir(), nil, true, environ.Env{"TMPDIR=" + t.TempDir()})
			if err != nil {
				return false, err
			}
			defer m.Close()
			return m.SeesReads(), nil
		},
		Setup: func(env *testscript.Env) error {
			// Under the race detector every process would sleep for a second as it ends.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program that has to end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		code = e.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// serve FILE starts a server that answers every request with that JSON, and sets SERVER to
// its address.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	reply := ts.ReadFile(args[0])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply)
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.URL)
}

// jsonq FILE PATH WANT compares the value at a dotted path, such as
// fixtures.0.name. The step # is a list's length, and needs the path in quotes.
// A path that leads nowhere fails, negated or not, unless WANT is "absent".
func jsonq(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: jsonq FILE PATH WANT")
	}
	var v any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &v))
	got, found := lookUp(v, args[1])
	if !found && args[2] != "absent" {
		ts.Fatalf("%s has no %s", args[0], args[1])
	}
	if (got == args[2]) == neg {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

func lookUp(v any, path string) (text string, found bool) {
	for step := range strings.SplitSeq(path, ".") {
		found = false
		switch parent := v.(type) {
		case map[string]any:
			v, found = parent[step]
		case []any:
			i, err := strconv.Atoi(step)
			if step == "#" {
				v, found = len(parent), true
			} else if err == nil && i >= 0 && i < len(parent) {
				v, found = parent[i], true
			}
		}
		if !found {
			return "absent", false
		}
	}
	if v == nil {
		return "null", true
	}
	return fmt.Sprint(v), true
}

func TestLookUpTellsMissingFromNull(t *testing.T) {
	doc := map[string]any{"none": nil, "list": []any{"a"}}
	for path, want := range map[string]string{
		"none": "null", "list.0": "a", "list.#": "1",
		"gone": "absent", "gone.#": "absent", "none.#": "absent", "list.1": "absent", "list.0.deeper": "absent",
	} {
		if got, found := lookUp(doc, path); got != want || found == (want == "absent") {
			t.Errorf("%s: got %s, %v; want %s", path, got, found, want)
		}
	}
}
