package prose

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// This file joins the rows of a summary table to the findings that spell them out.

// withoutSummaryRows drops each row of a table that a later remark spells out, and gives that
// remark the fields that only the row has.
func withoutSummaryRows(all []*candidate) []*candidate {
	isRow := func(c *candidate) bool { return c.remark.layout == asRow }
	for rest := all; len(rest) > 0; {
		var rows, after []*candidate
		_, rest = cutBefore(rest, isRow)
		rows, rest = cutBefore(rest, func(c *candidate) bool { return !isRow(c) })
		after, rest = cutBefore(rest, isRow)
		pairRows(rows, detailsAmong(after))
	}
	return slices.DeleteFunc(all, func(c *candidate) bool { return c.settled })
}

// cutBefore splits all before the first candidate that stops accepts.
func cutBefore(all []*candidate, stops func(*candidate) bool) (before, rest []*candidate) {
	if i := slices.IndexFunc(all, stops); i >= 0 {
		return all[:i], all[i:]
	}
	return all, nil
}

// detailsAmong returns the remarks that may spell out the rows above them: the numbered sections,
// or else all entries.
func detailsAmong(all []*candidate) []*candidate {
	hasNumbers := slices.ContainsFunc(all, func(c *candidate) bool { return c.remark.numbered })
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		return !isEntry(c) || c.remark.under.advises || hasNumbers && !c.remark.numbered
	})
}

// pairRows joins each row to the remark at its line, or else to the one at its position.
func pairRows(rows, details []*candidate) {
	atLine, rowAt := map[field.Place]*candidate{}, map[field.Place]bool{}
	for _, c := range details {
		if c.hasLine() && atLine[c.start()] == nil {
			atLine[c.start()] = c
		}
	}
	for _, row := range rows {
		rowAt[row.start()] = row.hasLine()
	}
	for i, row := range rows {
		if c := atLine[row.start()]; c != nil {
			c.absorb(row)
			continue
		}
		if i >= len(details) || rowAt[details[i].start()] {
			continue
		}
		c := details[i]
		if row.finding.File != "" && c.finding.File != "" && row.start().File != c.start().File {
			continue
		}
		about := stems(field.Head(c.finding.Message, maxSummary))
		isAlike := slices.ContainsFunc(stems(field.Head(row.finding.Message, maxSummary)), func(stem string) bool {
			return slices.Contains(about, stem)
		})
		if isAlike || c.remark.numbered && len(rows) == len(details) {
			c.remark.mayBeSeveral = c.remark.mayBeSeveral || !isAlike || row.hasLine() && c.hasLine()
			c.absorb(row)
		}
	}
}

// absorb makes c stand for the row too, unless it has a row already.
func (c *candidate) absorb(row *candidate) {
	if c.summed {
		return
	}
	row.settled = true
	if Novelty(findingsOf([]*candidate{c}))(row.finding.Message) {
		c.finding.Message += "\n" + row.finding.Message
	}
	field.Place{File: row.finding.File, Start: row.finding.LineStart, End: row.finding.LineEnd}.Fill(&c.finding)
	c.finding = field.Inherit(c.finding, row.finding)
	c.text += "\n" + row.text
	c.rated, c.summed = c.rated || row.rated, true
}
