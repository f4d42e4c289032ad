package clone

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// bare returns lines without their white space, since a formatter acts on no comment.
func bare(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = strings.Join(strings.Fields(line), "")
	}
	return out
}

// occurrences counts a block in a file, however either is spaced or wrapped. The block
// has to start and end with a line.
func occurrences(block, file []string) int {
	wanted, lines := strings.Join(bare(block), ""), bare(file)
	count := 0
	for i, line := range lines {
		rest, ok := wanted, line != ""
		for k := i; ok && rest != "" && k < len(lines); k++ {
			rest, ok = strings.CutPrefix(rest, lines[k])
		}
		if ok && rest == "" && wanted != "" {
			count++
		}
	}
	return count
}

// An edit holds bare lines, none of them blank.
type edit struct{ removed, added []string }

func (e edit) isEmpty() bool { return len(e.removed)+len(e.added) == 0 }

// editOf returns what happened to some lines of a file: those that are gone, and those
// that came in their place or between them. Lines that only moved are no edit.
func editOf(before []string, lines fixture.Lines, after []string) edit {
	block := before[lines.Start-1 : lines.End]
	if occurrences(block, after) >= occurrences(block, before) {
		return edit{}
	}
	return editWithin(bare(before), bare(after), lines)
}

// differences returns the bare lines that only one of two files has in that place.
func differences(before, after []string) (removed, added []string) {
	e := editWithin(bare(before), bare(after), fixture.Lines{Start: 0, End: len(before) + 1})
	return e.removed, e.added
}

func editWithin(before, after []string, lines fixture.Lines) edit {
	var e edit
	last := diff.Pair{Old: -1, New: -1}
	for _, next := range append(diff.Align(before, after), diff.Pair{Old: len(before), New: len(after)}) {
		// The gap between two equal lines holds the old indexes from first up to end.
		first, end := max(last.Old+1, lines.Start-1), min(next.Old, lines.End)
		inserts := last.Old+1 == next.Old && lines.Start <= next.Old && next.Old < lines.End
		if first < end {
			e.removed = append(e.removed, before[first:end]...)
		}
		if first < end || inserts {
			e.added = append(e.added, after[last.New+1:next.New]...)
		}
		last = next
	}
	isBlank := func(line string) bool { return line == "" }
	return edit{removed: slices.DeleteFunc(e.removed, isBlank), added: slices.DeleteFunc(e.added, isBlank)}
}

var suggestionFence = regexp.MustCompile("^\\s*(`{3,}|~{3,})\\s*suggestion\\b")

// suggestions returns the lines of each suggestion block in a comment.
func suggestions(body string) [][]string {
	var blocks [][]string
	fence := ""
	for _, line := range splitLines(body) {
		opening := suggestionFence.FindStringSubmatch(line)
		switch {
		case fence == "" && opening != nil:
			fence, blocks = opening[1], append(blocks, nil)
		case fence != "" && strings.HasPrefix(strings.TrimSpace(line), fence):
			fence = ""
		case fence != "":
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], line)
		}
	}
	return blocks
}

// applied reports whether a suggestion for some lines is new in the later file. One that
// changes only white space has to be there letter for letter.
func applied(body string, before []string, lines fixture.Lines, after []string) bool {
	exact := func(block, file []string) int {
		return strings.Count("\n"+strings.Join(file, "\n")+"\n", "\n"+strings.Join(block, "\n")+"\n")
	}
	old := before[lines.Start-1 : lines.End]
	return slices.ContainsFunc(suggestions(body), func(block []string) bool {
		// Unless the suggestion only adds to the old lines, they must be gone too.
		replaced := exact(old, block) > 0 || exact(old, after) < exact(old, before)
		isNew := exact(block, after) > exact(block, before) || occurrences(block, after) > occurrences(block, before)
		return len(block) > 0 && replaced && isNew
	})
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)`)

// sideOf returns the lines of a comment's hunk on the comment's side of the diff, each
// with its sign, up to the comment's last line. It returns nil if the hunk lacks that line.
func sideOf(c *pulls.Comment) []string {
	header := hunkHeader.FindStringSubmatch(c.Hunk)
	if header == nil {
		return nil
	}
	start, other := header[2], "-"
	if c.OnOld() {
		start, other = header[1], "+"
	}
	side := slices.DeleteFunc(splitLines(c.Hunk)[1:], func(line string) bool {
		return strings.HasPrefix(line, other) || strings.HasPrefix(line, `\`)
	})
	first, _ := strconv.Atoi(start) // at worst too large, which is caught below
	_, lines := c.Written()
	if lines.End < first || lines.End-first >= len(side) {
		return nil
	}
	return side[:lines.End-first+1]
}

// followHunk takes a comment's lines from the hunk that GitHub keeps with it. That serves
// for a commit that a force-push dropped, and for removed lines. Only those need before,
// the file in the commit that was commented on.
func followHunk(c *pulls.Comment, before, after []string) Fate {
	side := sideOf(c)
	if side == nil {
		return NoCommit
	}
	_, lines := c.Written()
	first := max(len(side)-(lines.End-lines.Start+1), 0)
	// own holds the commented lines that the pull request added or removed. The others
	// may have been changed by the base branch.
	var shown, own []string
	for i, line := range side {
		text := line[min(len(line), 1):]
		shown = append(shown, text)
		if i >= first && strings.TrimSpace(text) != "" && line[0] != ' ' {
			own = append(own, text)
		}
	}
	if c.OnOld() {
		if len(own) > 0 && occurrences(shown[first:], after) > occurrences(shown[first:], before) {
			return Restored
		}
		return Kept
	}
	isGone := func(line string) bool { return occurrences([]string{line}, after) == 0 }
	switch {
	case occurrences(shown[first:], after) > 0:
		return Kept
	case applied(c.Body, shown, fixture.Lines{Start: first + 1, End: len(shown)}, after):
		return Applied
	case slices.ContainsFunc(own, isGone):
		return Changed
	}
	return NoCommit
}
