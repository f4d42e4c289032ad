package report

import (
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/review"
)

// A Status is how a fixture fared.
type Status string

// The statuses.
const (
	Passed  Status = "pass"
	Failed  Status = "fail"
	Errored Status = "error"
)

// A Fixture is one fixture's result.
type Fixture struct {
	Name   string   `json:"name"`
	Status Status   `json:"status" enum:"pass,fail,error"`
	Tags   []string `json:"tags,omitempty"`
	// Draft says that it is in no total, and had no bearing on the verdict.
	Draft bool `json:"draft,omitempty"`
	// Undecided says that the run ended while it was under suspicion. Its Status is Errored.
	Undecided bool `json:"undecided,omitempty"`
	// Trials counts the answers, Invalid those of them that were unusable, and
	// Errors the trials that brought none.
	Trials  int `json:"trials"`
	Invalid int `json:"invalid"`
	Errors  int `json:"errors"`
	// BeforeTrials is 0 unless the fixture was compared with something.
	BeforeTrials int         `json:"before_trials,omitempty"`
	MustFlag     []Defect    `json:"must_flag"`
	Findings     score.Roles `json:"findings"`
	// Problems say why it failed or has no result.
	Problems []Problem `json:"problems,omitempty"`

	// Source is the fixture itself.
	Source *fixture.Fixture `json:"-"`
}

// A Defect is the result of a must_flag entry. Caught, Misplaced, Uncertain and
// Before count trials.
type Defect struct {
	ID        string   `json:"id"`
	Category  string   `json:"category,omitempty"`
	Tags      []string `json:"tags,omitempty"`
	Caught    int      `json:"caught"`
	Misplaced int      `json:"misplaced,omitempty"`
	Uncertain int      `json:"uncertain"`
	Before    *int     `json:"before,omitempty"`
	KnownMiss bool     `json:"known_miss,omitempty"`
	// Closest and Why are from a trial that missed it.
	Closest *review.Finding `json:"closest,omitempty"`
	Why     string          `json:"why,omitempty"`
}

// A Problem is one way in which a fixture failed. Only Summary is always set.
type Problem struct {
	Summary string `json:"summary"`
	// Expected is what the entry asks for.
	Expected string `json:"expected,omitempty"`
	// Before is what the reviewer used to say.
	Before *review.Finding `json:"before,omitempty"`
	// Closest came nearest to a missed entry, and Why says why it did not count.
	Closest *review.Finding `json:"closest,omitempty"`
	Why     string          `json:"why,omitempty"`
	// Said is an unwanted finding.
	Said *review.Finding `json:"said,omitempty"`
	// AtPlace counts the trials that missed an entry with a comment at its place.
	AtPlace int `json:"-"`
	// At leads to the label in expected.yaml, if the problem is with one.
	At yamlfile.Path `json:"-"`
}

// A Detail is all that was said about a fixture.
type Detail struct {
	// Before holds distinct answers for a baseline, and After each trial in order.
	Before, After []Answer
	// Control holds each trial of the baseline's reviewer in this run.
	Control []Answer
}

// An Answer is one trial, or Count equal ones.
type Answer struct {
	Count int
	// Error is set for a trial that brought no review. Its Outcome is then zero.
	Error    string
	Raw      string
	Replayed bool
	Millis   int
	// Merits runs parallel to Findings in a run with --precision, and is nil in any other.
	// It holds the judge's ruling on each unlabelled finding that it has sorted.
	Merits []match.Ruling
	score.Outcome
}
