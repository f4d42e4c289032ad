// Package audit is mutation testing for a prompt: it damages the prompt in one way
// at a time, and asks the gate whether it would have noticed.
package audit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/mirror"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

type plan struct {
	*lab.Lab
	prompts []prompt
	// cases hold, as their Before, what the unchanged reviewer does.
	cases []*verdict.Case
	// floors says whether a broken floor is a mutation's doing.
	floors bool
	result *Result
}

// Prepare checks the command, and makes no call.
func Prepare(_ context.Context, ss *suite.Session, o diagnose.Options) (diagnose.Plan, error) {
	l, err := lab.Open(ss, o)
	if err != nil {
		return nil, err
	}
	p := &plan{Lab: l, result: &Result{NeverPass: []string{}, Flaky: []string{}, PatternsPass: []string{}}}
	if p.prompts, err = prompts(l); err != nil {
		return nil, err
	}
	if p.cases, err = l.LoadBase(); err != nil {
		return nil, err
	}
	p.result.Mutations = mutations(p.prompts, l.Secrets.Text)
	switch {
	case l.Base == nil:
		p.note("there is no baseline, so fresh trials of the unchanged reviewer stood in for one")
	case slices.ContainsFunc(l.Base.Configs, func(s *snapshot.Snapshot) bool { return s.ID != l.Snapshot.ID }):
		p.note("the reviewer has changed since the baseline, so fresh trials of it stood in for that")
		p.cases = suite.Cases(l.Chosen)
	}
	return p, nil
}

func (p *plan) note(text string) { p.result.Notes = append(p.result.Notes, text) }

func (p *plan) unmeasured() []*verdict.Case {
	return slices.DeleteFunc(slices.Clone(p.cases), func(c *verdict.Case) bool { return c.Before != nil })
}

func (p *plan) Estimate() diagnose.Estimate {
	count, fixtures := len(p.result.Mutations), len(p.cases)
	likely, most := p.GateCalls(fixtures)
	// A mutation that is caught takes about this many more calls to prove.
	const proof = 10
	e := diagnose.Estimate{
		What: plain.Count(count, "mutation") + " on " + plain.Count(fixtures, "fixture"), Fixtures: fixtures,
		Calls:     len(p.unmeasured())*lab.ReferenceTrials + (count+1)*likely + count*min(proof, most-likely)/2,
		MostCalls: fixtures*(lab.ReferenceTrials+1) + (count+2)*most,
	}
	p.Price(&e, p.Chosen)
	return e
}

func (p *plan) Run(ctx context.Context) diagnose.Result {
	r := p.result
	err := p.calibrate(ctx)
	if err == nil {
		p.examine(ctx)
		err = p.dropUnread(ctx)
	}
	for i := range r.Mutations {
		if m := &r.Mutations[i]; err != nil {
			m.Outcome = Untried
		} else {
			err = p.try(ctx, m)
		}
	}
	if err != nil {
		r.stopped = p.Secrets.Text(err.Error())
	}
	r.sumUp()
	p.Finish(&r.Summary)
	return r
}

// calibrate gives every case a Before that the unchanged reviewer passes against.
// Otherwise every mutation would seem to be caught.
func (p *plan) calibrate(ctx context.Context) error {
	stored := len(p.unmeasured()) < len(p.cases)
	if stored {
		if err := p.Base.Judge(ctx); err != nil {
			return err
		}
	}
	control, err := p.control(ctx)
	if err == nil && stored && len(control.Regressions) > 0 {
		p.note("the unchanged reviewer already fails against the baseline, so fresh trials of it stood in for that")
		p.cases = suite.Cases(p.Chosen)
		control, err = p.control(ctx)
	}
	switch {
	case err != nil:
		return err
	case len(control.Regressions) > 0:
		return errors.New("the unchanged reviewer fails against its own trials: " + control.Headlines[0])
	case control.Verdict == report.Inconclusive:
		return errors.New(strings.Join(control.Headlines, "; "))
	case control.Verdict == report.Pass:
		p.note("for the unchanged reviewer, the gate finds " + control.Headlines[0])
	}
	if left := p.unmeasured(); len(left) > 0 {
		p.note("left out for want of any answer: " + plain.List(names(left), 8))
	}
	p.floors = len(control.Floors) == 0
	return nil
}

func (p *plan) control(ctx context.Context) (lab.Gating, error) {
	if err := p.Measure(ctx, p.Today, p.unmeasured()); err != nil {
		return lab.Gating{}, err
	}
	return p.Gate(ctx, p.Today, p.cases, true)
}

// dropUnread spares the calls for files that the program does not read.
func (p *plan) dropUnread(ctx context.Context) error {
	var files []string
	for _, prompt := range p.prompts {
		files = append(files, prompt.name)
	}
	unread, err := p.Unread(ctx, p.Today, files, p.Chosen)
	if err != nil || len(unread) == 0 {
		return err
	}
	advice := "the reviewer did not read the temporary copy of " + plain.List(unread, 5) +
		"; if it uses that, have it find the file from its working folder, its own location or $REVIEWTEST_SUITE"
	read := slices.DeleteFunc(p.prompts, func(p prompt) bool { return slices.Contains(unread, p.name) })
	if len(read) == 0 {
		return errors.New(advice)
	}
	p.note("left out, since " + advice)
	p.result.Mutations = mutations(read, p.Secrets.Text)
	return nil
}

// try returns an error if no further mutation can be tried.
func (p *plan) try(ctx context.Context, m *Mutation) error {
	v := &lab.Variant{Settings: p.Today.Settings, Files: map[string]mirror.File{m.File: {Text: m.content}}}
	g, err := p.Gate(ctx, v, p.cases, true)
	caught := len(g.Regressions) > 0 || p.floors && len(g.Floors) > 0
	if !caught && (lab.IsBroken(err) || err == nil && g.Verdict == report.Inconclusive) {
		err = cmp.Or(p.CheckToday(ctx, g.Cases[0].Fixture), err)
	}
	switch {
	case caught:
		m.Outcome, m.Why = Caught, g.Headlines[0]
	case lab.IsBroken(err):
		m.Outcome, m.Why = Unresolved, plain.Clip(err.Error(), 200)
	case err != nil:
		m.Outcome = Untried
	case g.Verdict == report.Inconclusive:
		m.Outcome, m.Why = Unresolved, g.Headlines[0]
	case len(g.Ungated) > 0:
		m.Outcome, m.Why = Unnoticed, "outside gate.scopes: "+g.Ungated[0].Summary
	case len(g.Suspicions) > 0:
		m.Outcome, m.Why = Unnoticed, "not proven: "+g.Suspicions[0].Summary
	default:
		m.Outcome = Unnoticed
	}
	if lab.IsBroken(err) {
		return nil
	}
	return err
}

func names(cases []*verdict.Case) (names []string) {
	for _, c := range cases {
		names = append(names, c.Fixture.Name)
	}
	return names
}
