package format

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/review"
)

// A conversation gathers what was posted on a pull request or a merge request.
type conversation struct {
	attached Review // the comments on code
	posts    []comment.Post
	// size and lines measure all the bodies so far.
	size, lines int
}

// admit reports whether there is room for another body under the limits on prose.
func (c *conversation) admit(body string) bool {
	c.size += len(body)
	c.lines += strings.Count(body, "\n") + min(len(body), 1)
	return body != "" && c.size <= MaxProse && c.lines <= MaxProseLines
}

func (c *conversation) inline(body string, at field.Place) {
	if !c.admit(body) {
		return
	}
	body = decode(body)
	if f, ok := comment.Inline(body); ok {
		f.File, f.LineStart, f.LineEnd = at.File, at.Start, at.End
		c.attached.add(f, field.Others(f, comment.Locations(body)))
	}
}

func (c *conversation) general(body string) {
	if !c.admit(body) {
		return
	}
	body = decode(body)
	if post, ok := readPosted(body); ok {
		c.posts = append(c.posts, post)
		return
	}
	c.posts = append(c.posts, comment.General(body))
}

// readPosted reads a comment in which a bot posted its model's JSON, or the error
// that it got, as it came.
func readPosted(body string) (post comment.Post, ok bool) {
	if isClaudeCodeError(body) {
		return comment.Post{Failure: body}, true
	}
	if !opensJSON(body) && !strings.Contains(body, `"findings"`) {
		return post, false
	}
	e, err := extract(body, false)
	if err != nil || e.values == nil {
		return post, false
	}
	r, err := readNative(e.values, 0)
	if failed, ok := errors.AsType[*Failure](cmp.Or(err, loggedFailure(r, e.text))); ok {
		return comment.Post{Failure: failed.Reason}, true
	}
	if err != nil {
		return comment.Post{Failure: err.Error()}, e.text == ""
	}
	post = comment.Post{Findings: r.Findings, Repeats: true, Done: true, OtherPlaces: map[int][]field.Place{}}
	for i, places := range r.OtherPlaces {
		for _, p := range places {
			other := field.Place{File: p.File, Start: p.LineStart, End: p.LineEnd}
			post.OtherPlaces[i] = append(post.OtherPlaces[i], other)
		}
	}
	return post, true
}

func (c *conversation) review() (Review, error) {
	if err := checkProse(c.size, c.lines); err != nil {
		return Review{}, err
	}
	r := Review{Lacks: []string{category, severity}, anchors: map[int]string{}}
	r.addAll(c.attached)
	repeats := c.repeats()
	done, failed := len(c.attached.Findings) > 0, ""
	for _, post := range c.posts {
		done = done || post.Done
		failed = cmp.Or(post.Failure, failed)
		for i, f := range post.Findings {
			if post.Repeats && repeats(f) {
				continue
			}
			if hash, ok := post.Anchors[i]; ok {
				r.anchors[len(r.Findings)] = hash
			}
			if post.Known && f.File == "" {
				r.lack(file)
			}
			if post.Known && f.LineStart == 0 {
				r.lack(lines)
			}
			r.add(f, post.OtherPlaces[i])
		}
	}
	if failed != "" && !done {
		return Review{}, failure(failed)
	}
	if len(c.attached.Findings) == 0 && len(r.Findings) > 0 {
		r.lackUnsaid()
	}
	if source := c.unsureProse(); source != "" {
		r.markUnsure(source)
	}
	return r, nil
}

// unsureProse returns all the posts in prose, if the reading of one is a guess. It
// returns "" if there are other findings, which a new reading of it would lose.
func (c *conversation) unsureProse() string {
	hasOthers := func(p comment.Post) bool { return p.Prose == "" && len(p.Findings) > 0 }
	isUnsure := func(p comment.Post) bool { return p.Unsure }
	onlyProse := len(c.attached.Findings) == 0 && !slices.ContainsFunc(c.posts, hasOthers)
	if !onlyProse || !slices.ContainsFunc(c.posts, isUnsure) {
		return ""
	}
	var texts []string
	for _, post := range c.posts {
		if post.Prose != "" {
			texts = append(texts, post.Prose)
		}
	}
	return strings.Join(texts, "\n\n")
}

// repeats returns a test for a remark in a post that only sums up the attached
// comments: it names a line that has a comment, or neither a line nor a new harm.
func (c *conversation) repeats() func(review.Finding) bool {
	type spot struct {
		file string
		line int
	}
	taken := map[spot]bool{}
	for _, f := range c.attached.Findings {
		for _, line := range slices.Compact([]int{0, f.LineStart, f.LineEnd}) {
			taken[spot{f.File, line}] = true
		}
	}
	isNovel := prose.Novelty(c.attached.Findings)
	return func(f review.Finding) bool {
		return len(c.attached.Findings) > 0 && (f.File == "" || taken[spot{f.File, f.LineStart}]) &&
			(f.LineStart > 0 || !isNovel(f.Message))
	}
}
