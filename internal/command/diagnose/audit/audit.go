// Package audit is mutation testing for a prompt: it damages the prompt in one way
// at a time, and asks the gate whether it would have noticed.
package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

type plan struct {
	session *run.Session
	lab     *lab.Lab
	prompts []prompt
	// reference is what the unchanged reviewer does.
	reference *lab.Reference
	// floors says whether a broken floor is a mutation's doing.
	floors bool
	result *Result
}

// Prepare checks the command, and makes no call.
func Prepare(_ context.Context, ss *run.Session, o diagnose.Options) (diagnose.Plan, error) {
	l, err := lab.Open(ss, o)
	if err != nil {
		return nil, err
	}
	l.Controlled = ss.Controls(l.Reviewer)
	p := &plan{session: ss, lab: l, result: &Result{NeverPass: []string{}, Flaky: []string{}, PatternsPass: []string{}}}
	p.prompts, err = prompts(ss.Suite.Dir, l.Reviewer)
	if err != nil {
		return nil, err
	}
	p.reference, err = l.LoadBaseline()
	if err != nil {
		return nil, err
	}
	p.result.Mutations = mutations(p.prompts, ss.Suite.Secrets.Text)
	switch stored := p.reference.Baseline; {
	case stored == nil:
		p.note("there is no baseline, so fresh trials of the unchanged reviewer stood in for one")
	case slices.ContainsFunc(stored.Configs, func(s *snapshot.Snapshot) bool { return !l.Reviewer.Snapshot.Is(s) }):
		p.note("the reviewer has changed since the baseline, so fresh trials of it stood in for that")
		p.reference = &lab.Reference{}
	}
	return p, nil
}

func (p *plan) note(text string) { p.result.Notes = append(p.result.Notes, text) }

func (p *plan) Estimate() diagnose.Estimate {
	count, fixtures := len(p.result.Mutations), p.lab.Chosen
	_, unmeasured := p.reference.Split(fixtures)
	today, each := p.lab.ForecastGate(p.reference)
	// A mutation that is caught takes about this many more calls to prove.
	proof := 10
	if p.lab.Controlled {
		proof *= 2
	}
	likely := len(unmeasured)*lab.ReferenceTrials + count*each.Calls + count*min(proof, each.Most-each.Calls)/2
	// At worst the baseline is measured again, and each fixture asked once more to see
	// what a program reads.
	most := len(fixtures)*(lab.ReferenceTrials+1) + (count+1)*each.Most
	forecast := run.Guess(likely, most, fixtures)
	forecast.Add(today)
	e := diagnose.NewEstimate(p.session, p.lab.Reviewer, forecast)
	e.What, e.Fixtures = plain.Count(count, "mutation")+" on "+plain.Count(len(fixtures), "fixture"), len(fixtures)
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
		r.stopped = p.session.Suite.Secrets.Text(err.Error())
	}
	sight := p.lab.Reach(p.reference)
	r.Reach, r.advice, r.Next = sight.Groups, sight.Advice, append(r.Next, sight.Next...)
	r.sumUp()
	r.Finish(p.session)
	return r
}

// calibrate gives every fixture a reference that the unchanged reviewer passes against.
// Otherwise every mutation would seem to be caught.
func (p *plan) calibrate(ctx context.Context) error {
	stored, _ := p.reference.Split(p.lab.Chosen)
	if err := p.reference.Baseline.Judge(ctx); err != nil {
		return err
	}
	unchanged, err := p.gateUnchanged(ctx)
	if err == nil && len(stored) > 0 && len(unchanged.Regressions) > 0 {
		p.note("the unchanged reviewer already fails against the baseline, so fresh trials of it stood in for that")
		p.reference = &lab.Reference{}
		unchanged, err = p.gateUnchanged(ctx)
	}
	switch {
	case err != nil:
		return err
	case len(unchanged.Regressions) > 0:
		return errors.New("the unchanged reviewer fails against its own trials: " + unchanged.Headlines[0])
	case unchanged.Verdict == report.Inconclusive:
		return errors.New(strings.Join(unchanged.Headlines, "; "))
	case unchanged.Verdict == report.Pass && !p.lab.Controlled: // a control sees more, as Reach tells
		p.note("for the unchanged reviewer, the gate finds " + unchanged.Headlines[0])
	}
	if _, left := p.reference.Split(p.lab.Chosen); len(left) > 0 {
		var names []string
		for _, f := range left {
			names = append(names, f.Name)
		}
		p.note("left out for want of any answer: " + plain.List(names, 8))
	}
	p.floors = len(unchanged.Floors) == 0
	return nil
}

// gateUnchanged measures what the reference lacks, and tests today's reviewer against it.
func (p *plan) gateUnchanged(ctx context.Context) (*report.Report, error) {
	_, unmeasured := p.reference.Split(p.lab.Chosen)
	if err := p.lab.Measure(ctx, p.lab.Today, unmeasured, p.reference); err != nil {
		return nil, err
	}
	r, _, err := p.lab.Gate(ctx, p.lab.Today, p.lab.Chosen, p.reference, run.FirstLoss)
	return r, err
}

// dropUnread spares the calls for files that the program does not read.
func (p *plan) dropUnread(ctx context.Context) error {
	var files []string
	for _, prompt := range p.prompts {
		files = append(files, prompt.name)
	}
	unread, err := p.lab.Unread(ctx, p.lab.Today, files, p.lab.Chosen)
	if err != nil || len(unread) == 0 {
		return err
	}
	advice := lab.UnreadAdvice(unread)
	read := slices.DeleteFunc(p.prompts, func(p prompt) bool { return slices.Contains(unread, p.name) })
	if len(read) == 0 {
		return errors.New(advice)
	}
	p.note("left out, since " + advice)
	p.result.Mutations = mutations(read, p.session.Suite.Secrets.Text)
	return nil
}

// try returns an error if no further mutation can be tried.
func (p *plan) try(ctx context.Context, m *Mutation) error {
	v := &mirror.Variant{Settings: p.lab.Today.Settings, Files: map[string]mirror.File{m.File: {Text: m.content}}}
	g, cases, err := p.lab.Gate(ctx, v, p.lab.Chosen, p.reference, run.FirstLoss)
	caught := len(g.Regressions) > 0 || p.floors && len(g.Floors) > 0
	if !caught && (lab.IsBroken(err) || err == nil && g.Verdict == report.Inconclusive) {
		err = cmp.Or(p.lab.CheckToday(ctx, cases[0].Fixture), err)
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
		m.Outcome, m.Unproven, m.Why = Unnoticed, true, "too little evidence: "+g.Suspicions[0].Summary
	default:
		m.Outcome = Unnoticed
		if fall := largestFall(g); fall != "" {
			m.Unproven, m.Why = true, "too little evidence: "+fall
		}
	}
	if lab.IsBroken(err) {
		return nil
	}
	return err
}

// largestFall tells of the group whose recall fell furthest, if that is far enough to be
// worth more fixtures. Otherwise it returns "".
func largestFall(r *report.Report) (text string) {
	furthest := 0.3
	for _, g := range r.Groups {
		fall := g.Before.Value - g.Recall.Value
		if g.Before.Total > 0 && g.Recall.Total-g.Recall.Count >= 2 && fall >= furthest {
			furthest, text = fall, fmt.Sprintf("%s: recall fell from %s to %s", g.Title(), g.Before, g.Recall)
		}
	}
	return text
}
