package fakehub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// maxBody is GitHub's limit on a comment or a review, in characters.
const maxBody = 65536

type comment struct {
	Comment
	anchor
	// review is nil for a comment that was posted on its own.
	review           *review
	created, updated time.Time
}

func (c *comment) visible() bool { return c.review == nil || c.review.State != pending }

// A commentKind is the path below which comments of that kind have their ids.
type commentKind string

const (
	issueComments  commentKind = repoPath + "/issues/comments"
	reviewComments commentKind = repoPath + "/pulls/comments"
	commitComments commentKind = repoPath + "/comments"
)

func (k commentKind) table(s *Server) *table[comment] {
	switch k {
	case issueComments:
		return &s.issueComments
	case reviewComments:
		return &s.reviewComments
	}
	return &s.commitComments
}

func (k commentKind) add(s *Server, c *comment) *comment {
	c.ID, c.created = s.nextID(), time.Now()
	c.updated = c.created
	k.table(s).add(c.ID, c)
	return c
}

func (k commentKind) list(x *exchange) reply {
	comments := k.table(x.server).where((*comment).visible)
	if x.query("direction") == "desc" {
		slices.Reverse(comments)
	}
	return list(x, comments, func(c *comment) object { return k.object(x, c) })
}

func (k commentKind) get(x *exchange) reply {
	c := k.table(x.server).get(x.id())
	if c == nil {
		return notFound()
	}
	return ok(k.object(x, c))
}

func (k commentKind) edit(x *exchange) reply {
	c := k.table(x.server).get(x.id())
	if c == nil {
		return notFound()
	}
	d, f := x.draft()
	if f != nil {
		return x.reject("an edit of a comment", f)
	}
	c.Body, c.updated = d.Body, time.Now()
	return ok(k.object(x, c))
}

func (k commentKind) delete(x *exchange) reply {
	id := x.id()
	if !k.table(x.server).remove(func(c *comment) bool { return c.ID == id }) {
		return notFound()
	}
	return noContent()
}

// draft reads a comment from the request.
func (x *exchange) draft() (d draft, f *fault) {
	if f := x.decode(&d); f != nil {
		return d, f
	}
	return d, checkBody(d.Body)
}

func checkBody(body string) *fault {
	if strings.TrimSpace(body) == "" {
		return &fault{"body", "Body cannot be blank", "it has no body"}
	}
	return checkLength(body)
}

func checkLength(body string) *fault {
	if utf8.RuneCountInString(body) > maxBody {
		return &fault{"body", "Body is too long (maximum is 65536 characters)", "its body has over 65,536 characters"}
	}
	return nil
}

func (s *Server) checkCommit(id string) *fault {
	if id != s.pr.HeadSHA {
		return &fault{"commit_id", "commit_id is not part of the pull request",
			"its commit_id is not the head of the pull request"}
	}
	return nil
}

func (x *exchange) createIssueComment() reply {
	d, f := x.draft()
	if f != nil {
		return x.reject("a comment", f)
	}
	c := issueComments.add(x.server, &comment{Comment: Comment{Body: d.Body}})
	return created(issueComments.object(x, c))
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
	place, at, f := x.server.locate(d)
	f = cmp.Or(x.server.checkCommit(d.CommitID), f)
	if f != nil {
		return x.reject("a comment", f)
	}
	c := reviewComments.add(x.server,
		&comment{Comment: Comment{Place: place, Body: d.Body}, anchor: at})
	return created(reviewComments.object(x, c))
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
	if parent == nil {
		return notFound()
	}
	c := reviewComments.add(x.server, &comment{
		Comment: Comment{InReplyTo: cmp.Or(parent.InReplyTo, parent.ID), Place: parent.Place, Body: body},
		anchor:  parent.anchor,
	})
	return created(reviewComments.object(x, c))
}

// createCommitComment keeps a comment whatever its place, as GitHub does.
func (x *exchange) createCommitComment() reply {
	if x.server.resolve(x.req.PathValue("ref")) == "" {
		return notFound()
	}
	d, f := x.draft()
	if f != nil {
		return x.reject("a commit comment", f)
	}
	if d.Position != nil {
		d.Line = 0
	}
	place, at, f := x.server.locate(d)
	if f != nil && d.Path != "" {
		place = Place{Path: d.Path, Line: max(d.Line, 0)}
	}
	c := commitComments.add(x.server,
		&comment{Comment: Comment{Place: place, Body: d.Body}, anchor: at})
	return created(commitComments.object(x, c))
}

func (k commentKind) object(x *exchange, c *comment) object {
	o := object{
		"id":                 c.ID,
		"node_id":            nodeID("C", c.ID),
		"url":                fmt.Sprintf("%s%s/%d", x.api, k, c.ID),
		"body":               c.Body,
		"user":               x.userObject(Bot),
		"author_association": "NONE",
		"created_at":         timestamp(c.created),
		"updated_at":         timestamp(c.updated),
	}
	if k == issueComments {
		o["html_url"] = fmt.Sprintf("%s#issuecomment-%d", x.pullPage(), c.ID)
		o["issue_url"] = x.api + issuePath
		return o
	}
	o["commit_id"], o["path"] = x.server.pr.HeadSHA, orNull(c.Path)
	o["line"], o["position"] = orNull(c.Line), orNull(c.position)
	if k == commitComments {
		o["html_url"] = fmt.Sprintf("%s%s/commit/%s#commitcomment-%d", x.web, webPath, x.server.pr.HeadSHA, c.ID)
		return o
	}
	o["html_url"] = fmt.Sprintf("%s#discussion_r%d", x.pullPage(), c.ID)
	o["pull_request_url"], o["pull_request_review_id"] = x.api+pullPath, nil
	o["subject_type"], o["diff_hunk"] = c.SubjectType, c.diffHunk()
	o["side"], o["start_side"], o["start_line"] = cmp.Or(c.Side, right), orNull(c.StartSide), orNull(c.StartLine)
	for _, field := range []string{"commit_id", "line", "start_line", "position"} {
		o["original_"+field] = o[field]
	}
	if c.review != nil {
		o["pull_request_review_id"] = c.review.ID
	}
	if c.InReplyTo != 0 {
		o["in_reply_to_id"] = c.InReplyTo
	}
	return o
}
