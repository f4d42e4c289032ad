package run

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
)

// A world is a suite whose reviewer and judge are models on a mock server.
// Fixture i has a defect of kind "sql" or "leak", by turns.
type world struct {
	t        *testing.T
	dir, url string

	mu    sync.Mutex
	calls map[string]int // by model
	// answer gives the status and text for a model's nth call. Its zero result
	// leaves the call to a reviewer that finds what its prompt names.
	answer func(model, user string, n int) (int, string)
}

const clean = `{"findings": []}`

func finding(message string) string { return fmt.Sprintf(`{"findings": [{"message": %q}]}`, message) }

func newWorld(t *testing.T, fixtures int) *world {
	w := &world{t: t, dir: t.TempDir(), calls: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(w.serve))
	t.Cleanup(server.Close)
	w.url = server.URL
	w.configure("")
	w.write("prompt.md", "sql\nleak\n")
	for i := range fixtures {
		kind := []string{"sql", "leak"}[i%2]
		w.fixture(fmt.Sprintf("%s%d", kind, i), fmt.Sprintf("must_flag: [{keywords: %s, tags: %s}]", kind, kind))
	}
	return w
}

func (w *world) configure(more string) {
	reviewer := "{model: openai/m, prompt: prompt.md, price: {call: 0.01}, base_url: '" + w.url + "'}"
	w.write("reviewtest.yaml", "reviewer: "+reviewer+"\n"+more)
}

func (w *world) fixture(name, labels string) {
	w.write("fixtures/"+name+"/diff.patch", "--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+"+name+"\n")
	w.write("fixtures/"+name+"/expected.yaml", labels)
}

func (w *world) write(name, text string) {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.check(os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) serve(out http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Messages []struct{ Content string }
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		return // a cancelled call
	}
	system, user := request.Messages[0].Content, request.Messages[1].Content
	w.mu.Lock()
	w.calls[request.Model]++
	n, answer := w.calls[request.Model], w.answer
	w.mu.Unlock()
	status, text := 0, ""
	if answer != nil {
		status, text = answer(request.Model, user, n)
	}
	if status == 0 {
		status, text = http.StatusOK, clean
		for _, kind := range strings.Fields(system) {
			if strings.Contains(user, "+"+kind) {
				text = finding("a " + kind + " defect")
			}
		}
	}
	out.Header().Set("Retry-After-Ms", "1")
	out.WriteHeader(status)
	if status != http.StatusOK {
		fmt.Fprintf(out, `{"error": {"message": %q}}`, text)
		return
	}
	fmt.Fprintf(out, `{"model": "m-1", "choices": [{"finish_reason": "stop", "message": {"content": %q}}],
		"usage": {"prompt_tokens": 1000, "completion_tokens": 100}}`, text)
}

func (w *world) behave(answer func(model, user string, n int) (int, string)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.answer = answer
}

// spent returns a model's calls since it was last asked.
func (w *world) spent(model string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer delete(w.calls, model)
	return w.calls[model]
}

// forgetCache makes the next command start as it would on another machine.
func (w *world) forgetCache() { w.check(os.RemoveAll(store.Of(w.dir).Cache())) }

func (w *world) open() *suite.Suite {
	w.t.Helper()
	s, err := suite.Open(w.dir, nil, suite.Options{})
	w.check(err)
	return s
}

// expect checks a report's verdict, and that its headlines and notes have words.
func (w *world) expect(r *report.Report, err error, verdict report.Verdict, words ...string) *report.Report {
	w.t.Helper()
	w.check(err)
	text := strings.Join(append(append([]string{}, r.Headlines...), r.Notes...), "\n")
	if r.Verdict != verdict {
		w.t.Fatalf("the verdict is %s, want %s:\n%s", r.Verdict, verdict, text)
	}
	for _, word := range words {
		if !strings.Contains(text, word) {
			w.t.Errorf("no %q in:\n%s", word, text)
		}
	}
	return r
}

func (w *world) run(o Options, verdict report.Verdict, words ...string) *report.Report {
	w.t.Helper()
	r, err := Test(w.t.Context(), w.open(), o)
	return w.expect(r, err, verdict, words...)
}

func (w *world) record(o Options, verdict report.Verdict, words ...string) *report.Report {
	w.t.Helper()
	r, err := Record(w.t.Context(), w.open(), o)
	return w.expect(r, err, verdict, words...)
}

func (w *world) replay(path string, verdict report.Verdict, words ...string) *report.Report {
	w.t.Helper()
	s := w.open()
	l, err := s.FindLog(path, "")
	w.check(err)
	r, err := Replay(w.t.Context(), s, l)
	return w.expect(r, err, verdict, words...)
}

func (w *world) expectCalls(r *report.Report, made, cached int) {
	w.t.Helper()
	if served := w.spent("m"); served != made || r.Calls.Made != made || r.Calls.Cached != cached {
		w.t.Errorf("the server had %d calls and the report says %+v; want %d made and %d cached", served, r.Calls, made,
			cached)
	}
}

var fresh = runlog.Plan{Fresh: true}
