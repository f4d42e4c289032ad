// Package pulls reads pull requests with their review threads, from GitHub or from a
// saved list of review comments.
package pulls

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// A Pull is a pull request. Of one from a saved list, only Number and Threads are known.
type Pull struct {
	Number   int         `json:"number"`
	Title    string      `json:"title"`
	Author   github.User `json:"user"`
	Base     End         `json:"base"`
	Head     End         `json:"head"`
	Merge    string      `json:"merge_commit_sha"`
	MergedAt time.Time   `json:"merged_at"`
	Updated  time.Time   `json:"updated_at"`

	Threads []Thread `json:"threads"`
	// Reviewed says that the bot left some sign of a finished review.
	Reviewed bool `json:"reviewed"`
	// InSummary says that the bot made no comment on the code, but has findings in a summary.
	InSummary bool `json:"in_summary"`
}

// An End is the base or the head of a pull request.
type End struct {
	SHA string `json:"sha"`
}

// A Thread is a review comment with what people made of it.
type Thread struct {
	Comment Comment   `json:"comment"`
	Replies []Comment `json:"replies"`
	// Thumbs are the reactions to Comment that count, which the bot's own do not.
	Thumbs []Thumb `json:"thumbs"`
}

// A Thumb is a thumbs-up or a thumbs-down. A saved list does not say who gave it.
type Thumb struct {
	Up    bool   `json:"up"`
	Login string `json:"login"`
}

// A Comment is a review comment, as the REST API gives it.
type Comment struct {
	ID        int64       `json:"id"`
	InReplyTo int64       `json:"in_reply_to_id"`
	User      github.User `json:"user"`
	Body      string      `json:"body"`
	Created   time.Time   `json:"created_at"`
	Updated   time.Time   `json:"updated_at"`
	URL       string      `json:"html_url"`
	PullURL   string      `json:"pull_request_url"`

	Path        string `json:"path"`
	SubjectType string `json:"subject_type"`
	Side        string `json:"side"`
	StartSide   string `json:"start_side"`
	// Hunk is the part of the diff that ends with the comment's last line.
	Hunk string `json:"diff_hunk"`
	// These move with each push, and the lines are 0 once the comment is outdated.
	Commit    string `json:"commit_id"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line"`
	// These say where the comment was written.
	OriginalCommit    string `json:"original_commit_id"`
	OriginalLine      int    `json:"original_line"`
	OriginalStartLine int    `json:"original_start_line"`

	Reactions struct {
		Up   int `json:"+1"`
		Down int `json:"-1"`
	} `json:"reactions"`
}

// Written returns the commit and the lines that the comment was written on. The lines
// are zero for a comment on a whole file.
func (c *Comment) Written() (commit string, lines fixture.Lines) {
	commit = cmp.Or(c.OriginalCommit, c.Commit)
	start, end := c.OriginalStartLine, c.OriginalLine
	if end == 0 && c.Line != 0 {
		commit, start, end = cmp.Or(c.Commit, commit), c.StartLine, c.Line
	}
	if c.SubjectType == "file" || end <= 0 { // GitHub puts a file's comment on line 1
		return commit, fixture.Lines{}
	}
	// A range from one side of the diff to the other has its ends in different files.
	if start <= 0 || start > end || c.StartSide != "" && c.StartSide != cmp.Or(c.Side, "RIGHT") {
		start = end
	}
	return commit, fixture.Lines{Start: start, End: end}
}

// OnOld reports whether the comment's lines are counted in the file before the change.
func (c *Comment) OnOld() bool { return c.Side == "LEFT" }

// threadsOf sorts the comments of one pull request into threads, the oldest first.
// Replies to a comment that was deleted are dropped.
func threadsOf(comments []Comment) []Thread {
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	var threads []Thread
	index := map[int64]int{}
	for _, c := range comments {
		if c.InReplyTo == 0 {
			index[c.ID] = len(threads)
			threads = append(threads, Thread{Comment: c})
		}
	}
	for _, c := range comments {
		if i, ok := index[c.InReplyTo]; ok && c.InReplyTo != 0 {
			index[c.ID] = i
			c.Hunk = "" // it repeats that of the thread
			threads[i].Replies = append(threads[i].Replies, c)
		}
	}
	return threads
}

// IsApp reports whether a user is a program.
func IsApp(u github.User) bool { return u.Type == "Bot" || strings.HasSuffix(u.Login, "[bot]") }
