package pull

import (
	"cmp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A comment is a review comment. Its Line is 0 once the code under it changed,
// and its original fields tell where it was written.
type comment struct {
	Body, Path, Side string
	User             user
	Line             int
	StartLine        int    `json:"start_line"`
	OriginalLine     int    `json:"original_line"`
	OriginalStart    int    `json:"original_start_line"`
	OriginalCommit   string `json:"original_commit_id"`
	InReplyTo        int64  `json:"in_reply_to_id"`
	SubjectType      string `json:"subject_type"`
}

func (c comment) outdated() bool { return c.Line == 0 && c.SubjectType != "file" }

// remarks returns the comments that start a thread and find some fault.
func remarks(comments []comment) []comment {
	return slices.DeleteFunc(comments, func(c comment) bool { return c.InReplyTo != 0 || message.FindsNoFault(c.Body) })
}

// mostReviewed returns the earlier commit that drew at least as many comments as
// still apply at the head, some of them outdated. Without one it returns "".
func mostReviewed(comments []comment, head string) string {
	written, outdated := map[string]int{}, map[string]bool{}
	current := 0
	for _, c := range comments {
		written[c.OriginalCommit]++
		if c.outdated() {
			outdated[c.OriginalCommit] = true
		} else {
			current++
		}
	}
	best, most := "", current-1
	for _, c := range comments {
		if at := c.OriginalCommit; at != "" && at != head && outdated[at] && written[at] > most {
			best, most = at, written[at]
		}
	}
	return best
}

// label turns comments into entries, on the files as they were at commit, or at
// the head if that is "".
func label(d *draft.Draft, files []diff.File, comments []comment, commit string, author user) {
	reviewed := slices.ContainsFunc(comments, func(c comment) bool { return c.User != author })
	lost := 0
	for _, c := range comments {
		start, end, applies := c.StartLine, c.Line, !c.outdated()
		if commit != "" {
			start, end, applies = c.OriginalStart, c.OriginalLine, c.OriginalCommit == commit
		}
		if c.SubjectType == "file" {
			start, end = 0, 0 // GitHub sends line 1
		}
		place, inChange := draft.Locate(files, c.Path, fixture.Lines{Start: cmp.Or(start, end), End: end},
			c.Side == "LEFT")
		if !applies || !inChange {
			lost++
			continue
		}
		e := fixture.Entry{Place: place}
		draft.Describe(&e, message.Remark(c.Body))
		if reviewed && c.User == author || message.IsAside(c.Body) || e.Description == "" {
			d.MayFlag = append(d.MayFlag, e)
		} else {
			d.MustFlag = append(d.MustFlag, e)
		}
	}
	if lost > 0 {
		d.Check("Left out, as being about another version of the code: %s.", plain.Count(lost, "comment"))
	}
	if len(d.MustFlag) == 0 {
		d.Check("No review comment points at a defect, so this counts as a clean change. Is it one?")
	} else {
		d.Check("Each must_flag entry is a review comment. Delete those that are no defect, or move them to may_flag.")
	}
}
