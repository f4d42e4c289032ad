package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// This file leaves out what a review mentions but does not report.

// withoutPromises cuts the sentences that only promise a review, such as "I'll
// check this diff for SQL injection". They are the same whatever the diff holds.
func withoutPromises(text string) string {
	var kept strings.Builder
	start, inList := 0, false
	for _, sentence := range sentences(text) {
		end := min(start+len(sentence)+1, len(text)) // with the mark that ends it
		_, isItem := cutMarker(strings.TrimSpace(sentence))
		promises := isPromise(sentence) || inList && isItem && !isPlaced(sentence)
		// "I'll check for:" goes on in the list below it.
		inList = inList && (isItem || sentence == "") || promises && strings.HasSuffix(sentence, " for:")
		switch {
		case !promises:
			kept.WriteString(text[start:end])
		case text[end-1] == '\n':
			kept.WriteByte('\n')
		}
		start = end
	}
	return strings.TrimSpace(kept.String())
}

func isPromise(sentence string) bool {
	sentence = strings.TrimSpace(field.Head(sentence, maxSummary))
	if sentence == "" || !strings.Contains("ILT", sentence[:1]) && !strings.HasSuffix(sentence, "..") {
		return false
	}
	words := field.Words(sentence)
	if len(words) < 3 || field.Find(sentence).Start > 0 {
		return false
	}
	isTask := func(word string) bool {
		tasks := []string{"check", "look", "review", "start", "examin", "analy", "read", "first"}
		return slices.ContainsFunc(tasks, func(task string) bool { return strings.HasPrefix(word, task) })
	}
	switch words[0] + " " + words[1] {
	case "this review":
		return isTask(words[2]) && hasAny(words[:min(len(words), 5)], "for")
	case "i m", "i am":
		return words[2] == "going" && slices.ContainsFunc(words[:min(len(words), 5)], isTask)
	case "let me", "i ll", "i will":
		// After a colon or a dash comes what it found.
		return slices.ContainsFunc(words[2:min(len(words), 5)], isTask) && !hasAny(words, "but", "that") &&
			!strings.Contains(sentence, ": ") && !strings.Contains(sentence, "—")
	}
	return isTask(words[0]) && strings.HasSuffix(sentence, "..")
}

// longReport is the size in bytes, without code, from which a review is likely
// to have sections about other things than its findings.
const longReport = 4000

// reportedRemarks returns the remarks that may be findings.
func reportedRemarks(all []*candidate, remarks []remark, foreign bool, size int) []*candidate {
	isEmptyList := func(r remark) bool {
		return r.under.complete && !r.listed() && (isNil(r.parts[0]) || len(r.parts[0]) < 60 && Approves(r.parts[0]))
	}
	saysNone := slices.ContainsFunc(remarks, isEmptyList)
	level := seriesLevel(all)
	hasLines := slices.ContainsFunc(all, (*candidate).hasLine)
	// Where words cannot tell findings from the rest, the layout of the others does.
	byLayout := foreign && (hasLines || level > 0) || size > longReport && level > 0
	var reported []*candidate
	for i, c := range all {
		r := c.remark
		inSeries := r.numbered && r.level == level
		switch {
		case c.role() == droppedTitle, strings.HasPrefix(strings.TrimLeft(c.text, "*"), "~~"):
			c.settled = true
		case saysNone && r.under.unknown && !r.under.problems:
			// The list of findings is empty, so this section is about something else.
		case byLayout && !inSeries && !isMarked(c, level) && (!foreign || !hasPlacedNeighbour(all, i)):
		case i > 0 && i == len(all)-1 && isClosing(c) && slices.ContainsFunc(reported, isEntry):
			c.settled = true
		default:
			reported = append(reported, c)
		}
	}
	return reported
}

// isMarked reports whether a remark outside the series of numbered titles, which
// is at the given level, has the fields of a finding.
func isMarked(c *candidate, series int) bool {
	switch r := c.remark; {
	case r.layout == asSection && r.level < series && !r.numbered:
		return false // a chapter, which may name a line in passing
	case r.layout == asRow && c.finding.File == "":
		return false // a count by severity
	}
	return c.hasLine() || c.finding.Severity != 0 || c.remark.under.problems
}

func isEntry(c *candidate) bool { return c.remark.listed() && c.role() != asideTitle }

// hasPlacedNeighbour reports whether the entry before or after all[i] in its list
// names a line.
func hasPlacedNeighbour(all []*candidate, i int) bool {
	return all[i].remark.listed() && slices.ContainsFunc(all[max(i-1, 0):min(i+2, len(all))], func(c *candidate) bool {
		return c.remark.list == all[i].remark.list && c.remark.listed() && c.hasLine()
	})
}

// seriesLevel returns the level of heading that has the most numbered titles, or
// 0 if none has two.
func seriesLevel(all []*candidate) int {
	counts := [boldLevel + 1]int{0: 1}
	for _, c := range all {
		if c.remark.numbered {
			counts[c.remark.level]++
		}
	}
	return slices.Index(counts[:], slices.Max(counts[:]))
}

// maxClosing is the length in bytes of a line that only gives the verdict.
const maxClosing = 80

// isClosing accepts a short last line in bold, such as "**Not ready to merge.**".
func isClosing(c *candidate) bool {
	r := c.remark
	isBold := r.level == boldLevel && !r.numbered || r.claim && r.opensParagraph
	return isBold && len(r.parts) == 1 && len(c.text) <= maxClosing && field.Find(c.text).File == ""
}
