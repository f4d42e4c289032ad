// Package format reads a reviewer's raw answer into findings. It holds one
// file for each format.
//
// Its one rule is that doubt never becomes a clean review: an answer that is
// cut off, wrongly shaped or no review at all is Invalid, and one in which the
// tool reports an error is a Failure.
package format

import (
	"fmt"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/review"
)

// MaxFindings is the most findings that an answer may hold. Its size is limited
// by call.MaxAnswer.
const MaxFindings = 50_000

// A Review is an answer that could be read.
type Review struct {
	// Format is the name of the outermost format, one of Names.
	Format string
	// Findings is empty for a clean review.
	Findings []review.Finding
	// Lacks lists which of "category", "file", "lines" and "severity" the
	// format has no fixed place for. A finding may still have such a field, if
	// its text gave it away. Callers must not change the slice.
	Lacks []string
	// Prose is true if the review was free text, bare or inside a wrapper.
	Prose bool
	// Usage and Model are set where the answer reports them.
	Usage call.Usage
	Model string
}

// Invalid is the error for an answer that is cut off, refused, empty or
// unreadable. It is the reviewer's fault.
type Invalid struct {
	// Reason says what is wrong. It may quote the answer.
	Reason string
}

func (e *Invalid) Error() string { return e.Reason }

func invalidf(format string, args ...any) error {
	return &Invalid{Reason: fmt.Sprintf(format, args...)}
}

// Failure is the error for an answer in which the tool says that it could not
// review. It counts as neither a catch nor a miss.
type Failure struct {
	// Reason is the tool's own account.
	Reason string
}

func (e *Failure) Error() string { return "the reviewer reported an error: " + e.Reason }
