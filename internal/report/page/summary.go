package page

import (
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
)

// The types here and in detail.go are the page's data, as script/types.js
// describes it. They are no public format.

// trendRuns is how many of the latest runs are drawn.
const trendRuns = 100

// A summary is all that the overview shows.
type summary struct {
	*report.Report
	// These three take the place of the Report's.
	Headlines   []string     `json:"headlines"`
	Fixtures    []row        `json:"fixtures"`
	Differences []difference `json:"differences,omitempty"`

	Sides     [2]string `json:"sides"`
	Runs      []run     `json:"runs"`
	Precision []float64 `json:"precision,omitempty"`
	Trend     []point   `json:"trend,omitempty"`
}

// A run is a report.Run in words.
type run struct {
	Reviewer string `json:"reviewer"`
	Spending string `json:"spending"`
	Log      string `json:"log"`
}

type difference struct {
	report.Difference
	Measure string `json:"measure"`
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
	Name       string        `json:"name"`
	Status     report.Status `json:"status"`
	Categories []string      `json:"categories,omitempty"`
	Tags       []string      `json:"tags,omitempty"`
	// Marks holds a mark for each trial, before and after.
	Marks [2]string `json:"marks"`
	// Recall is before and after, and nil where there was nothing to catch.
	Recall [2]*float64 `json:"recall"`
}

func summaryOf(r *report.Report, rows []row) summary {
	s := summary{Report: r, Headlines: headlines(r), Fixtures: rows, Sides: [2]string{r.Sides().Before, r.Sides().After}}
	for _, side := range []*report.Run{r.Other, &r.Run} {
		if side != nil {
			s.Runs = append(s.Runs, run{side.Reviewer.String(), side.Spending(), side.Log})
		}
	}
	if low, high, ok := r.Suite().Precision(); ok {
		s.Precision = []float64{low, high}
	}
	for _, d := range r.Differences {
		if d.Proven || d.Scope == gate.ScopeSuite || d.Scope != gate.ScopeFixture && d.Metric == gate.Recall {
			s.Differences = append(s.Differences, difference{d, d.Measure()})
		}
	}
	if r.History != nil {
		history := r.History()
		for _, p := range history[max(0, len(history)-trendRuns):] {
			s.Trend = append(s.Trend, point{p.Finished, p.Verdict, p.Recall, p.Noise, p.Cost, p.Millis, p.Changes})
		}
	}
	return s
}

func rowOf(f *report.Fixture, d *detail) row {
	r := row{Name: f.Name, Status: f.Status, Tags: slices.Clone(f.Tags)}
	var caught [2]int
	for _, defect := range f.MustFlag {
		if defect.Category != "" {
			r.Categories = append(r.Categories, defect.Category)
		}
		r.Tags = append(r.Tags, defect.Tags...)
		if caught[1] += defect.Caught; defect.Before != nil {
			caught[0] += *defect.Before
		}
	}
	slices.Sort(r.Categories)
	slices.Sort(r.Tags)
	r.Categories, r.Tags = slices.Compact(r.Categories), slices.Compact(r.Tags)
	for side, trials := range [2]int{f.BeforeTrials, f.Trials} {
		if chances := trials * len(f.MustFlag); chances > 0 {
			r.Recall[side] = new(float64(caught[side]) / float64(chances))
		}
		var marks strings.Builder
		for _, t := range d.Trials[side] {
			marks.WriteString(string(d.Answers[t.Answer].Mark))
		}
		r.Marks[side] = marks.String()
	}
	return r
}
