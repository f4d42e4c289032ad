package suite

import (
	"cmp"
	"context"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Guesses for a reviewer that has never been run.
const (
	bytesPerToken = 4
	outputTokens  = 400
)

// An Estimate is what a command would spend. Its JSON names are public.
type Estimate struct {
	Version  int `json:"version"`
	Fixtures int `json:"fixtures"`
	// Calls are those of the first pass, beside the Cached answers that it would
	// replay. MostCalls is if every fixture came under suspicion. Neither counts
	// retries or the judge.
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
	lines := []string{fmt.Sprintf("%s: %s, and %s replayed.", plain.Count(e.Fixtures, "fixture"), plain.Count(e.Calls, "call"), plain.Count(e.Cached, "answer"))}
	if e.MostCalls > e.Calls {
		lines = append(lines, fmt.Sprintf("More only where a drop is suspected, and %d at the very most.", e.MostCalls))
	}
	if e.Cost == nil {
		return append(lines, "The cost is unknown; set price in "+config.FileName+".")
	}
	return append(lines, "The cost is about "+report.Dollars(*e.Cost)+".")
}

// Estimate says what the command "run" or "baseline" would spend. It makes no
// call, and writes nothing.
func (s *Suite) Estimate(ctx context.Context, command string, o Options) (*Estimate, error) {
	o.Offline = true
	j, done, err := s.prepare(command, o)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := j.takeOver(ctx); err != nil {
		return nil, err
	}

	e := &Estimate{Version: report.Version, Fixtures: len(j.cases), Names: []string{}, Groups: j.evidence.Guards()}
	price, cost := j.pricer(), 0.0
	for _, c := range j.cases {
		e.Names = append(e.Names, c.Fixture.Name)
		trials, cached := j.source.Needed(&c.Sample, c.Need)
		e.Calls, e.Cached, e.MostCalls = e.Calls+trials-cached, e.Cached+cached+len(c.Trials), e.MostCalls+trials-cached
		if _, finite := j.source.Stock(&c.Sample); c.Before != nil && command == runlog.CommandRun && j.Shard.Count == 0 && !finite {
			e.MostCalls += max(0, cmp.Or(s.Config.Gate.MaxTrials, gate.DefaultMaxTrials)-max(c.Need, len(c.Trials)))
		}
		if price != nil {
			cost += float64(trials-cached) * price(c)
		}
	}
	if price != nil {
		e.Cost = &cost
	}
	return e, nil
}

// pricer returns the likely cost of one review: what the same reviewer took when
// last run, or else a guess from the size of the prompt. It is nil without prices.
func (j *job) pricer() func(*verdict.Case) float64 {
	for l, err := range runlog.Stored(store.Of(j.Dir).Runs()) {
		if err != nil || l.Reviewer != j.reviewer || l.Config.Label() != j.source.Snapshot.Label() {
			continue
		}
		if end := l.End(); end != nil && end.Cost > 0 {
			return func(*verdict.Case) float64 { return end.Cost }
		}
	}
	if j.settings.Price == (config.Price{}) && !j.settings.Free() {
		return nil
	}
	prompt := len(j.source.Snapshot.Prompt) + len(j.source.Snapshot.UserPrompt)
	return func(c *verdict.Case) float64 {
		return j.settings.Price.Of((prompt+len(c.Fixture.Diff))/bytesPerToken, outputTokens)
	}
}
