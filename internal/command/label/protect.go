package label

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// This file keeps a decision from changing what it was not about. "Before" is
// always the sheet's results, and "now" the draft's.

// about reports whether a finding is one of the item's, or the baseline's like.
func (dr *draft) about(f review.Finding) bool {
	return slices.ContainsFunc(dr.item.remarks, func(r *remark) bool {
		return dr.sheet.near(r.Finding, f) && fold(r.Message) == fold(f.Message)
	})
}

// wasGuess reports whether only the offline matcher's guess had a finding meet an entry.
func (dr *draft) wasGuess(r ref, at spot) bool {
	return slices.ContainsFunc(doubtsAt(dr.sheet.results, at), func(d match.Doubt) bool { return refOf(d) == r && !d.Judged })
}

// sureHit reports whether a finding caught a defect before, beyond doubt.
func (dr *draft) sureHit(r ref, at spot) bool {
	before := dr.sheet.results[at.answer]
	return r.list == mustFlag && r.index < len(before.MustFlag) &&
		before.MustFlag[r.index].Caught && before.MustFlag[r.index].Finding == at.finding &&
		!slices.ContainsFunc(doubtsAt(dr.sheet.results, at), func(d match.Doubt) bool { return refOf(d) == r })
}

// needs reports whether a defect owes a sure hit to a message.
func (dr *draft) needs(r ref, message string) bool {
	for i, before := range dr.sheet.results {
		if r.index >= len(before.MustFlag) {
			break
		}
		if j := before.MustFlag[r.index].Finding; dr.sureHit(r, spot{i, j}) && fold(before.Findings[j].Message) == fold(message) {
			return true
		}
	}
	return false
}

// mayLose reports whether a finding may stop meeting an entry. The item's may, once
// it is said not to be about that entry, and so may a guess, which learns from it.
func (dr *draft) mayLose(r ref, at spot) bool {
	own := dr.about(dr.sheet.answers[at.answer].findings[at.finding])
	return dr.denied[r] && (own && (dr.as == Not || !dr.sureHit(r, at)) || dr.wasGuess(r, at))
}

// protect adds the examples and counterexamples that keep other findings in their
// roles.
func (dr *draft) protect() {
	for i, before := range dr.sheet.results {
		now := dr.results[i]
		for j, was := range before.Findings {
			at, from := spot{i, j}, giver(dr.fixture, was)
			if from == (ref{}) || dr.about(was.Finding) {
				continue
			}
			is := now.Findings[j]
			switch to := giver(dr.fixture, is); {
			case is.Role == match.Forbidden && was.Role != match.Forbidden:
				dr.pin(to, false, was.Message)
			case to == from:
			case to == dr.target && from.list == mustFlag && to.list == mustFlag:
				dr.pin(to, false, was.Message)
			case is.Role != match.Unlabelled && from.list == mayFlag:
			case was.Role == match.Duplicate && dr.denied[from]:
			case !dr.mayLose(from, at):
				dr.pin(from, true, was.Message)
			}
		}
		// A judge could yet take a good finding for the new noise, or one defect's for
		// the new defect.
		for _, d := range now.Doubts {
			at, was := spot{i, d.Finding}, before.Findings[d.Finding]
			from := giver(dr.fixture, was)
			rival := d.List == mustNotFlag && from != ref{} && from.list != mustNotFlag || d.List == mustFlag && from != refOf(d) && dr.sureHit(from, at)
			if rival && !d.ByPlace && refOf(d) == dr.target && !dr.about(was.Finding) && len(doubtsAt(dr.sheet.results, at)) == 0 {
				dr.pin(dr.target, false, was.Message)
			}
		}
		for k, catch := range before.MustFlag {
			r, at := ref{mustFlag, k}, spot{i, catch.Finding}
			if catch.Caught && !now.MustFlag[k].Caught && !dr.changed && !dr.mayLose(r, at) {
				dr.pin(r, true, before.Findings[catch.Finding].Message)
			}
		}
	}
}

// pin records that another finding's message meets an entry, or does not.
func (dr *draft) pin(r ref, meets bool, message string) {
	e := r.in(dr.fixture)
	list := &e.Counterexamples
	if meets {
		if list = &e.Examples; !e.HasText() {
			return // it was not lost for its text
		}
	}
	if dr.add(e, list, message) {
		dr.pinned++
	}
}

// check refuses a finished draft that failed, and notes what the user should know
// of one that did not.
func (dr *draft) check() error {
	if err := dr.checkHarm(); err != nil {
		return err
	}
	if dr.pinned > 0 {
		dr.note("added %s of other findings, so that those keep their roles", plain.Count(dr.pinned, "message"))
	}
	if dr.as == Not {
		return nil
	}
	for _, r := range dr.item.remarks {
		for _, at := range r.spots {
			if err := dr.checkEffect(at); err != nil {
				return err
			}
		}
	}
	caught := 0
	for _, now := range dr.results[:dr.sheet.trials] {
		if dr.as == New && now.MustFlag[dr.target.index].Caught {
			caught++
		}
	}
	if dr.as == New && caught < dr.sheet.trials {
		dr.note("it was caught in %d of %d trials; known_miss: true on the entry keeps the others from failing", caught, dr.sheet.trials)
	}
	return nil
}

func (dr *draft) checkHarm() error {
	relearnt := 0
	for i, before := range dr.sheet.results {
		for k, catch := range before.MustFlag {
			if !catch.Caught {
				continue
			}
			r, at, was := ref{mustFlag, k}, spot{i, catch.Finding}, before.Findings[catch.Finding]
			forbidden := dr.results[i].Findings[catch.Finding].Role == match.Forbidden && was.Role != match.Forbidden
			switch {
			case dr.results[i].MustFlag[k].Caught && !forbidden:
			case !dr.mayLose(r, at):
				return fmt.Errorf("that would cost %s its hit %s; file that as \"not\" first (its id is %s), or edit the entry by hand",
					r.name(dr.fixture), quote(was.Finding), idOf(dr.fixture.Name, was.Finding))
			case i < dr.sheet.trials && !dr.about(was.Finding):
				relearnt++
			}
		}
	}
	if relearnt > 0 {
		dr.note("a like finding, which had been guessed to match, no longer does in %s", plain.Count(relearnt, "trial"))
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
func (dr *draft) checkEffect(at spot) error {
	now, name := dr.results[at.answer], dr.target.name(dr.fixture)
	found := now.Findings[at.finding]
	other := giver(dr.fixture, found)
	switch catch := dr.sheet.alone(at, *dr.target.in(dr.fixture))[0]; {
	case other.list != dr.target.list && other.list != "" && other.list != mayFlag:
		return fmt.Errorf("%s meets %s, which comes first; file it as \"not\" that, or edit the entry by hand", quote(found.Finding), other.name(dr.fixture))
	case other.list != dr.target.list && !catch.Caught:
		dr.note("%s still does not count it: %s", name, catch.Why)
	case dr.target.list == mustFlag && !now.MustFlag[dr.target.index].Caught:
		dr.note("%s still does not count it: %s", name, now.MustFlag[dr.target.index].Why)
	}
	if now.OverLimit && dr.target.list != mustNotFlag {
		dr.note("max_total_comments is %d and counts this finding too, so its review is still over the limit; raise it if that is fair", *dr.fixture.MaxTotalComments)
	}
	return nil
}
