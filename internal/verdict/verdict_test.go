package verdict

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
)

// trials describes a fixture's trials on each side, a letter for each: c caught its
// defect, m missed it, i was an invalid answer and e an error.
type trials struct{ before, after string }

func tallyOf(letters string) *score.Tally {
	tally := &score.Tally{}
	for i, letter := range strings.ReplaceAll(letters, "e", "") {
		o := score.Outcome{Result: match.Result{MustFlag: []match.Catch{{Caught: letter == 'c', Finding: -1}}}}
		if letter == 'i' {
			o.Invalid = "the answer is empty"
		}
		tally.Add(i+1, 1, &o)
	}
	return tally
}

// evidenceOf makes fixtures f0, f1 and so on, each with one defect of category "sql".
func evidenceOf(cfg *config.Config, all ...trials) *Evidence {
	var cases []*Case
	var fixtures []*fixture.Fixture
	for i, t := range all {
		f := &fixture.Fixture{Name: fmt.Sprintf("f%d", i)}
		f.MustFlag = []fixture.Entry{{ID: "1", Category: "sql"}}
		c := &Case{Fixture: f, After: &score.Tally{}}
		if t.before != "" {
			c.Before = tallyOf(t.before)
		}
		cases, fixtures = append(cases, c), append(fixtures, f)
	}
	e := New(cases, fixtures, cfg, 0)
	for i, t := range all {
		c := cases[i]
		c.After, c.Errors = tallyOf(t.after), strings.Count(t.after, "e")
		c.Lost = strings.HasSuffix(t.after, "e")
		c.Spent = c.Lost
	}
	return e
}

const always = "cccccccccc"

func TestJudge(t *testing.T) {
	steady := trials{always, "cc"}
	for name, c := range map[string]struct {
		fixtures []trials
		status   Status
		config   func(*config.Config)
		want     report.Verdict
		headline string
		failed   string
	}{
		"strict, caught": {fixtures: []trials{{"", "c"}}, want: report.Pass, headline: "1 fixture passed"},
		"strict, missed": {fixtures: []trials{{"", "c"}, {"", "cm"}}, want: report.Fail,
			headline: "1 of 2 fixtures failed", failed: "f1"},
		"strict, invalid": {fixtures: []trials{{"", "i"}}, want: report.Fail, headline: "failed: f0", failed: "f0"},
		"strict, relaxed": {
			fixtures: []trials{{"", "cm"}}, config: func(c *config.Config) { c.MinPassRate = 0.5 },
			want: report.Pass, headline: "passed",
		},
		"unchanged": {fixtures: []trials{steady, steady}, want: report.Pass,
			headline: "no regression in 2 fixtures"},
		"flaky both times": {fixtures: []trials{steady, {"cmcmcmcmcm", "mc"}}, want: report.Pass,
			headline: "no regression"},
		"one went blind": {
			fixtures: []trials{steady, steady, {always, "mmmmmmmm"}},
			want:     report.Fail, headline: "f2: recall fell from 100%", failed: "f2",
		},
		"a loss outside the scopes": {
			fixtures: append(slices.Repeat([]trials{{"cmcmcmcmcm", "cc"}}, 9), trials{always, strings.Repeat("m", 20)}),
			config:   func(c *config.Config) { c.Gate.Scopes = []string{"suite"} },
			want:     report.Pass, headline: "no regression",
		},
		"under a floor": {
			fixtures: []trials{{"mmmmmmmmmm", strings.Repeat("m", 20)}},
			config:   func(c *config.Config) { c.Gate.MinRecall = map[string]float64{"sql": 0.8} },
			want:     report.Fail, headline: "under its floor of 80%", failed: "f0",
		},
		"no answer": {fixtures: []trials{steady, {always, "eee"}}, want: report.Inconclusive,
			headline: "no answer for 1 of 2"},
		"too many errors": {fixtures: []trials{{always, "ecc"}, {always, "ecc"}}, want: report.Inconclusive,
			headline: "over 25%"},
		"stopped on a suspect": {
			fixtures: []trials{steady, {always, "mm"}}, status: Status{Stopped: "the budget is spent"},
			want: report.Inconclusive, headline: "stopped: the budget is spent",
		},
		"stopped when settled": {fixtures: []trials{steady}, status: Status{Stopped: "interrupted"}, want: report.Pass,
			headline: "no regression"},
		"a failure outranks a gap": {
			fixtures: []trials{{always, "eee"}, {always, "mmmmmmmm"}}, want: report.Fail, headline: "recall fell",
			failed: "f1",
		},
		"a shard judges nothing": {
			fixtures: []trials{{always, "mm"}}, status: Status{Shard: "1/2"}, want: report.Pass, headline: "shard 1/2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := config.Defaults(".")
			if c.config != nil {
				c.config(cfg)
			}
			r := &report.Report{}
			evidenceOf(cfg, c.fixtures...).Judge(r, c.status)
			var failed []string
			for _, f := range r.Fixtures {
				if f.Status == report.Failed {
					failed = append(failed, f.Name)
				}
			}
			if r.Verdict != c.want || !strings.Contains(r.Headlines[0], c.headline) ||
				strings.Join(failed, " ") != c.failed {
				t.Errorf("got %s %q, with %v failed", r.Verdict, r.Headlines, failed)
			}
		})
	}
}

func TestWant(t *testing.T) {
	for name, c := range map[string]struct {
		fixtures []trials
		want     []int
	}{
		"nothing is suspected": {[]trials{{always, "cc"}, {always, "cc"}}, nil},
		"only the suspect": {[]trials{{always, "cc"}, {always, "cc"}, {always, "cc"}, {always, "mm"}},
			[]int{2, 2, 2, 4}},
		"never without baseline": {[]trials{{"", "m"}}, nil},
	} {
		if got, _ := evidenceOf(config.Defaults("."), c.fixtures...).Want(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
