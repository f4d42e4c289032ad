package label

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report/accept"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// This file keeps a decision from changing what it was not about. "Before" is
// always the sheet's results, and "now" the proposal's.

// about reports whether a finding is one of the item's, or the baseline's like.
func (p *proposal) about(f review.Finding) bool {
	return slices.ContainsFunc(p.decision.item.remarks, func(r *remark) bool {
		return p.sheet.near(r.finding, f) && accept.Fold(r.finding.Message) == accept.Fold(f.Message)
	})
}

// wasGuess reports whether only the offline matcher's guess had a finding meet an entry.
func (p *proposal) wasGuess(r ref, at occurrence) bool {
	guess := func(d match.Doubt) bool { return refOf(d) == r && !d.Judged }
	return slices.ContainsFunc(doubtsAt(p.sheet.results, at), guess)
}

// sureHit reports whether a finding caught a defect before, beyond doubt.
func (p *proposal) sureHit(r ref, at occurrence) bool {
	before := p.sheet.results[at.answer]
	return r.list == mustFlag && r.index < len(before.MustFlag) &&
		before.MustFlag[r.index].Caught && before.MustFlag[r.index].Finding == at.finding &&
		!slices.ContainsFunc(doubtsAt(p.sheet.results, at), func(d match.Doubt) bool { return refOf(d) == r })
}

// needs reports whether a defect owes a sure hit to a message.
func (p *proposal) needs(r ref, message string) bool {
	for i, before := range p.sheet.results {
		if r.index >= len(before.MustFlag) {
			break
		}
		j := before.MustFlag[r.index].Finding
		if p.sureHit(r, occurrence{i, j}) && accept.Fold(before.Findings[j].Message) == accept.Fold(message) {
			return true
		}
	}
	return false
}

// mayLose reports whether a finding may stop meeting an entry. The item's may, once
// it is said not to be about that entry, and so may a guess, which learns from it.
func (p *proposal) mayLose(r ref, at occurrence) bool {
	own := p.about(p.sheet.answers[at.answer].Findings[at.finding])
	return p.denied[r] && (own && (p.decision.as == Not || !p.sureHit(r, at)) || p.wasGuess(r, at))
}

// protect adds the examples and counterexamples that keep other findings in their
// roles.
func (p *proposal) protect() {
	for i, before := range p.sheet.results {
		now := p.results[i]
		for j, was := range before.Findings {
			at, from := occurrence{i, j}, entryOf(p.fixture, was)
			if from == (ref{}) || p.about(was.Finding) {
				continue
			}
			is := now.Findings[j]
			switch to := entryOf(p.fixture, is); {
			case is.Role == match.Forbidden && was.Role != match.Forbidden:
				p.keepRole(to, false, was.Message)
			case to == from:
			case to == p.target && from.list == mustFlag && to.list == mustFlag:
				p.keepRole(to, false, was.Message)
			case is.Role != match.Unlabelled && from.list == mayFlag:
			case was.Role == match.Duplicate && p.denied[from]:
			case !p.mayLose(from, at):
				p.keepRole(from, true, was.Message)
			}
		}
		// A judge could yet take a good finding for the new noise, or one defect's for
		// the new defect.
		for _, d := range now.Doubts {
			at, was := occurrence{i, d.Finding}, before.Findings[d.Finding]
			from := entryOf(p.fixture, was)
			rival := d.List == mustNotFlag && from != ref{} && from.list != mustNotFlag ||
				d.List == mustFlag && from != refOf(d) && p.sureHit(from, at)
			if rival && !d.ByPlace && refOf(d) == p.target && !p.about(was.Finding) &&
				len(doubtsAt(p.sheet.results, at)) == 0 {
				p.keepRole(p.target, false, was.Message)
			}
		}
		for k, catch := range before.MustFlag {
			r, at := ref{mustFlag, k}, occurrence{i, catch.Finding}
			if catch.Caught && !now.MustFlag[k].Caught && !p.changed && !p.mayLose(r, at) {
				p.keepRole(r, true, before.Findings[catch.Finding].Message)
			}
		}
	}
}

