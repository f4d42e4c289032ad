package fakehub

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// A spot is where a review comment stands in the diff up to one commit.
type spot struct {
	commit string
	place  Place
	anchor anchor
}

func (p *pull) checkCommit(id string) *fault {
	if !slices.Contains(p.commits, id) {
		return &fault{"commit_id", "commit_id is not part of the pull request",
			"its commit_id is not the head of the pull request"}
	}
	return nil
}

// newReviewComment places d on a commit of the pull request.
func (x *exchange) newReviewComment(d draft, commit string) (*comment, *fault) {
	p, h := x.pull, x.server.history
	changes := p.changes
	if commit != p.head {
		changes = changesOf(h.Diff(h.MergeBase(p.base, commit), commit))
	}
	place, at, f := locate(changes, d)
	if f != nil {
		return nil, f
	}
	here := spot{commit: commit, place: place, anchor: at}
	c := &comment{pull: p, user: x.user, body: d.Body, original: here, current: here}
	x.server.follow(c)
	return c, nil
}

// follow moves a comment to the head of its pull request. If its lines changed on
// the way, or left the diff, it is outdated and stays where it last applied.
func (s *Server) follow(c *comment) {
	if c.outdated || c.current.commit == c.pull.head {
		return
	}
	d := draft{Place: c.current.place}
	for _, f := range diff.Parse(s.history.Diff(c.current.commit, c.pull.head)) {
		if f.OldPath == d.Path && d.Side == right {
			offset, kept := shift(f, cmp.Or(d.StartLine, d.Line), d.Line)
			c.outdated = !kept
			d.Line += offset
			if d.StartLine != 0 {
				d.StartLine += offset
			}
		}
	}
	place, at, f := locate(c.pull.changes, d)
	c.outdated = c.outdated || f != nil
	if !c.outdated {
		c.current = spot{commit: c.pull.head, place: place, anchor: at}
	}
}

// shift returns how far a change moves some old lines, and whether it keeps them whole.
func shift(f diff.File, first, last int) (offset int, kept bool) {
	for _, h := range f.Hunks {
		next := max(h.OldStart, 1) // the old line that the hunk has reached
		for _, l := range h.Lines {
			switch {
			case next > last:
				return offset, true
			case l.Op == '-' && next >= first, l.Op == '+' && next > first:
				return 0, false
			case l.Op == '+':
				offset++
				continue
			case l.Op == '-':
				offset--
			}
			next++
		}
	}
	return offset, true
}

func (x *exchange) createReviewComment() reply {
	d, f := x.draft()
	switch {
	case f != nil:
		return x.reject("a comment", f)
	case d.InReplyTo != 0:
		return x.replyTo(d.InReplyTo, d.Body)
	case d.CommitID == "":
		return x.reject("a comment", missing("commit_id"))
	}
	if f := x.pull.checkCommit(d.CommitID); f != nil {
		return x.reject("a comment", f)
	}
	c, f := x.newReviewComment(d, d.CommitID)
	if f != nil {
		return x.reject("a comment", f)
	}
	return reviewComments.create(x, c)
}

func (x *exchange) createReply() reply {
	d, f := x.draft()
	if f != nil {
		return x.reject("a comment", f)
	}
	return x.replyTo(x.id(), d.Body)
}

// replyTo adds to the thread of a comment. Threads are flat.
func (x *exchange) replyTo(id int, body string) reply {
	parent := x.server.reviewComments.get(id)
	if parent == nil || parent.pull != x.pull {
		return notFound()
	}
	return reviewComments.create(x, &comment{
		pull: x.pull, user: x.user, body: body, inReplyTo: cmp.Or(parent.inReplyTo, parent.id),
		original: parent.original, current: parent.current, outdated: parent.outdated,
	})
}

// addThreadFields adds to o what only a review comment has.
func (x *exchange) addThreadFields(o object, c *comment) {
	for prefix, at := range map[string]spot{"": c.current, "original_": c.original} {
		o[prefix+"commit_id"], o[prefix+"start_line"] = at.commit, orNull(at.place.StartLine)
		// A comment on a whole file is said to be on its first line.
		o[prefix+"line"], o[prefix+"position"] = max(at.place.Line, 1), max(at.anchor.position, 1)
	}
	if c.outdated {
		fill(o, nil, "line start_line position")
	}
	place := c.current.place
	o["path"], o["subject_type"], o["diff_hunk"] = place.Path, place.SubjectType, c.original.anchor.diffHunk()
	o["side"], o["start_side"] = cmp.Or(place.Side, right), orNull(place.StartSide)
	o["html_url"] = fmt.Sprintf("%s#discussion_r%d", x.pullPage(c.pull), c.id)
	o["pull_request_url"], o["pull_request_review_id"] = x.pullURL(c.pull), nil
	o["_links"] = object{
		"self": object{"href": o["url"]}, "html": object{"href": o["html_url"]},
		"pull_request": object{"href": o["pull_request_url"]},
	}
	if c.review != nil {
		o["pull_request_review_id"] = c.review.ID
	}
	if c.inReplyTo != 0 {
		o["in_reply_to_id"] = c.inReplyTo
	}
}
