package fakehub

import (
	"slices"
	"strconv"
)

type reaction struct {
	id int
	// subject is the id of a comment, or 0 for the pull request.
	subject int
	content string
}

func (x *exchange) reactionsHere() []*reaction {
	subject := x.id()
	return x.server.reactions.where(func(r *reaction) bool { return r.subject == subject })
}

func (x *exchange) listReactions() reply { return list(x, x.reactionsHere(), x.reactionObject) }

func (x *exchange) createReaction() reply {
	var d struct {
		Content string `json:"content"`
	}
	if f := x.decode(&d); f != nil {
		return x.reject("a reaction", f)
	}
	if !slices.Contains([]string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}, d.Content) {
		return x.reject("a reaction", invalid("content"))
	}
	for _, r := range x.reactionsHere() {
		if r.content == d.Content {
			return ok(x.reactionObject(r))
		}
	}
	r := &reaction{x.server.nextID(), x.id(), d.Content}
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
	return object{"id": r.id, "node_id": nodeID("REA", r.id), "content": r.content, "user": x.userObject(Bot),
		"created_at": opened}
}
