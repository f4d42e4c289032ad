package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run/edits"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// reported returns the job's reviewer with the models that answered.
func (j *job) reported() *snapshot.Snapshot {
	snap, stats := *j.reviewer.Snapshot, j.source.sampler.Stats()
	snap.Models = stats.ModelNames()
	return &snap
}

// summary says who was asked, and what it took.
func (j *job) summary() report.Run {
	stats := j.source.sampler.Stats()
	who := report.Reviewer{Name: j.reviewer.Name, Label: j.reviewer.Snapshot.Label(), Models: stats.ModelNames()}
	run := report.Run{
		Reviewer: who, Started: j.started, Log: j.log.Path, Usage: stats.Paid,
		Calls: report.Calls{Made: stats.Calls, Cached: stats.Replayed},
	}
	for _, c := range j.series.samples {
		run.Calls.Errors += c.Errors
		if !c.Fixture.Draft {
			run.Trials += len(c.Tally.Trials)
			run.Findings.Add(c.Tally.Findings)
		}
	}
	j.addControl(&run)
	if n := stats.Answers; n > 0 {
		all := stats.Usage
		run.Review = call.Usage{
			Input: all.Input / n, Cached: all.Cached / n, Output: all.Output / n, Cost: all.Cost / float64(n),
		}
		slices.Sort(stats.Millis)
		run.Latency = report.Latency{Median: int(stats.Millis[n/2]), P95: int(stats.Millis[(95*n+99)/100-1])}
	}
	return run
}

// report returns a report with all but what package verdict fills in.
func (j *job) report() *report.Report {
	r := &report.Report{Run: j.summary(), Dir: j.session.Suite.Dir, Notes: j.session.Notes(), History: j.history}
	calls, usage := j.session.judge.Spent()
	r.Calls.Judge = calls
	r.Usage.Add(usage)

	if note := suite.DraftsNote(j.session.Suite.Dir, j.fixtures); note != "" {
		r.Notes = append(r.Notes, note)
	}
	notes := j.source.sampler.Stats().Notes
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		r.Notes = append(r.Notes, fmt.Sprintf("%s (in %s)", note, plain.Count(notes[note], "trial")))
	}
	r.Notes = append(r.Notes, j.guessNotes()...)
	r.Detail = j.detail
	return r
}

// guessNotes says where the rules had to do without a judge. The range of recall that
// this leaves is in the report's groups.
func (j *job) guessNotes() []string {
	open, unsure := 0, 0
	for _, c := range j.series.Evidence().Cases {
		if c.Unjudged == "" {
			open += c.After.Open
			unsure += c.After.Unsure
		}
	}
	switch {
	case open > 0 && j.session.judge != nil:
		return []string{"the judge has no stored ruling for " + plain.Count(open, "trial") + ", so the rules decided"}
	case unsure > 0:
		return []string{fmt.Sprintf("the rules may have misread %s; a judge in %s would read them",
			plain.Count(unsure, "answer"), config.FileName)}
	}
	return nil
}

// detail reads back the answers of both sides for one fixture.
func (j *job) detail(i int) (*report.Detail, error) {
	sample, d := j.series.samples[i], &report.Detail{}
	if j.baseline.Of(sample.Fixture).Tally != nil {
		stored, err := j.baseline.Answers(sample.Fixture)
		if err != nil {
			return nil, err
		}
		for _, a := range stored {
			d.Before = append(d.Before, report.Answer{Count: a.Count, Raw: a.Text, Outcome: a.Outcome})
		}
	}
	var err error
	d.After, err = j.answers(sample, j.source.sampler.Rules)
	if err == nil && j.series.control != nil {
		d.Control, err = j.answers(j.control.samples[i], j.control.restorer.Rules)
	}
	return d, err
}

// answers reads a case's trials back from the log, in order, and scores them.
func (j *job) answers(c *trial.Sample, rules score.Rules) ([]report.Answer, error) {
	trials, err := j.log.Reread(c.Spans)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(trials, func(a, b *runlog.Trial) int { return a.Number - b.Number })
	answers := make([]report.Answer, len(trials))
	for i, t := range trials {
		a := &answers[i]
		*a = report.Answer{Count: 1, Error: t.Error, Replayed: t.Calls == 0 && t.Error == "", Millis: t.Millis}
		if t.Answer == nil {
			continue
		}
		reading, err := rules.Read(t.Answer)
		a.Raw = t.Answer.Text
		if err != nil {
			a.Error = cmp.Or(a.Error, err.Error())
		} else if a.Error == "" {
			a.Outcome = j.session.Scorer.Known(c.Fixture, reading)
		}
		for k := 0; j.plan.Precision && k < len(a.Findings); k++ {
			a.Merits = append(a.Merits, j.merit(c.Fixture, a.Findings[k].Finding))
		}
	}
	return answers, nil
}

// finish closes the log with the run's summary. A log that could not be written
// is missing answers, which the verdict has already had to do without.
func (j *job) finish(r *report.Report) {
	j.tidyCache(r)
	all := r.Suite()
	end := &runlog.End{
		Finished: time.Now().UTC(), Verdict: string(r.Verdict), Stopped: j.status.Stopped, Fixtures: len(r.Fixtures),
		Cost: r.Review.Cost, Millis: r.Latency.Median, Models: r.Reviewer.Models, Invalid: failsOnInvalid(r),
		Review: j.reviewUsage(r),
	}
	if all.Recall.Total > 0 {
		end.Recall = &all.Recall.Value
	}
	if all.Trials > 0 {
		end.Noise = float64(all.Findings.Forbidden+all.Findings.Unlabelled) / float64(all.Trials)
	}
	if _, err := j.source.sampler.Log.Append(runlog.Record{End: end}); err != nil && j.status.Stopped == "" {
		r.Notes = append(r.Notes, err.Error())
	}
}

// diffs returns a report's Diffs. They are read when it is written, even after an interrupt.
func (ss *Session) diffs(before, after *snapshot.Snapshot) func() []report.FileDiff {
	return func() []report.FileDiff { return edits.Diffs(context.Background(), ss.Suite, before, after) }
}

// reviewUsage returns the tokens of an average review if its cost came from a price, so
// that a later estimate or trend can apply another.
func (j *job) reviewUsage(r *report.Report) *call.Usage {
	const rounding = 0.01
	u := r.Review
	u.CostFrom = "price"
	priced := u.Priced(j.reviewer.Settings.Price, false)
	if u.Input+u.Output == 0 && u.Cost == 0 || u.Cost > 0 && math.Abs(priced.Cost/u.Cost-1) > rounding {
		return nil
	}
	return &u
}
