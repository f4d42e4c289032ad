package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// A layout is the kind of block with which a remark opens.
type layout int

const (
	asParagraph layout = iota
	asRow
	asItem // also a paragraph that opens with a label or a claim
	asSection
)

// A remark is a run of blocks that is one finding, if it is a finding at all.
type remark struct {
	parts  []string
	layout layout
	// under is what the titles and the words before its list say of it.
	under scope
	// level is that of the remark's own title, which holds all that follows
	// together; 0 if it has none.
	level int
	// list is the same for the items of one list, and section for all under one title.
	list, section  int
	labels         []string // those that it has had, since one that recurs opens the next
	claim          bool     // it opens with a statement in bold
	opensParagraph bool     // its first block is no list item
	numbered       bool     // its title has a number
	bare           bool     // it is only a place so far
	// mayBeSeveral is true if it took in blocks that could be findings of their own.
	mayBeSeveral bool
}

func (r remark) listed() bool { return r.layout != asParagraph }

// listsNothing accepts the "None" under a title such as "Issues".
func (r remark) listsNothing() bool {
	return r.under.problems && len(r.parts) == 1 && isNil(r.parts[0]) &&
		strings.HasPrefix(strings.ToLower(r.parts[0]), "none")
}

type splitter struct {
	remarks []remark
	open    *remark
	scopes  []scope
	// lead is what the words before a list say of it.
	lead          scope
	list, section int
	// ownsList is true while the items belong to the paragraph before them.
	ownsList bool
}

// split groups blocks into remarks.
func split(blocks []block) []remark {
	s := splitter{lead: scope{role: neutralTitle}}
	var rows []int // the remarks that came from a table, and have no titled one after them yet
	for i, b := range blocks {
		if b.kind != item {
			s.list++
			s.lead, s.ownsList = scope{role: neutralTitle}, false
		}
		switch {
		case b.aside && (s.open == nil || s.open.level == 0):
			s.start(b.text, asItem)
			s.open.under.role = max(s.open.under.role, asideTitle)
			s.open = nil
			continue
		case b.kind == rule:
			s.open = nil
		case b.kind == title:
			s.title(b, blocks[i+1:], i == 0)
		case b.kind == paragraph:
			s.paragraph(b, i > 0 && blocks[i-1].kind == item)
		default:
			s.text(b)
		}
		// A numbered paragraph, such as "Bug 2: …", is seldom a part of the remark before it.
		if r := s.open; r != nil && (b.mayBeSeveral && r.level == 0 ||
			b.kind == paragraph && len(r.parts) > 1 && !r.numbered && seriesName(b.text) != "") {
			r.mayBeSeveral = true
		}
		// A table that titled findings follow only sums them up.
		if b.row {
			rows = append(rows, len(s.remarks)-1)
		} else if s.open != nil && s.open.level > 0 {
			for _, row := range rows {
				s.remarks[row].under.recap = s.remarks[row].level == 0
			}
			rows = nil
		}
	}
	demoteOpeningClaim(s.remarks)
	return s.remarks
}

// demoteOpeningClaim takes a first paragraph that opens in bold for a summary, if
// it names no place and the findings after it are laid out in another way.
func demoteOpeningClaim(remarks []remark) {
	if len(remarks) < 2 {
		return
	}
	first := &remarks[0]
	if !first.opensParagraph || first.under.role != neutralTitle || field.Find(first.parts[0]) != (field.Place{}) {
		return
	}
	rest, t := remarks[1:], toneOf(first.parts[0])
	hasPeer := slices.ContainsFunc(rest, func(r remark) bool {
		return r.opensParagraph && len(r.parts[0]) > maxClosing
	})
	saysLittle := !t.complains && !t.hints && len(first.parts[0]) <= maxClosing
	if slices.ContainsFunc(rest, remark.listed) && (!hasPeer || saysLittle) {
		first.layout, first.claim = asParagraph, false
	}
}

func (s *splitter) start(text string, as layout) {
	r := remark{parts: []string{text}, layout: as, list: s.list, section: s.section}
	r.claim = as == asItem && isClaim(text)
	r.under = s.scopeOf(r)
	p, rest := field.Leading(text)
	r.bare = p != field.Place{} && len(field.Words(field.Head(rest, 40))) == 0
	s.remarks = append(s.remarks, r)
	s.open = &s.remarks[len(s.remarks)-1]
}

func (s *splitter) extend(text string) {
	s.open.parts, s.open.bare = append(s.open.parts, text), false
}

