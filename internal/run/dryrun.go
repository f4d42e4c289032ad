package run

import (
	"cmp"
	"context"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// An Estimate is what run, baseline or compare would spend. Its JSON names are public.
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
	// Reach is set for run.
	Reach []report.Reach `json:"reach,omitempty"`

	sight *Sight
	notes []string

	// creates says what the calls would create outside this machine.
	creates []string
}

// Print says it in words.
func (e *Estimate) Print(c *console.Console) {
	if e.sight != nil && len(e.Reach) > 0 {
		c.Table(1, append([]console.Row{{Style: console.Faint, Cells: report.ReachHead}}, report.ReachRows(e.Reach)...))
		c.Say("%s", strings.Join(e.sight.Advice, " "))
		for _, step := range e.sight.Next {
			c.Gap()
			c.Say("%s:", step.Why)
			c.Command("  ", step.Command)
		}
		c.Gap()
	}
	for _, note := range e.notes {
		c.Item(console.Yellow, "note: ", note)
	}
	c.Say("%s: %s, and %s replayed.",
		plain.Count(e.Fixtures, "fixture"), plain.Count(e.Calls, "call"), plain.Count(e.Cached, "answer"))
	if e.MostCalls > e.Calls {
		c.Say("More only where the verdict is open, and %d at the very most.", e.MostCalls)
	}
	for _, line := range e.creates {
		c.Say("%s", line)
	}
	if e.Cost == nil {
		c.Say("The cost is unknown; set price in %s.", config.FileName)
	} else {
		c.Say("The cost is about %s.", report.Dollars(*e.Cost))
	}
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
	j, err := ss.newJob(ctx, command, o)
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
	e.creates = j.creates(f)
	for _, f := range j.fixtures {
		e.Names = append(e.Names, f.Name)
	}
	if j.gated() && j.depth() == Decided {
		e.sight = ss.SightOf(j.reviewer, j.series)
		e.Reach = e.sight.Groups
	}
	if j.series.control != nil {
		ss.note("the reviewer has changed, so suspects will get trials of the baseline's reviewer too")
	}
	e.notes = ss.estimateNotes()
	return e, nil
}

func (ss *Session) estimateNotes() []string {
	if ss.judge != nil {
		ss.note("the judge's calls are not counted here; expect up to about one for each new answer")
	}
	return ss.Notes()
}

func (j *job) creates(f Forecast) []string {
	return connect.Plan(withFilesListed(j.reviewer.Settings, j.reviewer.Snapshot), f.Calls)
}

// DryRunCompare is DryRun for Compare.
func DryRunCompare(ctx context.Context, s *suite.Suite, a, b string, o Options) (*Estimate, error) {
	o.Spending.Offline = true
	ss, err := Begin(s, o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	c, err := ss.newComparison(ctx, a, b, o)
	if err != nil {
		return nil, err
	}
	e := &Estimate{Version: report.Version, Names: []string{}, Groups: []verdict.Guard{}, Cost: new(0.0)}
	e.notes = ss.estimateNotes()
	for _, sample := range c.shared[1] {
		e.Names = append(e.Names, sample.Fixture.Name)
	}
	e.Fixtures = len(e.Names)
	for i, j := range c.sides {
		if c.stored[i] {
			continue
		}
		f := j.series.Forecast(j.source, FirstPass)
		if o.Margin > 0 && !c.fixed(i) {
			f.Most += e.Fixtures * max(0, cmp.Or(s.Config.Gate.MaxTrials, gate.DefaultMaxTrials)-c.trials)
		}
		e.creates = append(e.creates, j.creates(f)...)
		e.Calls += f.Calls
		e.Cached += f.Cached
		e.MostCalls += f.Most
		if cost := ss.Cost(j.reviewer, f); cost != nil && e.Cost != nil {
			*e.Cost += *cost
		} else {
			e.Cost = nil
		}
	}
	return e, nil
}
