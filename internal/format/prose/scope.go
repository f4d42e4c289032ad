package prose

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// This file keeps track of what titles, and the words before a list, say of the
// remarks below them.

// scopeOf combines the titles in force and the words before r's list.
func (s *splitter) scopeOf(r remark) scope {
	hasLine := field.Find(r.parts[0]).Start > 0
	under := scope{role: neutralTitle}
	var shared review.Finding
	for _, sc := range s.scopes {
		shared = field.Inherit(sc.shared, shared)
		switch {
		case under.role == droppedTitle:
		case sc.role == neutralTitle:
			under.unknown, under.distant = sc.unknown && under.role == neutralTitle, true
		case !sc.listing || !hasLine:
			under = sc
		}
	}
	under.shared = field.Inherit(s.lead.shared, shared)
	switch {
	case under.role == droppedTitle:
	case s.lead.role == droppedTitle:
		under.role = droppedTitle
	case s.lead.role == groupTitle && under.role != groupTitle:
		under.role, under.recap = groupTitle, under.role == asideTitle && !r.claim
	case s.lead.unknown:
		under.unknown = true
	case s.lead.role == asideTitle && under.role == neutralTitle && !hasLine:
		under.role = asideTitle
	}
	return under
}

func (s *splitter) title(b block, following []block, isFirst bool) {
	sc := classify(b.text)
	if s.open != nil && s.isPart(b, sc) {
		s.extend(b.text)
		return
	}
	s.open = nil
	s.section++
	// In bold, only a place or a number tells a finding's title from the "Critical" above it.
	nested := b.level == boldLevel && sc.role == findingTitle && (field.Find(b.text).File != "" || isNumbered(b.text))
	s.scopes = slices.DeleteFunc(s.scopes, func(outer scope) bool {
		return outer.level >= b.level && (!nested || outer.role != groupTitle && outer.role != droppedTitle)
	})
	inside, t := contentsOf(b, following), toneOf(b.text)
	if sc.role == droppedTitle && isNumbered(b.text) && inside.subtitles+inside.entries+inside.items == 0 {
		sc.role = findingTitle // a finding about false positives
	}
	switch {
	case sc.role == partTitle && sc.listing:
		sc.role = asideTitle
	case sc.role == partTitle:
		sc.role = neutralTitle
	case sc.role == asideTitle && isFirst && inside.alone && (t.approves || t.complains):
		sc.role = neutralTitle // "Looks good" or "Request changes" over the whole review
	case sc.role != findingTitle:
	case t.approves && !t.complains && !isNumbered(b.text):
		sc.role = neutralTitle
	case headsSeveral(b.text, inside) && !s.isRatedFinding(b, inside):
		sc = sectionScope(b.text)
	default:
		name, _ := cutMarker(Plain(b.text))
		s.start(name, asSection)
		s.open.level, s.open.numbered = b.level, isNumbered(b.text)
		isOne := s.open.numbered || inside.fields > 0 || field.Find(b.text).Start > 0
		s.open.mayBeSeveral = inside.entries > 1 || !isOne && inside.entries+inside.items > 0
		return
	}
	sc.level = b.level
	s.scopes = append(s.scopes, sc)
}

// isRatedFinding accepts a numbered title under a severity. It is one finding, even
// if it lists several places.
func (s *splitter) isRatedFinding(b block, inside contents) bool {
	isRated := slices.ContainsFunc(s.scopes, func(sc scope) bool { return sc.shared.Severity != 0 })
	return isRated && isNumbered(b.text) && inside.subtitles == 0
}

// isPart reports whether a title is that of a part of the open remark.
func (s *splitter) isPart(b block, sc scope) bool {
	if s.open.level > 0 && b.level > s.open.level {
		opensGroup := sc.role == groupTitle && sc.shared.Severity != 0 && !s.open.numbered && len(s.open.parts) > 1
		return !opensGroup && sc.role != droppedTitle && (b.level == boldLevel || sc.role == partTitle || b.repeated)
	}
	return b.level == boldLevel && (sc.role == partTitle || sc.role == findingTitle && b.repeated)
}

// leadScope tells "I found two issues:", which findings follow, from "This PR adds
// the following:" and "I checked for:", which none do.
func leadScope(text string) scope {
	all := sentences(text)
	lastSentence := all[len(all)-1]
	words, last := tokens(text), tokens(lastSentence)
	opening := words[:min(len(words), 4)]
	s := scope{role: neutralTitle}
	switch {
	case isDropped(lastSentence):
		s.role = droppedTitle
	case (hasAny(opening, "checked", "verified") || searchedFor(words)) &&
		!hasAny(words, "found", "noticed", "but", "however"):
		s.role = asideTitle
	case slices.ContainsFunc(last, isRemark) && !toneOf(lastSentence).positive() &&
		!hasAny(last, "fixes", "addresses", "resolves", "summary"),
		hasAny(last, "address", "nits", "bugs", "defects"):
		s.role, s.shared.File = groupTitle, field.Find(lastSentence).File
	case describes(words) && hasAny(opening, "shows", "adds", "renames", "updates", "makes", "includes") &&
		!toneOf(text).complains:
		s.role = asideTitle
	default:
		s.unknown = len(last) > 4
	}
	return s
}
