// Package lab gets trials of variants of a reviewer, each from a temporary copy,
// and puts them to the gate.
package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/mirror"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/rescore"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/reviewer/patterns"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// A Variant is a reviewer that differs from today's.
type Variant struct {
	Settings config.Reviewer
	// Files holds those that differ, by slash-separated path from the suite's folder.
	Files map[string]mirror.File
}

// Broken is the error for a variant that gives no answers.
type Broken struct{ Why string }

func (b *Broken) Error() string { return b.Why }

// A Lab serves one reviewer, and one goroutine. Close it when done.
type Lab struct {
	*suite.Session
	Name  string
	Today *Variant
	// Snapshot is that of Today.
	Snapshot *snapshot.Snapshot
	// Chosen holds the fixtures that the command line selects.
	Chosen []*fixture.Fixture
	// Base, if set, decides whether prose is an invalid answer.
	Base *rescore.Base
	// Programs says, before the first trial, that some variant is a program.
	Programs bool

	spent  diagnose.Summary
	mirror *mirror.Mirror
	// Only one variant is connected at a time, since they share the mirror.
	variant *Variant
	source  *suite.Source
	// read holds the files of the copy that some variant has read.
	read map[string]bool
}

// Open checks that the reviewer can be reached, and makes no call.
func Open(ss *suite.Session, o diagnose.Options) (*Lab, error) {
	name, settings, err := ss.Config.Pick(o.Reviewer)
	if err != nil {
		return nil, err
	}
	if settings.Kind() == config.KindRecorded {
		return nil, errors.New("recorded answers cannot show what a changed reviewer would say; use a model, command, python or github_bot reviewer, or reviewtest compare")
	}
	l := &Lab{Session: ss, Name: name, Today: &Variant{Settings: *settings}, Programs: IsProgram(settings), read: map[string]bool{}}
	if l.Chosen, err = o.Filter.Select(ss.Fixtures); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(l.Chosen, func(f *fixture.Fixture) bool { return f.Diff == "" }); i >= 0 {
		return nil, fmt.Errorf("%s: not found; only a recorded reviewer can do without it", filepath.Join(l.Chosen[i].Dir, fixture.PatchFile))
	}
	src, err := ss.Connect(suite.Target{Dir: ss.Dir, Settings: settings})
	if err != nil {
		return nil, err
	}
	l.Snapshot = src.Snapshot
	return l, src.Close()
}

// IsProgram reports whether a reviewer runs here, and so can be shown other files.
func IsProgram(r *config.Reviewer) bool {
	return slices.Contains([]string{config.KindCommand, config.KindPython, config.KindGitHubBot}, r.Kind())
}

// FileName returns the name in Variant.Files of a path in the configuration.
func FileName(dir, path string) string {
	if abs, err := filepath.Abs(dir); err == nil && filepath.IsAbs(path) {
		if rel, err := filepath.Rel(abs, path); err == nil {
			path = rel
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// Fill is that of trial.Sampler, for a variant. A *Broken error is the variant's
// fault, and any other means that no more trials can be had.
func (l *Lab) Fill(ctx context.Context, v *Variant, samples []*trial.Sample, want []int) error {
	short := false
	for i, s := range samples {
		short = short || len(s.Trials) < want[i] && !s.Spent
	}
	if !short {
		return nil
	}
	if err := l.connect(v); err != nil {
		return err
	}
	for _, s := range samples {
		l.spent.Calls.Errors -= s.Errors
	}
	err := l.source.Fill(ctx, samples, want)
	for _, s := range samples {
		if l.spent.Calls.Errors += s.Errors; s.Unjudged != "" && ctx.Err() == nil {
			err = fmt.Errorf("%w: %s", errUnjudged, s.Unjudged)
		}
	}
	if err == nil || errors.Is(err, errUnjudged) || errors.Is(err, trial.ErrInterrupted) || errors.Is(err, call.ErrBudget) {
		return err
	}
	return &Broken{l.Secrets.Text(err.Error())}
}

var errUnjudged = errors.New("the judge left an answer unscored")

func (l *Lab) connect(v *Variant) error {
	if l.variant == v {
		return nil
	}
	l.disconnect()
	if err := l.layOut(v); err != nil {
		return fmt.Errorf("cannot make a temporary copy of the reviewer: %w; check TMPDIR", err)
	}
	// The snapshot, and with it the cache, must not depend on where the copy is. So
	// the reviewer is opened apart, and takes the place of this one.
	settings := l.portable(v)
	src, err := l.Connect(suite.Target{Dir: l.mirror.Dir, Settings: settings, Custom: patterns.New()})
	if err != nil {
		return &Broken{err.Error()}
	}
	l.mirror.ForgetReads(l.files(v))
	redirected, env := l.mirror.Redirect(*settings, l.Env)
	if src.Reviewer, err = connect.Open(l.mirror.Dir, redirected, env); err != nil {
		src.Reviewer = nil
		_ = src.Close() // nothing was cached
		return &Broken{plain.Clip(l.Secrets.Text(err.Error()), 2000)}
	}
	if l.Base != nil {
		src.Rules.RefuseProse = l.Base.RefuseProse(settings)
	}
	l.variant, l.source = v, src
	return nil
}

func (l *Lab) layOut(v *Variant) (err error) {
	if l.mirror == nil {
		if _, err := l.Writable(); err != nil {
			return err
		}
		names := l.files(l.Today)
		for _, path := range []string{l.Today.Settings.Prompt, l.Today.Settings.UserPrompt} {
			if path != "" {
				names = append(names, path)
			}
		}
		if l.mirror, err = mirror.New(l.Dir, names, l.Programs, l.Env); err != nil {
			return err
		}
	}
	return l.mirror.Set(v.Files)
}

// files returns the files that a variant has, of those that are watched or changed.
func (l *Lab) files(v *Variant) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(l.Snapshot.Files)), maps.Keys(v.Files))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return v.Files[name].Absent })
}

