// Package reviewer is the contract between the runner and the ways to reach a
// reviewer, each of which is a package below this one.
//
// A Reviewer makes one attempt and returns the raw answer. Retries, time-outs,
// caching, the removal of keys and the reading of findings are its caller's.
package reviewer

import (
	"context"
	"io/fs"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/review"
)

// A Reviewer answers requests. Ask is called concurrently.
type Reviewer interface {
	// Ask returns an error only if there is no answer; a *call.Error says
	// whether to try again. When ctx is done, Ask ends all that it started and
	// returns promptly.
	Ask(ctx context.Context, req Request) (Answer, error)
	// Close ends whatever outlives a call, such as worker processes.
	Close() error
}

// Finite is implemented by a Reviewer that holds a fixed stock of answers.
type Finite interface {
	// Stock returns how many trials of a fixture can be answered.
	Stock(fixture string) int
}

// Tidier is implemented by a Reviewer whose calls can leave something behind after a kill.
type Tidier interface {
	// Tidy removes that, even for a run that makes no call. It returns what the report
	// should say of it, or "".
	Tidy(ctx context.Context) (note string)
}

// A Request asks for one review.
type Request struct {
	review.Change
	// Base holds the files before the change. It is nil if the fixture has
	// none, and cannot reach outside the fixture's base folder.
	Base fs.FS
	// Fixture and Trial (from 1) identify a stored answer. They must never
	// reach a program or a model.
	Fixture string
	Trial   int
}

// An Answer is what a reviewer said. It is stored as it is in run logs,
// baselines and the cache, so its JSON names are permanent.
type Answer struct {
	// Text is the raw answer.
	Text string `json:"text"`
	// Format is the format that Text must have, where the way of asking
	// settles it. The configuration's own format takes precedence.
	Format string `json:"format,omitempty"`
	// Invalid, if set, is why the answer does not count whatever Text holds:
	// it was cut off, refused or too large.
	Invalid string `json:"invalid,omitempty"`
	// Model is the model's name as its provider reported it.
	Model string `json:"model,omitempty"`
	// Notes are facts about the call that the report should pass on, such as
	// an endpoint that was asked for and is not served. Equal notes are merged.
	Notes []string   `json:"notes,omitempty"`
	Usage call.Usage `json:"usage,omitzero"`
}