// keepRole records that another finding's message meets an entry, or does not.
func (p *proposal) keepRole(r ref, meets bool, message string) {
	e := r.in(p.fixture)
	list := &e.Counterexamples
	if meets {
		if !e.HasText() {
			return // it was not lost for its text
		}
		list = &e.Examples
	}
	if p.add(e, list, message) {
		p.kept++
	}
}

// check refuses a finished proposal that failed, and notes what the user should know
// of one that did not.
func (p *proposal) check() error {
	if err := p.checkHarm(); err != nil {
		return err
	}
	if p.kept > 0 {
		p.note("added %s of other findings, so that those keep their roles", plain.Count(p.kept, "message"))
	}
	if p.decision.as == Not {
		return nil
	}
	for _, r := range p.decision.item.remarks {
		for _, at := range r.occurrences {
			if err := p.checkEffect(at); err != nil {
				return err
			}
		}
	}
	caught := 0
	for _, now := range p.results[:p.sheet.trials] {
		if p.decision.as == New && now.MustFlag[p.target.index].Caught {
			caught++
		}
	}
	if p.decision.as == New && caught < p.sheet.trials {
		p.note("it was caught in %d of %d trials; known_miss: true on the entry keeps the others from failing",
			caught, p.sheet.trials)
	}
	return nil
}

func (p *proposal) checkHarm() error {
	lostGuesses := 0
	for i, before := range p.sheet.results {
		for k, catch := range before.MustFlag {
			if !catch.Caught {
				continue
			}
			r, at, was := ref{mustFlag, k}, occurrence{i, catch.Finding}, before.Findings[catch.Finding]
			forbidden := p.results[i].Findings[catch.Finding].Role == match.Forbidden && was.Role != match.Forbidden
			switch {
			case p.results[i].MustFlag[k].Caught && !forbidden:
			case !p.mayLose(r, at):
				return fmt.Errorf("that would cost %s its hit %s; file that as \"not\" first (its id is %s), "+
					"or edit the entry by hand",
					r.name(p.fixture), quote(was.Finding), accept.ID(p.fixture.Name, was.Finding))
			case i < p.sheet.trials && !p.about(was.Finding):
				lostGuesses++
			}
		}
	}
	if lostGuesses > 0 {
		p.note("a like finding, which had been guessed to match, no longer does in %s",
			plain.Count(lostGuesses, "trial"))
	}
	return nil
}

func quote(f review.Finding) string {
	if place := match.PlaceOf(f).String(); place != "" {
		return fmt.Sprintf("%q at %s", plain.Clip(f.Message, 60), plain.Clip(place, 120))
	}
	return fmt.Sprintf("%q", plain.Clip(f.Message, 60))
}

// checkEffect looks at what became of one finding of the item.
func (p *proposal) checkEffect(at occurrence) error {
	now, name := p.results[at.answer], p.target.name(p.fixture)
	found := now.Findings[at.finding]
	other := entryOf(p.fixture, found)
	switch catch := p.sheet.matchAlone(at, *p.target.in(p.fixture))[0]; {
	case other.list != p.target.list && other.list != "" && other.list != mayFlag:
		return fmt.Errorf("%s meets %s, which comes first; file it as \"not\" that, or edit the entry by hand",
			quote(found.Finding), other.name(p.fixture))
	case other.list != p.target.list && !catch.Caught:
		p.note("%s still does not count it: %s", name, catch.Why)
	case p.target.list == mustFlag && !now.MustFlag[p.target.index].Caught:
		p.note("%s still does not count it: %s", name, now.MustFlag[p.target.index].Why)
	}
	if now.OverLimit && p.target.list != mustNotFlag {
		p.note("max_total_comments is %d and counts this finding too, so its review is still over the limit; "+
			"raise it if that is fair", *p.fixture.MaxTotalComments)
	}
	return nil
}
