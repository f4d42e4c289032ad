package run

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// An outage often comes as answers: a gateway's page, or an empty reply. This file keeps
// them from outliving it, in the cache or in a baseline.

// The shares of invalid answers past which they may be an outage, and surely are one.
const (
	manyInvalid = 0.25
	mostInvalid = 0.5
)

// leastOutage is the fewest invalid answers that are more than bad luck in a small suite.
const leastOutage = 5

// An invalidCount is how many of some answers were invalid.
type invalidCount struct{ invalid, answers int }

func invalidIn(t *score.Tally) invalidCount { return invalidCount{t.Invalid.Trials, len(t.Trials)} }

// invalidOf counts over all of a report's fixtures.
func invalidOf(r *report.Report) (n invalidCount) {
	for _, f := range r.Fixtures {
		n.add(invalidCount{f.Invalid, f.Trials})
	}
	return n
}

func (n *invalidCount) add(other invalidCount) {
	n.invalid += other.invalid
	n.answers += other.answers
}

func (n invalidCount) share() float64 { return float64(n.invalid) / float64(max(n.answers, 1)) }

// farAbove reports whether most answers were invalid, and over twice the other's share.
func (n invalidCount) farAbove(other invalidCount) bool {
	return n.share() > mostInvalid && n.share() > 2*other.share()
}

func (n invalidCount) String() string {
	return fmt.Sprintf("%d of %s were invalid", n.invalid, plain.Count(n.answers, "answer"))
}

// failsOnInvalid reports whether invalid answers are why a run did not pass.
func failsOnInvalid(r *report.Report) bool {
	if r.Verdict != report.Fail && r.Verdict != report.Inconclusive {
		return false
	}
	share := invalidOf(r).share()
	invalid := func(s report.Shift) bool { return s.Metric == gate.Invalid }
	return share > manyInvalid || r.Verdict == report.Fail && slices.ContainsFunc(r.Regressions, invalid)
}

// tidyCache takes out of the cache what the next run has to ask again, and the errors
// that it need not count.
func (j *job) tidyCache(r *report.Report) {
	// A side of a comparison has no verdict of its own.
	all := failsOnInvalid(r) || j.command == commandCompare && invalidOf(r).share() > manyInvalid
	settled := r.Verdict != report.Inconclusive && !j.series.Evidence().HasTooManyErrors()
	// A pass that a bad hour left open must not be replayed after that hour.
	all = all || r.Verdict != report.Fail && len(verdict.Masking(r)) > 0
	for i, s := range j.series.samples {
		if all || r.Fixtures[i].Status == report.Failed && s.Tally.Invalid.Trials > 0 {
			j.source.sampler.ForgetAnswers(s)
			if c := j.control; c != nil && c.source != nil {
				c.source.sampler.ForgetAnswers(c.samples[i])
			}
		}
		if settled {
			j.source.sampler.ForgetErrors(s)
		}
	}
}

// refuseOutage returns why a measurement must not become the baseline, or "". A gate
// against invalid answers would pass any reviewer. Old may be nil.
func (j *job) refuseOutage(r *report.Report, old *trial.Baseline) string {
	now := invalidOf(r)
	if now.share() > mostInvalid {
		return now.String() + ", so they cannot be a baseline; " +
			"if that was an outage, try again, and otherwise mend the reviewer"
	}
	// Recorded answers would be the same at another try.
	if j.recorded() || now.invalid < leastOutage {
		return ""
	}
	var before invalidCount
	for _, f := range j.fixtures {
		if t := old.Of(f).Tally; t != nil {
			before.add(invalidIn(t))
		}
	}
	if now.share() <= manyInvalid || before.answers == 0 || now.share() <= 2*before.share() {
		return ""
	}
	dir := baseline.At(j.session.Suite.Dir, j.reviewer.Name).Dir
	return fmt.Sprintf("%s, where the baseline has %d of %d; "+
		"if that was an outage, try again, and to accept it, delete %s first", now, before.invalid, before.answers, dir)
}

// outageOfA returns why B must not pass against A, or "". Any reviewer is as good as one
// that was down.
func outageOfA(a, b *report.Report) string {
	n := invalidOf(a)
	if n.share() > mostInvalid || n.share() > manyInvalid && invalidOf(b).share() > manyInvalid {
		return "A: " + n.String() + ", so too little was measured; if that was an outage, try again"
	}
	return ""
}
