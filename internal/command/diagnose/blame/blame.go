// Package blame finds the edit that made a reviewer regress: it finds the lost
// fixtures, splits what changed, and has package search try the edits on them.
package blame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/run/edits"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

type plan struct {
	session *run.Session
	lab     *lab.Lab
	// against is the revision to compare with, or "" for the baseline.
	against   string
	old       *edits.Old
	edits     *edits.Set
	reference *lab.Reference
	// lost holds the fixtures that regressed.
	lost []*loss
	// series keeps the answers that were cached for an earlier regression out of
	// this one's search, since the model may have changed in between.
	series string
	result *Result
}

// Prepare checks the command, and makes no call. Against may be "".
func Prepare(ctx context.Context, ss *run.Session, o diagnose.Options, against string) (diagnose.Plan, error) {
	l, err := lab.Open(ss, o)
	if err != nil {
		return nil, err
	}
	p := &plan{
		session: ss, lab: l, against: against, series: "blame/" + l.Reviewer.Snapshot.ID,
		result: &Result{Verdict: Inconclusive, Fixtures: []string{}, Culprits: []Culprit{}},
	}
	p.reference, err = l.LoadBaseline()
	if err != nil {
		return nil, err
	}
	if !p.hasBaseline() && against == "" {
		record := ss.Suite.Command("baseline", l.Reviewer.Name)
		return nil, errors.New("there is no baseline to compare with; name a revision that was good with --against, " +
			"or record one on a good reviewer with: " + record)
	}
	if p.hasBaseline() {
		p.useStoredRun(ctx)
	}
	return p, p.split(ctx)
}

func (p *plan) hasBaseline() bool {
	return p.reference.Baseline != nil && len(p.reference.Baseline.Configs) > 0
}

// split finds the edits. A baseline that was recorded in parts has several
// reviewers, of which that of the lost fixtures counts.
func (p *plan) split(ctx context.Context) (err error) {
	current := p.session.Current(p.lab.Reviewer)
	switch {
	case p.against == "":
		base := p.reference.Baseline
		if len(base.Configs) > 1 && p.lost != nil {
			base, err = p.session.LoadBaseline(current.Name, current.Snapshot, p.lostFixtures())
			if err != nil {
				return err
			}
			if base == nil || len(base.Configs) == 0 {
				return errors.New("the baseline has just been replaced; try again")
			}
		}
		p.old = edits.FromBaseline(ctx, current, base.Configs[0])
	case p.old == nil:
		p.old, err = edits.FromRevision(ctx, current, p.against)
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
	}
	p.edits, err = edits.Split(current, p.old)
	return err
}

func (p *plan) Estimate() diagnose.Estimate {
	count, fixtures := len(p.edits.Hunks()), p.lab.Chosen
	what := plain.Count(count, "edit") + " since " + p.old.Name
	var forecast run.Forecast
	if p.lost != nil {
		fixtures = p.lostFixtures()
		likely, most := search.Calls(count, len(fixtures))
		forecast = run.Guess(likely, most, fixtures)
		what += " on " + plain.Count(len(fixtures), "regressed fixture")
	} else {
		// The lost fixtures are not known yet, so a few are assumed.
		few := min(len(fixtures), perShift)
		likely, _ := search.Calls(count, few)
		_, most := search.Calls(count, min(len(fixtures), maxLosses))
		today, uncached := p.lab.ForecastGate(p.reference)
		if p.against != "" {
			likely += few * lab.ReferenceTrials
			most += uncached.Most + len(fixtures)*lab.ReferenceTrials
		}
		forecast = run.Guess(likely, most, fixtures)
		forecast.Add(today)
		what += ", after a run of " + plain.Count(len(fixtures), "fixture")
	}
	e := diagnose.NewEstimate(p.session, p.lab.Reviewer, forecast)
	e.What, e.Fixtures = what, len(fixtures)
	if count > 1 {
		e.Proviso = "if there is one cause"
	}
	return e
}

func (p *plan) Run(ctx context.Context) diagnose.Result {
	r := p.result
	if err := p.explain(ctx); err != nil {
		why := p.session.Suite.Secrets.Text(err.Error())
		r.Verdict = Inconclusive
		r.Headlines = []string{"No edit is named, since blame had to stop: " + why}
	}
	if p.edits != nil && (p.lost != nil || p.against != "") {
		r.Notes = append(r.Notes, p.edits.Untried...)
	}
	r.Finish(p.session)
	if r.Verdict == NoRegression && r.Calls.Made == 0 {
		r.Notes = append(r.Notes, "every answer was replayed, so a change upstream would not show; --fresh asks again")
	}
	return r
}

// withoutOldModel is for an old reviewer that gives no answers, for a reason. If its
// model was another, and so perhaps retired, it splits what else changed.
func (p *plan) withoutOldModel(why string) (err error) {
	if !p.old.KeepModel(&p.lab.Today.Settings, why) {
		return fmt.Errorf("the reviewer of %s no longer runs: %s", p.old.Name, why)
	}
	p.edits, err = edits.Split(p.session.Current(p.lab.Reviewer), p.old)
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
		lost := search.Fixture{Before: l.tally(l.before.Trials), After: l.tally(l.after.Trials)}
		problem.Fixtures = append(problem.Fixtures, lost)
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
		const note = "left out as unresolved: %s of edits with which the reviewer does not run (%s)"
		r.Notes = append(r.Notes, fmt.Sprintf(note, plain.Count(len(t.broken), "combination"), plain.Clip(t.why, 200)))
	}
	return p.conclude(ctx, t, &found)
}

// unreached returns the changed files that the old reviewer did not read from the
// copy, and whether that is all of them.
func (p *plan) unreached(ctx context.Context, old *mirror.Variant) (names []string, all bool, err error) {
	changed := slices.DeleteFunc(p.edits.Watched(), func(name string) bool { return old.Files[name].Absent })
	names, err = p.lab.Unread(ctx, old, changed, p.lostFixtures()[:1])
	return names, len(names) > 0 && len(names) == len(changed), err
}
