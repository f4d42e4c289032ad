//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/report"
)

// These tests treat real processes badly. None may pass falsely, or lose a
// finished answer or the baseline.

const (
	labFixtures = 8
	plantedKey  = "sk-planted/0123456789"
)

// A lab is a suite whose model is a mock that catches every defect, in words that
// differ with each call.
type lab struct {
	t     *testing.T
	dir   string
	calls atomic.Int64
	// fault, if set, may answer a call itself.
	fault atomic.Pointer[func(w http.ResponseWriter, n int64) bool]
}

func newLab(t *testing.T) *lab {
	t.Parallel()
	l := &lab{t: t, dir: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		n := l.calls.Add(1)
		if fault := l.fault.Load(); fault == nil || !(*fault)(w, n) {
			reply(w, fmt.Sprintf("leak %d", n))
		}
	}))
	t.Cleanup(server.Close)
	l.write("reviewtest.yaml", "reviewer: {model: openai/m, base_url: '"+server.URL+"'}\nconcurrency: 4\n")
	for i := range labFixtures {
		l.write(fmt.Sprintf("fixtures/f%d/diff.patch", i), fmt.Sprintf("--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+%d\n", i))
		l.write(fmt.Sprintf("fixtures/f%d/expected.yaml", i), "must_flag: [{keywords: leak}]\n")
	}
	return l
}

