package calibrate

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// An Outcome is what became of one labelled expectation.
type Outcome struct {
	Source      string `json:"source"`
	Description string `json:"description"`
	// Finding is the one that the label names, or else the best match, if any.
	Finding string `json:"finding"`
	// Label and Caught say whether the defect was caught, by the label and by us.
	Label  bool `json:"label"`
	Caught bool `json:"caught"`
	// Confidence is the offline matcher's that it was caught.
	Confidence float64  `json:"confidence"`
	Words      []string `json:"words,omitempty"`
	// Reason is the judge's, if it was asked.
	Reason string `json:"reason,omitempty"`

	// doubts are what a run would put to the judge, likeliest first.
	doubts []match.Pair
}

// Match runs the offline matcher over the cases, prepared by prepare.
func Match(cases []Case, prepare func([]meaning.Expectation) *meaning.Set) []Outcome {
	outcomes := make([][]Outcome, len(cases))
	_ = parallel.Each(len(cases), runtime.GOMAXPROCS(0), func(i int) error {
		c := &cases[i]
		for k, verdicts := range prepare(c.Meanings()).Compare(c.Findings) {
			if e := &c.Expectations[k]; !e.Unlabelled {
				outcomes[i] = append(outcomes[i], c.outcome(e, verdicts))
			}
		}
		return nil
	})
	return slices.Concat(outcomes...)
}

func (c *Case) outcome(e *Expectation, verdicts []meaning.Sense) Outcome {
	o := Outcome{Source: c.Source, Description: e.Description, Label: e.Matched != Missed}
	if len(verdicts) == 0 {
		return o
	}
	order := make([]int, len(verdicts))
	for j, v := range verdicts {
		order[j] = j
		if keyword := match.FindKeyword(e.Keywords, c.Findings[j]); keyword != "" && !v.Exact {
			verdicts[j] = meaning.Sense{Confidence: 1, Match: true, Words: []string{keyword}}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(verdicts[b].Confidence, verdicts[a].Confidence)
	})
	best, shown := verdicts[order[0]], order[0]
	if o.Label {
		shown = e.Matched
	}
	o.Caught, o.Confidence, o.Finding, o.Words = best.Match, best.Confidence, c.Findings[shown], verdicts[shown].Words
	for _, j := range order {
		if best.Uncertain && verdicts[j].Uncertain {
			o.doubts = append(o.doubts, match.Pair{Description: e.Description, Examples: e.Examples,
				Counterexamples: e.Counterexamples, Message: c.Findings[j]})
		}
	}
	return o
}

// Settled returns the outcomes as a judge that always agrees with the labels
// would leave them, if asked about the uncertain ones.
func Settled(outcomes []Outcome) []Outcome {
	settled := slices.Clone(outcomes)
	for i, o := range settled {
		if len(o.doubts) > 0 {
			settled[i].Caught = o.Label
		}
	}
	return settled
}

// Confusion counts expectations by label and by verdict. Positive is caught.
type Confusion struct {
	TruePositives  int `json:"true_positives"`
	FalseNegatives int `json:"false_negatives"`
	FalsePositives int `json:"false_positives"`
	TrueNegatives  int `json:"true_negatives"`
}

// kappa returns Cohen's kappa, or nil if chance alone would agree on all.
func (c Confusion) kappa() *float64 {
	tp, fn, fp, tn := float64(c.TruePositives), float64(c.FalseNegatives), float64(c.FalsePositives),
		float64(c.TrueNegatives)
	spread := (tp+fp)*(fp+tn) + (tp+fn)*(fn+tn)
	if spread == 0 {
		return nil
	}
	return new(math.Round(2*(tp*tn-fn*fp)/spread*1e4) / 1e4)
}

// An Agreement compares verdicts with labels.
type Agreement struct {
	Expectations int `json:"expectations"`
	// Kappa is null if labels and verdicts are all the same.
	Kappa     *float64  `json:"kappa"`
	Confusion Confusion `json:"confusion"`
	// Uncertain counts the expectations that a run would hand to a judge.
	Uncertain int `json:"uncertain"`
	// Disagreements are all of them, the most confident mistake first.
	Disagreements []Outcome `json:"disagreements"`
}

// Agree sums up outcomes.
func Agree(outcomes []Outcome) *Agreement {
	a := &Agreement{Expectations: len(outcomes), Disagreements: []Outcome{}}
	for _, o := range outcomes {
		switch {
		case o.Label && o.Caught:
			a.Confusion.TruePositives++
		case o.Label:
			a.Confusion.FalseNegatives++
		case o.Caught:
			a.Confusion.FalsePositives++
		default:
			a.Confusion.TrueNegatives++
		}
		if o.Label != o.Caught {
			a.Disagreements = append(a.Disagreements, o)
		}
		if len(o.doubts) > 0 {
			a.Uncertain++
		}
	}
	a.Kappa = a.Confusion.kappa()
	slices.SortStableFunc(a.Disagreements, func(x, y Outcome) int { return cmp.Compare(y.distance(), x.distance()) })
	return a
}

// distance is how far the confidence is from the label.
func (o *Outcome) distance() float64 {
	if o.Label {
		return 1 - o.Confidence
	}
	return o.Confidence
}
