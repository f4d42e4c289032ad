package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// A remark is a run of blocks that is one finding, if it is a finding at all.
type remark struct {
	parts  []string
	listed bool           // it opened with an item, a title or a label
	role   role           // of the title that it stands under
	shared review.Finding // from the titles that it stands under
	// level is that of the remark's own title, which holds all that follows
	// together; 0 if it has none.
	level           int
	labels          []string // those that it has had, since one that recurs opens the next
	troubled, recap bool     // see scope
	advises         bool     // see scope
	bare            bool     // it is only a place so far
}

// listsNothing accepts the "None" under a title such as "Issues".
func (r remark) listsNothing() bool {
	return r.troubled && len(r.parts) == 1 && strings.HasPrefix(strings.ToLower(r.parts[0]), "none") && isNil(r.parts[0])
}

type splitter struct {
	remarks []remark
	open    *remark
	scopes  []scope
	// lead is the role that the words before a list give to it.
	lead role
}

// split groups blocks into remarks.
func split(blocks []block) []remark {
	s := splitter{lead: neutralTitle}
	var rows []int // the remarks that came from a table, and have no titled one after them yet
	for i, b := range blocks {
		switch {
		case b.aside:
			s.open = nil
			s.start(b.text, true)
			s.open.role, s.open = asideTitle, nil
			continue
		case b.kind == paragraph:
			s.lead = leadRole(b.text)
			// "Things to change:" ends the list under "Strengths:".
			if strings.HasSuffix(b.text, ":") && len(strings.Fields(b.text)) < 5 && i > 0 && blocks[i-1].kind == item {
				s.scopes = slices.DeleteFunc(s.scopes, func(sc scope) bool { return sc.level == boldLevel && sc.role == asideTitle })
			}
		case b.kind != item:
			s.lead = neutralTitle
		}
		switch b.kind {
		case rule:
			s.open = nil
		case title:
			s.title(b, blocks[i+1:])
		default:
			s.text(b)
		}
		// A table that titled findings follow only sums them up.
		if b.row {
			rows = append(rows, len(s.remarks)-1)
		} else if s.open != nil && s.open.level > 0 {
			for _, row := range rows {
				s.remarks[row].recap = s.remarks[row].level == 0
			}
			rows = nil
		}
	}
	return s.remarks
}

func (s *splitter) start(text string, listed bool) {
	r := remark{parts: []string{text}, listed: listed, role: neutralTitle}
	for _, sc := range s.scopes {
		r.shared = field.Inherit(sc.shared, r.shared)
		if sc.role != neutralTitle && (!sc.listing || field.Find(text).Start == 0) {
			r.role, r.troubled, r.recap, r.advises = sc.role, sc.troubled, sc.recap, sc.advises
		}
	}
	switch {
	case s.lead == groupTitle && listed && r.role != groupTitle:
		r.role, r.recap = groupTitle, r.role == asideTitle
	case s.lead == asideTitle && r.role == neutralTitle && field.Find(text).Start == 0:
		r.role = asideTitle
	}
	p, rest := field.Leading(text)
	r.bare = p != field.Place{} && len(field.Words(field.Head(rest, 40))) == 0
	s.remarks = append(s.remarks, r)
	s.open = &s.remarks[len(s.remarks)-1]
}

func (s *splitter) extend(text string) {
	s.open.parts, s.open.bare = append(s.open.parts, text), false
}

func (s *splitter) title(b block, following []block) {
	sc := classify(b.text)
	sc.level = b.level
	if s.open != nil {
		within := s.open.level > 0 && b.level > s.open.level
		if sc.role == partTitle && (within || b.level == boldLevel) || within && (sc.role != findingTitle || len(s.open.parts) == 1) && b.level == boldLevel {
			s.extend(b.text)
			return
		}
	}
	s.open = nil
	// In bold, only a place tells a finding's title from the "Critical" above it.
	under := b.level == boldLevel && sc.role == findingTitle && field.Find(b.text).File != ""
	s.scopes = slices.DeleteFunc(s.scopes, func(outer scope) bool { return outer.level >= b.level && (!under || outer.role != groupTitle) })
	switch {
	case sc.role == partTitle && sc.listing:
		sc.role = asideTitle
	case sc.role == partTitle:
		sc.role = neutralTitle
	case sc.role != findingTitle:
	case headsSeveral(b, following):
		sc.role, sc.shared.File = neutralTitle, field.Find(b.text).File
	default:
		name, _ := cutMarker(Plain(b.text))
		s.start(name, true)
		s.open.level = b.level
		return
	}
	s.scopes = append(s.scopes, sc)
}

