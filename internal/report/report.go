// Package report holds the one model of a result, and renders it, with one file
// or package for each rendering.
//
// The JSON names are public and permanent. All text may come from a reviewer or
// a diff, so each rendering has to escape it.
package report

import (
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/margin"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// Version is that of the JSON.
const Version = 1

// A Verdict is how a command ended.
type Verdict string

// The verdicts. Measured is for baseline, and for compare without a margin, which judge nothing.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
	Measured     Verdict = "measured"
)

// A Report is the result of run, report, baseline or compare. "Before" is always
// the baseline, or in a comparison the first of the two.
type Report struct {
	Version int     `json:"version"`
	Verdict Verdict `json:"verdict" enum:"pass,fail,inconclusive,measured"`
	// Headlines give the reasons for the verdict, one sentence for each cause.
	Headlines []string `json:"headlines"`
	Run
	// Other is the first run of a comparison.
	Other *Run `json:"other,omitempty"`

	// Regressions lists every proven loss that fails the run, and Gains the proven
	// improvements. Ungated are proven losses outside gate.scopes, and Suspicions
	// losses that were neither proven nor dismissed.
	Regressions []Shift `json:"regressions"`
	Gains       []Shift `json:"gains"`
	Ungated     []Shift `json:"ungated,omitempty"`
	Suspicions  []Shift `json:"suspicions,omitempty"`
	// Upstream lists the losses that the baseline's reviewer has too when it is run today.
	// They fail nothing.
	Upstream []Shift `json:"upstream,omitzero"`
	// Margin is the verdict of compare --margin.
	Margin *Margin `json:"margin,omitempty"`
	// Floors lists the breaches of gate.min_recall.
	Floors []Floor `json:"floors,omitempty"`
	// Differences holds every row of a comparison, proven or not.
	Differences []Difference `json:"differences,omitempty"`

	// Groups holds the categories, then the tags, and last the suite.
	Groups []Group `json:"groups"`
	// Precision is set by --precision.
	Precision *Precision `json:"model_labelled_precision,omitempty"`
	// Changes says how the reviewer differs from before.
	Changes []string `json:"changes,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Next    []Step   `json:"next,omitempty"`
	// Against is set by --against.
	Against *Against `json:"against,omitempty"`

	Fixtures []Fixture `json:"fixtures"`

	// Dir is the suite's folder.
	Dir string `json:"-"`
	// Edited gives the reviewer's files that differ from the baseline's, from Dir.
	Edited []fixture.Place `json:"-"`
	// Diffs returns how the prompts and the watched files differ from before. It may be nil.
	Diffs func() []FileDiff `json:"-"`
	// Detail reads back and scores every answer to Fixtures[i], with no call. A
	// Report holds no raw answer itself.
	Detail func(i int) (*Detail, error) `json:"-"`
	// History returns the reviewer's stored runs of the whole suite, oldest first.
	History func() []Point `json:"-"`
}

// A Run says who was asked, and what it took.
type Run struct {
	Reviewer Reviewer  `json:"reviewer"`
	Started  time.Time `json:"started"`
	Log      string    `json:"log"`
	Calls    Calls     `json:"calls"`
	// Usage is what was paid for, the judge included, and Review what one review
	// takes on average, whether it was replayed or not.
	Usage   call.Usage `json:"usage"`
	Review  call.Usage `json:"usage_per_review"`
	Latency Latency    `json:"latency"`
	// Trials counts the answers, and Findings what they held. Drafts are left out.
	Trials   int         `json:"-"`
	Findings score.Roles `json:"-"`
	// Guessed is that of the whole suite, for each side of a comparison.
	Guessed *Guessed `json:"-"`
}

// Reviewer identifies the reviewer.
type Reviewer struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// Models are the names that the provider reported.
	Models []string `json:"models,omitempty"`
}

// Calls counts requests to the reviewer, retries included; answers replayed from
// the cache or a log; errored trials; and requests to the judge.
type Calls struct {
	Made   int `json:"made"`
	Cached int `json:"cached"`
	Errors int `json:"errors"`
	Judge  int `json:"judge"`
	// Control is the part of Made that went to the baseline's reviewer.
	Control int `json:"control"`
}

// Latency is that of a review, in milliseconds.
type Latency struct {
	Median int `json:"median_ms"`
	P95    int `json:"p95_ms"`
}

// A Rate is Count events in Total chances. Value weighs fixtures alike however
// many trials each had, and Low and High bound its 95% interval.
type Rate struct {
	Count int     `json:"count"`
	Total int     `json:"total"`
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Units is how many things Value weighs alike, or 0 if it is Count/Total.
	Units int `json:"-"`
}

// A Shift is a difference from before.
type Shift struct {
	Scope gate.Scope `json:"scope" enum:"fixture,category,tag,suite"`
	Name  string     `json:"name"`
	// Entry is the ID of a must_flag entry, if the shift is in just that one.
	Entry  string      `json:"entry,omitempty"`
	Metric gate.Metric `json:"metric" enum:"recall,noise,invalid,misplaced"`

	Noise gate.NoiseKind `json:"noise,omitempty" enum:"forbidden,over_limit,clean,buried,clean_comments,extra_comments"`
	// Before and After are the values of the two rates.
	Before     float64 `json:"before"`
	After      float64 `json:"after"`
	BeforeRate Rate    `json:"before_rate"`
	AfterRate  Rate    `json:"after_rate"`
	// Amount is set for the kinds of noise that count comments. Their rates are the share
	// of reviews with far more comments than the quieter side has.
	Amount *Amount `json:"amount,omitempty"`
	// Fixtures names those that moved, furthest first.
	Fixtures []string `json:"fixtures"`
	// Headline is set on the one shift that best tells each cause.
	Headline bool   `json:"headline"`
	Summary  string `json:"summary"`
}

// An Amount is the mean number of unwanted comments in a review, on each side.
type Amount struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// A Difference is a row of a comparison: After less Before, with the paired 95%
// interval of that row alone. Proven allows for all the rows.
type Difference struct {
	Shift
	Delta  float64 `json:"delta"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	Proven bool    `json:"proven"`
}

