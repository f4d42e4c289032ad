package run

import (
	"cmp"
	"context"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/review"
)

// unlabelled returns the findings of a sample that meet no entry, one for each time that a
// trial gave it.
func (j *job) unlabelled(s *trial.Sample) ([]review.Finding, error) {
	if s.Fixture.Draft || s.Tally.Findings.Unlabelled == 0 {
		return nil, nil
	}
	answers, err := j.answers(s, j.source.sampler.Rules)
	var findings []review.Finding
	for _, a := range answers {
		for _, f := range a.Findings {
			if f.Role == match.Unlabelled {
				findings = append(findings, f.Finding)
			}
		}
	}
	return findings, err
}

// sortUnlabelled has the judge rule on the findings that no label covers, and logs that.
// It comes after the gate's calls, so that it takes nothing of their budget, and it never
// changes the verdict.
func (j *job) sortUnlabelled(ctx context.Context) {
	judge, samples := j.session.judge, j.series.samples
	err := parallel.Each(len(samples), j.session.Suite.Config.Concurrency, func(i int) error {
		findings, err := j.unlabelled(samples[i])
		if err != nil {
			return err
		}
		err = judge.Sort(ctx, samples[i].Fixture, findings)
		logged := map[string]bool{}
		for _, f := range findings {
			key := judge.MeritKey(samples[i].Fixture, f)
			if r, ok := judge.Ruling(key); ok && !logged[key] {
				logged[key] = true
				_, failed := j.source.sampler.Log.Append(runlog.Record{Ruling: &runlog.Ruling{Key: key, Ruling: r}})
				err = cmp.Or(err, failed)
			}
		}
		return err
	})
	if err != nil {
		j.session.note("the judge did not sort all unlabelled findings: %s", j.session.Suite.Secrets.Text(err.Error()))
	}
}

// merit returns the judge's stored ruling on an unlabelled finding, or the zero value.
func (j *job) merit(f *fixture.Fixture, finding review.Finding) match.Ruling {
	judge := j.session.judge
	if judge == nil {
		return match.Ruling{}
	}
	r, _ := judge.Ruling(judge.MeritKey(f, finding))
	return r
}

// precision counts the stored rulings into the suite's precision, with no call. It is nil
// for a run that did not ask for it, or had no finding.
func (j *job) precision(all score.Roles) *report.Precision {
	if !j.plan.Precision || j.session.judge == nil || all.Total() == 0 {
		return nil
	}
	merits := map[match.Merit]int{}
	for _, s := range j.series.samples {
		findings, _ := j.unlabelled(s) // what cannot be read back stays unsorted
		for _, f := range findings {
			merits[j.merit(s.Fixture, f).Merit]++
		}
	}
	p := &report.Precision{Right: merits[match.Right], Nit: merits[match.Nit], Wrong: merits[match.Wrong]}
	p.Unsorted = all.Unlabelled - p.Right - p.Nit - p.Wrong
	p.Value = float64(all.Hit+all.Duplicate+all.Allowed+p.Right) / float64(all.Total())
	return p
}
