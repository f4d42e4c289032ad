package suite

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Run tests the reviewer: against its baseline where there is one, and otherwise
// under the strict rule.
func (s *Suite) Run(ctx context.Context, o Options) (*report.Report, error) {
	j, done, err := s.prepare(runlog.CommandRun, o)
	if err != nil {
		return nil, err
	}
	defer done()
	if err := j.start(ctx); err != nil {
		return nil, err
	}
	if j.base != nil && j.end.Stopped == "" {
		j.stop(j.base.Judge(ctx))
	}
	// A shard does the first pass only: no part of a suite may raise an alarm that
	// is rationed over the whole.
	for want := j.evidence.Needs(); j.fill(ctx, want) && j.Shard.Count == 0; {
		if want = j.evidence.Want(); want == nil {
			break
		}
	}
	j.checkUnchanged()
	r := j.judge()
	// The same reviewer now answers otherwise, so its older answers are stale.
	if len(r.Regressions)+len(r.Gains) > 0 && (j.Fresh || r.Calls.Cached == 0 && j.base.IsOf(j.source.Snapshot)) {
		j.source.Cache.Expire()
	}
	j.finish(r)
	return r, nil
}

// loadGate gives the cases their baselines, unless the run is strict.
func (j *job) loadGate() (err error) {
	if !j.Strict {
		if j.base, err = j.LoadBase(j.reviewer, j.source.Snapshot, j.cases); err != nil {
			return err
		}
	}
	if j.base != nil {
		if err := j.base.Damaged.Err(); err != nil {
			return err
		}
		j.source.Rules.RefuseProse = j.base.RefuseProse(&j.source.Snapshot.Settings)
	}
	for _, c := range j.cases {
		// Answers cached before this baseline was accepted may be part of it.
		c.Series += c.Against
	}
	j.weigh(0)
	return nil
}

// judge gives the verdict on the trials there are.
func (j *job) judge() *report.Report {
	j.end.Shard, j.end.Recorded = j.Shard, j.source.Snapshot.Settings.Kind() == config.KindRecorded
	j.noteUnused()
	r := j.report()
	j.evidence.Judge(r, j.end)
	if j.base != nil {
		now := j.reported()
		r.Changes, r.Edited = j.base.Changes(now), snapshot.Edited(j.base.Configs, now)
		recorded := j.source.Snapshot.Settings.Kind() != "" // nothing is, of a Go function
		if recorded && r.Verdict == report.Fail && len(r.Regressions) > 0 && len(r.Changes) == 0 {
			r.Notes = append(r.Notes, "nothing that the baseline records has changed, so the cause is upstream, or in a file that watch does not name")
		}
	}
	j.advise(r)
	return r
}

// noteUnused names what the baselines hold and this run made no use of, so that a
// gate does not shrink in silence.
func (j *job) noteUnused() {
	if j.Strict || !j.Filter.IsZero() || j.Shard.Count > 0 {
		return
	}
	if j.base != nil {
		if names := slices.DeleteFunc(j.base.Fixtures(), j.has); len(names) > 0 {
			j.note("in the baseline, but no longer in the suite: %s", plain.List(names, 8))
		}
		return
	}
	others, _ := os.ReadDir(filepath.Join(j.Dir, baseline.Folder))
	for _, other := range others {
		if name := other.Name(); other.IsDir() && name[0] != '.' && name != j.reviewer && j.Config.Reviewers[name] == nil {
			j.note("%s/%s is no reviewer's; if it is this one's, rename it to %[1]s/%[3]s", baseline.Folder, name, j.reviewer)
		}
	}
}

// callsHelp reports whether going on could settle an inconclusive run. It cannot
// find more recorded answers, nor make valid those that have all come.
func (j *job) callsHelp() bool {
	if j.source.Snapshot.Settings.Kind() == config.KindRecorded {
		return j.end.Stopped != ""
	}
	return j.end.Stopped != "" || slices.ContainsFunc(j.cases, func(c *verdict.Case) bool {
		return c.Errors > 0 || c.Unjudged != "" || c.Invalid.Trials < max(len(c.Trials), 1)
	})
}

func (j *job) resumeStep() report.Step {
	return report.Step{Why: "To go on without repeating a finished call", Command: j.Command(j.command, j.reviewer, "--resume")}
}

// advise adds what to do next.
func (j *job) advise(r *report.Report) {
	step := func(why, verb string, args ...string) {
		r.Next = append(r.Next, report.Step{Why: why, Command: j.Command(verb, j.reviewer, args...)})
	}
	whole := j.Shard.Count == 0
	switch open := r.Verdict == report.Inconclusive && j.callsHelp(); {
	case open && j.source.Log != nil && len(j.end.Gaps) == 0:
		r.Next = append(r.Next, j.resumeStep())
	case open && j.source.Log == nil && whole:
		step("To make the missing calls", "run", "--from", r.Log)
	case !whole:
		step("For the verdict, with every shard's log", "run", "--from", "LOG1", "LOG2")
	}
	if len(r.Regressions) > 0 {
		if !j.end.Recorded {
			step("To find the edit that did it", "blame")
		}
		step("If this is intended, accept it", "baseline", "--from", r.Log)
	} else if len(r.Gains) > 0 {
		step("To lock the gain in", "baseline", "--from", r.Log)
	}
	if j.base == nil {
		if r.Verdict == report.Fail && !j.Strict && whole {
			step("To fail only when it gets worse than today, accept what it does now", "baseline", "--from", r.Log)
		}
		return
	}
	for _, list := range []struct {
		what  string
		names []string
	}{{"new", j.base.New}, {"edited", j.base.Edited}} {
		if len(list.names) > 0 {
			r.Notes = append(r.Notes, list.what+" since the baseline, so every expectation has to hold: "+plain.List(list.names, 8))
		}
	}
	if names := slices.Concat(j.base.New, j.base.Edited); len(names) > 0 {
		r.Next = append(r.Next, report.Step{Why: "To record the fixtures that have no baseline", Command: j.recordCommand(j.reviewer, names)})
	}
}
