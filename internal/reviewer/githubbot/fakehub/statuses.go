package fakehub

import (
	"cmp"
	"slices"
	"time"
)

type status struct {
	State       string `json:"state"`
	Context     string `json:"context"`
	Description string `json:"description"`
	TargetURL   string `json:"target_url"`

	id           int
	commit, user string
	created      time.Time
}

func (x *exchange) createStatus() reply {
	s := &status{commit: x.server.resolve(x.req.PathValue("ref")), user: x.user, created: x.server.now()}
	if f := x.decode(s); f != nil {
		return x.reject("a status", f)
	}
	switch {
	case s.commit == "":
		return x.reject("a status", invalid("sha"))
	case !slices.Contains([]string{"error", "failure", "pending", "success"}, s.State):
		return x.reject("a status", invalid("state"))
	}
	s.id, s.Context = x.server.nextID(), cmp.Or(s.Context, "default")
	x.server.statuses.add(s.id, s)
	return created(x.statusObject(s))
}

// statusesOf returns the newest first.
func (s *Server) statusesOf(commit string) []*status {
	statuses := s.statuses.where(func(s *status) bool { return s.commit == commit })
	slices.Reverse(statuses)
	return statuses
}

func (x *exchange) listStatuses() reply {
	return x.withCommit(func(sha string) reply { return list(x, x.server.statusesOf(sha), x.statusObject) })
}

// getCombinedStatus reports the worst of each context's latest status.
func (x *exchange) getCombinedStatus() reply {
	return x.withCommit(func(sha string) reply {
		latest, contexts, states := []object{}, map[string]bool{}, map[string]bool{}
		for _, s := range x.server.statusesOf(sha) {
			if !contexts[s.Context] {
				contexts[s.Context], states[s.State] = true, true
				latest = append(latest, x.statusObject(s))
			}
		}
		state := "success"
		switch {
		case states["error"] || states["failure"]:
			state = "failure"
		case states["pending"] || len(latest) == 0:
			state = "pending"
		}
		commit := x.api + repoPath + "/commits/" + sha
		return ok(object{
			"state": state, "sha": sha, "total_count": len(latest), "statuses": latest,
			"repository": x.repoObject(), "commit_url": commit, "url": commit + "/status",
		})
	})
}

func (x *exchange) statusObject(s *status) object {
	return object{
		"id": s.id, "node_id": nodeID("SC", s.id), "state": s.State, "context": s.Context,
		"description": orNull(s.Description), "target_url": orNull(s.TargetURL), "avatar_url": nil,
		"url": x.api + repoPath + "/statuses/" + s.commit, "creator": x.userObject(s.user),
		"created_at": timestamp(s.created), "updated_at": timestamp(s.created),
	}
}
