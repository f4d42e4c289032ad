package stress

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/variant"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// A Result is what stress found. Its JSON names are public.
type Result struct {
	diagnose.Summary
	// Verdict is measured or inconclusive.
	Verdict report.Verdict `json:"verdict"`
	// Trials is the number that each variant of a fixture was to get.
	Trials   int       `json:"trials"`
	Variants []Outcome `json:"variants"`
	// NeverCaught names the fixtures on whose variants nothing was spent.
	NeverCaught []string `json:"never_caught"`
	// Saved names the new fixtures.
	Saved []string `json:"saved"`

	// stopped is why the calls ended early, and gaps say what else is missing.
	stopped error
	gaps    []string
}

// A Status says how far a variant got.
type Status string

// The statuses.
const (
	Measured Status = "measured"
	// Unreached is for a variant that the reviewer would not have seen.
	Unreached Status = "unreached"
	// Unmeasured is for one of which no fixture has answers on both sides.
	Unmeasured Status = "unmeasured"
)

// An Outcome is how one variant fared.
type Outcome struct {
	Name   string       `json:"name"`
	Kind   variant.Kind `json:"kind"`
	What   string       `json:"description"`
	Status Status       `json:"status"`
	// Note says why it did not reach the reviewer, or may not have.
	Note string `json:"note,omitempty"`
	// Fixtures counts those that were compared.
	Fixtures int `json:"fixtures"`
	// Effect is nil unless Status is Measured.
	*Effect
	Lost []Loss `json:"lost"`
}

