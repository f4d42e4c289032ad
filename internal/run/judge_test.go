package run

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

const description = "The retry loop never closes the response body, which leaks connections."

// judgedWorld has a reviewer whose one finding the offline matcher is unsure of,
// and a judge that always gives the same reply.
func judgedWorld(t *testing.T, status int, reply string) *world {
	messages := []string{
		"The retry loop has no delay between attempts.", "Connections may pile up here.",
		"The response body is read twice.",
		"The retry loop ignores the response status.", "This leaks.",
		"The response body in the retry loop is too large.",
	}
	var unsure string
	for _, message := range messages {
		expected := meaning.Prepare([]meaning.Expectation{{Description: description}})
		if expected.Compare([]string{message})[0][0].Uncertain {
			unsure = message
		}
	}
	if unsure == "" {
		t.Fatal("the matcher is sure of every message; add a vaguer one")
	}
	w := newWorld(t, 0)
	w.configure("judge: {model: openai/j, base_url: '" + w.url + "'}")
	w.fixture("f", "must_flag: [{description: '"+description+"'}]")
	w.behave(func(model, _ string, _ int) (int, string) {
		if model == "j" {
			return status, reply
		}
		return http.StatusOK, finding(unsure)
	})
	return w
}

func TestTheJudgeDecidesEitherWayAndIsPaidOnce(t *testing.T) {
	for reply, verdict := range map[string]report.Verdict{
		`{"reason": "r", "match": true}`:  report.Pass,
		`{"reason": "r", "match": false}`: report.Fail,
	} {
		w := judgedWorld(t, http.StatusOK, reply)
		r := w.run(Options{Plan: runlog.Plan{Trials: 8}}, verdict)
		w.record(Options{}, report.Measured)
		if paid := w.spent("j"); paid != 1 || r.Calls.Judge != 1 || r.Fixtures[0].MustFlag[0].Uncertain != 8 {
			t.Errorf("%d judge calls; %+v", paid, r.Fixtures[0])
		}

		// The log carries its verdicts, and so does the baseline.
		kept := filepath.Join(t.TempDir(), "kept.jsonl")
		w.check(os.Rename(r.Log, kept))
		w.check(os.RemoveAll(filepath.Join(w.dir, ".reviewtest")))
		if again := w.run(Options{}, report.Pass); again.Suite().Recall.Value != r.Suite().Recall.Value {
			t.Errorf("recall is now %v", again.Suite().Recall)
		}
		w.check(os.RemoveAll(filepath.Join(w.dir, "baseline")))
		w.replay(kept, verdict)
		if w.spent("j") != 0 {
			t.Error("a pair was paid for twice")
		}
	}
}

func TestAJudgeInTroubleGivesNoVerdict(t *testing.T) {
	for status, reply := range map[int]string{http.StatusOK: "Perhaps.", http.StatusInternalServerError: "down",
		http.StatusUnauthorized: "no"} {
		w := judgedWorld(t, status, reply)
		if r := w.run(Options{}, report.Inconclusive, "judge"); r.Fixtures[0].Status != report.Errored ||
			w.spent("m") != 1 {
			t.Errorf("status %d: %+v", status, r.Fixtures[0])
		}
		w.replay("", report.Inconclusive, "judge")
		w.record(Options{}, report.Inconclusive)
	}
}

func TestTheJudgeCountsAgainstTheBudget(t *testing.T) {
	w := judgedWorld(t, http.StatusOK, `{"reason": "r", "match": true}`)
	w.run(Options{Spending: Spending{Limits: call.Limits{Calls: new(1)}}}, report.Inconclusive, "budget")
	w.run(Options{Resume: true}, report.Pass)
	if reviews, verdicts := w.spent("m"), w.spent("j"); reviews != 1 || verdicts != 1 {
		t.Errorf("%d reviews and %d verdicts", reviews, verdicts)
	}
}

func TestARunOfTheFirstReleaseNeedsNoNewRulings(t *testing.T) {
	w := judgedWorld(t, http.StatusOK, `{"reason": "r", "match": true}`)
	judged, err := os.ReadFile(filepath.Join(w.dir, "reviewtest.yaml"))
	w.check(err)
	w.configure("")
	r, err := Test(t.Context(), w.open(), Options{})
	w.check(err)
	w.write("reviewtest.yaml", string(judged))
	w.replay(r.Log, report.Inconclusive, "unscored")

	log, err := os.ReadFile(r.Log)
	w.check(err)
	w.check(os.WriteFile(r.Log, []byte(strings.Replace(string(log), `"method":1`, `"method":0`, 1)), 0o600))
	w.replay(r.Log, r.Verdict, "so the rules decided")
}
