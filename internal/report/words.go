package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// This file holds the phrases that the renderings share. None is escaped.

// String returns "60% (18/30)", or "-" for no chances. Where some fixtures had more
// trials than others, the count is that of an average trial, as in "44% (4.4/10)", so
// that it always agrees with the percentage.
func (r Rate) String() string {
	if r.Total == 0 {
		return "-"
	}
	percent := plain.Percent(r.Value)
	if !r.Weighted() || r.Units == 0 {
		return fmt.Sprintf("%s (%d/%d)", percent, r.Count, r.Total)
	}
	units, count := float64(r.Units), 0.0
	for scale := 1.0; scale <= 1000; scale *= 10 {
		count = math.Round(r.Value*units*scale) / scale
		if plain.Percent(count/units) == percent {
			break
		}
	}
	return fmt.Sprintf("%s (%s/%d)", percent, strconv.FormatFloat(count, 'f', -1, 64), r.Units)
}

// Weighted reports whether the percentage is not that of the counts, since some
// fixtures had more trials than others.
func (r Rate) Weighted() bool {
	return r.Total > 0 && plain.Percent(r.Value) != plain.Percent(float64(r.Count)/float64(r.Total))
}

// Interval returns "42% to 75%".
func (r Rate) Interval() string { return plain.Percent(r.Low) + " to " + plain.Percent(r.High) }

// Intervals gives those of a shift's two rates.
func (s *Shift) Intervals() string {
	return fmt.Sprintf("95%% intervals: %s before, %s now", s.BeforeRate.Interval(), s.AfterRate.Interval())
}

// Points returns a difference of shares as signed percentage points.
func Points(delta float64) string {
	if points := int(math.Round(100 * delta)); points != 0 {
		return fmt.Sprintf("%+d", points)
	}
	return "0"
}

// Quote returns a finding on one line: place, severity, category and message.
func Quote(f *review.Finding) string {
	labels := strings.Join(given(f.Severity.String(), f.Category), ", ")
	if labels != "" {
		labels = "[" + labels + "]"
	}
	return strings.Join(given(match.PlaceOf(*f).String(), labels, `"`+plain.Clip(f.Message, 240)+`"`), " ")
}

func given(parts ...string) []string {
	return slices.DeleteFunc(parts, func(s string) bool { return s == "" })
}

// A Fact is a labelled line below a problem's summary.
type Fact struct{ Label, Text string }

// Facts returns what p has beside its summary, in reading order.
func (p *Problem) Facts() []Fact {
	var facts []Fact
	add := func(label, text string) {
		if text != "" {
			facts = append(facts, Fact{label, text})
		}
	}
	quote := func(label string, f *review.Finding) {
		if f != nil {
			add(label, Quote(f))
		}
	}
	add("expected", p.Expected)
	quote("used to say", p.Before)
	quote("closest", p.Closest)
	quote("said", p.Said)
	add("why", p.Why)
	if p.AtPlace > 0 {
		add("in doubt", fmt.Sprintf("%d of the misses had a comment at the right place", p.AtPlace))
	}
	return facts
}

// Explain returns all of a fixture's problems as plain, safe lines.
func (f *Fixture) Explain() string {
	var lines []string
	for _, p := range f.Problems {
		lines = append(lines, plain.Line(p.Summary))
		for _, fact := range p.Facts() {
			lines = append(lines, "  "+fact.Label+": "+plain.Line(fact.Text))
		}
	}
	return strings.Join(lines, "\n")
}

// Spending says in one line what the run took. It always says what was replayed.
func (r *Run) Spending() string {
	parts := []string{
		plain.Count(r.Calls.Made, "call") + " made",
		plain.Count(r.Calls.Cached, "answer") + " replayed",
		plain.Count(r.Calls.Errors, "error"),
	}
	if r.Calls.Control > 0 {
		parts[0] += fmt.Sprintf(" (%d to the baseline's reviewer)", r.Calls.Control)
	}
	if r.Calls.Judge > 0 {
		parts = append(parts, plain.Count(r.Calls.Judge, "judge call"))
	}
	return strings.Join(given(strings.Join(parts, ", "), Consumption(r.Usage), r.Latency.String()), "; ")
}

// Consumption returns tokens and cost, or "" if neither was reported.
func Consumption(u call.Usage) string {
	var parts []string
	if u.Input+u.Output > 0 {
		parts = append(parts, fmt.Sprintf("%s tokens in, %s out", thousands(u.Input), thousands(u.Output)))
	}
	if u.Cost > 0 {
		parts = append(parts, Dollars(u.Cost))
	}
	return strings.Join(parts, ", ")
}

// Dollars shows small sums with enough places to tell them apart.
func Dollars(cost float64) string {
	if cost < 0.1 {
		return fmt.Sprintf("$%.4f", cost)
	}
	return fmt.Sprintf("$%.2f", cost)
}

