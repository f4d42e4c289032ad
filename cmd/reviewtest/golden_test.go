//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// TestGolden follows one suite from its first run to a comparison, and holds every
// rendering of each step against testdata/golden. To accept a change:
//
//	go test ./cmd/reviewtest -run Golden -update
func TestGolden(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(&scriptedModel{asked: map[string]int{}})
	defer server.Close()
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("reviewtest.yaml", fmt.Sprintf(`concurrency: 1
reviewers:
  default: {model: openai/large, prompt: prompt.md, base_url: %[1]q, price: {input: 2, output: 8}}
  small: {model: openai/small, prompt: prompt.md, base_url: %[1]q, price: {input: 1, output: 2}}
`, server.URL))
	for name, labels := range goldenLabels {
		write("fixtures/"+name+"/diff.patch", "--- a/app.py\n+++ b/app.py\n@@ -0,0 +1 @@\n+call('"+name+"')\n")
		write("fixtures/"+name+"/expected.yaml", labels)
	}

	const thorough, brief = "Review the change.\nLook for security flaws.\n", "Review the change.\nBe brief.\n"
	for _, step := range []struct {
		name, prompt, args string
		code               int
	}{
		{"run-strict", thorough, "run --trials 3", 1},
		{"baseline", thorough, "baseline", 0},
		{"baseline-report", thorough, "report", 0},
		{"run-pass", thorough, "run", 0},
		{"run-capped", brief, "run --max-calls 9", 3},
		{"run-fail", brief, "run", 1},
		{"compare", thorough, "compare default small --trials 8", 0},
	} {
		write("prompt.md", step.prompt)
		args := strings.Fields(step.args)
		outputs := renderings[args[0]]
		for _, output := range outputs {
			args = append(args, "--"+output, "out"+extensions[output])
		}
		cmd := exec.Command("reviewtest", args...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "OPENAI_API_KEY=dummy-key", "GORACE=atexit_sleep_ms=0"}
		terminal, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != step.code {
			t.Fatalf("%s: exit code %d, want %d\n%s", step.name, code, step.code, terminal)
		}
		checkGolden(t, step.name+".txt", string(terminal))
		for _, output := range outputs {
			ext := extensions[output]
			text, err := os.ReadFile(filepath.Join(dir, "out"+ext))
			if err != nil {
				t.Fatal(err)
			}
			checkGolden(t, step.name+ext, string(text))
		}
	}
}

var (
	// renderings lists the flags for output that each command has.
	renderings = map[string][]string{
		"run": {"json", "markdown", "junit"}, "report": {"json", "markdown", "junit"},
		"baseline": {"json"}, "compare": {"json", "markdown"},
	}
	extensions = map[string]string{"json": ".json", "markdown": ".md", "junit": ".xml"}
)

const sqlLabels = `tags: sql-injection
must_flag: [{category: security, file: app.py, lines: 1, keywords: sql injection}]
`

var goldenLabels = map[string]string{
	"sql-login":  sqlLabels,
	"sql-report": sqlLabels,
	"sql-search": sqlLabels,
	"leak":       "must_flag: [{category: resource, keywords: never closed}]\n",
	"race":       "must_flag: [{category: concurrency, keywords: race, severity: high}]\n",
	"hard":       "must_flag: [{keywords: overflow, known_miss: true}]\n",
	"clean":      "must_not_flag: [{keywords: docstring}]\nmax_total_comments: 2\n",
}

// A scriptedModel reviews the golden suite. Its answers depend only on the request,
// and on how often that request has come.
type scriptedModel struct {
	mu    sync.Mutex
	asked map[string]int
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := string(body)
	m.mu.Lock()
	m.asked[request]++
	n := m.asked[request]
	m.mu.Unlock()

	findings := []map[string]any{}
	add := func(category, severity, message string) {
		findings = append(findings, map[string]any{
			"file": "app.py", "line": 1, "category": category, "severity": severity, "message": message,
		})
	}
	has := func(text string) bool { return strings.Contains(request, text) }
	small := has(`"model":"small"`)
	switch {
	case has("call('sql-") && has("security flaws"):
		add("security", "high", "SQL injection: the name is put into the query.")
	case has("call('sql-"):
		add("style", "low", "The query is hard to read.")
	case has("call('leak") && !small:
		add("resource", "medium", "The file is never closed.")
	case has("call('race") && n%3 == 0:
		add("concurrency", "low", "A race on the counter.")
	case has("call('race"):
		add("concurrency", "high", "A race on the counter.")
	case has("call('clean") && small:
		add("style", "low", "Add a docstring.")
	}
	content, _ := json.Marshal(map[string]any{"findings": findings})
	fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %q}}],
		"usage": {"prompt_tokens": 1000, "completion_tokens": 100}}`, content)
}

// unsteady lists what differs from one run of the test to the next.
var unsteady = []struct {
	pattern *regexp.Regexp
	stand   string
}{
	{regexp.MustCompile(`\d{8}-\d{6}\.\d{6}-\w{4}`), "ID"},
	{regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*Z?`), "TIME"},
	{regexp.MustCompile(`127\.0\.0\.1:\d+`), "SERVER"},
	{regexp.MustCompile(`("\w+_ms": ?)\d+`), "${1}0"},
	{regexp.MustCompile(`time="[\d.]+"`), `time="0"`},
	{regexp.MustCompile(`[\d.]+m?s (median|p95)`), "0ms $1"},
	{regexp.MustCompile(`(latency, median and p95).*`), "$1 TIMES"},
}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	for _, u := range unsteady {
		got = u.pattern.ReplaceAllString(got, u.stand)
	}
	path := filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("%s differs; if that is intended, run this test with -update. Got:\n%s", path, got)
	}
}
