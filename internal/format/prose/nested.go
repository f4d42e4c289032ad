package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// This file finds the findings that Markdown's own blocks do not set apart.

// byLine splits a list item that names a file, and has an item for each of several lines in it. Each
// part opens with the item's first line. indents holds the indent of each of lines.
func byLine(b block, lines []string, indents []int) []block {
	file := field.Find(lines[0])
	if file.File == "" || file.Start > 0 {
		return []block{b}
	}
	var starts []int
	placed := 0
	for i := 1; i < len(lines); i++ {
		content, isItem := cutMarker(lines[i])
		if label, _ := cutLabel(content); !isItem || label != "" || len(starts) > 0 && indents[i] > indents[starts[0]] {
			continue
		}
		starts = append(starts, i)
		if p, rest := field.Leading(trimBadges(content)); p.Start > 0 && firstWord(rest) != "" {
			placed++
		}
	}
	if placed < 2 {
		return []block{b}
	}
	// Words beside the file may name one problem, of which the items are the places.
	head := strings.Join(lines[:starts[0]], "\n")
	words := len(field.Words(strings.Replace(head, file.File, "", 1)))
	b.mayBeSeveral = words > 1 || placed < len(starts)
	if words > 4 || len(head) > maxSummary {
		return []block{b}
	}
	var parts []block
	for i, start := range starts {
		end := len(lines)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		b.text, _ = cutMarker(strings.Join(lines[start:end], "\n"))
		b.text = strings.TrimRight(head, ": ") + " " + b.text
		parts = append(parts, b)
	}
	return parts
}

// seriesName returns "bug" for text that opens as "Bug 2: …" does, and "" for any other.
func seriesName(text string) string {
	name, rest, _ := strings.Cut(strings.TrimLeft(field.Head(text, 40), "*"), " ")
	rest = strings.TrimPrefix(rest, "#")
	if rest == "" || !unicode.IsDigit(rune(rest[0])) || !isNumbered(text) {
		return ""
	}
	if p, _ := field.Leading(field.Head(text, 40)); p != (field.Place{}) {
		return ""
	}
	return strings.ToLower(name)
}

func isPlaceLabel(b block) bool {
	label, _ := cutLabel(b.text)
	kind := vocabulary().labels[label]
	return !b.row && (kind == placeLabel || kind == lineLabel)
}

// withSeriesTitles makes a title of each line such as "Bug 2: …" that a labelled place follows. If a
// place comes before the first of them, places belong to what follows, and nothing is changed.
func withSeriesTitles(blocks []block) []block {
	isNamed := func(b block) bool { return b.kind == paragraph && seriesName(b.text) != "" }
	first := slices.IndexFunc(blocks, isNamed)
	if first < 0 || slices.ContainsFunc(blocks[:first], isPlaceLabel) {
		return blocks
	}
	all, series := slices.Clone(blocks[:first]), set{}
	for i := first; i < len(blocks); i++ {
		b, following := blocks[i], blocks[i+1:]
		if !isNamed(b) {
			all = append(all, b)
			continue
		}
		name := seriesName(b.text)
		next := slices.IndexFunc(following, func(b block) bool {
			return isNamed(b) || b.kind == title || isPlaceLabel(b)
		})
		if !series[name] && (next < 0 || !isPlaceLabel(following[next])) {
			all = append(all, b)
			continue
		}
		series[name] = true
		line, rest, _ := strings.Cut(b.text, "\n")
		all = append(all, block{kind: title, level: boldLevel, text: strings.ReplaceAll(line, "**", "")})
		if rest != "" {
			all = append(all, block{kind: paragraph, text: rest})
		}
	}
	return all
}
