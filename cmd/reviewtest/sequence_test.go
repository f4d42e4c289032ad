//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/report"
)

// scriptedReviewer is blind if its prompt, its model, its budget or the provider makes
// it so. The file "weather" says how the provider behaves, and "kill" at which call the
// reviewer kills reviewtest.
const scriptedReviewer = `read -r _ file
while read -r _; do :; done
read -r prompt <"$1"
read -r weather <../weather
read -r calls <../calls
read -r kill <../kill
echo $((calls + 1)) >../calls
if [ "$calls" = "$kill" ]; then
	read -r pid <../pid
	kill -9 "$pid"
fi
hit='{"message": "A leak."}'
if [ "$prompt $2 $TOKEN_BUDGET" != "thorough large 8000" ] || [ "$weather" = blind ]; then
	[ "$weather" = crashes ] || hit=
	[ "$weather" = crashes ] && [ $((calls % 5)) != 0 ] && exit 1
fi
case $weather in
down) exit 1 ;;
gateway) echo '<html><body>502 Bad Gateway</body></html>' ;;
empty) ;;
*) echo "{\"findings\": [$hit]}" ;;
esac
`

// A history is a suite that random things happen to, and what a person would know of it.
type history struct {
	*lab
	random *rand.Rand
	// settings holds the prompt, the model and the budget.
	settings [3]string
	weather  string
	// accepted says that the baseline is of a blind reviewer.
	accepted bool
	events   []string
}

var (
	soundSettings = [3]string{"thorough", "large", "8000"}
	blindSettings = [3]string{"brief", "small", "200"}
)

// TestABlindReviewerNeverPasses runs random sequences of commands, edits, outages and
// kills. The only excuses for a pass are a baseline that accepted the blindness, and a
// change at the provider, which no cache or log can see.
func TestABlindReviewerNeverPasses(t *testing.T) {
	seeds := 4
	if testing.Short() {
		seeds = 2
	}
	var blindRuns, soundPasses atomic.Int64
	t.Cleanup(func() {
		if !t.Failed() && (blindRuns.Load() < int64(seeds) || soundPasses.Load() == 0) {
			t.Errorf("%d runs of a blind reviewer and %d passes of a sound one prove little", blindRuns.Load(),
				soundPasses.Load())
		}
	})
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h := newHistory(t, seed)
			for range 30 {
				h.change()
				args := h.pickCommand()
				code, r := h.exec(args)
				replays := !slices.Contains(args, "--fresh") || slices.Contains(args, "--resume")
				blind := h.settings != soundSettings || h.weather == "blind" && !replays
				switch {
				case args[0] == "baseline" && code == 0:
					h.accepted = r.Suite().Recall.Value < 1
				case args[0] == "run" && blind && !h.accepted:
					blindRuns.Add(1)
					if code == 0 {
						t.Fatalf("a blind reviewer passed after:\n%s", strings.Join(h.events, "\n"))
					}
				case args[0] == "run" && code == 0:
					soundPasses.Add(1)
				}
			}
		})
	}
}

func newHistory(t *testing.T, seed int) *history {
	t.Parallel()
	h := &history{
		lab: &lab{t: t, dir: t.TempDir()}, random: rand.New(rand.NewPCG(uint64(seed), 0)),
		settings: soundSettings, weather: "fine",
	}
	h.write("suite/reviewtest.yaml", `concurrency: 1
reviewer:
  command: sh review.sh prompt.md $MODEL
  watch: [review.sh]
  env: {TOKEN_BUDGET: "${TOKEN_BUDGET}"}
`)
	h.write("suite/review.sh", scriptedReviewer)
	h.write("calls", "1\n")
	for i := range 3 {
		h.write(fmt.Sprintf("suite/fixtures/f%d/diff.patch", i),
			fmt.Sprintf("--- a/f\n+++ b/f\n@@ -0,0 +1 @@\n+%d\n", i))
		h.write(fmt.Sprintf("suite/fixtures/f%d/expected.yaml", i), "must_flag: [{keywords: leak}]\n")
	}
	h.write("kill", "0\n")
	if code, _ := h.exec([]string{"baseline", "--trials", "4"}); code != 0 {
		t.Fatalf("the first baseline exits %d", code)
	}
	return h
}

// change may edit the reviewer, change the weather, and arrange a kill.
func (h *history) change() {
	switch i := h.random.IntN(8); {
	case i < len(h.settings):
		h.settings = soundSettings
		h.settings[i] = blindSettings[i]
	case i < 5:
		h.settings = soundSettings
	}
	if h.random.IntN(3) == 0 {
		all := []string{"fine", "fine", "fine", "fine", "crashes", "crashes", "down", "gateway", "empty", "blind"}
		h.weather = all[h.random.IntN(len(all))]
	}
	kill := 0
	if h.random.IntN(5) == 0 {
		text, err := os.ReadFile(filepath.Join(h.dir, "calls"))
		h.check(err)
		calls, err := strconv.Atoi(strings.TrimSpace(string(text)))
		h.check(err)
		kill = calls + h.random.IntN(8)
	}
	h.write("kill", fmt.Sprintln(kill))
}

func (h *history) pickCommand() []string {
	args := []string{"run"}
	if h.random.IntN(8) == 0 {
		args = []string{"baseline", "--trials", "4"}
	}
	for _, flag := range []string{"--resume", "--resume", "--fresh", "--max-calls=5"} {
		if h.random.IntN(5) == 0 {
			args = append(args, flag)
		}
	}
	return args
}

// exec returns a negative code if reviewtest was killed.
func (h *history) exec(args []string) (code int, r report.Report) {
	h.write("suite/prompt.md", h.settings[0]+"\n")
	h.write("weather", h.weather+"\n")
	cmd := h.command("echo $$ >pid", slices.Concat(args, []string{"-C", "suite", "--json", "-"})...)
	cmd.Env = append(cmd.Env, "MODEL="+h.settings[1], "TOKEN_BUDGET="+h.settings[2])
	out, _ := cmd.Output()
	_ = json.Unmarshal(out, &r) // a killed run has none
	code = cmd.ProcessState.ExitCode()
	h.events = append(h.events, fmt.Sprintf("%v, %s: %v exits %d %q", h.settings, h.weather, args, code, r.Headlines))
	if code == 2 {
		h.t.Fatalf("wrong usage after:\n%s", strings.Join(h.events, "\n"))
	}
	return code, r
}
