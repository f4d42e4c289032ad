// Package stress measures how much recall a reviewer loses when fixtures are
// changed in ways that must not matter.
//
// A first few trials find the fixtures that the reviewer catches at all. They are
// then set aside, since they were chosen for being lucky: each variant is compared
// with new trials of the unchanged fixture, whose number none of
// the compared answers decides.
package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/variant"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

const (
	// screenTrials is how many misses in a row leave a fixture out.
	screenTrials = 3
	// leastTrials is the default number of trials of a variant, given enough fixtures.
	leastTrials = 2
	// controlFactor gives the unchanged fixture more trials, since every variant is
	// compared with them.
	controlFactor = 2
)

// Options are the command line of stress.
type Options struct {
	diagnose.Options
	// Variants holds names or kinds, and is empty for all.
	Variants []string
	// Trials is the number for each variant of a fixture, or 0 for the default.
	Trials int
	// Save keeps failing variants as fixtures.
	Save bool
}

// A subject is one fixture with its trials.
type subject struct {
	screen, control *trial.Sample
	// variants runs parallel to the plan's arms, with nil where one does not apply.
	variants []*trial.Sample
}

// An arm is one variant, across the fixtures.
type arm struct {
	variant.Variant
	reach
	// unfit lists the fixtures to which it does not apply, by reason.
	unfit map[variant.Unfit][]string
	// fit counts the others.
	fit int
}

type plan struct {
	session  *run.Session
	reviewer *run.Reviewer
	options  Options
	source   *run.Source
	trials   int
	arms     []*arm
	subjects []*subject
	notes    []string
}

// Prepare makes the variants and connects to the reviewer, with no call.
func Prepare(ss *run.Session, o Options) (diagnose.Plan, error) {
	variants, err := variant.Select(o.Variants)
	if err != nil {
		return nil, err
	}
	rv, err := ss.Pick(o.Reviewer)
	if err != nil {
		return nil, err
	}
	p, settings := &plan{session: ss, reviewer: rv, options: o}, rv.Settings
	if settings.Kind() == config.KindRecorded {
		return nil, errors.New("a recorded reviewer has no answers for changed fixtures; " +
			"set one that can be called, such as model or command, in " + config.FileName +
			", or pick one with --reviewer")
	}
	fixtures, err := p.choose()
	if err != nil {
		return nil, err
	}
	p.source, err = ss.Connect(rv, run.Connection{Fresh: o.Fresh})
	if err != nil {
		return nil, err
	}
	for _, v := range variants {
		reach := reachOf(v.Kind, settings, p.source.Snapshot.UserPrompt)
		p.arms = append(p.arms, &arm{Variant: v, reach: reach, unfit: map[variant.Unfit][]string{}})
	}
	for _, f := range fixtures {
		if err := p.addSubject(f); err != nil {
			return nil, err
		}
	}
	p.trials = p.trialsFor(len(p.subjects))
	return p, nil
}

// choose returns the selected fixtures that have a defect to lose, and are no drafts.
func (p *plan) choose() ([]*fixture.Fixture, error) {
	selected, err := p.options.Filter.Select(p.session.Suite.Fixtures)
	if err != nil {
		return nil, err
	}
	var chosen []*fixture.Fixture
	saved := 0
	for _, f := range selected {
		switch {
		case slices.Contains(f.Tags, savedTag):
			saved++
		case f.Draft, !slices.ContainsFunc(f.MustFlag, func(e fixture.Entry) bool { return !e.KnownMiss }):
		case f.Diff == "":
			return nil, fmt.Errorf("%s: has no %s, which only a recorded reviewer can do without; "+
				"add it, or name other fixtures", f.Dir, fixture.PatchFile)
		default:
			chosen = append(chosen, f)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("there is nothing to stress; " +
			"choose a fixture that has a must_flag entry without known_miss, is no draft, " +
			"and is not tagged " + savedTag)
	}
	if saved > 0 {
		p.notes = append(p.notes, fmt.Sprintf("left out %s tagged %s, since a saved variant is not stressed again",
			plain.Count(saved, "fixture"), savedTag))
	}
	return chosen, nil
}

// addSubject makes the variants of f. It is left out if none can be tried.
func (p *plan) addSubject(f *fixture.Fixture) error {
	s := &subject{screen: p.sampleOf(f, "screen"), control: p.sampleOf(f, "control")}
	s.variants = make([]*trial.Sample, len(p.arms))
	tried := false
	for i, a := range p.arms {
		if a.blocked != "" {
			continue
		}
		changed, err := a.Of(f)
		if unfit, ok := errors.AsType[variant.Unfit](err); ok {
			a.unfit[unfit] = append(a.unfit[unfit], f.Name)
			continue
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.Dir, err)
		}
		s.variants[i], tried = p.sampleOf(changed, "variant/"+f.Name), true
		a.fit++
	}
	if tried {
		p.subjects = append(p.subjects, s)
	}
	return nil
}

