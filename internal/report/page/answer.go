package page

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
)

// mostComments is how many of an answer's comments are shown, beside those that
// decided an entry.
const mostComments = 200

// A mark sums up a trial in a letter, for its cell in the grid.
type mark string

const (
	markGood      mark = "g"
	markMissed    mark = "m" // every defect
	markPartly    mark = "p" // some defects
	markKnownMiss mark = "k"
	markMisplaced mark = "o" // caught, but off the lines
	markNoise     mark = "n" // a forbidden finding, or too many
	markRemarks   mark = "r" // unlabelled findings on a clean change
	markInvalid   mark = "i"
	markError     mark = "e"
)

type answer struct {
	Mark mark   `json:"mark"`
	Raw  string `json:"raw,omitempty"`
	// Fault is why the answer is invalid, or why there is none.
	Fault    string    `json:"fault,omitempty"`
	Comments []comment `json:"comments,omitempty"`
	// LeftOut counts the comments past mostComments.
	LeftOut int `json:"left_out,omitempty"`
	// Limit is max_total_comments, if the answer is over it.
	Limit *int `json:"limit,omitempty"`
	// Catches runs parallel to the defects. It is empty with a Fault.
	Catches []catch `json:"catches,omitempty"`
}

type catch struct {
	Caught    bool `json:"caught"`
	Misplaced bool `json:"misplaced,omitempty"`
	// Comment is the index of the one that caught it or came closest, or -1.
	Comment int    `json:"comment"`
	Why     string `json:"why"`
}

type comment struct {
	Place    place      `json:"place"`
	Message  string     `json:"message"`
	Category string     `json:"category,omitempty"`
	Severity string     `json:"severity,omitempty"`
	Role     match.Role `json:"role"`
	// Entry is the ID of the entry that gave the role, and Asks what one of
	// must_not_flag or may_flag describes.
	Entry string `json:"entry,omitempty"`
	Asks  string `json:"asks,omitempty"`
	// Doubt is "judged" or "guessed" if the offline matcher was unsure.
	Doubt  string  `json:"doubt,omitempty"`
	Offers []offer `json:"offers,omitempty"`
	// Merit is what the judge made of an unlabelled one, and Reason why.
	Merit  match.Merit `json:"merit,omitempty"`
	Reason string      `json:"reason,omitempty"`
}

func answerOf(f *fixture.Fixture, a *report.Answer, from storage, rawBytes int) answer {
	out := answer{Mark: markOf(f, a), Raw: clip(a.Raw, rawBytes), Fault: clip(a.Error+a.Invalid, mostText)}
	if out.Fault != "" {
		return out
	}
	if a.OverLimit {
		out.Limit = f.MaxTotalComments
	}
	decisive := map[int]bool{}
	for _, c := range a.MustFlag {
		decisive[c.Finding] = true
	}
	for _, i := range a.MustNotFlag {
		decisive[i] = true
	}
	doubts := map[int]string{}
	for _, d := range a.Doubts {
		doubts[d.Finding] = "guessed"
		if d.Judged {
			doubts[d.Finding] = "judged"
		}
	}
	offers := from.offersIn(f, a)
	shownAt := map[int]int{-1: -1}
	for i, found := range a.Findings {
		if i >= mostComments && !decisive[i] {
			out.LeftOut++
			continue
		}
		var ruling match.Ruling
		if i < len(a.Merits) {
			ruling = a.Merits[i]
		}
		shownAt[i] = len(out.Comments)
		out.Comments = append(out.Comments, comment{
			Place: placeOf(f, match.PlaceOf(found.Finding)), Message: clip(found.Message, mostText),
			Category: clip(found.Category, mostLine), Severity: found.Severity.String(),
			Role: found.Role, Entry: found.Entry, Asks: asks(f, found), Doubt: doubts[i], Offers: offers[i],
			Merit: ruling.Merit, Reason: clip(ruling.Reason, mostText),
		})
	}
	for _, c := range a.MustFlag {
		out.Catches = append(out.Catches, catch{c.Caught, c.Misplaced, shownAt[c.Finding], clip(c.Why, mostText)})
	}
	return out
}

// asks describes the entry that forbids or allows a finding.
func asks(f *fixture.Fixture, found match.Finding) string {
	var entries []fixture.Entry
	switch found.Role {
	case match.Forbidden:
		entries = f.MustNotFlag
	case match.Allowed:
		entries = f.MayFlag
	}
	if i := slices.IndexFunc(entries, func(e fixture.Entry) bool { return e.ID == found.Entry }); i >= 0 {
		return clip(match.Describe(&entries[i]), mostText)
	}
	return ""
}

// markOf returns the worst that can be said of an answer.
func markOf(f *fixture.Fixture, a *report.Answer) mark {
	caught, missed := 0, 0
	for k, c := range a.MustFlag {
		if c.Caught {
			caught++
		} else if !f.MustFlag[k].KnownMiss {
			missed++
		}
	}
	misplaced := slices.ContainsFunc(a.MustFlag, func(c match.Catch) bool { return c.Misplaced })
	remarks := slices.ContainsFunc(a.Findings, func(found match.Finding) bool { return found.Role == match.Unlabelled })
	forbidden, excused := false, false
	for k, finding := range a.MustNotFlag {
		if finding >= 0 {
			forbidden, excused = forbidden || !f.MustNotFlag[k].KnownMiss, true
		}
	}
	switch {
	case a.Error != "":
		return markError
	case a.Invalid != "":
		return markInvalid
	case missed > 0 && caught == 0:
		return markMissed
	case missed > 0:
		return markPartly
	case forbidden || a.OverLimit:
		return markNoise
	case excused || caught < len(f.MustFlag):
		return markKnownMiss
	case misplaced:
		return markMisplaced
	case f.Clean() && remarks:
		return markRemarks
	}
	return markGood
}
