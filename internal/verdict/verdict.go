package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Status says how the asking for trials ended.
type Status struct {
	// Stopped is why it ended early, or "".
	Stopped string
	// Gaps are further reasons for which the run cannot pass.
	Gaps []string
	// Shard is set for a part of a run, whose gate waits for the other parts.
	// It is written as in "2/4".
	Shard string
	// Recorded says that more trials take more files.
	Recorded bool
}

// Judge fills in r as the result of a run.
func (e *Evidence) Judge(r *report.Report, status Status) {
	e.tabulate(r)
	defer e.listDrafts(r)
	var d gate.Decision
	if status.Shard == "" {
		both := e.decide()
		d, r.Upstream = both.Gate, e.shifts(both.Upstream)
	}
	r.Regressions, r.Gains = e.shifts(d.Regressions), e.shifts(d.Gains)
	r.Ungated, r.Suspicions = e.shifts(d.Ungated), e.shifts(d.Suspicions)
	e.explainControl(r)
	for _, s := range report.Headlined(r.Regressions) {
		r.Headlines = append(r.Headlines, s.Summary)
	}
	for _, b := range d.Breaches {
		r.Floors = append(r.Floors, floor(b))
		r.Headlines = append(r.Headlines, floor(b).Summary)
	}
	for _, b := range d.Doubts {
		r.Notes = append(r.Notes, floor(b).Summary+", but that could be luck")
	}
	e.markFailed(r, d)
	broke := e.applyStrictRule(r)
	if len(broke) > 0 {
		headline := fmt.Sprintf("%d of %s failed: %s", len(broke), e.strictFixtures(), plain.List(broke, 5))
		r.Headlines = append(r.Headlines, headline)
	}
	failed := len(d.Regressions)+len(d.Breaches)+len(broke) > 0
	e.markErring(r)
	r.Notes = append(r.Notes, e.remarks()...)
	if len(e.unchecked) > 0 && status.Shard == "" {
		names := plain.List(slices.Sorted(slices.Values(e.unchecked)), 8)
		r.Notes = append(r.Notes, "gate.min_recall was not checked where fixtures were left out: "+names)
	}

	gaps := e.gaps(status, e.unsettled(r, d, status, failed))
	switch {
	case failed:
		r.Verdict = report.Fail
		r.Notes = append(r.Notes, gaps...)
		if status.Stopped != "" {
			e.markUndecided(r, d)
		}
	case len(gaps) > 0:
		r.Verdict, r.Headlines = report.Inconclusive, gaps
		e.markUndecided(r, d)
	default:
		r.Verdict, r.Headlines = report.Pass, []string{e.passHeadline(r, status)}
		if status.Stopped != "" {
			r.Notes = append(r.Notes, "stopped after the verdict was settled: "+status.Stopped)
		}
	}
}

// Measure fills in r as the result of a command that judges nothing. With
// complete, a fixture that lost any trial to errors makes it inconclusive.
func (e *Evidence) Measure(r *report.Report, status Status, complete bool) {
	e.tabulate(r)
	defer e.listDrafts(r)
	r.Notes = append(r.Notes, e.remarks()...)
	var short []string
	for i, c := range e.counted {
		if complete && c.Lost && len(c.After.Trials) > 0 && len(c.After.Trials) < c.Need && c.Spent {
			short = append(short, c.Fixture.Name)
			summary := fmt.Sprintf("only %d of %d trials were answered", len(c.After.Trials), c.Need)
			markErrored(&r.Fixtures[i], summary, c.Error)
		}
	}
	var open []string
	if len(short) > 0 {
		open = []string{"errors left too few trials of " + plain.List(short, 5)}
	}
	r.Verdict, r.Headlines = report.Measured, nil
	if gaps := e.gaps(status, open); len(gaps) > 0 {
		r.Verdict, r.Headlines = report.Inconclusive, gaps
	}
}

