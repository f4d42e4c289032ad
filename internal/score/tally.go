package score

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// Roles counts findings by what they ended as.
type Roles struct {
	Hit        int `json:"hit"`
	Duplicate  int `json:"duplicate"`
	Allowed    int `json:"allowed"`
	Forbidden  int `json:"forbidden"`
	Unlabelled int `json:"unlabelled"`
}

// Unwanted is the number of findings that neither catch a defect nor are allowed.
func (r Roles) Unwanted() int { return r.Duplicate + r.Forbidden + r.Unlabelled }

// Total is the number of findings.
func (r Roles) Total() int { return r.Hit + r.Duplicate + r.Allowed + r.Forbidden + r.Unlabelled }

// Add adds other to r.
func (r *Roles) Add(other Roles) {
	r.Hit += other.Hit
	r.Duplicate += other.Duplicate
	r.Allowed += other.Allowed
	r.Forbidden += other.Forbidden
	r.Unlabelled += other.Unlabelled
}

// An Event counts the trials in which something happened, and keeps one example.
// The example is the earliest trial's, whatever order the answers came in.
type Event struct {
	Trials int
	// Finding is nil if the example has none. Its texts are clipped.
	Finding *review.Finding
	Why     string
	// Number is that of the example's trial.
	Number int
}

func (e *Event) add(number, count int, o *Outcome, finding int, why string) {
	// A miss with a finding to show tells more than one without.
	shows, showed := finding >= 0, e.Finding != nil
	better := e.Trials == 0 || shows && !showed || shows == showed && number < e.Number
	e.Trials += count
	if !better {
		return
	}
	e.Number, e.Why = number, why
	if finding >= 0 {
		// Copies, so that the raw answer can be freed.
		f := o.Findings[finding].Finding
		f.Message, f.File, f.Category = clip(f.Message, 400), clip(f.File, 200), clip(f.Category, 80)
		e.Finding = &f
	}
}

func clip(s string, n int) string { return strings.Clone(plain.Clip(s, n)) }

// A Defect tallies one must_flag entry. Missed leaves out invalid answers.
type Defect struct {
	Caught, Missed Event
	// Uncertain counts the trials that the offline matcher would hand to a judge.
	Uncertain int
	// GuessedCaught and GuessedMissed count those of them that no judge decided.
	GuessedCaught, GuessedMissed int
	// Misplaced counts the catches that were off the entry's lines, or gave none.
	Misplaced Event
	// AtPlace counts the misses that had some comment at the entry's place.
	AtPlace int
}

// A Tally sums up the answered trials of one fixture, in little memory.
type Tally struct {
	// Trials are in the order of their Numbers.
	Trials  []gate.Trial
	Numbers []int
	// MustFlag and MustNotFlag run parallel to the entries, once there is a trial.
	MustFlag    []Defect
	MustNotFlag []Event
	Findings    Roles
	// Unlabelled counts the trials that had such a finding.
	Invalid, Unlabelled Event
	OverLimit           int
	MostFindings        int
	// Open counts the trials that a judge has yet to decide, and Unsure those of them whose
	// answer the rules may have misread.
	Open, Unsure int
}

// Has reports whether the trial with that number is in the tally.
func (t *Tally) Has(number int) bool {
	_, found := slices.BinarySearch(t.Numbers, number)
	return found
}

// Add counts o as count trials, numbered from number on.
func (t *Tally) Add(number, count int, o *Outcome) {
	if len(t.Trials) == 0 {
		t.MustFlag, t.MustNotFlag = make([]Defect, len(o.MustFlag)), make([]Event, len(o.MustNotFlag))
	}
	trial := gate.Trial{Invalid: o.Invalid != "", Forbidden: o.Offences, OverLimit: o.OverLimit}
	trial.Caught = make([]bool, len(o.MustFlag))
	for i, c := range o.MustFlag {
		d := &t.MustFlag[i]
		trial.Caught[i] = c.Caught
		if c.Caught {
			d.Caught.add(number, count, o, c.Finding, "")
		} else if !trial.Invalid {
			d.Missed.add(number, count, o, c.Finding, c.Why)
		}
		if c.Misplaced {
			if trial.Misplaced == nil {
				trial.Misplaced = make([]bool, len(o.MustFlag))
			}
			trial.Misplaced[i] = true
			d.Misplaced.add(number, count, o, c.Finding, c.Why)
		}
		if c.Guessed && c.Caught {
			d.GuessedCaught += count
		} else if c.Guessed {
			d.GuessedMissed += count
		}
		if c.AtPlace {
			d.AtPlace += count
		}
		if c.Uncertain {
			d.Uncertain += count
		}
	}
	for i, finding := range o.MustNotFlag {
		if finding >= 0 {
			t.MustNotFlag[i].add(number, count, o, finding, "")
		}
	}
	for j, f := range o.Findings {
		switch f.Role {
		case match.Hit:
			t.Findings.Hit += count
		case match.Duplicate:
			t.Findings.Duplicate += count
			trial.Duplicates++
		case match.Allowed:
			t.Findings.Allowed += count
		case match.Forbidden:
			t.Findings.Forbidden += count
		case match.Unlabelled:
			t.Findings.Unlabelled += count
			trial.Unlabelled++
			if trial.Unlabelled == 1 {
				t.Unlabelled.add(number, count, o, j, "")
			}
		}
	}
	if trial.Invalid {
		t.Invalid.add(number, count, o, -1, clip(o.Invalid, 400))
	}
	if trial.OverLimit {
		t.OverLimit += count
	}
	if o.Unsure {
		t.Unsure += count
	}
	if o.Open() {
		t.Open += count
	}
	t.MostFindings = max(t.MostFindings, len(o.Findings))
	at, _ := slices.BinarySearch(t.Numbers, number)
	t.Trials, t.Numbers = slices.Grow(t.Trials, count), slices.Grow(t.Numbers, count)
	for k := range count {
		t.Trials = slices.Insert(t.Trials, at+k, trial)
		t.Numbers = slices.Insert(t.Numbers, at+k, number+k)
	}
}

// Clone returns a tally that can be added to without changing t.
func (t *Tally) Clone() Tally {
	c := *t
	c.Trials, c.Numbers = slices.Clone(t.Trials), slices.Clone(t.Numbers)
	c.MustFlag, c.MustNotFlag = slices.Clone(t.MustFlag), slices.Clone(t.MustNotFlag)
	return c
}
