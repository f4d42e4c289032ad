package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// connectControl opens the control, once. Its error is why it cannot serve.
func (j *job) connectControl() error {
	c, today := j.control, j.source.sampler
	if c.source != nil {
		return nil
	}
	src, err := j.session.Connect(j.reviewer, Connection{Variant: c.variant, Fresh: today.Fresh || today.Cache == nil})
	if err != nil {
		return err
	}
	if !src.Snapshot.Is(c.config) {
		return errors.New("not all that changed can be undone: " + plain.List(snapshot.Changes(c.config, src.Snapshot), 3))
	}
	src.sampler.Log, src.sampler.Control, src.sampler.Progress = today.Log, true, nil
	c.source = src
	return nil
}

// fill gets the trials of one look. A control that does not answer is dropped, and the
// gate then asks again without it.
func (j *job) fill(ctx context.Context, look Look) error {
	if look.WantControl == nil {
		return j.source.Fill(ctx, look.Samples, look.Want)
	}
	c := j.control
	if err := j.connectControl(); err != nil {
		j.dropControl(err.Error())
		return j.logControl()
	}
	culprit, err := trial.FillInTurn(ctx,
		trial.Order{Sampler: j.source.sampler, Samples: look.Samples, Want: look.Want},
		trial.Order{Sampler: c.source.sampler, Samples: c.samples, Want: look.WantControl})
	switch why := c.silence(); {
	case err != nil && (culprit == 0 || errors.Is(err, trial.ErrInterrupted) || errors.Is(err, call.ErrBudget)):
		return err
	case err != nil:
		j.dropControl(err.Error())
	case why != "":
		j.dropControl(why)
	case allInvalid(c.samples) && !allInvalid(c.pairedWith(look.Samples)):
		j.dropControl("all its answers are invalid")
	default:
		return nil
	}
	return j.logControl()
}

// silence returns why the control has given no answer at all, or "" if it has given one
// or was not asked.
func (c *control) silence() (why string) {
	for _, s := range c.samples {
		if len(s.Tally.Trials) > 0 {
			return ""
		}
		why = cmp.Or(why, s.Error)
	}
	return why
}

// allInvalid reports whether there are answers, and none of them can be used.
func allInvalid(samples []*trial.Sample) bool {
	answers, invalid := 0, 0
	for _, s := range samples {
		answers, invalid = answers+len(s.Tally.Trials), invalid+s.Tally.Invalid.Trials
	}
	return answers > 0 && invalid == answers
}

// pairedWith returns those of the new reviewer's samples whose fixtures the control has tried.
func (c *control) pairedWith(samples []*trial.Sample) (paired []*trial.Sample) {
	for i, s := range samples {
		if len(c.samples[i].Tally.Trials) > 0 {
			paired = append(paired, s)
		}
	}
	return paired
}

// checkControl makes sure of a loss that the control shares, since it lets the change
// pass. A program that finds its files by an absolute path would share every loss.
// It reports whether the control was dropped.
func (j *job) checkControl(ctx context.Context) (dropped bool, err error) {
	if j.series.control == nil {
		return false, nil
	}
	c, upstream := j.control, j.series.Evidence().Upstream()
	if len(upstream) == 0 {
		return false, nil
	}
	if names := j.reviewer.Snapshot.UnknownTo(c.config); len(names) > 0 {
		j.dropControl("it shares the loss, but also today's " + plain.List(names, 3) + ", which the baseline does not hold")
		return true, j.logControl()
	}
	if err := j.connectControl(); err != nil {
		j.dropControl(err.Error())
		return true, j.logControl()
	}
	if c.unread() != nil && c.source.sampler.Stats().Calls == 0 {
		// Replayed answers read nothing.
		probe := j.session.Samples("probe/"+store.NewID(time.Now()), j.fixtures[upstream[0]:upstream[0]+1])
		c.source.sampler.Log = nil
		err := c.source.Fill(ctx, probe, []int{1})
		c.source.sampler.Log = j.source.sampler.Log
		if err != nil {
			return false, err
		}
	}
	switch unread := c.unread(); {
	case unread != nil:
		j.dropControl("it did not read the old version of " + plain.List(unread, 3) +
			"; have it find that from its working folder, its own location or $REVIEWTEST_SUITE")
	default:
		return false, nil
	}
	return true, j.logControl()
}

// unread returns the changed files that the control has not read, as far as can be told.
func (c *control) unread() (names []string) {
	read, known := c.source.FilesRead()
	for _, name := range c.watched {
		if known && mirror.IsProgram(&c.variant.Settings) && !slices.Contains(read, name) {
			names = append(names, name)
		}
	}
	return names
}

// restoreControl counts the control's trials in the job's own log.
func (j *job) restoreControl(ctx context.Context, l *runlog.Log) error {
	c := j.control
	restorer := &trial.Sampler{Scorer: j.session.Scorer, Rules: j.reviewer.style.Rules(&c.config.Settings)}
	err := j.readTrials(l, c.samples, controlTrial, func(s *trial.Sample, t *runlog.Trial, at store.Span) error {
		if !usable(s, t) || t.Error != "" && j.resumed != nil {
			return nil
		}
		if j.resumed != nil {
			t.Calls = 0
		}
		return restorer.Restore(ctx, s, t, at)
	}, func(runlog.Record) {})
	c.restored = restorer.Stats()
	return err
}

// addControl adds the control's spending to a run's.
func (j *job) addControl(run *report.Run) {
	if j.control == nil {
		return
	}
	all := []trial.Stats{j.control.restored}
	if j.control.source != nil {
		all = append(all, j.control.source.sampler.Stats())
	}
	for _, stats := range all {
		run.Calls.Made += stats.Calls
		run.Calls.Control += stats.Calls
		run.Calls.Cached += stats.Replayed
		run.Calls.Errors += stats.Errors
		run.Usage.Add(stats.Paid)
	}
}

// requireCheckedControl keeps a job that stopped before checkControl from passing on a
// loss that the control shares.
func (j *job) requireCheckedControl() {
	if j.status.Stopped != "" && j.series.control != nil && len(j.series.Evidence().Upstream()) > 0 {
		j.status.Gaps = append(j.status.Gaps, "a loss that seems to be upstream was not checked")
	}
}
