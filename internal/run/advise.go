package run

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// advise adds what to do next.
func (j *job) advise(r *report.Report) {
	j.adviseFinishing(r)
	switch {
	case len(r.Regressions) > 0:
		j.adviseOnRegression(r)
	case len(r.Gains) > 0 && len(r.Upstream) == 0: // or the loss would be accepted with the gain
		j.addStep(r, "To lock the gain in", "baseline", "--from", r.Log)
	}
	switch {
	case j.baseline != nil:
		j.adviseRecording(r)
	case r.Verdict == report.Fail && !j.plan.Strict && j.plan.Shard.Count == 0:
		const why = "To fail only when it gets worse than today, accept what it does now"
		j.addStep(r, why, "baseline", "--from", r.Log)
	}
}

func (j *job) addStep(r *report.Report, why, verb string, args ...string) {
	r.Next = append(r.Next, report.Step{Why: why, Command: j.commandLine(verb, args...)})
}

// adviseFinishing says how to get to a verdict, if there is none yet.
func (j *job) adviseFinishing(r *report.Report) {
	open := r.Verdict == report.Inconclusive && !failsOnInvalid(r) && j.callsHelp()
	replayed := j.source.sampler.Log == nil
	switch {
	case open && !replayed && (len(j.status.Gaps) == 0 || len(r.Upstream) > 0):
		r.Next = append(r.Next, j.resumeStep())
	case j.plan.Shard.Count > 0:
		j.addStep(r, "For the verdict, with every shard's log", "run", "--from", "LOG1", "LOG2")
	case open && replayed:
		j.addStep(r, "To make the missing calls", "run", "--from", r.Log)
	}
}

func (j *job) adviseOnRegression(r *report.Report) {
	outage := failsOnInvalid(r)
	if outage {
		j.addStep(r, "If that was an outage, ask again", "run")
	} else if atPlace := missedAtPlace(r); atPlace > 0 && j.session.judge == nil {
		r.Notes = append(r.Notes, plain.Count(atPlace, "missed defect")+" had a comment at the right place, "+
			"so the reviewer may only have changed its wording; a judge in "+config.FileName+" would tell")
		j.addStep(r, "To say whether those comments catch the defect", "label")
	}
	if !j.recorded() {
		j.addStep(r, "To find the edit that did it", "blame")
	}
	if !outage {
		j.addStep(r, "If this is intended, accept it", "baseline", "--from", r.Log)
	}
}

// adviseRecording names the fixtures that are under the strict rule for want of a baseline.
func (j *job) adviseRecording(r *report.Report) {
	s := j.session.Suite
	var all []string
	note := func(what string, names []string) {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.Find(name).Draft })
		if len(names) == 0 {
			return
		}
		r.Notes = append(r.Notes, what+" since the baseline, so every expectation has to hold: "+plain.List(names, 8))
		all = append(all, names...)
	}
	note("new", j.baseline.New)
	note("edited", j.baseline.Edited)
	if len(all) > 0 {
		command := s.RecordCommand(j.reviewer.Name, all)
		r.Next = append(r.Next, report.Step{Why: "To record the fixtures that have no baseline", Command: command})
	}
}

// callsHelp reports whether going on could settle an inconclusive run. It cannot
// find more recorded answers, nor make valid those that have all come.
func (j *job) callsHelp() bool {
	if j.recorded() {
		return j.status.Stopped != ""
	}
	return j.status.Stopped != "" || slices.ContainsFunc(j.series.Evidence().Cases, func(c *verdict.Case) bool {
		return c.Errors+c.Earlier > 0 || c.Unjudged != "" || c.After.Invalid.Trials < max(len(c.After.Trials), 1)
	})
}

func (j *job) resumeStep() report.Step {
	return report.Step{Why: "To go on without repeating a finished call", Command: j.commandLine(j.command, "--resume")}
}

// noteUnused names what the baselines hold and this run made no use of, so that a
// gate does not shrink in silence.
func (j *job) noteUnused() {
	if j.plan.Strict || !j.plan.Filter.IsZero() || j.plan.Shard.Count > 0 {
		return
	}
	s := j.session.Suite
	if j.baseline != nil {
		gone := slices.DeleteFunc(j.baseline.Fixtures(), func(name string) bool { return s.Find(name) != nil })
		if len(gone) > 0 {
			j.session.note("in the baseline, but no longer in the suite: %s", plain.List(gone, 8))
		}
		return
	}
	others, _ := os.ReadDir(filepath.Join(s.Dir, baseline.Folder))
	for _, other := range others {
		name := other.Name()
		owned := name == j.reviewer.Name || s.Config.Reviewers[name] != nil
		if other.IsDir() && name[0] != '.' && !owned {
			j.session.note("%s/%s is no reviewer's; if it is this one's, rename it to %[1]s/%[3]s",
				baseline.Folder, name, j.reviewer.Name)
		}
	}
}

// missedAtPlace counts the failed entries that were missed with a comment at their place.
func missedAtPlace(r *report.Report) (n int) {
	for _, f := range r.Fixtures {
		for _, p := range f.Problems {
			if p.AtPlace > 0 {
				n++
			}
		}
	}
	return n
}
