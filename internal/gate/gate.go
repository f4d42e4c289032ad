// Package gate decides whether a reviewer got worse, and which further trials
// would settle it. It is pure: no I/O, no clock, and the same input always gives
// the same decision.
package gate

// A Trial is one answered review of a fixture. Errored trials never get here.
type Trial struct {
	// Invalid is set for an unusable answer, whose defects all count as missed.
	Invalid bool
	// Caught has one element for each of the fixture's Expectations.
	Caught []bool
	// Misplaced runs parallel to Caught, and marks the catches that are off their
	// lines or give none. It may be nil if there is no such catch.
	Misplaced []bool
	// Forbidden counts the findings that met a must_not_flag entry, and
	// Unlabelled those that met no entry at all.
	Forbidden, Unlabelled int
	// Duplicates counts the findings that repeat a catch.
	Duplicates int
	// OverLimit is set if the review broke max_total_comments.
	OverLimit bool
}

// An Expectation is one must_flag entry.
type Expectation struct {
	ID string
	// Category may be empty. Tags include the fixture's own.
	Category string
	Tags     []string
	// KnownMiss keeps the entry from ever counting towards a regression or floor.
	KnownMiss bool
}

// A Fixture is the evidence about one change. One with no Expectations is clean.
type Fixture struct {
	Name         string
	Tags         []string
	Expectations []Expectation
	// Before holds the baseline's trials, in no meaningful order. A fixture
	// without any counts towards floors only.
	Before []Trial
	// After holds this run's trials in the order in which they were asked for.
	After []Trial
	// Spent says that no further trial can be had, as with recorded answers.
	// The gate then decides on what there is.
	Spent bool
}

// Settings are the user's choices. Zero values mean the defaults.
type Settings struct {
	// FalseAlarm bounds the chance that an unchanged reviewer has any
	// regression, over all tests and looks. Default 0.01.
	FalseAlarm float64
	// Scopes are those in which a loss is a regression. Default: all.
	Scopes []Scope
	// MinRecall holds floors by category or tag.
	MinRecall map[string]float64
	// FirstPass is the number of trials that every fixture gets. Default: two,
	// but one for a fixture whose defects the baseline seldom caught.
	FirstPass int
	// MaxTrials caps the trials of a fixture under suspicion. Default 20.
	MaxTrials int
}

// A Scope is the kind of group over which a metric is compared.
type Scope string

// The scopes, narrowest first.
const (
	ScopeFixture  Scope = "fixture"
	ScopeCategory Scope = "category"
	ScopeTag      Scope = "tag"
	ScopeSuite    Scope = "suite"
)

// A Metric is what is compared.
type Metric string

// The metrics. Lower is worse for Recall, and higher for the others.
const (
	Recall  Metric = "recall"
	Noise   Metric = "noise"
	Invalid Metric = "invalid"
	// Misplaced is the share of catches that are off their lines or give none.
	Misplaced Metric = "misplaced"
)

// A Rate is Count events in Total chances, with a 95% interval.
type Rate struct {
	Count, Total int
	// Value weighs every expectation or fixture alike, however many trials it
	// had, so it can differ from Count/Total.
	Value, Low, High float64
	// Units is how many things Value weighs alike: expectations for recall, and
	// fixtures for the other metrics. It is 0 if Value is Count/Total.
	Units int
}

// A Shift is a difference between the baseline and this run.
type Shift struct {
	Scope Scope
	// Name is the fixture's, category's or tag's, and "suite" for the suite.
	Name string
	// Expectation is the entry's ID, for recall in ScopeFixture. It is empty
	// for the recall of all of a fixture's entries together, if it has several.
	Expectation string
	Metric      Metric
	// Kind says which noise, and is empty for the other metrics.
	Kind          NoiseKind
	Before, After Rate
	// Amount is set if Kind.IsAmount. Tell such a shift by it, not by the rates.
	Amount Amount
	// Fixtures names all fixtures in the scope, and Moved those among them that
	// went the shift's way, furthest first.
	Fixtures, Moved []string
	// Headline is set on the one shift that best tells each cause.
	Headline bool
}

// An Amount is the mean number of unwanted comments a review, on each side.
// Every fixture weighs alike.
type Amount struct {
	Before, After float64
}

// A NoiseKind is one way to be noisy. Its Rate is a share of trials.
type NoiseKind string

// The kinds of noise.
const (
	NoiseForbidden NoiseKind = "forbidden"  // a finding met must_not_flag
	NoiseOverLimit NoiseKind = "over_limit" // max_total_comments was broken
	NoiseClean     NoiseKind = "clean"      // a clean change drew unlabelled findings
	NoiseBuried    NoiseKind = "buried"     // more unlabelled findings than the baseline usually had

	// The amounts count unlabelled, forbidden and duplicate findings. Their Rate
	// is the share of reviews with far more of them than the quieter side has.
	NoiseCleanComments NoiseKind = "clean_comments" // on clean changes
	NoiseExtraComments NoiseKind = "extra_comments" // on changes with defects
)

// IsAmount reports whether the kind compares numbers of comments.
func (k NoiseKind) IsAmount() bool {
	return k == NoiseCleanComments || k == NoiseExtraComments
}

// A Breach is a category or tag whose recall is proven to be under its floor.
type Breach struct {
	Scope    Scope
	Name     string
	Floor    float64
	Recall   Rate
	Fixtures []string
}

// A Decision is the gate's reading of the evidence so far.
type Decision struct {
	// Want gives, for each fixture, how many trials After should hold before
	// the gate is asked again. It is nil once the decision is final.
	Want []int
	// Regressions lists every proven loss within Settings.Scopes, and Gains the
	// proven improvements.
	Regressions, Gains []Shift
	// Ungated lists proven losses in the scopes that are not gated.
	Ungated []Shift
	// Suspicions are losses neither proven nor dismissed, one for each cause
	// that no regression tells. A floor in doubt is among Doubts.
	Suspicions []Shift
	// Untestable lists plain losses that the baseline or the run has too few
	// trials to test, one for each cause. Such a run must not pass. It is empty
	// while trials are wanted, and when the run has failed anyway.
	Untestable []Shift
	Breaches   []Breach
	// Doubts are floors that recall is under, though not provably.
	Doubts []Breach
}

// Reach says what a pass is worth.
type Reach struct {
	// Drop is the smallest fall in the whole suite's recall, as a share of all
	// expectations, that would usually be caught; smaller ones could be missed.
	// It is 0 if not even a total loss could be proven.
	Drop float64
	// Blind reports whether one always-caught defect going blind is provable.
	Blind bool
	// BaselineTrials, if not 0, is how many trials a fixture the baseline needs
	// for that to become provable. Where fixtures are Spent, the run needs as
	// many too.
	BaselineTrials int
}