// portable returns a variant's settings with paths that hold in the copy.
func (l *Lab) portable(v *Variant) *config.Reviewer {
	r := v.Settings
	for _, path := range []*string{&r.Prompt, &r.UserPrompt} {
		if filepath.IsAbs(*path) {
			*path = FileName(l.Dir, *path)
		}
	}
	// A pattern might match nothing in this variant.
	if len(r.Watch) > 0 {
		r.Watch = l.files(v)
	}
	return &r
}

func (l *Lab) disconnect() {
	if l.source == nil {
		return
	}
	_ = l.source.Close() // a command can do without its cache
	l.spent.Count(l.source, 0)
	for _, name := range l.files(l.variant) {
		l.read[name] = l.read[name] || l.mirror.WasRead(name)
	}
	l.variant, l.source = nil, nil
}

// Unread returns those of the named files that a program does not read from the
// copy, so that no change to them can reach it. To be sure, it may have the variant
// review each of the fixtures once more. It returns none if there is no telling.
func (l *Lab) Unread(ctx context.Context, v *Variant, names []string, fixtures []*fixture.Fixture) ([]string, error) {
	if !IsProgram(&v.Settings) || l.mirror == nil || !l.mirror.SeesReads() {
		return nil, nil
	}
	unread := func() []string {
		l.disconnect()
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return l.read[name] })
	}
	if len(unread()) == 0 {
		return nil, nil
	}
	_, err := l.askAfresh(ctx, v, fixtures)
	return unread(), err
}

// CheckToday returns an error, never a *Broken one, if today's reviewer no longer
// answers. That tells an outage from a variant that does not run.
func (l *Lab) CheckToday(ctx context.Context, f *fixture.Fixture) error {
	samples, err := l.askAfresh(ctx, l.Today, []*fixture.Fixture{f})
	if err == nil && len(samples[0].Trials) == 0 {
		err = &Broken{samples[0].Error}
	}
	if IsBroken(err) {
		return errors.New("today's reviewer gives no answer from its temporary copy: " + err.Error())
	}
	return err
}

// askAfresh gets one trial of each fixture, and none from the cache.
func (l *Lab) askAfresh(ctx context.Context, v *Variant, fixtures []*fixture.Fixture) ([]*trial.Sample, error) {
	if err := l.connect(v); err != nil {
		return nil, err
	}
	defer l.disconnect()
	l.source.Fresh = true
	samples := Samples(fixtures, "probe")
	return samples, l.Fill(ctx, v, samples, slices.Repeat([]int{1}, len(samples)))
}

// Samples returns an empty sample for each fixture.
func Samples(fixtures []*fixture.Fixture, series string) []*trial.Sample {
	samples := make([]*trial.Sample, len(fixtures))
	for i, f := range fixtures {
		// The name keeps fixtures with the same change from sharing answers.
		samples[i] = &trial.Sample{Fixture: f, Series: series + "/" + f.Name}
	}
	return samples
}

// Finish adds to s all that was spent. No trial may follow.
func (l *Lab) Finish(s *diagnose.Summary) {
	l.disconnect()
	s.Calls, s.Usage = l.spent.Calls, l.spent.Usage
	s.Finish(l.Session)
}

// Price gives an estimate its cost, for calls on some fixtures.
func (l *Lab) Price(e *diagnose.Estimate, fixtures []*fixture.Fixture) {
	diffs := 0
	for _, f := range fixtures {
		diffs += len(f.Diff)
	}
	e.Price(l.Today.Settings.Price, len(l.Snapshot.Prompt)+len(l.Snapshot.UserPrompt)+diffs/max(len(fixtures), 1))
}

// Close removes the copy.
func (l *Lab) Close() {
	if l.disconnect(); l.mirror != nil {
		l.mirror.Close()
	}
}
