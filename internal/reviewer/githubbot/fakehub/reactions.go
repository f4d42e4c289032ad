package fakehub

import (
	"slices"
	"strconv"
	"time"
)

var reactionKinds = []string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}

type reaction struct {
	id            int
	to            subject
	user, content string
	created       time.Time
}

// A subject is a pull request, or a comment by its id.
type subject struct {
	pull    *pull
	comment int
}

func (x *exchange) subject() subject { return subject{pull: x.pull, comment: x.id()} }

func (s *Server) reactionsTo(to subject) []*reaction {
	return s.reactions.where(func(r *reaction) bool { return r.to == to })
}

func (x *exchange) listReactions() reply {
	reactions := slices.DeleteFunc(x.server.reactionsTo(x.subject()), func(r *reaction) bool {
		return x.query("content") != "" && x.query("content") != r.content
	})
	return list(x, reactions, x.reactionObject)
}

func (x *exchange) createReaction() reply {
	var d struct {
		Content string `json:"content"`
	}
	if f := x.decode(&d); f != nil {
		return x.reject("a reaction", f)
	}
	if !slices.Contains(reactionKinds, d.Content) {
		return x.reject("a reaction", invalid("content"))
	}
	for _, r := range x.server.reactionsTo(x.subject()) {
		if r.content == d.Content && r.user == x.user {
			return ok(x.reactionObject(r))
		}
	}
	r := &reaction{id: x.server.nextID(), to: x.subject(), user: x.user, content: d.Content, created: x.server.now()}
	x.server.reactions.add(r.id, r)
	return created(x.reactionObject(r))
}

func (x *exchange) deleteReaction() reply {
	id, _ := strconv.Atoi(x.req.PathValue("reaction"))
	if !x.server.reactions.remove(func(r *reaction) bool { return r.id == id }) {
		return notFound()
	}
	return noContent()
}

func (x *exchange) reactionObject(r *reaction) object {
	return object{
		"id": r.id, "node_id": nodeID("REA", r.id), "content": r.content, "user": x.userObject(r.user),
		"created_at": timestamp(r.created),
	}
}

// reactionCounts sums up the reactions to the comment that has an id and an address.
func (x *exchange) reactionCounts(id int, url string) object {
	reactions := x.server.reactionsTo(subject{comment: id})
	counts := map[string]int{}
	for _, r := range reactions {
		counts[r.content]++
	}
	o := object{"url": url + "/reactions", "total_count": len(reactions)}
	for _, kind := range reactionKinds {
		o[kind] = counts[kind]
	}
	return o
}
