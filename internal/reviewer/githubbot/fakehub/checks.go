package fakehub

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// maxAnnotations is GitHub's limit for one request. Later requests add more.
const maxAnnotations = 50

type check struct {
	id                       int
	name, status, conclusion string
	title, summary, text     string
	annotations              []Annotation
}

// objects reports whether the run ended with something to say against the change.
func (c *check) objects() bool {
	return c.conclusion == "failure" || c.conclusion == "action_required" || c.conclusion == "neutral"
}

type checkDraft struct {
	Name       string `json:"name"`
	HeadSHA    string `json:"head_sha"`
	Status     string `json:"status"`
	Conclusion string `json:"conclusion"`
	Output     struct {
		Title       string       `json:"title"`
		Summary     string       `json:"summary"`
		Text        string       `json:"text"`
		Annotations []Annotation `json:"annotations"`
	} `json:"output"`
}

func (x *exchange) checkDraft() (d checkDraft, f *fault) {
	if f := x.decode(&d); f != nil {
		return d, f
	}
	if len(d.Output.Annotations) > maxAnnotations {
		return d, &fault{"annotations", "No more than 50 items are allowed",
			"it has over 50 annotations in one request"}
	}
	for _, a := range d.Output.Annotations {
		switch {
		case a.Path == "":
			f = missing("path")
		case a.Message == "":
			f = missing("message")
		case a.StartLine < 1:
			f = invalid("start_line")
		case a.EndLine < a.StartLine:
			f = invalid("end_line")
		case a.Level != "notice" && a.Level != "warning" && a.Level != "failure":
			f = invalid("annotation_level")
		}
		if f != nil {
			return d, &fault{f.field, f.message, "for one annotation, " + f.reason}
		}
	}
	return d, cmp.Or(checkLength(d.Output.Summary), checkLength(d.Output.Text))
}

func (c *check) update(d checkDraft) {
	c.name, c.status = cmp.Or(d.Name, c.name), cmp.Or(d.Status, c.status)
	if d.Conclusion != "" {
		c.status, c.conclusion = "completed", d.Conclusion
	}
	c.title = cmp.Or(d.Output.Title, c.title)
	c.summary = cmp.Or(d.Output.Summary, c.summary)
	c.text = cmp.Or(d.Output.Text, c.text)
	c.annotations = append(c.annotations, d.Output.Annotations...)
}

func withCheck(h func(*exchange, *check) reply) handler {
	return func(x *exchange) reply {
		c := x.server.checks.get(x.id())
		if c == nil {
			return notFound()
		}
		return h(x, c)
	}
}

func (x *exchange) createCheck() reply {
	d, f := x.checkDraft()
	switch {
	case f != nil:
		return x.reject("a check run", f)
	case d.Name == "":
		return x.reject("a check run", missing("name"))
	case d.HeadSHA != x.server.pr.HeadSHA:
		return x.reject("a check run", invalid("head_sha"))
	}
	c := &check{id: x.server.nextID(), status: "queued"}
	c.update(d)
	x.server.checks.add(c.id, c)
	return created(x.checkObject(c))
}

func (x *exchange) editCheck(c *check) reply {
	d, f := x.checkDraft()
	if f != nil {
		return x.reject("an update of a check run", f)
	}
	c.update(d)
	return x.getCheck(c)
}

func (x *exchange) getCheck(c *check) reply { return ok(x.checkObject(c)) }

func (x *exchange) listChecks() reply {
	name := x.query("check_name")
	checks := x.server.checks.where(func(c *check) bool { return name == "" || c.name == name })
	objects, link := page(x, checks, x.checkObject)
	r := ok(object{"total_count": len(checks), "check_runs": objects})
	r.link = link
	return r
}

func (x *exchange) listAnnotations(c *check) reply {
	return list(x, c.annotations, func(a Annotation) object {
		return object{
			"path": a.Path, "start_line": a.StartLine, "end_line": a.EndLine,
			"annotation_level": a.Level, "title": orNull(a.Title), "message": a.Message,
		}
	})
}

func (x *exchange) checkObject(c *check) object {
	url := fmt.Sprintf("%s%s/check-runs/%d", x.api, repoPath, c.id)
	return object{
		"id":         c.id,
		"node_id":    nodeID("CR", c.id),
		"name":       c.name,
		"head_sha":   x.server.pr.HeadSHA,
		"status":     c.status,
		"conclusion": orNull(c.conclusion),
		"url":        url,
		"html_url":   fmt.Sprintf("%s%s/runs/%d", x.web, webPath, c.id),
		"output": object{
			"title": orNull(c.title), "summary": orNull(c.summary), "text": orNull(c.text),
			"annotations_count": len(c.annotations), "annotations_url": url + "/annotations",
		},
	}
}

func (x *exchange) createStatus() reply {
	var d struct {
		State       string `json:"state"`
		Context     string `json:"context"`
		Description string `json:"description"`
		TargetURL   string `json:"target_url"`
	}
	if f := x.decode(&d); f != nil {
		return x.reject("a status", f)
	}
	if !slices.Contains([]string{"error", "failure", "pending", "success"}, d.State) {
		return x.reject("a status", invalid("state"))
	}
	id, now := x.server.nextID(), timestamp(time.Now())
	status := object{
		"id": id, "node_id": nodeID("SC", id), "state": d.State, "context": cmp.Or(d.Context, "default"),
		"description": orNull(d.Description), "target_url": orNull(d.TargetURL),
		"url": x.api + repoPath + "/statuses/" + x.server.pr.HeadSHA, "creator": x.userObject(Bot), "created_at": now,
		"updated_at": now,
	}
	x.server.statuses.add(id, &status)
	return created(status)
}

func (x *exchange) listStatuses() reply {
	statuses := x.server.statuses.all()
	slices.Reverse(statuses)
	return list(x, statuses, func(o *object) object { return *o })
}

// getCombinedStatus reports the worst of each context's latest status.
func (x *exchange) getCombinedStatus() reply {
	latest, contexts, states := []object{}, map[any]bool{}, map[any]bool{}
	for _, s := range slices.Backward(x.server.statuses.all()) {
		if status := *s; !contexts[status["context"]] {
			contexts[status["context"]], states[status["state"]] = true, true
			latest = append(latest, status)
		}
	}
	state := "success"
	switch {
	case states["error"] || states["failure"]:
		state = "failure"
	case states["pending"] || len(latest) == 0:
		state = "pending"
	}
	return ok(object{"state": state, "sha": x.server.pr.HeadSHA, "total_count": len(latest), "statuses": latest})
}
