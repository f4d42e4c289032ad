package fakehub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// maxAnnotations is GitHub's limit for one request. Later requests add more.
const maxAnnotations = 50

// The values that a client may send, where "" stands for none.
var (
	checkStatuses    = []string{"", "queued", "in_progress", "completed"}
	checkConclusions = []string{
		"", "action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out",
	}
)

type check struct {
	id                       int
	commit, user             string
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
	Output     *struct {
		Title       *string      `json:"title"`
		Summary     *string      `json:"summary"`
		Text        string       `json:"text"`
		Annotations []Annotation `json:"annotations"`
	} `json:"output"`
}

func (x *exchange) checkDraft() (d checkDraft, f *fault) {
	if f := x.decode(&d); f != nil {
		return d, f
	}
	switch {
	case !slices.Contains(checkStatuses, d.Status):
		return d, invalid("status")
	case !slices.Contains(checkConclusions, d.Conclusion):
		return d, invalid("conclusion")
	case d.Status == "completed" && d.Conclusion == "":
		return d, missing("conclusion")
	case d.Output == nil:
		return d, nil
	case d.Output.Summary == nil:
		return d, missing("output.summary")
	case d.Output.Title == nil && x.req.Method == http.MethodPost:
		return d, missing("output.title")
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
	return d, cmp.Or(checkLength(*d.Output.Summary), checkLength(d.Output.Text))
}

func (c *check) update(d checkDraft) {
	c.name, c.status = cmp.Or(d.Name, c.name), cmp.Or(d.Status, c.status)
	if d.Conclusion != "" {
		c.status, c.conclusion = "completed", d.Conclusion
	}
	if d.Output == nil {
		return
	}
	if d.Output.Title != nil {
		c.title = *d.Output.Title
	}
	c.summary = cmp.Or(*d.Output.Summary, c.summary)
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
	case !slices.ContainsFunc(x.server.pulls, func(p *pull) bool { return slices.Contains(p.commits, d.HeadSHA) }):
		return x.reject("a check run", invalid("head_sha"))
	}
	c := &check{id: x.server.nextID(), commit: d.HeadSHA, user: x.user, status: "queued"}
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
	name, commit := x.query("check_name"), x.server.resolve(x.req.PathValue("ref"))
	checks := x.server.checks.where(func(c *check) bool { return c.commit == commit && cmp.Or(name, c.name) == c.name })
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
			"blob_href": x.blobPage(c.commit, a.Path), "start_column": nil, "end_column": nil, "raw_details": nil,
		}
	})
}

func (x *exchange) checkObject(c *check) object {
	url := fmt.Sprintf("%s%s/check-runs/%d", x.api, repoPath, c.id)
	o := object{
		"id":            c.id,
		"app":           x.appObject(c.user),
		"pull_requests": []object{},
		"node_id":       nodeID("CR", c.id),
		"name":          c.name,
		"head_sha":      c.commit,
		"status":        c.status,
		"conclusion":    orNull(c.conclusion),
		"url":           url,
		"html_url":      fmt.Sprintf("%s%s/runs/%d", x.web, webPath, c.id),
		"output": object{
			"title": orNull(c.title), "summary": orNull(c.summary), "text": orNull(c.text),
			"annotations_count": len(c.annotations), "annotations_url": url + "/annotations",
		},
	}
	fill(o, nil, "check_suite completed_at details_url external_id started_at")
	return o
}
