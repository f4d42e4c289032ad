package fakehub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

const pending = "PENDING"

// MayApprove names the variable by which a user asks for PullRequest.ActionsMayApprove.
const MayApprove = "REVIEWTEST_MAY_APPROVE"

// stateAfter gives a review's state for the event that it is sent with.
var stateAfter = map[string]string{
	"":                pending,
	"COMMENT":         "COMMENTED",
	"APPROVE":         "APPROVED",
	"REQUEST_CHANGES": "CHANGES_REQUESTED",
}

type review struct {
	Review
	pull         *pull
	user, commit string
	submitted    time.Time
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
		if r == nil || r.pull != x.pull {
			return notFound()
		}
		return h(x, r)
	}
}

func (s *Server) hasPendingReview(p *pull, user string) bool {
	return len(s.reviews.where(func(r *review) bool { return r.State == pending && r.pull == p && r.user == user })) > 0
}

// checkVerdict refuses a verdict that the user may not give.
func (x *exchange) checkVerdict(event string) *fault {
	switch {
	case event == "APPROVE" && x.user == Bot && !x.server.actionsMayApprove:
		return &fault{"event", "GitHub Actions is not permitted to approve pull requests.",
			"by default the token of GitHub Actions may not approve; if yours may, set " + MayApprove +
				" to true in env"}
	case (event == "APPROVE" || event == "REQUEST_CHANGES") && x.user == x.pull.author:
		return &fault{"event", "Can not give a verdict on your own pull request", "its author wrote the change"}
	}
	return nil
}

// checkCommentKeys refuses a key that a comment may have only if it is posted on its
// own, such as subject_type, and any other that GitHub does not know.
func (x *exchange) checkCommentKeys() *fault {
	var d struct{ Comments []map[string]json.RawMessage }
	_ = x.decode(&d) // the body has been read as a review
	known := []string{"path", "body", "position", "line", "side", "start_line", "start_side"}
	for _, c := range d.Comments {
		for _, key := range slices.Sorted(maps.Keys(c)) {
			if !slices.Contains(known, key) {
				return &fault{key, key + " (Field is not defined on DraftPullRequestReviewComment)",
					fmt.Sprintf("one comment has the key %.40q, which is not allowed in a review", key)}
			}
		}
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
	commit := cmp.Or(d.CommitID, x.pull.head)
	f := cmp.Or(x.checkCommentKeys(), d.check(len(d.Comments)), x.pull.checkCommit(commit), x.checkVerdict(d.Event))
	if f != nil {
		return x.rejectReview(f)
	}
	if x.server.hasPendingReview(x.pull, x.user) {
		return x.rejectReview(&fault{"user_id", "User can only have one pending review per pull request",
			"another review is still pending"})
	}

	r := &review{
		Review: Review{State: stateAfter[d.Event], Body: d.Body},
		pull:   x.pull, user: x.user, commit: commit, submitted: x.server.now(),
	}
	var comments []*comment
	for _, draft := range d.Comments {
		c, f := x.newReviewComment(draft, commit)
		f = cmp.Or(checkBody(draft.Body), f)
		if f != nil {
			return x.rejectReview(&fault{f.field, f.message, "for one comment, " + f.reason})
		}
		c.review = r
		comments = append(comments, c)
	}
	x.pull.updated = r.submitted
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
	if f := cmp.Or(d.check(len(x.server.commentsOf(r))), x.checkVerdict(d.Event)); f != nil {
		return x.rejectReview(f)
	}
	r.State, r.Body, r.submitted = stateAfter[d.Event], d.Body, x.server.now()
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

func (x *exchange) listReviews() reply {
	return list(x, x.server.reviews.where(func(r *review) bool { return r.pull == x.pull }), x.reviewObject)
}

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
		"user":               x.userObject(r.user),
		"body":               r.Body,
		"state":              r.State,
		"commit_id":          r.commit,
		"author_association": association(r.user),
		"html_url":           fmt.Sprintf("%s#pullrequestreview-%d", x.pullPage(r.pull), r.ID),
		"pull_request_url":   x.pullURL(r.pull),
	}
	o["_links"] = object{"html": object{"href": o["html_url"]}, "pull_request": object{"href": o["pull_request_url"]}}
	if r.State != pending {
		o["submitted_at"] = timestamp(r.submitted)
	}
	return o
}
