package fakehub

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

const (
	left  = "LEFT"
	right = "RIGHT"
)

// A change is one file of the diff, laid out as GitHub shows it.
type change struct {
	path, oldPath, status string
	additions, deletions  int
	// rows are the lines of the patch. The index of a row is its "position".
	rows []patchRow
	// positions finds the row of a line that the patch shows.
	positions map[sideLine]int
}

type sideLine struct {
	side string
	line int
}

// A patchRow is a hunk's header, a line, or the mark of a missing newline.
type patchRow struct {
	text string
	// hunk is the position of the hunk's header.
	hunk int
	// at is the line that a comment on this row is about.
	at sideLine
}

func changesOf(patch string) []change {
	var changes []change
	for _, f := range diff.Parse(patch) {
		c := change{path: f.Path(), oldPath: f.OldPath, status: "modified", positions: map[sideLine]int{}}
		switch {
		case f.OldPath == "":
			c.status = "added"
		case f.NewPath == "":
			c.status = "removed"
		case f.Copy:
			c.status = "copied"
		case f.OldPath != f.NewPath:
			c.status = "renamed"
		}
		for _, h := range f.Hunks {
			c.addHunk(h)
		}
		changes = append(changes, c)
	}
	return changes
}

func (c *change) addHunk(h diff.Hunk) {
	if len(h.Lines) == 0 {
		return
	}
	header := len(c.rows)
	c.rows = append(c.rows, patchRow{hunk: header})
	for _, l := range h.Lines {
		at := sideLine{right, l.New}
		switch l.Op {
		case '+':
			c.additions++
		case '-':
			c.deletions++
			at = sideLine{left, l.Old}
		}
		if l.Op != '+' {
			c.positions[sideLine{left, l.Old}] = len(c.rows)
		}
		if l.Op != '-' {
			c.positions[at] = len(c.rows)
		}
		c.rows = append(c.rows, patchRow{string(rune(l.Op)) + l.Text, header, at})
		if l.NoNewline {
			c.rows = append(c.rows, patchRow{`\ No newline at end of file`, header, at})
		}
	}
	oldCount, newCount := h.Counts()
	c.rows[header].at = c.rows[header+1].at
	c.rows[header].text = strings.TrimSpace(
		fmt.Sprintf("@@ -%s +%s @@ %s", span(h.OldStart, oldCount), span(h.NewStart, newCount),
			strings.TrimSpace(h.Section)))
}

func span(start, count int) string {
	if count == 1 {
		return fmt.Sprint(start)
	}
	return fmt.Sprintf("%d,%d", start, count)
}

func joinRows(rows []patchRow) string {
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.text
	}
	return strings.Join(texts, "\n")
}

// A draft is a comment as a client sends it.
type draft struct {
	Place
	Position  *int   `json:"position"`
	Body      string `json:"body"`
	CommitID  string `json:"commit_id"`
	InReplyTo int    `json:"in_reply_to"`
}

// An anchor is a place in the diff. For a whole file, position is 0.
type anchor struct {
	change   *change
	position int
}

// diffHunk returns the hunk as far as the commented line.
func (a anchor) diffHunk() string {
	if a.position == 0 {
		return ""
	}
	return joinRows(a.change.rows[a.change.rows[a.position].hunk : a.position+1])
}

// locate finds where d belongs, by GitHub's rules: on lines that one hunk shows.
func locate(changes []change, d draft) (Place, anchor, *fault) {
	if d.Path == "" {
		return Place{}, anchor{}, missing("path")
	}
	f := &fault{"pull_request_review_thread.path", "Path could not be resolved", "its file is not part of the diff"}
	// A series of patches can change a file more than once.
	for i := range changes {
		if c := &changes[i]; c.path == d.Path {
			place, position, problem := c.locate(d)
			if problem == nil {
				return place, anchor{c, position}, nil
			}
			f = problem
		}
	}
	return Place{}, anchor{}, f
}

func (c *change) locate(d draft) (place Place, position int, f *fault) {
	place = Place{Path: c.path, SubjectType: "line"}
	switch {
	case strings.EqualFold(d.SubjectType, "file"):
		return Place{Path: c.path, SubjectType: "file"}, 0, nil
	case d.Line == 0 && d.Position == nil:
		return place, 0, missing("line")
	case d.Line == 0:
		position = *d.Position
		if position < 1 || position >= len(c.rows) {
			return place, 0, &fault{"pull_request_review_thread.position", "Position could not be resolved",
				"its position is not part of the diff"}
		}
		place.Side, place.Line = c.rows[position].at.side, c.rows[position].at.line
		return place, position, nil
	}

	place.Side, place.Line = cmp.Or(d.Side, right), d.Line
	if place.Side != left && place.Side != right {
		return place, 0, invalid("side")
	}
	position, shown := c.positions[sideLine{place.Side, place.Line}]
	if !shown {
		return place, 0, &fault{"pull_request_review_thread.line", "Line could not be resolved",
			"its line is not part of the diff"}
	}
	if d.StartLine == 0 {
		return place, position, nil
	}

	place.StartSide, place.StartLine = cmp.Or(d.StartSide, place.Side), d.StartLine
	const field = "pull_request_review_thread.start_line"
	switch start, shown := c.positions[sideLine{place.StartSide, place.StartLine}]; {
	case !shown || c.rows[start].hunk != c.rows[position].hunk:
		f = &fault{field, "Start line must be part of the same hunk as the line",
			"its lines are not within one hunk of the diff"}
	case start > position:
		f = &fault{field, "Start line must precede the end line", "its start_line comes after its line"}
	case start == position:
		f = &fault{field, "Start line must precede the end line", "its start_line equals its line; leave it out"}
	}
	return place, position, f
}
