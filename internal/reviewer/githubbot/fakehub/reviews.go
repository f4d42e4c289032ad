package fakehub

import (
	"cmp"
	"fmt"
	"net/http"
	"time"
)

const pending = "PENDING"

// stateAfter gives a review's state for the event that it is sent with.
var stateAfter = map[string]string{
	"":                pending,
	"COMMENT":         "COMMENTED",
	"APPROVE":         "APPROVED",
	"REQUEST_CHANGES": "CHANGES_REQUESTED",
}

type review struct {
	Review
	submitted time.Time
}

type reviewDraft struct {
	CommitID string  `json:"commit_id"`
	Body     string  `json:"body"`
	Event    string  `json:"event"`
	Comments []draft `json:"comments"`
}

// check holds the rules that creating and submitting share.
func (d reviewDraft) check(comments int) *fault {
	switch {
	case stateAfter[d.Event] == "":
		return invalid("event")
	case comments == 0 && (d.Event == "COMMENT" || d.Event == "REQUEST_CHANGES"):
		return checkBody(d.Body)
	}
	return checkLength(d.Body)
}

func withReview(h func(*exchange, *review) reply) handler {
	return func(x *exchange) reply {
		r := x.server.reviews.get(x.id())
		if r == nil {
			return notFound()
		}
		return h(x, r)
	}
}

func (s *Server) pendingReview() *review {
	// No review can be added while one is pending, so it is the last.
	if rows := s.reviews.rows; len(rows) > 0 && rows[len(rows)-1].value.State == pending {
		return rows[len(rows)-1].value
	}
	return nil
}

// rejectReview differs from reject as GitHub does: errors are strings, and do
// not say which comment is at fault.
func (x *exchange) rejectReview(f *fault) reply {
	r := x.reject("a review with all its comments", f)
	if r.status == http.StatusUnprocessableEntity {
		return failure(r.status, "Unprocessable Entity", f.message)
	}
	return r
}

func (x *exchange) createReview() reply {
	var d reviewDraft
	if f := x.decode(&d); f != nil {
		return x.rejectReview(f)
	}
	if f := cmp.Or(d.check(len(d.Comments)), x.server.checkCommit(cmp.Or(d.CommitID, x.server.pr.HeadSHA))); f != nil {
		return x.rejectReview(f)
	}
	if x.server.pendingReview() != nil {
		return x.rejectReview(&fault{"user_id", "User can only have one pending review per pull request",
			"another review is still pending"})
	}

	r := &review{Review{State: stateAfter[d.Event], Body: d.Body}, time.Now()}
	var comments []*comment
	for _, c := range d.Comments {
		c.SubjectType = "" // only a comment posted on its own can be about a whole file
		place, at, f := x.server.locate(c)
		f = cmp.Or(checkBody(c.Body), f)
		if f != nil {
			return x.rejectReview(&fault{f.field, f.message, "for one comment, " + f.reason})
		}
		comments = append(comments, &comment{Comment: Comment{Place: place, Body: c.Body}, anchor: at, review: r})
	}
	r.ID = x.server.nextID()
	x.server.reviews.add(r.ID, r)
	for _, c := range comments {
		reviewComments.add(x.server, c)
	}
	return x.getReview(r)
}

func (x *exchange) submitReview(r *review) reply {
	d := reviewDraft{Body: r.Body}
	if f := x.decode(&d); f != nil {
		return x.rejectReview(f)
	}
	switch {
	case r.State != pending:
		return failure(http.StatusUnprocessableEntity, "Unprocessable Entity", "Can not submit a non-pending review")
	case d.Event == "":
		return x.rejectReview(missing("event"))
	}
	if f := d.check(len(x.server.commentsOf(r))); f != nil {
		return x.rejectReview(f)
	}
	r.State, r.Body, r.submitted = stateAfter[d.Event], d.Body, time.Now()
	return x.getReview(r)
}

func (x *exchange) editReview(r *review) reply {
	d, f := x.draft()
	if f != nil {
		return x.reject("an edit of a review", f)
	}
	r.Body = d.Body
	return x.getReview(r)
}

func (x *exchange) deleteReview(r *review) reply {
	if r.State != pending {
		return failure(http.StatusUnprocessableEntity, "Unprocessable Entity",
			"Can not delete a non-pending pull request review")
	}
	x.server.reviews.remove(func(other *review) bool { return other == r })
	x.server.reviewComments.remove(func(c *comment) bool { return c.review == r })
	return x.getReview(r)
}

// dismissReview withdraws the verdict. The text and the comments stay visible.
func (x *exchange) dismissReview(r *review) reply {
	if r.State == pending || r.State == "COMMENTED" {
		return failure(http.StatusUnprocessableEntity, "Unprocessable Entity",
			"Can not dismiss a review that has no verdict")
	}
	r.State = "DISMISSED"
	return x.getReview(r)
}

func (x *exchange) getReview(r *review) reply { return ok(x.reviewObject(r)) }

func (x *exchange) listReviews() reply { return list(x, x.server.reviews.all(), x.reviewObject) }

func (s *Server) commentsOf(r *review) []*comment {
	return s.reviewComments.where(func(c *comment) bool { return c.review == r })
}

func (x *exchange) listCommentsOfReview(r *review) reply {
	return list(x, x.server.commentsOf(r), func(c *comment) object { return reviewComments.object(x, c) })
}

func (x *exchange) reviewObject(r *review) object {
	o := object{
		"id":                 r.ID,
		"node_id":            nodeID("PRR", r.ID),
		"user":               x.userObject(Bot),
		"body":               r.Body,
		"state":              r.State,
		"commit_id":          x.server.pr.HeadSHA,
		"author_association": "NONE",
		"html_url":           fmt.Sprintf("%s#pullrequestreview-%d", x.pullPage(), r.ID),
		"pull_request_url":   x.api + pullPath,
	}
	if r.State != pending {
		o["submitted_at"] = timestamp(r.submitted)
	}
	return o
}
