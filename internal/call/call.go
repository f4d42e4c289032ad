// Package call is about one paid request, to a reviewer or a judge: what it used,
// the ways in which it can fail, and the budget, time limit and retries around it.
package call

import (
	"errors"
	"fmt"
	"time"
)

// MaxAnswer is the size in bytes of the largest answer that is read. Readers
// stop there, so a reviewer that prints for ever cannot exhaust memory.
const MaxAnswer = 16 << 20

// TooLarge is why an answer past MaxAnswer is invalid.
const TooLarge = "the answer is larger than 16 MiB"

// A Kind says what to do about a call that brought no answer.
type Kind int

const (
	// Failed is a crash or a rejected request. Its trial ends as an error at
	// once, and a new trial may replace it. A plain error is of this kind.
	Failed Kind = iota
	// Transient is an outage or a lost connection: wait, then try again.
	Transient
	// Throttled is a rate limit: as Transient, and make fewer calls at once.
	Throttled
	// Fatal means that every further call would fail alike, as with a rejected
	// key, a spent quota or an unknown model. It stops the run.
	Fatal
)

// An Error is a call that brought no answer.
type Error struct {
	Kind Kind
	// Wait is the pause that the server asked for, or 0.
	Wait time.Duration
	// Unsent, on a Fatal error, says that nothing reached the reviewer, so no call was made.
	Unsent bool
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an Error of the given kind, formatted as by fmt.Errorf.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Err: fmt.Errorf(format, args...)}
}

// KindOf returns the kind of the Error in err's chain, or Failed.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Failed
}
