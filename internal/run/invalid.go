package run

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// An outage often comes as answers: a gateway's page, or an empty reply. This file keeps
// them from outliving it, in the cache or in a baseline.

// The shares of invalid answers past which they may be an outage, and surely are one.
const (
	manyInvalid = 0.25
	mostInvalid = 0.5
)

// invalidShare returns the share of a report's answers that were invalid.
func invalidShare(r *report.Report) (share float64, invalid, answers int) {
	for _, f := range r.Fixtures {
		invalid, answers = invalid+f.Invalid, answers+f.Trials
	}
	return float64(invalid) / float64(max(answers, 1)), invalid, answers
}

// failsOnInvalid reports whether invalid answers are why a run did not pass.
func failsOnInvalid(r *report.Report) bool {
	if r.Verdict != report.Fail && r.Verdict != report.Inconclusive {
		return false
	}
	share, _, _ := invalidShare(r)
	invalid := func(s report.Shift) bool { return s.Metric == gate.Invalid }
	return share > manyInvalid || r.Verdict == report.Fail && slices.ContainsFunc(r.Regressions, invalid)
}

// tidyCache takes out of the cache what the next run has to ask again, and the errors
// that it need not count.
func (j *job) tidyCache(r *report.Report) {
	all := failsOnInvalid(r)
	settled := r.Verdict != report.Inconclusive && !j.series.Evidence().HasTooManyErrors()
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
	share, invalid, answers := invalidShare(r)
	facts := fmt.Sprintf("%d of %s were invalid", invalid, plain.Count(answers, "answer"))
	if share > mostInvalid {
		return facts + ", so they cannot be a baseline; if that was an outage, try again, and otherwise mend the reviewer"
	}
	oldInvalid, oldAnswers := 0, 0
	for _, f := range j.fixtures {
		if t := old.Of(f).Tally; t != nil {
			oldInvalid, oldAnswers = oldInvalid+t.Invalid.Trials, oldAnswers+len(t.Trials)
		}
	}
	if share <= manyInvalid || oldAnswers == 0 || share <= 2*float64(oldInvalid)/float64(oldAnswers) {
		return ""
	}
	return fmt.Sprintf("%s, where the baseline has %d of %d; if that was an outage, try again, and to accept it, delete %s first",
		facts, oldInvalid, oldAnswers, baseline.At(j.session.Suite.Dir, j.reviewer.Name).Dir)
}
