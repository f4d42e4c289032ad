package run

import (
	"context"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Test tests the reviewer: against its baseline where there is one, and otherwise
// under the strict rule.
func Test(ctx context.Context, s *suite.Suite, o Options) (*report.Report, error) {
	if o.Plan.Precision && s.Config.Judge == nil {
		return nil, fmt.Errorf("--precision needs a judge to sort the findings; add one to %s", config.FileName)
	}
	ss, err := Begin(s, o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	j, err := ss.newJob(ctx, runlog.CommandRun, o)
	if err != nil {
		return nil, err
	}
	if err := j.measure(ctx); err != nil {
		return nil, err
	}
	if j.plan.Precision && ss.judge != nil && j.status.Stopped == "" {
		j.sortUnlabelled(ctx)
	}
	r := j.decide()
	// The same reviewer now answers otherwise, so its older answers are stale.
	moved := len(r.Regressions)+len(r.Gains)+len(r.Upstream) > 0
	if moved && (j.plan.Fresh || r.Calls.Cached == 0 && j.baseline.IsOf(j.reviewer.Snapshot)) {
		j.source.sampler.Cache.Expire()
		if c := j.control; c != nil && c.source != nil {
			c.source.sampler.Cache.Expire()
		}
	}
	j.finish(r)
	return r, nil
}

// decide gives the verdict on the trials there are.
func (j *job) decide() *report.Report {
	j.status.Recorded = j.recorded()
	if j.plan.Shard.Count > 0 {
		j.status.Shard = j.plan.Shard.String()
	}
	j.noteUnused()
	r := j.report()
	j.series.Evidence().Judge(r, j.status)
	r.Precision = j.precision(r.Suite().Findings)
	if j.baseline != nil {
		now := j.reported()
		r.Changes, r.Edited = j.baseline.Changes(now), snapshot.Edited(j.baseline.Configs, now)
		if len(j.baseline.Configs) > 0 {
			r.Diffs = j.session.diffs(j.baseline.Configs[0], now)
		}
		described := j.reviewer.Snapshot.Settings.Kind() != "" // a Go function is not
		if described && len(r.Regressions) > 0 && len(r.Changes) == 0 {
			note := "nothing that the baseline records has changed, so the cause is upstream, " +
				"or in a file that watch does not name"
			if names := now.Unrecorded(); len(names) > 0 {
				note += ", or in a value that no baseline holds: " + plain.List(names, 5)
			}
			r.Notes = append(r.Notes, note)
		}
	}
	j.advise(r)
	return r
}