// unsettled lists the questions that the gate could not close. Once the run has
// failed, invalid answers are the finding, and no longer a lack of one.
func (e *Evidence) unsettled(r *report.Report, d gate.Decision, status Status, failed bool) []string {
	lost, answers, invalid := map[string]bool{}, 0, 0
	for _, c := range e.counted {
		answers += len(c.After.Trials)
		invalid += c.After.Invalid.Trials
		if c.Lost || c.ControlSpent {
			lost[c.Fixture.Name] = true
		}
	}
	lacksTrials := func(fixtures []string) bool {
		return d.Want != nil || slices.ContainsFunc(fixtures, func(name string) bool { return lost[name] })
	}
	upstreamInvalid := slices.ContainsFunc(r.Upstream, func(s report.Shift) bool { return s.Metric == gate.Invalid })
	var open []string
	switch {
	case failed || invalid == 0:
	case invalid == answers:
		open = append(open, "every answer was invalid, so nothing was measured; reviewtest run --strict says why")
	case upstreamInvalid && tooMany(invalid, answers-invalid):
		open = append(open, fmt.Sprintf("%d of %d answers were invalid, as are the baseline's reviewer's today, "+
			"so too little was measured", invalid, answers))
	}
	if len(e.counted) == 0 && len(e.Cases) > 0 && status.Shard == "" {
		open = append(open, "every fixture is a draft, so nothing was tested")
	}
	for _, s := range e.shifts(d.Untestable) {
		open = append(open, s.Summary+", but there are too few trials to test that; "+e.moreTrials(status))
	}
	for _, s := range d.Suspicions {
		if lacksTrials(s.Moved) {
			open = append(open, "too few trials to prove or dismiss a drop in "+s.Name)
		}
	}
	for _, b := range d.Doubts {
		if lacksTrials(b.Fixtures) {
			open = append(open, "too few trials to tell whether "+b.Name+" is under its floor")
		}
	}
	return open
}

// markUndecided keeps the fixtures that a run left open from looking as if they had passed.
func (e *Evidence) markUndecided(r *report.Report, d gate.Decision) {
	open := map[string]bool{}
	losses := d.Untestable
	if d.Want != nil {
		losses = slices.Concat(losses, d.Suspicions)
	}
	for _, s := range losses {
		for _, name := range s.Moved {
			open[name] = true
		}
	}
	for i, c := range e.counted {
		want := c.Need
		if d.Want != nil {
			want = max(want, d.Want[i])
		}
		short := len(c.After.Trials) < want && !c.Spent
		if f := &r.Fixtures[i]; f.Status == report.Passed && (short || open[f.Name]) {
			markErrored(f, "undecided: it has too few trials to pass or fail", "")
			f.Undecided = true
		}
	}
}

// gaps lists why too little was measured.
func (e *Evidence) gaps(status Status, open []string) []string {
	var unanswered, unjudged []string
	short, cause := 0, ""
	for _, c := range e.counted {
		switch {
		case c.Unjudged != "":
			unjudged = append(unjudged, c.Fixture.Name)
		case len(c.After.Trials) == 0:
			unanswered = append(unanswered, c.Fixture.Name)
			cause = cmp.Or(cause, c.Error)
		case len(c.After.Trials) < c.Need && !c.Spent:
			short++
		}
	}
	gaps := slices.Clone(status.Gaps)
	if len(unanswered) > 0 {
		all := plain.Count(len(e.counted), "fixture")
		gap := fmt.Sprintf("no answer for %d of %s: %s", len(unanswered), all, plain.List(unanswered, 5))
		if cause != "" && status.Stopped == "" {
			gap += "; for one, " + plain.Clip(cause, 200)
		}
		gaps = append(gaps, gap)
	}
	if len(unjudged) > 0 {
		gaps = append(gaps, "the judge left answers unscored for "+plain.List(unjudged, 5))
	}
	if short > 0 {
		gaps = append(gaps, "trials are missing for "+plain.Count(short, "fixture"))
	}
	gaps = append(gaps, e.errorGaps()...)
	gaps = append(gaps, open...)
	if len(gaps) > 0 && status.Stopped != "" {
		gaps = slices.Insert(gaps, 0, "stopped: "+status.Stopped)
	}
	return gaps
}

func (e *Evidence) strictFixtures() string {
	text := plain.Count(len(e.counted)-e.gated(), "fixture")
	if e.gated() > 0 {
		text += " with no baseline"
	}
	return text
}
