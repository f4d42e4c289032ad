package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/margin"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Compare adds to a measured r the paired differences from each case's Before, and says
// them in words. Decided is the verdict on a margin, or nil if none was asked for.
func (e *Evidence) Compare(r *report.Report, decided *report.Margin) {
	var proven []string
	for _, d := range gate.Compare(e.views(), e.settings.FalseAlarm) {
		s := e.shift(d.Shift)
		row := report.Difference{Shift: s, Delta: d.Delta, Low: d.Low, High: d.High, Proven: d.Proven}
		r.Differences = append(r.Differences, row)
		switch {
		case d.Proven && d.Better:
			r.Gains = append(r.Gains, s)
		case d.Proven:
			r.Regressions = append(r.Regressions, s)
		}
		if d.Proven && d.Headline {
			proven = append(proven, s.Summary)
		}
	}
	if decided == nil {
		r.Headlines = append(r.Headlines, overall(r, e.gated())...)
	} else {
		decideMargin(r, decided)
	}
	r.Headlines = slices.Concat(r.Headlines, categories(r), proven)
}

const noDefects = "Recall cannot be compared, since no defect has answers on both sides."

// overall tells the suite's difference in recall, so that "unproven" never reads as "equal".
func overall(r *report.Report, fixtures int) []string {
	i := slices.IndexFunc(r.Differences, func(d report.Difference) bool {
		return d.Metric == gate.Recall && d.Scope == gate.ScopeSuite
	})
	if i < 0 {
		return []string{noDefects}
	}
	d := r.Differences[i]
	lead := fmt.Sprintf("%s on these %s (95%% interval: %s).",
		difference(d.Delta), plain.Count(fixtures, "fixture"), between(d.Low, d.High))
	const ask = "Add --margin to test whether B is good enough."
	doubt := "That does not show that they are equal: B could be worse by " + points(d.Low) + "."
	switch {
	case d.Proven:
		return []string{lead}
	case d.High < 0:
		doubt = "B is probably worse, by up to " + points(d.Low) + ", though that is short of proof."
	case d.Low > 0:
		doubt = "B is probably better, though that is short of proof."
	}
	return []string{lead, doubt + " " + ask}
}

func difference(delta float64) string {
	switch {
	case report.Points(delta) == "0":
		return "B's recall is level with A's"
	case delta < 0:
		return "B's recall is " + points(delta) + " lower than A's"
	}
	return "B's recall is " + points(delta) + " higher than A's"
}

func points(share float64) string { return plain.Count(int(math.Round(100*math.Abs(share))), "point") }

func between(low, high float64) string {
	return report.Points(low) + " to " + report.Points(high) + " points"
}

// categories names those that B lost and won, or the tags if the suite has no category.
func categories(r *report.Report) (lines []string) {
	const notable = 0.05
	scope := gate.ScopeTag
	if slices.ContainsFunc(r.Differences, func(d report.Difference) bool { return d.Scope == gate.ScopeCategory }) {
		scope = gate.ScopeCategory
	}
	rows := slices.DeleteFunc(slices.Clone(r.Differences), func(d report.Difference) bool {
		return d.Metric != gate.Recall || d.Scope != scope || math.Abs(d.Delta) < notable
	})
	largestFirst := func(a, b report.Difference) int { return cmp.Compare(math.Abs(b.Delta), math.Abs(a.Delta)) }
	slices.SortStableFunc(rows, largestFirst)
	for _, verb := range []string{"lost", "won"} {
		var names []string
		for _, d := range rows {
			if d.Better() != (verb == "won") {
				continue
			}
			name := d.Name + " (" + report.Points(d.Delta)
			if !d.Proven {
				name += ", unproven"
			}
			names = append(names, name+")")
		}
		if len(names) > 0 {
			lines = append(lines, "B "+verb+" in "+plain.List(names, 5)+".")
		}
	}
	return lines
}

// A MarginTest asks whether After is no worse than Before by a margin.
type MarginTest struct {
	// Margin is a share of recall.
	Margin float64
	// StoredA and StoredB mark a side that can get no more trials.
	StoredA, StoredB bool
}

// TestMargin reads the trials so far. Want is how many each fixture should have on each
// side for the next look, or 0 if the verdict is final.
func (e *Evidence) TestMargin(test MarginTest) (result *report.Margin, want int) {
	d := margin.Decide(e.views(), margin.Settings{
		Margin: test.Margin, FirstPass: e.settings.FirstPass, MaxTrials: e.settings.MaxTrials,
		StoredA: test.StoredA, StoredB: test.StoredB,
	})
	return &report.Margin{
		Margin: test.Margin, Verdict: d.Verdict, Fixtures: d.Fixtures,
		Delta: d.Delta, Low: d.These.Low, High: d.These.High, OthersLow: d.Others.Low, OthersHigh: d.Others.High,
		NeedTrials: d.NeedTrials, NeedFixtures: d.NeedFixtures,
	}, d.Want
}

// decideMargin gives r its verdict. Its headlines so far are gaps in the measurement, which
// keep B from passing but not from failing.
func decideMargin(r *report.Report, m *report.Margin) {
	gaps, limit := r.Headlines, points(m.Margin)
	if exact := 100 * m.Margin; math.Abs(exact-math.Round(exact)) > 1e-9 {
		limit = fmt.Sprintf("%.3g points", exact)
	}
	if m.Verdict == margin.NoWorse && r.Verdict == report.Inconclusive {
		m.Verdict = margin.Undecided
	}
	var lead string
	switch m.Verdict {
	case margin.NoWorse:
		r.Verdict, lead = report.Pass, "B is no worse than A by "+limit+"."
	case margin.Worse:
		r.Verdict, lead = report.Fail, "B is worse than A by more than "+limit+"."
	default:
		r.Verdict, lead = report.Inconclusive, "It is undecided whether B is worse than A by more than "+limit+"."
		if len(gaps) == 0 && m.Fixtures > 0 {
			lead += " " + whatWouldSettle(m)
		}
	}
	r.Margin = m
	r.Headlines = slices.Concat([]string{lead}, gaps, []string{measured(m)})
}

// measured tells the difference that a margin was tested on.
func measured(m *report.Margin) string {
	if m.Fixtures == 0 {
		return noDefects
	}
	others := "for others like them, expect " + between(m.OthersLow, m.OthersHigh)
	if m.OthersLow <= -1 && m.OthersHigh >= 1 {
		others = "they are too few to tell anything of others like them"
	}
	return fmt.Sprintf("%s (90%% interval, allowing for repeated looks: %s). That is about these %s; %s.",
		difference(m.Delta), between(m.Low, m.High), plain.Count(m.Fixtures, "fixture"), others)
}

func whatWouldSettle(m *report.Margin) string {
	var ways []string
	if m.NeedTrials > 0 {
		ways = append(ways, fmt.Sprintf("%d trials a fixture (--trials %[1]d)", m.NeedTrials))
	}
	if m.NeedFixtures > 0 {
		ways = append(ways, plain.Count(m.NeedFixtures, "fixture")+" in all")
	}
	if len(ways) == 0 {
		return "The difference is too close to the margin for more trials to settle it."
	}
	return "About " + strings.Join(ways, ", or ") + ", would settle it."
}
