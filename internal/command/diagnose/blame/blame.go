// Package blame finds the edit that made a reviewer regress: it finds the lost
// fixtures, splits what changed, and has package search try the edits on them.
package blame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/edits"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

type plan struct {
	*lab.Lab
	// against is the revision to compare with, or "" for the baseline.
	against string
	old     *edits.Old
	edits   *edits.Set
	// cases holds the chosen fixtures, and lost those of them that regressed.
	cases []*verdict.Case
	lost  []*loss
	// series keeps the answers that were cached for an earlier regression out of
	// this one's search, since the model may have changed in between.
	series string
	result *Result
}

// Prepare checks the command, and makes no call. Against may be "".
func Prepare(ctx context.Context, ss *suite.Session, o diagnose.Options, against string) (diagnose.Plan, error) {
	l, err := lab.Open(ss, o)
	if err != nil {
		return nil, err
	}
	p := &plan{Lab: l, against: against, series: "blame/" + l.Snapshot.ID, result: &Result{Verdict: Inconclusive, Fixtures: []string{}, Culprits: []Culprit{}}}
	if p.cases, err = l.LoadBase(); err != nil {
		return nil, err
	}
	if !p.hasBaseline() && against == "" {
		return nil, fmt.Errorf("there is no baseline to compare with; name a revision that was good with --against, or record one on a good reviewer with: %s", ss.Command("baseline", l.Name))
	}
	if p.hasBaseline() {
		p.useStoredRun(ctx)
	}
	return p, p.split(ctx)
}

func (p *plan) hasBaseline() bool { return p.Base != nil && len(p.Base.Configs) > 0 }

// split finds the edits. A baseline that was recorded in parts has several
// reviewers, of which that of the lost fixtures counts.
func (p *plan) split(ctx context.Context) (err error) {
	switch {
	case p.against == "":
		base := p.Base
		if len(base.Configs) > 1 && p.lost != nil {
			if base, err = p.Session.LoadBase(p.Name, p.Snapshot, suite.Cases(p.lostFixtures())); err != nil {
				return err
			}
			if base == nil || len(base.Configs) == 0 {
				return errors.New("the baseline has just been replaced; try again")
			}
		}
		p.old = edits.FromBaseline(ctx, p.Lab, base.Configs[0])
	case p.old == nil:
		if p.old, err = edits.FromRevision(ctx, p.Lab, p.against); err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}
	p.Programs = p.Programs || lab.IsProgram(&p.old.Settings)
	p.edits, err = edits.Split(p.Lab, p.old)
	return err
}

func (p *plan) Estimate() diagnose.Estimate {
	count, fixtures := len(p.edits.Hunks()), p.Chosen
	e := diagnose.Estimate{What: plain.Count(count, "edit") + " since " + p.old.Name}
	if count > 1 {
		e.Proviso = "if there is one cause"
	}
	if p.lost != nil {
		fixtures = p.lostFixtures()
		e.Calls, e.MostCalls = search.Calls(count, len(fixtures))
		e.What += " on " + plain.Count(len(fixtures), "regressed fixture")
	} else {
		// The lost fixtures are not known yet, so a few are assumed.
		e.Calls, _ = search.Calls(count, min(len(fixtures), perShift))
		_, e.MostCalls = search.Calls(count, min(len(fixtures), maxLosses))
		likely, most := p.GateCalls(len(fixtures))
		if p.against != "" {
			likely, most = likely+min(len(fixtures), perShift)*lab.ReferenceTrials, 2*most+len(fixtures)*lab.ReferenceTrials
		}
		e.Calls, e.MostCalls = e.Calls+likely, e.MostCalls+most
		e.What += ", after a run of " + plain.Count(len(fixtures), "fixture")
	}
	e.Fixtures = len(fixtures)
	p.Price(&e, fixtures)
	return e
}

func (p *plan) Run(ctx context.Context) diagnose.Result {
	r := p.result
	if err := p.explain(ctx); err != nil {
		r.Verdict, r.Headlines = Inconclusive, []string{"No edit is named, since blame had to stop: " + p.Secrets.Text(err.Error())}
	}
	if p.edits != nil && (p.lost != nil || p.against != "") {
		r.Notes = append(r.Notes, p.edits.Untried...)
	}
	p.Finish(&r.Summary)
	if r.Verdict == NoRegression && r.Calls.Made == 0 {
		r.Notes = append(r.Notes, "every answer was replayed, so a change upstream would not show; --fresh asks again")
	}
	return r
}

// withoutOldModel is for an old reviewer that gives no answers, for a reason. If its
// model was another, and so perhaps retired, it splits what else changed.
func (p *plan) withoutOldModel(why string) (err error) {
	if !p.old.KeepModel(&p.Today.Settings, why) {
		return fmt.Errorf("the reviewer of %s no longer runs: %s", p.old.Name, why)
	}
	p.edits, err = edits.Split(p.Lab, p.old)
	return err
}

func (p *plan) explain(ctx context.Context) error {
	r := p.result
	if p.lost == nil {
		if err := p.findLosses(ctx); err != nil || p.lost == nil {
			return err
		}
		if err := p.split(ctx); err != nil {
			return err
		}
	}
	hunks := p.edits.Hunks()
	if len(hunks) == 0 && len(p.edits.Untried) > 0 {
		r.Headlines = []string{"No edit is named, since nothing that changed could be tried."}
		return nil
	}

	t := newTrials(ctx, p)
	problem := search.Problem{Hunks: hunks, Try: t.try}
	for _, l := range p.lost {
		problem.Fixtures = append(problem.Fixtures, search.Fixture{Before: l.tally(l.Before.Trials), After: l.tally(l.Trials)})
	}
	found, err := search.Run(problem)
	if errors.Is(err, search.ErrUnresolved) {
		if err := p.withoutOldModel(t.why); err != nil {
			return err
		}
		return p.explain(ctx)
	}
	if err != nil {
		return err
	}
	if len(t.broken) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("left out as unresolved: %s of edits with which the reviewer does not run (%s)",
			plain.Count(len(t.broken), "combination"), plain.Clip(t.why, 200)))
	}
	return p.conclude(ctx, t, &found)
}

// unreached returns the changed files that the old reviewer did not read from the
// copy, and whether that is all of them.
func (p *plan) unreached(ctx context.Context, old *lab.Variant) (names []string, all bool, err error) {
	changed := slices.DeleteFunc(p.edits.Watched(), func(name string) bool { return old.Files[name].Absent })
	names, err = p.Unread(ctx, old, changed, p.lostFixtures()[:1])
	return names, len(names) > 0 && len(names) == len(changed), err
}
