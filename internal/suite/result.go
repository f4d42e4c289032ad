package suite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// reported returns the job's reviewer with the models that answered.
func (j *job) reported() *snapshot.Snapshot {
	snap, stats := *j.source.Snapshot, j.source.Stats()
	snap.Models = stats.ModelNames()
	return &snap
}

// run says who was asked, and what it took.
func (j *job) run() report.Run {
	stats := j.source.Stats()
	run := report.Run{
		Reviewer: report.Reviewer{Name: j.reviewer, Label: j.source.Snapshot.Label(), Models: stats.ModelNames()},
		Started:  j.started, Log: j.log.Path, Usage: stats.Paid,
		Calls: report.Calls{Made: stats.Calls, Cached: stats.Replayed},
	}
	for _, c := range j.cases {
		run.Calls.Errors += c.Errors
	}
	if n := stats.Answers; n > 0 {
		run.Review = call.Usage{Input: stats.Usage.Input / n, Output: stats.Usage.Output / n, Cost: stats.Usage.Cost / float64(n)}
		slices.Sort(stats.Millis)
		run.Latency = report.Latency{Median: int(stats.Millis[n/2]), P95: int(stats.Millis[(95*n+99)/100-1])}
	}
	return run
}

// report returns a report with all but what package assess fills in.
func (j *job) report() *report.Report {
	r := &report.Report{Run: j.run(), Dir: j.Dir, Notes: slices.Clone(j.Notes), History: j.history}
	calls, usage := j.Judge.Spent()
	r.Calls.Judge = calls
	r.Usage.Add(usage)

	notes := j.source.Stats().Notes
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		r.Notes = append(r.Notes, fmt.Sprintf("%s (in %s)", note, plain.Count(notes[note], "trial")))
	}
	guessed := 0
	for _, c := range j.cases {
		guessed += c.Open
	}
	switch {
	case guessed > 0 && j.Scorer.Judge != nil:
		r.Notes = append(r.Notes, fmt.Sprintf("the judge has no stored verdict for matches in %s, so the offline matcher decided them", plain.Count(guessed, "trial")))
	case guessed > 0:
		r.Notes = append(r.Notes, fmt.Sprintf("the offline matcher was unsure in %s; reviewtest label settles that for good", plain.Count(guessed, "trial")))
	}

	r.Detail = func(i int) (d *report.Detail, err error) {
		d, c := &report.Detail{}, j.cases[i]
		if j.base != nil && c.Before != nil {
			if d.Before, err = j.base.Answers(c); err != nil {
				return nil, err
			}
		}
		d.After, err = j.answers(c)
		return d, err
	}
	return r
}

// answers reads a case's trials back from the log, in order, and scores them.
func (j *job) answers(c *verdict.Case) ([]report.Answer, error) {
	trials, err := j.log.Reread(c.Spans)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(trials, func(a, b *runlog.Trial) int { return a.Number - b.Number })
	answers := make([]report.Answer, len(trials))
	for i, t := range trials {
		a := &answers[i]
		*a = report.Answer{Count: 1, Error: t.Error, Replayed: t.Calls == 0, Millis: t.Millis}
		if t.Answer == nil {
			continue
		}
		reading, err := j.source.Rules.Read(t.Answer)
		if a.Raw = t.Answer.Text; err != nil {
			a.Error = cmp.Or(a.Error, err.Error())
		} else if a.Error == "" {
			a.Outcome = j.Scorer.Known(c.Fixture, reading)
		}
	}
	return answers, nil
}

// finish closes the log with the run's summary. A log that could not be written
// is missing answers, which the verdict has already had to do without.
func (j *job) finish(r *report.Report) {
	all := r.Suite()
	end := &runlog.End{
		Finished: time.Now().UTC(), Verdict: string(r.Verdict), Stopped: j.end.Stopped, Fixtures: all.Fixtures,
		Cost: r.Review.Cost, Millis: r.Latency.Median, Models: r.Reviewer.Models,
	}
	if all.Recall.Total > 0 {
		end.Recall = &all.Recall.Value
	}
	if all.Trials > 0 {
		end.Noise = float64(all.Findings.Forbidden+all.Findings.Unlabelled) / float64(all.Trials)
	}
	if _, err := j.source.Log.Append(runlog.Record{End: end}); err != nil && j.end.Stopped == "" {
		r.Notes = append(r.Notes, err.Error())
	}
}

func (j *job) history() []report.Point {
	var points []report.Point
	var later *snapshot.Snapshot
	for l, err := range runlog.Stored(store.Of(j.Dir).Runs()) {
		if err != nil || l.Reviewer != j.reviewer || !l.Filter.IsZero() || l.Shard.Count > 0 || l.Started.After(j.started) {
			continue
		}
		end := l.End()
		if end == nil || end.Verdict == string(report.Inconclusive) {
			continue
		}
		if l.Config.Models = end.Models; later != nil {
			points[len(points)-1].Changes = snapshot.Changes(l.Config, later)
		}
		points, later = append(points, report.Point{End: *end}), l.Config
	}
	slices.Reverse(points)
	return points
}
