package prose

import (
	"slices"
	"strings"
)

// isUnsure reports whether the choice of findings among all the remarks of an
// English review is a guess. It is certain only if layout marks each finding,
// and nothing that was left out looks like one.
func isUnsure(all, findings []*candidate, size int) bool {
	chosen, layouts := map[*candidate]bool{}, map[layout]bool{}
	for _, c := range findings {
		chosen[c], layouts[c.remark.layout] = true, true
	}
	if size > longReport && len(layouts) > 1 {
		return true
	}
	// The rows may sum up the other findings in other words.
	if layouts[asRow] && (layouts[asSection] || layouts[asItem]) {
		return true
	}
	hasList := slices.ContainsFunc(findings, func(c *candidate) bool { return c.remark.under.complete })
	for i, c := range all {
		switch {
		case c.settled:
		case chosen[c]:
			// Beside other findings, a list under unknown words may hold what was ruled out.
			isExtra := hasList || !c.remark.claim && c.remark.list != findings[0].remark.list
			if !c.isSureFinding(len(all) == 1) || isExtra && c.remark.under.unknown {
				return true
			}
		case len(findings) == 0:
			if !c.isSureApproval() {
				return true
			}
		case c.mayBeFinding(i == 0):
			return true
		}
	}
	return false
}

// isSureFinding reports whether the layout shows c to be one finding. alone is
// true if the review has no other remark.
func (c *candidate) isSureFinding(alone bool) bool {
	r := c.remark
	switch {
	case r.mayBeSeveral, c.role() == asideTitle, r.under.advises && !c.hasLine():
		return false
	case r.layout == asParagraph:
		isShort := len(r.parts) == 1 && len(sentences(c.text)) <= 3
		return isShort && !c.tone.positive() && (alone && (c.hasLine() || c.tone.complains) || c.role() == groupTitle)
	case r.layout == asSection && !r.numbered && !c.hasLine() && !c.rated:
		return c.tone.complains && !alone
	}
	return r.claim || r.numbered || c.rated || c.hasLine() && !c.tone.onlyPositive() || c.role() == groupTitle ||
		c.tone.complains
}

// mayBeFinding reports whether a remark that was left out, beside findings, could
// be another. A review's first paragraph mostly sums it up.
func (c *candidate) mayBeFinding(isFirst bool) bool {
	switch {
	case c.role() == asideTitle:
		return c.remark.claim || c.hasLine() && c.tone.complains
	case c.remark.listed():
		isPraise := opensWithPraise(c.finding.Message) || c.tone.approves && len(c.text) <= maxClosing
		return !isPraise || c.tone.complains
	case isFirst:
		return c.hasLine() && !c.tone.onlyPositive()
	}
	return c.hasLine() || mayReport(c.text) ||
		readLead(c.text).text != "" && len(c.text) > maxClosing && !c.tone.approves
}

// mayReport reports whether a paragraph has a sentence that could be a finding:
// one of some length that does not praise or lead to what follows.
func mayReport(text string) bool {
	return slices.ContainsFunc(sentences(text), func(sentence string) bool {
		t := toneOf(sentence)
		isSpecific := quotesCode(sentence) || len(strings.Fields(sentence)) > 8
		return isSpecific && !t.onlyPositive() && !strings.HasSuffix(sentence, ":") && (t.complains || t.hints)
	})
}

// isSureApproval reports whether a remark of a review with no findings only
// approves or describes the change. A complaint in neutral words reads like any
// other sentence, so every other sentence leaves doubt.
func (c *candidate) isSureApproval() bool {
	if c.tone.reserves {
		return false
	}
	if c.role() == asideTitle && !c.tone.complains && !c.remark.claim {
		return true
	}
	return !slices.ContainsFunc(sentences(c.text), func(sentence string) bool {
		words, t := tokens(sentence), toneOf(sentence)
		return t.complains || len(words) > 3 && !t.positive() && (t.hints || !describes(words))
	})
}