func (l Latency) String() string {
	return fmt.Sprintf("latency %s median, %s p95", duration(l.Median), duration(l.P95))
}

func duration(millis int) string {
	if millis < 1000 {
		return fmt.Sprintf("%dms", millis)
	}
	return (time.Duration(millis) * time.Millisecond).Round(100 * time.Millisecond).String()
}

func thousands(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// PrecisionLine gives the suite's precision as a range, or "" with no findings.
func (r *Report) PrecisionLine() string {
	g := r.Suite()
	low, high, ok := g.Precision()
	switch {
	case !ok:
		return ""
	case g.Findings.Unlabelled == 0:
		return fmt.Sprintf("Precision %s of %s.", plain.Percent(low), plain.Count(g.Findings.Total(), "finding"))
	case r.Precision != nil:
		return r.Precision.line(g.Findings.Total())
	}
	return fmt.Sprintf("Precision %s to %s of %s, with the %d unlabelled counted against and for.",
		plain.Percent(low), plain.Percent(high), plain.Count(g.Findings.Total(), "finding"), g.Findings.Unlabelled)
}

func (p *Precision) line(findings int) string {
	figure, rest := plain.Percent(p.Value), ""
	if p.Unsorted > 0 {
		figure += " to " + plain.Percent(p.Value+float64(p.Unsorted)/float64(findings))
		rest = fmt.Sprintf(", and left %d unsorted", p.Unsorted)
	}
	return fmt.Sprintf("Precision %s of %s, model-labelled: "+
		"of the unlabelled ones, the judge found %d right, %s and %d wrong%s.",
		figure, plain.Count(findings, "finding"), p.Right, plain.Count(p.Nit, "nit"), p.Wrong, rest)
}

// GuessLine gives the range of the suite's recall that guesses leave, or "" if there are none.
func (r *Report) GuessLine() string {
	g := r.Suite()
	if g.Guessed == nil {
		return ""
	}
	return fmt.Sprintf("Recall could be from %s to %s, since %d of its %d verdicts are guesses. "+
		"A judge or reviewtest label settles them.",
		plain.Percent(g.Guessed.Low), plain.Percent(g.Guessed.High), g.Guessed.Count, g.Recall.Total)
}

// Headlined returns the shifts that tell a cause each.
func Headlined(shifts []Shift) []Shift {
	return slices.DeleteFunc(slices.Clone(shifts), func(s Shift) bool { return !s.Headline })
}

// String returns the label, with the name and the reported models where they add
// something.
func (r Reviewer) String() string {
	text := plain.Clip(r.Label, 100)
	if r.Name != "default" {
		text = r.Name + ", " + text
	}
	if len(r.Models) > 1 || len(r.Models) == 1 && !strings.HasSuffix(r.Label, r.Models[0]) {
		text += " (reported as " + plain.List(r.Models, 3) + ")"
	}
	return text
}

// Score returns " (caught 2 of 3)" for a fixture that missed something, and
// otherwise "".
func (f *Fixture) Score() string {
	caught, known := 0, ""
	for _, d := range f.MustFlag {
		caught += d.Caught
		if d.KnownMiss && d.Caught < f.Trials {
			known = ", known miss"
		}
	}
	if chances := len(f.MustFlag) * f.Trials; caught < chances {
		return fmt.Sprintf(" (caught %d of %d%s)", caught, chances, known)
	}
	return ""
}

// Title returns "security", "#python" for a tag, or "all".
func (g *Group) Title() string { return title(g.Scope, g.Name) }

func title(scope gate.Scope, name string) string {
	switch scope {
	case gate.ScopeSuite:
		return "all"
	case gate.ScopeTag:
		return "#" + name
	}
	return name
}

var noisyReviews = map[gate.NoiseKind]string{
	gate.NoiseCleanComments: "reviews with far more comments on a clean change",
	gate.NoiseExtraComments: "reviews with far more comments",
	gate.NoiseForbidden:     "reviews with a forbidden finding",
	gate.NoiseOverLimit:     "reviews over max_total_comments",
	gate.NoiseClean:         "reviews with comments on a clean change",
	gate.NoiseBuried:        "reviews that bury the defect in unlabelled findings",
}

// Faults names the reviews that a shift finds fault with. It is "" for one in recall.
func (s *Shift) Faults() string {
	switch s.Metric {
	case gate.Invalid:
		return "invalid answers"
	case gate.Misplaced:
		return "reviews with a misplaced catch"
	}
	return noisyReviews[s.Noise]
}

// Measure names in a word or two what a shift is in.
func (s *Shift) Measure() string {
	switch s.Noise {
	case gate.NoiseForbidden:
		return "forbidden"
	case gate.NoiseOverLimit:
		return "too many comments"
	case gate.NoiseClean:
		return "noise on clean"
	case gate.NoiseBuried:
		return "burying"
	case gate.NoiseCleanComments:
		return "many on clean"
	case gate.NoiseExtraComments:
		return "many extra"
	}
	return string(s.Metric)
}