// An Effect is a variant's recall, against that of the same fixtures unchanged.
type Effect struct {
	Before report.Rate `json:"before"`
	After  report.Rate `json:"after"`
	// Delta is negative for a loss. Low and High bound its paired 95% interval, which
	// holds for this variant alone.
	Delta float64 `json:"delta"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Proven says that there is a loss, allowing for all the variants.
	Proven bool `json:"proven"`
	// Invalid counts the variant's unusable answers, which are misses.
	Invalid int `json:"invalid"`
}

// A Loss is a defect that was mostly caught unchanged and mostly missed in a
// variant. By itself it may be chance.
type Loss struct {
	Fixture string `json:"fixture"`
	Entry   string `json:"entry"`
	Before  Count  `json:"before"`
	After   Count  `json:"after"`
	// Why says what came closest in the variant, and why it did not count.
	Why string `json:"why"`

	variant *trial.Sample
	index   int
}

// A Count says in how many trials a defect was caught.
type Count struct {
	Caught int `json:"caught"`
	Trials int `json:"trials"`
}

func countOf(s *trial.Sample, entry int) Count {
	return Count{s.Tally.MustFlag[entry].Caught.Trials, len(s.Tally.Trials)}
}

func (c Count) share() float64 { return float64(c.Caught) / float64(c.Trials) }

// String returns "1/4".
func (c Count) String() string { return fmt.Sprintf("%d/%d", c.Caught, c.Trials) }

// Conclusive reports whether every variant that could be tried was measured.
func (r *Result) Conclusive() bool { return r.Verdict == report.Measured }

// usable reports whether a sample has trials that can be compared.
func usable(s *trial.Sample) bool { return len(s.Tally.Trials) > 0 && s.Unjudged == "" }

func (p *plan) result(stopped error) *Result {
	r := &Result{Trials: p.trials, NeverCaught: []string{}, Saved: []string{}, stopped: stopped}
	r.Notes = p.notes
	for i := range p.arms {
		r.Variants = append(r.Variants, p.outcome(i))
	}
	for _, s := range p.subjects {
		if !s.caught() && usable(s.screen) && (stopped == nil || len(s.screen.Tally.Trials) == screenTrials) {
			r.NeverCaught = append(r.NeverCaught, s.screen.Fixture.Name)
		}
	}
	if gap := p.unanswered(); gap != "" {
		r.gaps = append(r.gaps, gap)
	}
	return r
}

// unanswered tells of the samples that errors left with no trial, or returns "".
func (p *plan) unanswered() string {
	var names []string
	var cause string
	check := func(s *trial.Sample, name string) {
		if why := cmp.Or(s.Unjudged, s.Error); !usable(s) && why != "" {
			names, cause = append(names, name), cmp.Or(cause, why)
		}
	}
	for _, s := range p.subjects {
		name := s.screen.Fixture.Name
		check(s.screen, name)
		check(s.control, name)
		for i, v := range s.variants {
			if v != nil {
				check(v, p.arms[i].Name+" of "+name)
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	cause = plain.Clip(p.session.Suite.Secrets.Text(cause), 400)
	return fmt.Sprintf("there is no answer for %s: %s", plain.List(names, 4), cause)
}

func (p *plan) outcome(i int) Outcome {
	a := p.arms[i]
	o := Outcome{Name: a.Name, Kind: a.Kind, What: a.What, Status: Unmeasured, Note: a.note(false), Lost: []Loss{}}
	if a.fit == 0 {
		o.Status = Unreached
		return o
	}
	var pairs []gate.Fixture
	invalid := 0
	for _, s := range p.subjects {
		v := s.variants[i]
		if v == nil || !usable(v) || !usable(s.control) {
			continue
		}
		pair := gate.Fixture{Name: v.Fixture.Name, Before: s.control.Tally.Trials, After: v.Tally.Trials}
		for _, e := range v.Fixture.MustFlag {
			pair.Expectations = append(pair.Expectations, gate.Expectation{ID: e.ID, KnownMiss: e.KnownMiss})
		}
		pairs, invalid = append(pairs, pair), invalid+v.Tally.Invalid.Trials
		o.Lost = append(o.Lost, losses(s.control, v)...)
	}
	for _, row := range gate.Compare(pairs, p.alarm()) {
		if row.Metric != gate.Recall || row.Scope != gate.ScopeSuite {
			continue
		}
		o.Status, o.Fixtures = Measured, len(pairs)
		o.Effect = &Effect{
			Before: report.Rate(row.Before), After: report.Rate(row.After),
			Delta: row.Delta, Low: row.Low, High: row.High, Invalid: invalid,
			// This row alone is tested, and only for a loss, where P is two-sided.
			Proven: row.Delta < 0 && row.P/2 <= p.alarm(),
		}
		o.Note = a.note(o.Proven)
	}
	return o
}

// note says where the variant did not reach the reviewer, or may not have. A proven
// loss shows that it did.
func (a *arm) note(proven bool) string {
	if a.blocked != "" {
		return a.blocked
	}
	var parts []string
	for _, why := range slices.Sorted(maps.Keys(a.unfit)) {
		names := a.unfit[why]
		count := plain.Count(len(names), "fixture")
		parts = append(parts, fmt.Sprintf("left out %s where %s: %s", count, why, plain.List(names, 3)))
	}
	if a.fit > 0 && a.doubt != "" && !proven {
		parts = append(parts, a.doubt)
	}
	return strings.Join(parts, "; ")
}

func losses(control, v *trial.Sample) (lost []Loss) {
	for i, e := range v.Fixture.MustFlag {
		before, after := countOf(control, i), countOf(v, i)
		if !e.KnownMiss && before.share() > 0.5 && after.share() < 0.5 && before.share()-after.share() >= 0.5 {
			lost = append(lost, Loss{
				Fixture: v.Fixture.Name, Entry: e.ID, Before: before, After: after, Why: whyMissed(v, i),
				variant: v, index: i,
			})
		}
	}
	return lost
}

func whyMissed(v *trial.Sample, entry int) string {
	switch missed := v.Tally.MustFlag[entry].Missed; {
	case missed.Trials == 0:
		return "the answer was invalid: " + v.Tally.Invalid.Why
	case missed.Finding != nil:
		return "closest was " + report.Quote(missed.Finding) + ", but " + missed.Why
	default:
		return missed.Why
	}
}
