// Package diagnose holds what blame, audit and stress share: how such a command
// is planned and paid for, and how its result is shown. Each has a subpackage.
package diagnose

import (
	"context"
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Options are the part of the command line that the three commands share. The
// limits on spending are the session's.
type Options struct {
	Reviewer run.Choice
	Filter   fixture.Filter
	// Fresh keeps the cache from being read.
	Fresh bool
}

// A Plan is a command that has been checked and has made no call yet. Whatever
// goes wrong after that is in its Result.
type Plan interface {
	Estimate() Estimate
	// Run is called at most once, and never in an offline session.
	Run(context.Context) Result
}

// A Result is written as JSON just as it is, so it should embed a Summary.
type Result interface {
	Document() *Document
	// Conclusive is false if too little was measured.
	Conclusive() bool
}

// An Estimate is what a Plan would spend. Its JSON names are public, and those
// of run's estimate.
type Estimate struct {
	Version int `json:"version"`
	// What says what will be tried, as in "16 edits on 5 fixtures".
	What     string `json:"-"`
	Fixtures int    `json:"fixtures"`
	// Calls is the likely number, and MostCalls its bound. Neither counts retries
	// or the judge.
	Calls     int `json:"estimated_calls"`
	MostCalls int `json:"most_calls"`
	// Proviso, if any, says when MostCalls holds.
	Proviso string `json:"-"`
	// Cost is that of Calls in dollars, or nil if no price is known.
	Cost *float64 `json:"estimated_cost"`
}

func (e Estimate) String() string {
	line := fmt.Sprintf("Estimate for %s: about %s", e.What, plain.Count(e.Calls, "call"))
	if e.Cost != nil {
		line += " (" + report.Dollars(*e.Cost) + ")"
	}
	if e.MostCalls > e.Calls {
		line += strings.TrimSpace(fmt.Sprintf(", and %d at the very most %s", e.MostCalls, e.Proviso))
	}
	return line + "."
}

// A Summary is what every result starts with. Its JSON names are public, and
// mean what they do in the result of run.
type Summary struct {
	Version   int           `json:"version"`
	Headlines []string      `json:"headlines"`
	Calls     report.Calls  `json:"calls"`
	Usage     call.Usage    `json:"usage"`
	Notes     []string      `json:"notes,omitempty"`
	Next      []report.Step `json:"next,omitempty"`
}

// Finish adds what the session has spent, and its notes. Call it once, last.
func (s *Summary) Finish(ss *run.Session) {
	s.Version = report.Version
	s.Calls, s.Usage = ss.Spent()
	s.Notes = append(s.Notes, ss.Notes()...)
}

// NewEstimate prices a forecast.
func NewEstimate(ss *run.Session, rv *run.Reviewer, f run.Forecast) Estimate {
	e := Estimate{Version: report.Version, Calls: f.Calls, MostCalls: f.Most}
	if !rv.Settings.Free() {
		e.Cost = ss.Cost(rv, f)
	}
	return e
}