func (s *splitter) paragraph(b block, afterList bool) {
	opensList := strings.HasSuffix(b.text, ":") || strings.HasSuffix(b.text, "：")
	// "Things to change:" ends the list under "Strengths:".
	if opensList && afterList && len(strings.Fields(b.text)) < 5 {
		s.scopes = slices.DeleteFunc(s.scopes, func(sc scope) bool {
			return sc.level == boldLevel && sc.role >= asideTitle
		})
	}
	s.text(b)
	if !opensList {
		return
	}
	s.lead = leadScope(b.text)
	s.ownsList = s.lead.role == neutralTitle && (s.open.claim || field.Find(s.open.parts[0]).Start > 0) &&
		len(s.open.parts) == 1
}

func (s *splitter) text(b block) {
	label, _ := cutLabel(b.text)
	r := s.open
	switch {
	case r != nil && r.level > 0 && (b.kind != paragraph || len(r.parts) == 1 || !signsOff(b.text)):
		s.extend(b.text)
	case b.row:
		s.start(b.text, asRow)
	case label != "":
		s.labelled(b, label)
	case r != nil && r.bare && field.Find(b.text).Start == 0:
		s.extend(b.text)
	case r != nil && r.listed() && isLink(b.text) && field.Find(r.parts[0]).Start == 0 && len(r.parts) == 1:
		s.extend(b.text)
	case r != nil && s.ownsList && !isClaim(b.text) && !hasOwnPlace(b.text):
		s.extend(b.text)
		r.mayBeSeveral = true
	case b.kind == item, isClaim(b.text):
		s.start(b.text, asItem)
		s.open.opensParagraph = b.kind == paragraph
	case r != nil && !signsOff(b.text) && s.goesOn(b):
		s.extend(b.text)
		r.mayBeSeveral = r.mayBeSeveral || len(r.labels) == 0 && !r.bare && mayReport(b.text)
	default:
		s.startParagraph(b.text)
	}
}

// startParagraph starts a remark with running text. A name in bold before it, as
// in "**Optional:** …", serves as its title.
func (s *splitter) startParagraph(text string) {
	s.start(text, asParagraph)
	lead := readLead(text)
	if !lead.colon || s.open.under.role == droppedTitle {
		return
	}
	switch sc := classify(lead.text); sc.role {
	case groupTitle:
		s.open.layout, s.open.under.role = asItem, groupTitle
	case asideTitle, droppedTitle:
		s.open.under.role = sc.role
	default:
		if s.open.under.role != asideTitle && toneOf(lead.text).complains {
			s.open.layout = asItem
		}
	}
}

// labelled takes a block such as "Severity: high".
func (s *splitter) labelled(b block, label string) {
	r, isPart := s.open, vocabulary().labels[label] == partLabel
	// An item with labelled lines of its own is complete.
	whole := b.kind == item && isPart && field.Find(b.text).Start > 0 && (r == nil || len(r.labels) == 0)
	if r == nil || whole || slices.Contains(r.labels, label) || !r.listed() && !isPart {
		s.start(b.text, asItem)
	} else {
		s.extend(b.text)
	}
	s.open.labels = append(s.open.labels, label)
}

// isLink accepts a link to lines that stands by itself, under what it locates.
func isLink(text string) bool {
	return strings.HasPrefix(text, "http") && !strings.Contains(text, " ")
}

// goesOn reports whether a paragraph belongs to the open remark.
func (s *splitter) goesOn(b block) bool {
	r := s.open
	switch {
	case len(r.labels) > 0, b.repeated:
		return true
	case readLead(b.text).text != "":
		return false
	case field.Find(b.text).Start > 0:
		// After a list item that is only a title, the place comes in the text.
		return r.listed() && len(r.parts) == 1 && field.Find(r.parts[0]).Start == 0 && len(r.parts[0]) < 100
	case r.listed():
		// After the last of several items, a paragraph is about them all.
		n := len(s.remarks)
		return r.layout == asItem && (n == 1 || s.remarks[n-2].list != r.list || !s.remarks[n-2].listed())
	}
	return vocabulary().continuations[firstWord(b.text)] && !isPreamble(r.parts[0])
}

func signsOff(text string) bool {
	return vocabulary().closers[firstWord(text)] && field.Find(text).Start == 0 ||
		strings.HasPrefix(text, "In summary") || len(text) < 100 && Approves(text)
}

func firstWord(text string) string {
	if words := field.Words(field.Head(text, 40)); len(words) > 0 {
		return words[0]
	}
	return ""
}
