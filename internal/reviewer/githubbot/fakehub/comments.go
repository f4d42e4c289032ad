package fakehub

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// maxBody is GitHub's limit on a comment or a review, in characters.
const maxBody = 65536

type comment struct {
	id, inReplyTo int
	// pull is nil for a comment on a commit.
	pull       *pull
	user, body string
	// original is where it was written, and current where it last applied.
	original, current spot
	outdated          bool
	// review is nil for a comment that was posted on its own.
	review           *review
	created, updated time.Time
}

func (c *comment) posted() Comment {
	return Comment{ID: c.id, InReplyTo: c.inReplyTo, Place: c.current.place, Body: c.body}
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

// of returns the visible comments of a pull request, or of all if p is nil.
func (k commentKind) of(s *Server, p *pull) []*comment {
	return k.table(s).where(func(c *comment) bool { return c.visible() && (p == nil || c.pull == p) })
}

func (k commentKind) add(s *Server, c *comment) {
	c.id, c.created = s.nextID(), s.now()
	c.updated = c.created
	if c.pull != nil {
		c.pull.updated = c.created
	}
	k.table(s).add(c.id, c)
}

func (k commentKind) create(x *exchange, c *comment) reply {
	k.add(x.server, c)
	return created(k.object(x, c))
}

func (k commentKind) list(x *exchange) reply {
	since, _ := time.Parse(time.RFC3339, x.query("since")) // without one, all are later
	comments := slices.DeleteFunc(k.of(x.server, x.pull), func(c *comment) bool { return c.updated.Before(since) })
	if x.query("sort") == "updated" {
		slices.SortStableFunc(comments, func(a, b *comment) int { return a.updated.Compare(b.updated) })
	}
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
	c.body, c.updated = d.Body, x.server.now()
	return ok(k.object(x, c))
}

func (k commentKind) delete(x *exchange) reply {
	id := x.id()
	if !k.table(x.server).remove(func(c *comment) bool { return c.id == id }) {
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

func (x *exchange) createIssueComment() reply {
	d, f := x.draft()
	if f != nil {
		return x.reject("a comment", f)
	}
	return issueComments.create(x, &comment{pull: x.pull, user: x.user, body: d.Body})
}

// createCommitComment keeps a comment whatever its place, as GitHub does.
func (x *exchange) createCommitComment() reply {
	return x.withCommit(func(sha string) reply {
		d, f := x.draft()
		if f != nil {
			return x.reject("a commit comment", f)
		}
		if d.Position != nil {
			d.Line = 0
		}
		place, at, f := locate(changesOf(x.server.history.Diff(x.server.parent(sha), sha)), d)
		if f != nil && d.Path != "" {
			place = Place{Path: d.Path, Line: max(d.Line, 0)}
		}
		here := spot{commit: sha, place: place, anchor: at}
		return commitComments.create(x, &comment{user: x.user, body: d.Body, original: here, current: here})
	})
}

func (k commentKind) object(x *exchange, c *comment) object {
	url := fmt.Sprintf("%s%s/%d", x.api, k, c.id)
	o := object{
		"id":                 c.id,
		"node_id":            nodeID("C", c.id),
		"url":                url,
		"body":               c.body,
		"user":               x.userObject(c.user),
		"author_association": association(c.user),
		"reactions":          x.reactionCounts(c.id, url),
		"created_at":         timestamp(c.created),
		"updated_at":         timestamp(c.updated),
	}
	switch at := c.current; k {
	case issueComments:
		o["html_url"] = fmt.Sprintf("%s#issuecomment-%d", x.pullPage(c.pull), c.id)
		o["issue_url"] = x.issueURL(c.pull)
	case commitComments:
		o["html_url"] = fmt.Sprintf("%s#commitcomment-%d", x.commitPage(at.commit), c.id)
		o["commit_id"], o["path"] = at.commit, orNull(at.place.Path)
		o["line"], o["position"] = orNull(at.place.Line), orNull(at.anchor.position)
	case reviewComments:
		x.addThreadFields(o, c)
	}
	return o
}