// sampleOf keeps the cached trials of each purpose apart.
func (p *plan) sampleOf(f *fixture.Fixture, purpose string) *trial.Sample {
	return p.session.Samples("stress/"+purpose, []*fixture.Fixture{f})[0]
}

// alarm is each variant's share of the false-alarm rate.
func (p *plan) alarm() float64 {
	return cmp.Or(p.session.Suite.Config.Gate.FalseAlarm, gate.DefaultFalseAlarm) / float64(max(1, p.tried()))
}

// tried counts the variants on which calls are to be spent.
func (p *plan) tried() (n int) {
	for _, a := range p.arms {
		if a.fit > 0 {
			n++
		}
	}
	return n
}

// trialsFor returns the user's number, or else the fewest with which a total loss
// in so many fixtures could be proven. That is above leastTrials only for very few.
func (p *plan) trialsFor(fixtures int) int {
	if p.options.Trials > 0 {
		return p.options.Trials
	}
	trials := leastTrials
	for fixtures > 0 && !provable(fixtures, trials, p.alarm()) {
		trials++
	}
	return trials
}

// provable reports whether a variant that was missed in every trial of so many
// fixtures, which were always caught unchanged, would be a proven loss.
func provable(fixtures, trials int, alarm float64) bool {
	return math.Pow(stats.Separated(controlFactor*trials, trials), float64(fixtures)) <= alarm
}

// pairs returns the samples that are compared, and the trials that each gets.
func (p *plan) pairs(s *subject) (samples []*trial.Sample, want []int) {
	samples, want = append(samples, s.control), append(want, controlFactor*p.trials)
	for _, v := range s.variants {
		if v != nil {
			samples, want = append(samples, v), append(want, p.trials)
		}
	}
	return samples, want
}

func (p *plan) Run(ctx context.Context) diagnose.Result {
	r := p.result(p.measure(ctx))
	if p.options.Save && r.stopped == nil {
		p.save(ctx, r)
	}
	r.Finish(p.session)
	p.conclude(r)
	return r
}

// measure returns why it had to stop, if it did.
func (p *plan) measure(ctx context.Context) error {
	if _, err := p.session.Writable(); err != nil {
		return err
	}
	for trials := 1; trials <= screenTrials; trials++ {
		var open []*trial.Sample
		for _, s := range p.subjects {
			if !s.caught() {
				open = append(open, s.screen)
			}
		}
		if err := p.source.Fill(ctx, open, slices.Repeat([]int{trials}, len(open))); err != nil {
			return err
		}
	}
	caught := slices.DeleteFunc(slices.Clone(p.subjects), func(s *subject) bool { return !s.caught() })
	p.trials = p.trialsFor(len(caught))
	// A fixture's samples stand together, so that a spent budget leaves whole pairs.
	var samples []*trial.Sample
	var want []int
	for _, s := range caught {
		more, trials := p.pairs(s)
		samples, want = append(samples, more...), append(want, trials...)
	}
	return p.source.Fill(ctx, samples, want)
}

// caught reports whether the screening has seen a defect caught.
func (s *subject) caught() bool {
	for i, defect := range s.screen.Tally.MustFlag {
		if defect.Caught.Trials > 0 && !s.screen.Fixture.MustFlag[i].KnownMiss {
			return true
		}
	}
	return false
}
