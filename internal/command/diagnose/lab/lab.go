// Package lab tries variants of a reviewer one after another, for blame and audit. It
// tells a variant that does not run from an outage, and finds the files that a program
// never reads.
package lab

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// Broken is the error for a variant that gives no answers.
type Broken struct{ Why string }

func (b *Broken) Error() string { return b.Why }

// IsBroken reports whether err is a variant's own fault.
func IsBroken(err error) bool {
	_, ok := errors.AsType[*Broken](err)
	return ok
}

// A Lab serves one reviewer, and one goroutine.
type Lab struct {
	Reviewer *run.Reviewer
	// Today is the reviewer unchanged.
	Today *mirror.Variant
	// Chosen holds the fixtures that the command line selects, but no draft, since that decides nothing.
	Chosen []*fixture.Fixture
	// Controlled has Gate prove a variant's losses against fresh trials of Today.
	Controlled bool

	session *run.Session
	fresh   bool
	// unchanged is closed, and tells only what is cached of today's reviewer.
	unchanged *run.Source
	// Only one variant is connected at a time, so that they share one copy.
	variant *mirror.Variant
	source  *run.Source
	// read holds the files that some variant has read. It is nil if there is no telling.
	read map[string]bool
}

// Open checks that the reviewer can be reached, and makes no call.
func Open(ss *run.Session, o diagnose.Options) (*Lab, error) {
	rv, err := ss.Pick(o.Reviewer)
	if err != nil {
		return nil, err
	}
	if rv.Settings.Kind() == config.KindRecorded {
		return nil, errors.New("recorded answers cannot show what a changed reviewer would say; " +
			"use a model, command, python, github_bot or hosted reviewer, or reviewtest compare")
	}
	l := &Lab{Reviewer: rv, Today: &mirror.Variant{Settings: *rv.Settings}, session: ss, fresh: o.Fresh}
	l.Chosen, err = o.Filter.Select(ss.Suite.Fixtures)
	if err != nil {
		return nil, err
	}
	l.Chosen = slices.DeleteFunc(slices.Clone(l.Chosen), func(f *fixture.Fixture) bool { return f.Draft })
	if len(l.Chosen) == 0 {
		return nil, errors.New("every chosen fixture is a draft; check a label and remove its \"draft: true\"")
	}
	if err := suite.CheckDiffs(rv.Settings, l.Chosen); err != nil {
		return nil, err
	}
	l.unchanged, err = ss.Connect(rv, run.Connection{Fresh: o.Fresh})
	if err != nil {
		return nil, err
	}
	l.unchanged.Close()
	return l, nil
}

// Fill is that of trial.Sampler, for a variant. A *Broken error is the variant's
// fault, and any other means that no more trials can be had.
func (l *Lab) Fill(ctx context.Context, v *mirror.Variant, samples []*trial.Sample, want []int) error {
	short := false
	for i, s := range samples {
		short = short || len(s.Tally.Trials) < want[i] && !s.Spent
	}
	if !short {
		return nil
	}
	if l.variant != v {
		if err := l.connect(v, l.fresh); err != nil {
			return err
		}
	}
	err := l.source.Fill(ctx, samples, want)
	for _, s := range samples {
		if s.Unjudged != "" && ctx.Err() == nil {
			return errors.New("the judge left an answer unscored: " + s.Unjudged)
		}
	}
	if err == nil || errors.Is(err, trial.ErrInterrupted) || errors.Is(err, call.ErrBudget) {
		return err
	}
	return &Broken{l.session.Suite.Secrets.Text(err.Error())}
}

func (l *Lab) connect(v *mirror.Variant, fresh bool) error {
	l.disconnect()
	if _, err := l.session.Writable(); err != nil {
		return err
	}
	src, err := l.session.Connect(l.Reviewer, run.Connection{Variant: v, Fresh: fresh})
	switch {
	case errors.Is(err, run.ErrNoCopy):
		return err
	case err != nil:
		return &Broken{plain.Clip(err.Error(), 2000)}
	}
	l.variant, l.source = v, src
	return nil
}

func (l *Lab) disconnect() {
	if l.source == nil {
		return
	}
	l.source.Close()
	if names, known := l.source.FilesRead(); known {
		if l.read == nil {
			l.read = map[string]bool{}
		}
		for _, name := range names {
			l.read[name] = true
		}
	}
	l.variant, l.source = nil, nil
}

// Unread returns those of the named files that a program does not read from the
// copy, so that no change to them can reach it. To be sure, it may have the variant
// review each of the fixtures once more. It returns none if there is no telling.
func (l *Lab) Unread(
	ctx context.Context, v *mirror.Variant, names []string, fixtures []*fixture.Fixture,
) ([]string, error) {
	l.disconnect()
	unread := func() []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return l.read[name] })
	}
	if !mirror.IsProgram(&v.Settings) || l.read == nil || len(unread()) == 0 {
		return nil, nil
	}
	_, err := l.askAfresh(ctx, v, fixtures)
	return unread(), err
}

// UnreadAdvice says what to do about the files that Unread returned.
func UnreadAdvice(names []string) string {
	return "the reviewer did not read the temporary copy of " + plain.List(names, 5) +
		"; if it uses that, have it find the file from its working folder, its own location or $REVIEWTEST_SUITE"
}

// CheckToday returns an error, never a *Broken one, if today's reviewer no longer
// answers. That tells an outage from a variant that does not run.
func (l *Lab) CheckToday(ctx context.Context, f *fixture.Fixture) error {
	samples, err := l.askAfresh(ctx, l.Today, []*fixture.Fixture{f})
	if err == nil && len(samples[0].Tally.Trials) == 0 {
		err = &Broken{samples[0].Error}
	}
	if IsBroken(err) {
		return errors.New("today's reviewer gives no answer from its temporary copy: " + err.Error())
	}
	return err
}

// askAfresh gets one trial of each fixture, and none from the cache.
func (l *Lab) askAfresh(ctx context.Context, v *mirror.Variant, fixtures []*fixture.Fixture) ([]*trial.Sample, error) {
	if err := l.connect(v, true); err != nil {
		return nil, err
	}
	defer l.disconnect()
	samples := l.session.Samples("probe", fixtures)
	return samples, l.Fill(ctx, v, samples, slices.Repeat([]int{1}, len(samples)))
}
