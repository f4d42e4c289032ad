package run

import (
	"fmt"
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
	step := func(why, verb string, args ...string) {
		r.Next = append(r.Next, report.Step{Why: why, Command: j.commandLine(verb, args...)})
	}
	whole := j.plan.Shard.Count == 0
	switch open := r.Verdict == report.Inconclusive && !failsOnInvalid(r) && j.callsHelp(); {
	case open && j.source.sampler.Log != nil && (len(j.status.Gaps) == 0 || len(r.Upstream) > 0):
		r.Next = append(r.Next, j.resumeStep())
	case open && j.source.sampler.Log == nil && whole:
		step("To make the missing calls", "run", "--from", r.Log)
	case !whole:
		step("For the verdict, with every shard's log", "run", "--from", "LOG1", "LOG2")
	}
	if len(r.Regressions) > 0 && failsOnInvalid(r) {
		step("If that was an outage, ask again", "run")
		if !j.recorded() {
			step("To find the edit that did it", "blame")
		}
	} else if len(r.Regressions) > 0 {
		if atPlace := missedAtPlace(r); atPlace > 0 && j.session.judge == nil {
			r.Notes = append(r.Notes, fmt.Sprintf("%s had a comment at the right place, so the reviewer may only have changed its "+
				"wording; a judge in %s would tell", plain.Count(atPlace, "missed defect"), config.FileName))
			step("To say whether those comments catch the defect", "label")
		}
		if !j.recorded() {
			step("To find the edit that did it", "blame")
		}
		step("If this is intended, accept it", "baseline", "--from", r.Log)
	} else if len(r.Gains) > 0 {
		step("To lock the gain in", "baseline", "--from", r.Log)
	}
	if j.baseline == nil {
		if r.Verdict == report.Fail && !j.plan.Strict && whole {
			step("To fail only when it gets worse than today, accept what it does now", "baseline", "--from", r.Log)
		}
		return
	}
	for _, list := range []struct {
		what  string
		names []string
	}{{"new", j.baseline.New}, {"edited", j.baseline.Edited}} {
		if len(list.names) > 0 {
			r.Notes = append(r.Notes, list.what+" since the baseline, so every expectation has to hold: "+plain.List(list.names, 8))
		}
	}
	if names := slices.Concat(j.baseline.New, j.baseline.Edited); len(names) > 0 {
		r.Next = append(r.Next, report.Step{Why: "To record the fixtures that have no baseline", Command: j.session.Suite.RecordCommand(j.reviewer.Name, names)})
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
	if j.baseline != nil {
		names := slices.DeleteFunc(j.baseline.Fixtures(), func(name string) bool { return j.session.Suite.Find(name) != nil })
		if len(names) > 0 {
			j.session.note("in the baseline, but no longer in the suite: %s", plain.List(names, 8))
		}
		return
	}
	others, _ := os.ReadDir(filepath.Join(j.session.Suite.Dir, baseline.Folder))
	for _, other := range others {
		if name := other.Name(); other.IsDir() && name[0] != '.' && name != j.reviewer.Name && j.session.Suite.Config.Reviewers[name] == nil {
			j.session.note("%s/%s is no reviewer's; if it is this one's, rename it to %[1]s/%[3]s", baseline.Folder, name, j.reviewer.Name)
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
