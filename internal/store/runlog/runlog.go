// Package runlog stores a run as it happens: one file of JSON lines, a Header
// first and then one Record for each event. Each line is written whole as its
// answer arrives, so a killed process loses at most the line it was writing.
//
// The JSON names in this package are a stored format, and permanent.
package runlog

import (
	"fmt"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// Version is the format that is written, and the newest that is read.
const Version = 1

// The commands that a Header names. Others may occur.
const (
	CommandRun      = "run"
	CommandBaseline = "baseline"
)

// A Header says what was run.
type Header struct {
	Version  int                `json:"version"`
	Command  string             `json:"command"`
	Started  time.Time          `json:"started"`
	Reviewer string             `json:"reviewer"`
	Config   *snapshot.Snapshot `json:"config"`
	// Local is Config.Local, which a snapshot does not store.
	Local snapshot.Local `json:"local,omitempty"`
	Plan
}

// A Plan is the part of a command line that decides which trials are asked for.
type Plan struct {
	Filter fixture.Filter `json:"filter,omitzero"`
	Shard  Shard          `json:"shard,omitzero"`
	// Trials is 0 if it was left to the command.
	Trials int  `json:"trials,omitempty"`
	Strict bool `json:"strict,omitempty"`
	Fresh  bool `json:"fresh,omitempty"`
	// Precision has the judge sort the unlabelled findings.
	Precision bool `json:"precision,omitempty"`
}

// A Shard is part Index, from 1, of Count. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// A Record is a line after the first. One of its fields is set.
type Record struct {
	Trial  *Trial  `json:"trial,omitempty"`
	Ruling *Ruling `json:"verdict,omitempty"`
	// ControlTrial is one of the baseline's reviewer, run beside this one. Control says
	// whether such trials decide the run; the last one counts.
	ControlTrial *Trial   `json:"control_trial,omitempty"`
	Control      *Control `json:"control,omitempty"`
	// Earlier tells of errors from before the run, which came with cached answers.
	Earlier *Errors `json:"earlier,omitempty"`
	// Resumed marks where another process took the run up.
	Resumed time.Time `json:"resumed,omitzero"`
	End     *End      `json:"end,omitempty"`
}

// A Trial is one review, or one failure to get it.
type Trial struct {
	Fixture string `json:"fixture"`
	// Number counts from 1. A trial that replaces an errored one has the same.
	Number int `json:"number"`
	// Change is the fixture's hash.
	Change string `json:"change"`
	// Against is the digest of the fixture's baseline at the time, if it had one.
	Against string `json:"against,omitempty"`
	// Answer is nil if none came. With Error, it is the tool's report of failure.
	Answer *reviewer.Answer `json:"answer,omitempty"`
	Error  string           `json:"error,omitempty"`
	// Calls counts the attempts. It is 0 for a replayed answer.
	Calls int `json:"calls,omitempty"`
	// Millis is how long the last attempt took, when it was made.
	Millis int `json:"ms,omitempty"`
}

// A Control is the baseline's reviewer, as a run uses it.
type Control struct {
	// Config is its snapshot's ID.
	Config string `json:"config,omitempty"`
	// Unavailable, if set, is why the run does without it.
	Unavailable string `json:"unavailable,omitempty"`
}

// Errors counts a fixture's errored trials. Error is the last one's cause.
type Errors struct {
	Fixture string `json:"fixture"`
	Count   int    `json:"count"`
	Error   string `json:"error"`
}

// A Ruling is a judge's, under its pair's key.
type Ruling struct {
	Key string `json:"key"`
	match.Ruling
}

// An End sums a run up, as it was scored then, so that trends need read nothing
// else of old logs.
type End struct {
	Finished time.Time `json:"finished"`
	Verdict  string    `json:"verdict"`
	// Stopped is why the run ended early, if it did.
	Stopped string `json:"stopped,omitempty"`
	// Invalid says that invalid answers kept it from passing, so it is not to be resumed.
	Invalid  bool `json:"invalid,omitempty"`
	Fixtures int  `json:"fixtures"`
	// Recall is absent if there was no defect to find.
	Recall *float64 `json:"recall,omitempty"`
	// Noise is forbidden and unlabelled findings, and Cost dollars, for a review.
	Noise float64 `json:"noise"`
	Cost  float64 `json:"cost"`
	// Review is set if Cost did not come from the replies, and can be worked out again.
	Review *call.Usage `json:"review,omitempty"`
	// Millis is the median time of a review.
	Millis int      `json:"ms"`
	Models []string `json:"models,omitempty"`
}
