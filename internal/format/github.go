package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// gitHubLists are the keys under which GitHub's objects are gathered: by the
// github_bot reviewer, by "gh pr view --json", and in a review that is posted.
func gitHubLists() []string {
	return []string{"review_comments", "comments", "annotations", "reviews", "issue_comments"}
}

func isGitHub(values []*tree.Value) bool {
	return slices.ContainsFunc(objects(values), func(v *tree.Value) bool {
		if v.Has("findings") {
			return false
		}
		return isGitHubObject(v) || v.Has("issue_comments") || v.Has("event") && v.Has("body", "comments") ||
			slices.ContainsFunc(gitHubLists(), func(key string) bool { return isGitHubObject(v.Get(key).First()) })
	})
}

func isGitHubObject(v *tree.Value) bool {
	return v.Has("annotation_level") || v.Has("body") && !v.Has("severity", "category") && v.Has(
		"user", "author_association", "diff_hunk", "pull_request_review_id", "in_reply_to_id", "side", "html_url",
		"issue_url",
		"original_line", "commit_id", "subject_type", "submitted_at", "node_id")
}

func readGitHub(values []*tree.Value, _ int) (Review, error) {
	var c conversation
	var paths []string
	var items []*tree.Value
	for _, v := range objects(values) {
		if err := reportedError(v, !v.Has("body", "annotation_level")); err != nil {
			return Review{}, err
		}
		gathers := false
		for _, key := range gitHubLists() {
			gathers = gathers || v.Get(key).Kind() == tree.List
			items = append(items, objects(v.Get(key).Items())...)
		}
		// Beside the lists, "body" is the pull request's own, unless this is a review.
		if !gathers || v.Has("body") && !v.Has("title", "number", "reviews", "url") {
			items = append(items, v)
		}
		for _, changed := range v.Get("files").Items() {
			paths = append(paths, cmp.Or(changed.Str("filename", "path"), changed.Text()))
		}
	}
	pending := map[string]bool{}
	for _, v := range items {
		if id := v.Get("id").Text(); v.Str("state") == "PENDING" && id != "" {
			pending[id] = true
		}
	}
	for _, v := range items {
		switch {
		case v.Has("annotation_level") || v.Has("message") && v.Has("path"):
			c.annotation(v)
		case !v.Has("body", "state"):
			return Review{}, wrongShape(v, "a GitHub comment, review or annotation")
		case isReply(v) || v.Str("state") == "PENDING" || pending[v.Get("pull_request_review_id").Text()]:
		case v.Str("path") != "":
			c.inline(v.Str("body"), gitHubPlace(v))
			paths = append(paths, v.Str("path"))
		default:
			c.general(v.Str("body"))
		}
	}
	r, err := c.review()
	r.Locate(paths)
	return r, err
}

func (c *conversation) annotation(v *tree.Value) {
	if text := field.Join("\n", v.Str("title"), v.Str("message")); text != "" {
		c.attached.Findings = append(c.attached.Findings, review.Finding{
			File: v.Str("path"), LineStart: v.Get("start_line").Int(), LineEnd: v.Get("end_line").Int(),
			Message: text, Severity: field.Severity(v.Str("annotation_level")),
		})
	}
}

func gitHubPlace(v *tree.Value) field.Place {
	p := field.Place{File: v.Str("path")}
	if strings.EqualFold(v.Str("side"), "LEFT") || strings.EqualFold(v.Str("subject_type"), "file") {
		return p
	}
	p.Start, p.End = v.Get("start_line").Int(), v.Get("line").Int()
	if p.End == 0 {
		// The comment is outdated, and these are the lines that were reviewed.
		p.Start, p.End = v.Get("original_start_line").Int(), v.Get("original_line").Int()
	}
	if p.End == 0 {
		p.End = lastLine(v.Str("diff_hunk"))
	}
	if strings.EqualFold(v.Str("start_side"), "LEFT") || p.Start == 0 {
		p.Start = p.End
	}
	return p
}

// lastLine returns the number in the new file of a hunk's last line, which is
// the one that a comment is about, or 0 if that line was removed.
func lastLine(hunk string) int {
	header, rest, _ := strings.Cut(hunk, "\n")
	_, numbers, _ := strings.Cut(header, " +")
	next, _ := field.Lines(numbers)
	if next == 0 {
		return 0
	}
	last := 0
	for line := range strings.Lines(rest) {
		switch line[0] {
		case '-':
			last = 0
		case '\\':
		default:
			last = next
			next++
		}
	}
	return last
}
