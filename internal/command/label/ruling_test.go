package label

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/review"
)

func TestEnterAcceptsTheJudgesRuling(t *testing.T) {
	for merit, want := range map[match.Merit]string{
		match.Right: "allowed", match.Nit: "forbidden", match.Wrong: "forbidden", "": "unlabelled",
	} {
		w := newWorld(t, "", []review.Finding{at(1, docstring)})
		sh := w.sheets[0]
		sorted := report.Answer{
			Outcome: score.Outcome{Result: sh.results[0]}, Merits: []match.Ruling{{Merit: merit, Reason: "Since."}},
		}
		w.sheets[0] = newSheet(sh.fixture, &report.Detail{After: []report.Answer{sorted}}, sh.matcher, sh.tolerance)
		var screen strings.Builder
		w.check(w.Walk(t.Context(), strings.NewReader("\r"), console.New(&screen, nil)))
		if got := w.reopen().roles(); got != want || strings.Contains(screen.String(), "Since.") != (merit != "") {
			t.Errorf("%q: the finding is %s, want %s\n%s", merit, got, want, screen.String())
		}
	}
}

func TestRulingsThatDisagreeSuggestNothing(t *testing.T) {
	remarks := []*remark{{ruling: match.Ruling{Merit: match.Right}}, {ruling: match.Ruling{Merit: match.Wrong}}}
	if got := rulingOn(remarks); got != nil {
		t.Errorf("got %+v", got)
	}
}