// headsSeveral reports whether a title in unknown words stands over findings
// rather than for one: it has titles below it, or items with places of their own.
func headsSeveral(b block, following []block) bool {
	if field.Find(b.text).Start > 0 {
		return false
	}
	placed := 0
	for _, next := range following {
		if next.kind == title {
			if next.level <= b.level {
				break
			}
			if r := classify(next.text).role; r != partTitle && (next.level < boldLevel || b.level == 1) {
				return true
			}
		}
		label, _ := cutLabel(next.text)
		if p, rest := field.Leading(next.text); next.kind == item && label == "" && (field.Find(next.text).Start > 0 || p.File != "") && (p == field.Place{} || len(rest) > 8) {
			placed++
		}
	}
	return placed > 1
}

func (s *splitter) text(b block) {
	label, _ := cutLabel(b.text)
	v, r := vocabulary(), s.open
	switch {
	case r != nil && r.level > 0 && (b.kind != paragraph || len(r.parts) == 1 || !signsOff(b.text)):
		s.extend(b.text)
	case label != "":
		// An item with labelled lines of its own is complete.
		whole := b.kind == item && v.labels[label] == partLabel && field.Find(b.text).Start > 0 && (r == nil || len(r.labels) == 0)
		if r == nil || whole || slices.Contains(r.labels, label) || !r.listed && v.labels[label] != partLabel {
			s.start(b.text, true)
		} else {
			s.extend(b.text)
		}
		s.open.labels = append(s.open.labels, label)
	case r != nil && r.bare && field.Find(b.text).Start == 0:
		s.extend(b.text)
	case r != nil && r.listed && isLink(b.text) && field.Find(r.parts[0]).Start == 0 && len(r.parts) == 1:
		s.extend(b.text)
	case b.kind == item:
		s.start(b.text, true)
	case r != nil && !signsOff(b.text) && s.goesOn(b.text):
		s.extend(b.text)
	default:
		s.start(b.text, false)
	}
}

// leadRole tells "I found two issues:", which findings follow, from "This PR adds
// the following:" and "I checked for:", which none do.
func leadRole(text string) role {
	if !strings.HasSuffix(text, ":") {
		return neutralTitle
	}
	all := sentences(text)
	words, last := tokens(text), tokens(all[len(all)-1])
	opening := words[:min(len(words), 4)]
	switch {
	case (hasAny(opening, "checked", "verified") || searchedFor(words)) && !hasAny(words, "found", "noticed", "but", "however"):
		return asideTitle
	case slices.ContainsFunc(last, isRemark) && !judge(all[len(all)-1]).kind() && !hasAny(last, "fixes", "addresses", "resolves", "summary"),
		hasAny(last, "address", "nits", "bugs", "defects"):
		return groupTitle
	case describes(words) && hasAny(opening, "shows", "adds", "renames", "updates", "makes", "includes") && !judge(text).complains:
		return asideTitle
	}
	return neutralTitle
}

// isLink accepts a link to lines that stands by itself, under what it locates.
func isLink(text string) bool {
	return strings.HasPrefix(text, "http") && !strings.Contains(text, " ")
}

// goesOn reports whether a paragraph belongs to the open remark.
func (s *splitter) goesOn(text string) bool {
	r := s.open
	if len(r.labels) > 0 {
		return true
	}
	if field.Find(text).Start > 0 {
		// After a list item that is only a title, the place comes in the text.
		return r.listed && len(r.parts) == 1 && field.Find(r.parts[0]).Start == 0 && len(r.parts[0]) < 100
	}
	return r.listed || vocabulary().sequels[firstWord(text)] && !isPreamble(review.Finding{Message: r.parts[0]})
}

func signsOff(text string) bool {
	return vocabulary().closers[firstWord(text)] && field.Find(text).Start == 0 || strings.HasPrefix(text, "In summary") ||
		len(text) < 100 && Approves(text)
}

func firstWord(text string) string {
	if words := field.Words(field.Head(text, 40)); len(words) > 0 {
		return words[0]
	}
	return ""
}