// A Margin answers whether B's recall is no worse than A's by more than a given loss.
// All its figures are shares, so 0.05 is 5 points.
type Margin struct {
	Margin  float64        `json:"margin"`
	Verdict margin.Verdict `json:"verdict" enum:"no_worse,worse,undecided"`
	// Fixtures counts those that have a defect, and answers on both sides.
	Fixtures int `json:"-"`
	// Delta is B's recall less A's. Low and High bound it for these fixtures, and
	// OthersLow and OthersHigh for others like them. Each bound is wrong in at most 5% of runs.
	Delta      float64 `json:"delta"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	OthersLow  float64 `json:"others_low"`
	OthersHigh float64 `json:"others_high"`
	// NeedTrials and NeedFixtures would each settle an undecided comparison. They are 0
	// where none would.
	NeedTrials   int `json:"need_trials,omitempty"`
	NeedFixtures int `json:"need_fixtures,omitempty"`
}

// A Floor is a category or tag whose recall is under gate.min_recall.
type Floor struct {
	Scope   gate.Scope `json:"scope" enum:"category,tag"`
	Name    string     `json:"name"`
	Floor   float64    `json:"floor"`
	Recall  Rate       `json:"recall"`
	Summary string     `json:"summary"`
}

// A Group sums up a category, a tag or the suite. Recall counts known misses
// too, and has a Total of 0 where there is nothing to find.
type Group struct {
	Scope    gate.Scope `json:"scope" enum:"category,tag,suite"`
	Name     string     `json:"name"`
	Fixtures int        `json:"fixtures"`
	Trials   int        `json:"trials"`
	Recall   Rate       `json:"recall"`
	Before   Rate       `json:"before,omitzero"`
	// Guessed is set if some of its verdicts are guesses, for want of a judge.
	Guessed *Guessed `json:"guessed,omitempty"`
	// Misplaced counts the catches that were off their lines, or gave none.
	Misplaced int         `json:"misplaced,omitempty"`
	Findings  score.Roles `json:"findings"`
}

// Precision is the share of all findings that were right, by the labels or else by the
// judge. The counts are of the unlabelled findings, and only Right counts towards Value.
type Precision struct {
	Value    float64 `json:"value"`
	Right    int     `json:"right"`
	Nit      int     `json:"nit"`
	Wrong    int     `json:"wrong"`
	Unsorted int     `json:"unsorted"`
}

// Guessed counts the caught-or-missed verdicts that are guesses. Low is the recall if all
// of them are misses, and High if all are catches.
type Guessed struct {
	Count int     `json:"count"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Precision returns the share of findings that were right, with the unlabelled
// ones counted against and for. It is not ok if there was no finding.
func (g *Group) Precision() (low, high float64, ok bool) {
	f, total := g.Findings, float64(g.Findings.Total())
	if total == 0 {
		return 0, 0, false
	}
	return float64(f.Hit+f.Duplicate+f.Allowed) / total, 1 - float64(f.Forbidden)/total, true
}

// Suite returns the group of all fixtures.
func (r *Report) Suite() *Group { return &r.Groups[len(r.Groups)-1] }

// A Step is a command to run next, and what for.
type Step struct {
	Why     string `json:"why"`
	Command string `json:"command"`
}

// A Point is an earlier run, for trends.
type Point struct {
	runlog.End
	// Changes says how the reviewer differed from that of the point before.
	Changes []string
}

// A FileDiff is a change to one of the reviewer's files.
type FileDiff struct {
	// File is a slash-separated path from the suite's folder.
	File string
	// Hunks is empty if the change cannot be shown, and Note then says why.
	Hunks []diff.Hunk
	Note  string
}
