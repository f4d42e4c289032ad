package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// cells splits a row of a table.
func cells(row string) []string {
	row = strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(row, `\|`, "¦"), "|"), "|")
	all := strings.Split(row, "|")
	for i, cell := range all {
		all[i] = strings.TrimSpace(strings.ReplaceAll(cell, "¦", "|"))
	}
	return all
}

// tableBlocks turns a table, whose first row is its head, into blocks: an item
// for each row, or a labelled paragraph for each field of a single finding.
func tableBlocks(table [][]string) []block {
	if len(table) < 2 {
		return nil
	}
	head, rows := table[0], table[1:]
	if len(head) == 2 && labelOf(rows[0][0]) != 0 {
		return fieldBlocks(table)
	}
	var blocks []block
	placed := 0
	for _, row := range rows {
		if text := rowText(head, row); text != "" {
			blocks = append(blocks, block{kind: item, text: text, row: true})
			if field.Find(text).Start > 0 {
				placed++
			}
		}
	}
	// Where the head is in unknown words, lines show that the rows are findings.
	listsFindings := hasWord(strings.Join(head, " "), vocabulary().columns) || len(head) > 2 && 2*placed > len(rows)
	for i := range blocks {
		blocks[i].aside = !listsFindings
	}
	return blocks
}

func labelName(cell string) string { return strings.Join(field.Words(field.Head(cell, 40)), " ") }

func labelOf(cell string) labelKind { return vocabulary().labels[labelName(cell)] }

// fieldBlocks reads a table of names and values. Its head may be a field too.
func fieldBlocks(table [][]string) []block {
	if labelOf(table[0][0]) == 0 {
		table = table[1:]
	}
	var blocks []block
	for _, row := range table {
		if len(row) > 1 {
			blocks = append(blocks, block{kind: paragraph, text: strings.Trim(row[0], "*: ") + ": " + row[1]})
		}
	}
	return blocks
}

// rowText returns a line for each cell: first the text, then the labelled fields.
func rowText(head, row []string) string {
	var text, fields []string
	row = row[:min(len(row), len(head))]
	for i, cell := range row {
		switch name := labelName(head[i]); {
		case labelOf(head[i]) > partLabel:
			fields = append(fields, name+": "+cell)
		case name == "" || cell == "":
		case i > 0 && isLines(cell) && isFileName(row[i-1]):
			fields = append(fields, "line: "+cell)
		default:
			text = append(text, cell)
		}
	}
	return strings.Join(slices.Concat(text, fields), "\n")
}

// isLines accepts "12" and "12-14".
func isLines(cell string) bool { return strings.Trim(cell, "0123456789-–, L`") == "" }

func isFileName(text string) bool {
	p, rest := field.Leading(text)
	return p.File != "" && p.Start == 0 && len(field.Words(rest)) == 0
}
