package run

import (
	"context"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// An Estimate is what run or baseline would spend. Its JSON names are public.
type Estimate struct {
	Version  int `json:"version"`
	Fixtures int `json:"fixtures"`
	// Calls, Cached and MostCalls are those of a Forecast.
	Calls     int `json:"estimated_calls"`
	Cached    int `json:"cached"`
	MostCalls int `json:"most_calls"`
	// Cost is that of Calls in dollars, or nil if no price is known.
	Cost *float64 `json:"estimated_cost"`
	// Names and Groups let a test runner list its tests without a call.
	Names  []string        `json:"fixture_names"`
	Groups []verdict.Guard `json:"gated_groups"`
}

// Lines says it in words.
func (e *Estimate) Lines() []string {
	lines := []string{fmt.Sprintf("%s: %s, and %s replayed.",
		plain.Count(e.Fixtures, "fixture"), plain.Count(e.Calls, "call"), plain.Count(e.Cached, "answer"))}
	if e.MostCalls > e.Calls {
		lines = append(lines, fmt.Sprintf("More only where a drop is suspected, and %d at the very most.", e.MostCalls))
	}
	if e.Cost == nil {
		return append(lines, "The cost is unknown; set price in "+config.FileName+".")
	}
	return append(lines, "The cost is about "+report.Dollars(*e.Cost)+".")
}

// DryRun says what the command "run" or "baseline" would spend. It makes no call, and
// writes nothing.
func DryRun(ctx context.Context, s *suite.Suite, command string, o Options) (*Estimate, error) {
	o.Spending.Offline = true
	ss, err := Begin(s, o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	j, err := ss.newJob(command, o)
	if err != nil {
		return nil, err
	}
	if err := j.takeOver(ctx); err != nil {
		return nil, err
	}
	f := j.series.Forecast(j.source, j.depth())
	e := &Estimate{
		Version: report.Version, Fixtures: len(j.fixtures), Names: []string{}, Groups: j.series.Evidence().Guards(),
		Calls: f.Calls, Cached: f.Cached, MostCalls: f.Most, Cost: ss.Cost(j.reviewer, f),
	}
	for _, f := range j.fixtures {
		e.Names = append(e.Names, f.Name)
	}
	return e, nil
}
