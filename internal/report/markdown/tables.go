package markdown

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

const listedRows = 12

func row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |" }

// table writes the header, of which the first few columns hold words and the rest
// figures, and as many rows as fit.
func table[T any](p *page, words int, header []string, items []T, cells func(T) []string) {
	rule := slices.Concat(slices.Repeat([]string{"---"}, words), slices.Repeat([]string{"--:"}, len(header)-words))
	p.block("%s\n%s", row(header...), row(rule...))
	if left := fit(p, items, listedRows+1, func(item T) string { return row(cells(item)...) }); left > 0 {
		p.WriteString(row(more(left)) + "\n")
	}
}

func title(scope gate.Scope, group string) string {
	if scope == gate.ScopeSuite {
		return "**all**"
	}
	return name((&report.Group{Scope: scope, Name: group}).Title())
}

// mark follows a figure that is proven to differ.
func mark(better bool) string {
	if better {
		return " 🟢 better"
	}
	return " 🔴 worse"
}

// groups gives the recall of the suite, then of the categories and tags: first
// those in a headline, then the other proven shifts, then those that moved most,
// then the weakest.
func groups(p *page, r *report.Report) {
	all := *r.Suite()
	if all.Recall.Total == 0 {
		return
	}
	type key struct {
		scope gate.Scope
		name  string
	}
	marks, ranks := map[key]string{}, map[key]float64{}
	for _, s := range slices.Concat(r.Gains, r.Ungated, r.Regressions) {
		if k := (key{s.Scope, s.Name}); s.Metric == gate.Recall {
			marks[k], ranks[k] = mark(s.After > s.Before), 1
			if s.Headline {
				ranks[k] = 2
			}
		}
	}
	moved := func(g report.Group) float64 {
		if g.Before.Total == 0 {
			return 0
		}
		return g.Recall.Value - g.Before.Value
	}
	weight := func(g report.Group) float64 { return ranks[key{g.Scope, g.Name}] + math.Abs(moved(g)) }
	unlisted := func(g report.Group) bool { return g.Scope == gate.ScopeSuite || g.Recall.Total == 0 }
	rows := slices.DeleteFunc(slices.Clone(r.Groups), unlisted)
	slices.SortStableFunc(rows, func(a, b report.Group) int {
		weakestFirst := cmp.Compare(a.Recall.Value, b.Recall.Value)
		return cmp.Or(cmp.Compare(weight(b), weight(a)), weakestFirst, b.Fixtures-a.Fixtures)
	})

	header := []string{"Recall", "Fixtures", "Baseline", "This run", "Points"}
	if all.Before.Total == 0 {
		header = []string{"Recall", "Fixtures", "This run"}
	}
	table(p, 1, header, slices.Insert(rows, 0, all), func(g report.Group) []string {
		cells := []string{title(g.Scope, g.Name), strconv.Itoa(g.Fixtures)}
		switch {
		case all.Before.Total == 0:
			return append(cells, g.Recall.String())
		case g.Before.Total == 0:
			return append(cells, "-", g.Recall.String(), "-")
		}
		return append(cells, g.Before.String(), g.Recall.String(), report.Points(moved(g))+marks[key{g.Scope, g.Name}])
	})
}

// differences gives the rows of a comparison: the suite's, the proven ones, and
// then the recall of the other categories and tags.
func differences(p *page, r *report.Report) {
	rows := r.ShownDifferences()
	if len(rows) == 0 {
		return
	}
	weight := func(d report.Difference) float64 {
		switch {
		case d.Scope == gate.ScopeSuite:
			return math.Inf(1)
		case d.Proven:
			return 1 + math.Abs(d.Delta)
		}
		return math.Abs(d.Delta)
	}
	slices.SortStableFunc(rows, func(a, b report.Difference) int { return cmp.Compare(weight(b), weight(a)) })
	header := []string{"Measure", "Of", "A", "B", "Points", "95% interval"}
	table(p, 2, header, rows, func(d report.Difference) []string {
		points := report.Points(d.Delta)
		if d.Proven {
			points += mark(d.Better())
		}
		return []string{
			d.Measure(), title(d.Scope, strings.TrimSpace(d.Name+" "+d.Entry)),
			d.BeforeRate.String(), d.AfterRate.String(), points, report.Points(d.Low) + " to " + report.Points(d.High),
		}
	})
}

// sides says who A and B are, and what each took.
func sides(p *page, r *report.Report) {
	calls := func(run *report.Run) string {
		c := run.Calls
		return fmt.Sprintf("%d made, %d replayed, %s", c.Made, c.Cached, plain.Count(c.Errors, "error"))
	}
	figures := slices.Concat(
		[]report.Figure{{Name: "reviewer", A: name(r.Other.Reviewer.String()), B: name(r.Reviewer.String())}},
		r.SideBySide(),
		[]report.Figure{{Name: "calls", A: calls(r.Other), B: calls(&r.Run)}})
	table(p, 1, []string{"", "A", "B"}, figures, func(f report.Figure) []string { return []string{f.Name, f.A, f.B} })
}
