package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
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
	fresh := today.Fresh || today.Cache == nil
	src, err := j.session.Connect(j.reviewer, Connection{Variant: c.variant, Fresh: fresh})
	if err != nil {
		return err
	}
	if !src.Snapshot.Is(c.config) {
		left := snapshot.Changes(c.config, src.Snapshot)
		return errors.New("not all that changed can be undone: " + plain.List(left, 3))
	}
	src.sampler.Log = today.Log
	src.sampler.Control = true
	src.sampler.Progress = nil
	c.source = src
	return nil
}

// fill gets the trials of one look. A control that does not answer is dropped, and the
// gate then asks again without it.
func (j *job) fill(ctx context.Context, look Look) error {
	if look.WantControl == nil {
		return j.source.Fill(ctx, look.Samples, look.Want)
	}
	if err := j.connectControl(); err != nil {
		return j.abandonControl(err.Error())
	}
	culprit, err := trial.FillInTurn(ctx,
		trial.Order{Sampler: j.source.sampler, Samples: look.Samples, Want: look.Want, Paired: true},
		trial.Order{Sampler: j.control.source.sampler, Samples: j.control.samples, Want: look.WantControl, Paired: true})
	if err != nil && (culprit == 0 || stopsBothSides(err)) {
		return err
	}
	if err != nil {
		return j.abandonControl(err.Error())
	}
	if why := cmp.Or(j.control.silence(), j.control.unreadable(look.Samples)); why != "" {
		return j.abandonControl(why)
	}
	return nil
}

// stopsBothSides reports whether an error of trial.FillInTurn is no one reviewer's fault.
func stopsBothSides(err error) bool {
	return errors.Is(err, trial.ErrInterrupted) || errors.Is(err, call.ErrBudget)
}

// abandonControl is dropControl for a job whose log is open.
func (j *job) abandonControl(why string) error {
	j.dropControl(why)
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

// unreadable returns why the control's answers cannot serve, or "". A pair with an invalid
// answer says nothing of recall, so a control that mostly gives those would hide any loss.
// Today holds the new reviewer's samples.
func (c *control) unreadable(today []*trial.Sample) string {
	const telling = 4 // trials of one fixture
	var allOld, allNew invalidCount
	for i, s := range c.samples {
		old, now := invalidIn(&s.Tally), invalidIn(&today[i].Tally)
		if old.answers == 0 {
			continue
		}
		if old.answers >= telling && old.farAbove(now) {
			return "most of its answers to " + s.Fixture.Name + " are invalid"
		}
		allOld.add(old)
		allNew.add(now)
	}
	if allOld.farAbove(allNew) {
		return "most of its answers are invalid"
	}
	return ""
}

// doubtControl returns why a loss that the control shares may be the change's after all,
// or "". A program that finds its files by an absolute path would share every loss.
func (j *job) doubtControl(ctx context.Context) (why string, err error) {
	if j.series.control == nil {
		return "", nil
	}
	c, upstream := j.control, j.series.Evidence().Upstream()
	if upstream == nil {
		return "", nil
	}
	if names := j.reviewer.Snapshot.UnknownTo(c.config); len(names) > 0 {
		unknown := plain.List(names, 3)
		return "it shares the loss, but also today's " + unknown + ", which the baseline does not hold", nil
	}
	if err := j.connectControl(); err != nil {
		return err.Error(), nil
	}
	// Replayed answers read nothing.
	if c.unread() != nil && c.source.sampler.Stats().Calls == 0 {
		if err := j.probeControl(ctx, upstream); err != nil {
			return "", err
		}
	}
	if unread := c.unread(); unread != nil {
		return "it did not read the old version of " + plain.List(unread, 3) +
			"; have it find that from its working folder, its own location or $REVIEWTEST_SUITE", nil
	}
	return "", nil
}

// probeControl has the control review a fixture once, outside the log and the evidence.
func (j *job) probeControl(ctx context.Context, f *fixture.Fixture) error {
	src := j.control.source
	src.sampler.Log = nil
	defer func() { src.sampler.Log = j.source.sampler.Log }()
	probe := j.session.Samples("probe/"+store.NewID(time.Now()), []*fixture.Fixture{f})
	return src.Fill(ctx, probe, []int{1})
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
	restore := func(s *trial.Sample, t *runlog.Trial, at store.Span) error {
		if !usable(s, t) || t.Error != "" && j.resumed != nil {
			return nil
		}
		if j.resumed != nil {
			t.Calls = 0
		}
		return c.restorer.Restore(ctx, s, t, at)
	}
	return j.session.read(l, logReading{pick: controlTrial, samples: c.samples, visit: restore})
}

// importControl copies in the control's answers from another log, so that the new answers
// from there keep their partners.
func (j *job) importControl(ctx context.Context, l *runlog.Log) error {
	c := j.control
	c.restorer.Log = j.source.sampler.Log
	copyIn := func(s *trial.Sample, t *runlog.Trial, _ store.Span) error {
		if !usable(s, t) || t.Error != "" {
			return nil
		}
		return c.restorer.Import(ctx, s, false, t)
	}
	return j.session.read(l, logReading{pick: controlTrial, samples: c.samples, visit: copyIn})
}

// addControl adds the control's spending to a run's.
func (j *job) addControl(run *report.Run) {
	if j.control == nil {
		return
	}
	all := []trial.Stats{j.control.restorer.Stats()}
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

// requireCheckedControl keeps a job that stopped before doubtControl from passing on a
// loss that the control shares.
func (j *job) requireCheckedControl() {
	if j.status.Stopped != "" && j.series.control != nil && j.series.Evidence().Upstream() != nil {
		j.status.Gaps = append(j.status.Gaps, "a loss that seems to be upstream was not checked")
	}
}
