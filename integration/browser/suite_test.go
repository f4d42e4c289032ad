//go:build integration

package browser_test

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

// A suite is a scratch folder in which reviewtest runs.
type suite struct {
	t   *testing.T
	dir string
	env []string
	// model is set in a story.
	model *model
}

func newSuite(t *testing.T) *suite {
	return &suite{t: t, dir: t.TempDir(), env: append(rig.Env(t), "OPENROUTER_API_KEY=dummy")}
}

func (s *suite) path(name string) string { return filepath.Join(s.dir, name) }

func (s *suite) write(name, text string) {
	s.t.Helper()
	if err := os.MkdirAll(filepath.Dir(s.path(name)), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(s.path(name), []byte(text), 0o666); err != nil {
		s.t.Fatal(err)
	}
}

func (s *suite) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(data)
}

// paste runs a command as a shell would, which has to succeed.
func (s *suite) paste(command string) {
	s.t.Helper()
	cmd := exec.Command("sh", "-c", `PATH="$0:$PATH"; `+command, filepath.Dir(rig.Binary(s.t)))
	cmd.Dir, cmd.Env = s.dir, s.env
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

// run runs reviewtest, which has to exit with code.
func (s *suite) run(code int, args ...string) {
	s.t.Helper()
	cmd := exec.Command(rig.Binary(s.t), args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code {
		s.t.Fatalf("reviewtest %s: %v, want exit %d\n%s", strings.Join(args, " "), err, code, out)
	}
}

const (
	// unpriced names a reviewer, and its model, which reports no cost.
	unpriced = "self_hosted_candidate"

	fullPrompt = "Review the change. Report defects in security, correctness and performance.\n" +
		"Look for untrusted input that reaches SQL.\n"
	trimmedPrompt = "Review the change. Report defects in security, correctness and performance.\nKeep it brief.\n"
)

// newStory returns a suite of the starter pack whose model was changed once, and
// whose prompt then lost its line on SQL. Its pages are baseline.html, pass.html,
// fail.html and compare.html. A review takes about delay.
func newStory(t *testing.T, languages string, delay time.Duration) *suite {
	s := newSuite(t)
	s.run(0, "init", "--starter", languages)
	fixtures, err := fixture.Load(s.dir, fixture.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.model = &model{fixtures: fixtures, delay: delay, asked: map[string]uint64{}}
	server := httptest.NewServer(s.model)
	t.Cleanup(server.Close)
	configure := func(name string) {
		reviewer := func(model, prompt string) string {
			return fmt.Sprintf("{model: openrouter/scripted/%s, base_url: %s, prompt: prompts/%s}\n",
				model, server.URL, prompt)
		}
		s.write("reviewtest.yaml", "concurrency: 64\nreviewers:\n  main: "+reviewer(name, "review.md")+
			"  full: "+reviewer(name, "full.md")+"  "+unpriced+": "+reviewer(unpriced, "full.md"))
	}
	s.write("prompts/full.md", fullPrompt)
	s.write("prompts/review.md", fullPrompt)
	configure("small")
	s.run(0, "baseline", "--reviewer", "main", "--trials", "3")
	s.run(0, "run", "--reviewer", "main", "--fresh")
	configure("large")
	s.run(0, "baseline", "--reviewer", "main", "--trials", "8", "--html", "baseline.html")
	s.run(0, "run", "--reviewer", "main", "--fresh")
	s.run(0, "run", "--reviewer", "main", "--fresh", "--html", "pass.html")
	s.write("prompts/review.md", trimmedPrompt)
	s.run(1, "run", "--reviewer", "main", "--html", "fail.html")
	s.run(0, "compare", "full", "main", "--trials", "6", "--html", "compare.html")
	return s
}

// A model is a noisy reviewer that reads the labels. Its nth answer to a request
// is always the same.
type model struct {
	fixtures []*fixture.Fixture
	delay    time.Duration

	// forgetful makes it miss SQL whatever the prompt, and down makes it fail on all but
	// the first fixtures.
	forgetful, down atomic.Bool

	mu    sync.Mutex
	asked map[string]uint64
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Messages []struct{ Content string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) != 2 {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	prompt, message := request.Messages[0].Content, request.Messages[1].Content
	index := slices.IndexFunc(m.fixtures, func(f *fixture.Fixture) bool { return strings.Contains(message, f.Diff) })
	if m.down.Load() && index >= 32 {
		w.Header().Set("Retry-After", "0")
		http.Error(w, "the provider is overloaded", http.StatusServiceUnavailable)
		return
	}
	f := m.fixtures[index]
	key := request.Model + prompt + f.Name
	m.mu.Lock()
	m.asked[key]++
	random := rand.New(rand.NewPCG(hash(key), m.asked[key]))
	m.mu.Unlock()

	size := 1.0
	if strings.HasSuffix(request.Model, "small") {
		size = 0.6
	}
	time.Sleep(time.Duration(float64(m.delay) * size * (0.6 + random.Float64())))
	text := format.Write(findings(f, strings.Contains(prompt, "SQL") && !m.forgetful.Load(), size, random))
	in, out := 700+len(message)/4, 30+len(text)/4
	usage := map[string]any{"prompt_tokens": in, "completion_tokens": out}
	if !strings.HasSuffix(request.Model, unpriced) {
		usage["cost"] = size * float64(2*in+8*out) / 1e6
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model": request.Model,
		"choices": []any{map[string]any{"finish_reason": "stop",
			"message": map[string]any{"role": "assistant", "content": text}}},
		"usage": usage,
	})
}

func hash(text string) uint64 {
	h := fnv.New64()
	fmt.Fprint(h, text)
	return h.Sum64()
}

func findings(f *fixture.Fixture, knowsSQL bool, size float64, random *rand.Rand) (found []review.Finding) {
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	say := func(at fixture.Place, severity review.Severity, category, message string) {
		found = append(found, review.Finding{File: at.File, LineStart: at.Lines.Start, LineEnd: at.Lines.End,
			Severity: severity, Category: category, Message: message})
	}
	for _, e := range f.MustFlag {
		kind, chance := "correctness", []float64{1, 1, 0.95, 0.85, 0.55}[hash(f.Name)%5]*(0.6+0.4*size)
		if slices.Contains(e.Tags, "security") {
			kind = "security"
		}
		switch sql := slices.Contains(e.Tags, "sql-injection"); {
		case sql && (knowsSQL || random.Float64() < 0.2):
			say(e.Place, review.High, kind, e.Description+pick(" Pass it as a bound parameter instead.",
				" Use a `?` placeholder, and bind the value."))
		case sql:
			say(e.Place, review.Medium, "performance",
				pick("This query may scan the whole table. Consider an index on the columns that it filters by.",
					"No index supports this filter, so it will slow down as the table grows."))
		case random.Float64() < chance:
			say(e.Place, review.High, kind, e.Description+pick("", " Please fix this before merging.",
				" A test for this case would help."))
		}
	}
	for _, e := range f.MustNotFlag {
		if random.Float64() < 0.02/size {
			say(e.Place, review.High, "correctness", e.Description)
		}
	}
	if random.Float64() < 0.08/size/size {
		say(fixture.Place{File: f.Files[0]}, review.Low, "testing",
			pick("This change comes with no test.", "Consider adding a line to the changelog."))
	}
	return found
}
