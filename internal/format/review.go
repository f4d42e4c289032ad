// Package format reads a reviewer's raw answer into findings. It holds one
// file for each format.
//
// Its one rule is that doubt never becomes a clean review: an answer that is
// cut off, wrongly shaped or no review at all is Invalid, and one in which the
// tool reports an error is a Failure.
package format

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// The limits on an answer, beside call.MaxAnswer on its size. An answer that is
// over one is Invalid.
const (
	MaxFindings = 50_000
	// MaxDepth and MaxValues apply to JSON and YAML.
	MaxDepth  = tree.MaxDepth
	MaxValues = tree.MaxValues
	// MaxProse, in bytes, and MaxProseLines apply to YAML, and to all the free
	// text of an answer together.
	MaxProse      = 4 << 20
	MaxProseLines = 200_000
)

// The fields that a format can lack.
const (
	category = "category"
	file     = "file"
	lines    = "lines"
	severity = "severity"
)

// A Review is an answer that could be read.
type Review struct {
	// Format is the name of the outermost format, one of Names.
	Format string
	// Findings is empty for a clean review.
	Findings []review.Finding
	// OtherPlaces holds, by index into Findings, the places that a finding names
	// beside its own File and lines. Each is as good as the finding's own, and
	// the finding still counts once. Most findings have no entry. Whoever
	// replaces or reorders Findings must do the same here.
	OtherPlaces map[int][]Place
	// Unsure is true if the rules are not certain how they read the answer: its
	// findings may be split, joined or placed wrongly, and a clean review may not
	// be one. Findings is still their best reading. It is set for prose, for posts
	// in prose with no comment on code beside them, for the last of several JSON
	// answers in one text, and for JSON that may hold what the reviewer dropped.
	Unsure bool
	// Source is the text that the rules read, without any wrapper or the model's
	// thoughts. It is set only with Unsure, for the judge to read again.
	Source string
	// Lacks lists which of "category", "file", "lines" and "severity" the
	// format has no fixed place for. A finding may still have such a field, if
	// its text gave it away.
	Lacks []string
	// Prose is true if the review was free text, bare or inside a wrapper.
	Prose bool
	// Usage and Model are set where the answer reports them.
	Usage call.Usage
	Model string

	// anchors holds, by index into Findings, the hash of a path not yet known.
	anchors map[int]string
}

// A Place is a file and lines in it, with the meaning that they have in a
// review.Finding. In a Review, LineStart <= LineEnd, and both are 0 or neither is.
type Place struct {
	File      string `json:"file,omitempty"`
	LineStart int    `json:"line_start,omitempty"`
	LineEnd   int    `json:"line_end,omitempty"`
}

// Places returns all the places of Findings[i]: first its own, which may be
// empty, and then its OtherPlaces.
func (r *Review) Places(i int) []Place {
	f := r.Findings[i]
	return append([]Place{{File: f.File, LineStart: f.LineStart, LineEnd: f.LineEnd}}, r.OtherPlaces[i]...)
}

// Locate fills in the files that an answer names only by the SHA-256 of their
// paths, as PR-Agent's comments do, from the paths of the change.
func (r *Review) Locate(paths []string) {
	if len(r.anchors) == 0 {
		return
	}
	r.Findings = slices.Clone(r.Findings) // copies of r may be in use
	byHash := map[string]string{}
	for _, path := range paths {
		sum := sha256.Sum256([]byte(path))
		byHash[hex.EncodeToString(sum[:])] = path
	}
	for i, hash := range r.anchors {
		if path, ok := byHash[hash]; ok {
			r.Findings[i].File = path
		}
	}
}

// add appends a finding, with the places that it has beside its own.
func (r *Review) add(f review.Finding, others []field.Place) {
	for _, p := range others {
		if r.OtherPlaces == nil {
			r.OtherPlaces = map[int][]Place{}
		}
		start, end := orderLines(p.Start, p.End)
		i := len(r.Findings)
		r.OtherPlaces[i] = append(r.OtherPlaces[i], Place{strings.Clone(p.File), start, end})
	}
	r.Findings = append(r.Findings, f)
}

// addAll appends the findings of another review.
func (r *Review) addAll(other Review) {
	for i, places := range other.OtherPlaces {
		if r.OtherPlaces == nil {
			r.OtherPlaces = map[int][]Place{}
		}
		r.OtherPlaces[len(r.Findings)+i] = places
	}
	r.Findings = append(r.Findings, other.Findings...)
}

// orderLines returns a range that runs forwards, and has both its ends or neither.
func orderLines(start, end int) (first, last int) {
	start, end = max(start, 0), max(end, 0)
	if start == 0 || end == 0 {
		return start + end, start + end
	}
	return min(start, end), max(start, end)
}

// markUnsure says that the reading of source is a guess.
func (r *Review) markUnsure(source string) { r.Unsure, r.Source = true, strings.Clone(source) }

// lack adds fields to Lacks.
func (r *Review) lack(fields ...string) {
	r.Lacks = slices.Concat(r.Lacks, fields)
	slices.Sort(r.Lacks)
	r.Lacks = slices.Compact(r.Lacks)
}

// lackUnsaid marks places as lacking if no finding has one. Where some have, a
// remark without a place is most likely a summary, and should not stand in for
// a finding that has the wrong one.
func (r *Review) lackUnsaid() {
	if !slices.ContainsFunc(r.Findings, func(f review.Finding) bool { return f.File != "" }) {
		r.lack(file)
	}
	if !slices.ContainsFunc(r.Findings, func(f review.Finding) bool { return f.LineStart > 0 }) {
		r.lack(lines)
	}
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

// failure returns a Failure with the first of the reasons that is not empty.
func failure(reasons ...string) error {
	return &Failure{Reason: excerpt(cmp.Or(reasons...), 500)}
}

// excerpt returns about the first n bytes of text, on one line.
func excerpt(text string, n int) string {
	short := strings.Join(strings.Fields(field.Head(text, n)), " ")
	if len(text) > n {
		short += "…"
	}
	return short
}