func reply(w io.Writer, message string) {
	fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %q}}]}`, `{"findings": [{"message": "`+message+`"}]}`)
}

func (l *lab) misbehave(fault func(http.ResponseWriter, int64) bool) { l.fault.Store(&fault) }
func (l *lab) behave()                                               { l.fault.Store(nil) }

func (l *lab) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) write(name, text string) {
	l.check(os.MkdirAll(filepath.Dir(filepath.Join(l.dir, name)), 0o755))
	l.check(os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o644))
}

// files returns the text of each file below a folder of the suite.
func (l *lab) files(folder string) map[string]string {
	texts := map[string]string{}
	_ = filepath.WalkDir(filepath.Join(l.dir, folder), func(path string, d fs.DirEntry, err error) error {
		if data, err := os.ReadFile(path); err == nil {
			texts[path] = string(data)
		}
		return nil
	})
	return texts
}

// command returns reviewtest with args, after a line of shell such as a ulimit.
func (l *lab) command(shell string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-c", shell + "\nexec reviewtest \"$@\"", "sh"}, args...)...)
	cmd.Dir = l.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + l.t.TempDir(), "OPENAI_API_KEY=" + plantedKey,
		"GORACE=atexit_sleep_ms=0"}
	return cmd
}

func (l *lab) expect(code int, cmd *exec.Cmd) (r report.Report, text string) {
	l.t.Helper()
	var stderr strings.Builder
	cmd.Args, cmd.Stderr = append(cmd.Args, "--json", "-"), &stderr
	out, _ := cmd.Output()
	if got := cmd.ProcessState.ExitCode(); got != code {
		l.t.Errorf("%v: exit code %d, want %d\n%s", cmd.Args[4:], got, code, &stderr)
	}
	_ = json.Unmarshal(out, &r) // exit code 2 has none
	return r, stderr.String() + string(out)
}

func (l *lab) run(code int, args ...string) report.Report {
	l.t.Helper()
	r, _ := l.expect(code, l.command("", args...))
	return r
}

// signalAt runs a command, and signals it a little after its nth call arrives.
func (l *lab) signalAt(n int64, after time.Duration, signal os.Signal, args ...string) (code int) {
	reached, first := make(chan struct{}), l.calls.Load()
	l.misbehave(func(_ http.ResponseWriter, call int64) bool {
		if call == first+n {
			close(reached)
		}
		return false
	})
	defer l.behave()
	cmd, ended := l.command("", args...), make(chan struct{})
	l.check(cmd.Start())
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	select {
	case <-reached:
		time.Sleep(after)
		_ = cmd.Process.Signal(signal) // it may have ended by itself
	case <-ended:
	}
	<-ended
	return cmd.ProcessState.ExitCode()
}

func (l *lab) loggedAnswers() (n int) {
	for _, text := range l.files(".reviewtest/runs") {
		n += strings.Count(text[:strings.LastIndexByte(text, '\n')+1], `"answer":`)
	}
	return n
}

func TestKilledAtRandomMoments(t *testing.T) {
	l, rounds := newLab(t), 100
	if testing.Short() {
		rounds = 10
	}
	l.run(0, "baseline", "--trials", "3")
	random := rand.New(rand.NewPCG(1, 2))
	for round := range rounds {
		l.check(os.RemoveAll(filepath.Join(l.dir, ".reviewtest", "runs")))
		command, trials := []string{"run", "baseline"}[round%2], 3+round/2%2
		total, args := labFixtures*trials, []string{command, "--fresh", "--trials", fmt.Sprint(trials)}
		before := l.calls.Load()
		// A third of the kills aim at the writing that follows the last call.
		at := min(1+random.IntN(total*3/2), total)
		l.signalAt(int64(at), time.Duration(random.IntN(4000))*time.Microsecond, os.Kill, args...)

		entries := map[string]int{}
		for path, text := range l.files("baseline/default/fixtures") {
			if _, rest, ok := strings.Cut(text, "\ntrials: "); !ok || !strings.HasSuffix(text, "}]}\n") {
				t.Fatalf("round %d: %s is torn", round, path)
			} else {
				entries[rest[:1]]++
			}
		}
		if entries["3"] != labFixtures && entries["4"] != labFixtures {
			t.Fatalf("round %d: the baseline is neither the old nor the new: %v", round, entries)
		}
		kept := l.loggedAnswers()
		if inFlight := int(l.calls.Load()-before) - kept; inFlight > 2*4 {
			t.Fatalf("round %d: %d answers were lost, more than were under way", round, inFlight)
		}
		if logs := fmt.Sprint(l.files(".reviewtest/runs")); strings.Contains(logs, `{"end":`) {
			kept = 0 // it had finished, so there is nothing to resume
		}
		if r := l.run(0, append(args, "--resume")...); r.Calls.Cached != kept || r.Calls.Made != total-kept {
			t.Fatalf("round %d: with %d of %d answers kept, resuming took %+v", round, kept, total, r.Calls)
		}
	}
}

func TestCtrlC(t *testing.T) {
	l := newLab(t)
	args := []string{"baseline", "--trials", "2000"}
	if code := l.signalAt(20, 0, os.Interrupt, args...); code != 3 || len(l.files("baseline")) > 0 ||
		l.loggedAnswers() < 16 {
		t.Errorf("exit code %d, with %d answers kept", code, l.loggedAnswers())
	}
	l.run(3, "report")
}

func TestProcessesShareASuite(t *testing.T) {
	l := newLab(t)
	l.run(0, "baseline")
	var wg sync.WaitGroup
	for _, command := range []string{"run", "baseline", "run", "baseline"} {
		wg.Go(func() {
			if r := l.run(0, command, "--fresh", "--trials", "5"); r.Calls.Made != 5*labFixtures ||
				r.Fixtures[0].BeforeTrials == 0 {
				t.Errorf("%s: %+v", command, r.Calls)
			}
		})
	}
	if wg.Wait(); l.loggedAnswers() != int(l.calls.Load()) {
		t.Errorf("%d calls, but %d answers in the logs", l.calls.Load(), l.loggedAnswers())
	}
	l.run(0, "run")
}

func TestResetsAndAStormOf429s(t *testing.T) {
	l := newLab(t)
	l.misbehave(func(w http.ResponseWriter, n int64) bool {
		switch {
		case n%25 == 0:
			panic(http.ErrAbortHandler)
		case n < 16 || n%3 != 0:
			w.Header().Set("Retry-After-Ms", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		return false
	})
	if r := l.run(0, "run", "--trials", "3"); r.Suite().Trials != 3*labFixtures || r.Calls.Made != int(l.calls.Load()) {
		t.Errorf("%d trials; %+v", r.Suite().Trials, r.Calls)
	}
}

func TestAFullDisk(t *testing.T) {
	l := newLab(t)
	l.run(0, "baseline", "--trials", "3")
	old := fmt.Sprint(l.files("baseline"))
	// No file may grow past a few kilobytes.
	const full = "trap '' XFSZ; ulimit -f 4"
	for _, command := range []string{"run", "baseline"} {
		args := []string{command, "--fresh", "--trials", "10"}
		r, text := l.expect(3, l.command(full, args...))
		if !strings.Contains(text, "cannot write the run log") || fmt.Sprint(l.files("baseline")) != old {
			t.Errorf("%s: %s", command, text)
		}
		if resumed := l.run(0, append(args, "--resume")...); resumed.Calls.Cached != r.Suite().Trials ||
			resumed.Calls.Cached == 0 {
			t.Errorf("%s: %d answers were counted, and %d kept", command, r.Suite().Trials, resumed.Calls.Cached)
		}
	}
}

func TestAReadOnlySuite(t *testing.T) {
	l := newLab(t)
	// Permissions do not bind root, but a file in the folder's place does.
	l.write(".reviewtest", "")
	r, text := l.expect(0, l.command("", "run"))
	if _, err := os.Stat(r.Log); err != nil || !strings.Contains(text, "cannot be written") {
		t.Errorf("%v\n%s", err, text)
	}
	l.write("baseline", "")
	if l.run(2, "baseline"); l.calls.Load() != labFixtures {
		t.Error("a baseline that could not be written was paid for")
	}
}

func TestDamagedFiles(t *testing.T) {
	l := newLab(t)
	r := l.run(0, "run")
	for path, text := range l.files(".reviewtest/cache") {
		l.check(os.WriteFile(path, []byte(strings.Replace(text, "leak", "lean", 1)), 0o644))
	}
	if again := l.run(0, "run"); again.Calls.Made != 1 {
		t.Errorf("with one corrupt cache entry: %+v", again.Calls)
	}

	log := l.files(r.Log)[filepath.Join(l.dir, r.Log)]
	l.write("torn.jsonl", log[:strings.LastIndex(log, "leak")])
	l.run(3, "report", "torn.jsonl")
	l.write("holed.jsonl", strings.Replace(log, `{"trial":`, `{"tri`, 1))
	l.run(3, "report", "holed.jsonl")
	if finished := l.run(0, "run", "--fresh", "--from", "torn.jsonl"); finished.Calls.Made != 1 {
		t.Errorf("with one torn line: %+v", finished.Calls)
	}
	l.write("newer.jsonl", strings.Replace(log, `"version":1`, `"version":2`, 1))
	l.run(2, "report", "newer.jsonl")
}

func TestAPlantedKeyIsStoredAndShownNowhere(t *testing.T) {
	l := newLab(t)
	var shown strings.Builder
	run := func(code int, args ...string) {
		_, text := l.expect(code, l.command("", append(args, "--html", fmt.Sprintf("out/%d.html", shown.Len()))...))
		shown.WriteString(text)
	}
	l.misbehave(func(w http.ResponseWriter, _ int64) bool {
		reply(w, "leak of "+plantedKey)
		return true
	})
	run(0, "baseline")
	for _, status := range []int{http.StatusUnauthorized, http.StatusBadRequest} {
		l.misbehave(func(w http.ResponseWriter, _ int64) bool {
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error": {"message": "wrong key %s"}}`, plantedKey)
			return true
		})
		run(3, "run", "--junit", "out/junit.xml")
	}
	l.write("reviewtest.yaml", `reviewer: {command: 'env >&2; echo "- f:1: $OPENAI_API_KEY is in the code"; ! grep -q +3', watch: reviewtest.yaml}`)
	run(1, "run", "--markdown", "out/summary.md")

	all := l.files(".")
	all["the output"] = shown.String()
	for path, text := range all {
		if strings.Contains(text, plantedKey[3:10]) {
			t.Errorf("the key is in %s", path)
		}
	}
	if !strings.Contains(fmt.Sprint(l.files("baseline")), "leak of [redacted]") {
		t.Error("the echo never reached the baseline, so this proves nothing")
	}
}
