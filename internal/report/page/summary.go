package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/report"
)

// The types of this package are the page's data, as script/types.js describes it. They
// are no public format.

// trendRuns is how many of the latest runs are drawn.
const trendRuns = 100

// The sides whose answers a fixture may have, as indexes.
const (
	before = iota
	after
	control
	sideCount
)

// A summary is all that the overview shows.
type summary struct {
	Verdict   report.Verdict    `json:"verdict"`
	Headlines []string          `json:"headlines"`
	Sides     [sideCount]string `json:"sides"`
	// Runs holds one run, or the two of a comparison.
	Runs []run `json:"runs"`

	Regressions []shift        `json:"regressions,omitempty"`
	Gains       []shift        `json:"gains,omitempty"`
	Ungated     []shift        `json:"ungated,omitempty"`
	Suspicions  []shift        `json:"suspicions,omitempty"`
	Upstream    []shift        `json:"upstream,omitempty"`
	Floors      []report.Floor `json:"floors,omitempty"`
	Differences []difference   `json:"differences,omitempty"`
	Margin      *report.Margin `json:"margin,omitempty"`
	Groups      []group        `json:"groups"`
	// Precision is its lower and upper bound, and Figures are a comparison's.
	Precision []float64   `json:"precision,omitempty"`
	Figures   [][3]string `json:"figures,omitempty"`
	// Sorted is the precision once the judge has sorted the unlabelled findings.
	Sorted *report.Precision `json:"sorted,omitempty"`

	Errors   []cause         `json:"errors,omitempty"`
	Changes  []string        `json:"changes,omitempty"`
	Edits    []file          `json:"edits,omitempty"`
	Notes    []string        `json:"notes,omitempty"`
	Next     []report.Step   `json:"next,omitempty"`
	Against  *report.Against `json:"against,omitempty"`
	Trend    []point         `json:"trend,omitempty"`
	Fixtures []row           `json:"fixtures"`
}

type run struct {
	Reviewer string         `json:"reviewer"`
	Spending string         `json:"spending"`
	Log      string         `json:"log"`
	Calls    report.Calls   `json:"calls"`
	Review   call.Usage     `json:"review"`
	Latency  report.Latency `json:"latency"`
}

// A cause is why some fixtures have no result.
type cause struct {
	Text     string   `json:"text"`
	Fixtures []string `json:"fixtures"`
}

type point struct {
	Finished time.Time `json:"finished"`
	Verdict  string    `json:"verdict"`
	Recall   *float64  `json:"recall,omitempty"`
	Noise    float64   `json:"noise"`
	Cost     float64   `json:"cost"`
	Millis   int       `json:"ms"`
	Changes  []string  `json:"changes,omitempty"`
}

// A row is a fixture's line in the grid.
type row struct {
	Name       string   `json:"name"`
	Status     string   `json:"status"`
	Categories []string `json:"categories,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	// Marks holds a mark for each trial of each side.
	Marks [sideCount]string `json:"marks"`
	// Recall is before and after, and nil where there was nothing to catch.
	Recall [2]*float64 `json:"recall"`
}

func summaryOf(r *report.Report, edits []file, rows []row) summary {
	s := summary{
		Verdict: r.Verdict, Headlines: headlines(r),
		Sides:       [sideCount]string{r.Sides().Before, r.Sides().After, "control"},
		Regressions: each(r.Regressions, shiftOf), Gains: each(r.Gains, shiftOf), Ungated: each(r.Ungated, shiftOf),
		Suspicions: each(r.Suspicions, shiftOf), Upstream: each(r.Upstream, shiftOf),
		Differences: each(r.ShownDifferences(), differenceOf), Groups: each(r.Groups, groupOf),
		Floors: r.Floors, Margin: r.Margin, Errors: causesOf(r), Changes: r.Changes, Edits: edits,
		Notes: r.Notes, Next: r.Next, Against: r.Against, Sorted: r.Precision, Fixtures: rows,
	}
	for _, side := range []*report.Run{r.Other, &r.Run} {
		if side != nil {
			s.Runs = append(s.Runs, run{
				side.Reviewer.String(), side.Spending(), side.Log, side.Calls, side.Review, side.Latency,
			})
		}
	}
	if r.Other != nil {
		for _, f := range r.SideBySide() {
			s.Figures = append(s.Figures, [3]string{f.Name, f.A, f.B})
		}
	}
	if low, high, ok := r.Suite().Precision(); ok {
		s.Precision = []float64{low, high}
	}
	if r.History != nil {
		history := r.History()
		for _, p := range history[max(0, len(history)-trendRuns):] {
			s.Trend = append(s.Trend, point{p.Finished, p.Verdict, p.Recall, p.Noise, p.Cost, p.Millis, p.Changes})
		}
	}
	return s
}

func each[From, To any](items []From, convert func(*From) To) []To {
	converted := make([]To, len(items))
	for i := range items {
		converted[i] = convert(&items[i])
	}
	return converted
}

// causesOf returns the errors that left fixtures without a result, the commonest first.
func causesOf(r *report.Report) []cause {
	var causes []cause
	_, errored := r.Troubles()
	for _, t := range errored {
		if f := t.Fixture; !f.Undecided && len(f.Problems) > 0 {
			text := cmp.Or(f.Problems[0].Why, f.Problems[0].Summary)
			causes = append(causes, cause{clip(text, mostLine), t.Names})
		}
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return len(b.Fixtures) - len(a.Fixtures) })
	return causes
}

// statusOf tells apart what the public statuses do not.
func statusOf(f *report.Fixture) string {
	switch {
	case f.Undecided:
		return "undecided"
	case f.Draft:
		return "draft"
	}
	return string(f.Status)
}

func rowOf(f *report.Fixture, d *detail) row {
	r := row{Name: f.Name, Status: statusOf(f), Tags: slices.Clone(f.Tags)}
	var caught [2]int
	for _, defect := range f.MustFlag {
		if defect.Category != "" {
			r.Categories = append(r.Categories, defect.Category)
		}
		r.Tags = append(r.Tags, defect.Tags...)
		caught[after] += defect.Caught
		if defect.Before != nil {
			caught[before] += *defect.Before
		}
	}
	slices.Sort(r.Categories)
	slices.Sort(r.Tags)
	r.Categories, r.Tags = slices.Compact(r.Categories), slices.Compact(r.Tags)
	for side, trials := range [2]int{f.BeforeTrials, f.Trials} {
		if chances := trials * len(f.MustFlag); chances > 0 {
			r.Recall[side] = new(float64(caught[side]) / float64(chances))
		}
	}
	for side, trials := range d.Trials {
		var marks strings.Builder
		for _, t := range trials {
			marks.WriteString(string(d.Answers[t.Answer].Mark))
		}
		r.Marks[side] = marks.String()
	}
	return r
}
