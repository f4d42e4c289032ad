// Package review is the vocabulary that reviewtest shares with the reviewers
// it tests: a Reviewer reads a Change and reports Findings.
package review

import "context"

// A Change is all that a reviewer is shown. It never holds a fixture's name or
// labels.
type Change struct {
	// Diff is the patch, byte for byte as the fixture stores it. Only a file
	// saved as UTF-16 or with a byte order mark is converted, to plain UTF-8.
	Diff string `json:"diff"`
	// Title and Body are the pull request's. Either may be empty.
	Title string `json:"title"`
	Body  string `json:"body"`
}

// A Finding is one remark of a reviewer. Only Message is required; the zero
// value of any other field means that the reviewer did not say.
type Finding struct {
	// Category is the kind of problem in the reviewer's own words, such as
	// "security", "SQL Injection" or "CWE-89".
	Category string `json:"category,omitempty"`
	// File is the path of the file that the remark is about.
	File string `json:"file,omitempty"`
	// LineStart and LineEnd count from 1 in the new file and are inclusive.
	// A LineEnd of 0 means LineStart.
	LineStart int      `json:"line_start,omitempty"`
	LineEnd   int      `json:"line_end,omitempty"`
	Message   string   `json:"message"`
	Severity  Severity `json:"severity,omitempty"`
}

// A Reviewer reviews changes. Review is called concurrently, and must return
// soon after ctx is done. No findings is a clean review; an error means that
// there was no review, which counts as neither a catch nor a miss.
type Reviewer interface {
	Review(ctx context.Context, change Change) ([]Finding, error)
}

// Func lets a function serve as a Reviewer.
type Func func(ctx context.Context, change Change) ([]Finding, error)

// Review calls f.
func (f Func) Review(ctx context.Context, change Change) ([]Finding, error) {
	return f(ctx, change)
}
