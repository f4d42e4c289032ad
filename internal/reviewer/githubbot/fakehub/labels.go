package fakehub

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
)

// maxLabels is GitHub's limit for one issue.
const maxLabels = 100

// A labelName is sent as a string, or as an object with a name.
type labelName string

func (l *labelName) UnmarshalJSON(data []byte) error {
	var named struct {
		Name string `json:"name"`
	}
	if json.Unmarshal(data, &named) == nil {
		*l = labelName(named.Name)
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

func (x *exchange) listLabels() reply { return list(x, x.server.labels, x.labelObject) }

// addLabels takes a bare list or {"labels": list}. PUT replaces the old ones.
func (x *exchange) addLabels() reply {
	var d struct {
		Labels []labelName `json:"labels"`
	}
	if x.decode(&d.Labels) != nil {
		if f := x.decode(&d); f != nil {
			return x.reject("a list of labels", f)
		}
	}
	if x.req.Method == http.MethodPut {
		x.server.labels = nil
	}
	for _, name := range d.Labels {
		if len(x.server.labels) < maxLabels && !slices.Contains(x.server.labels, string(name)) {
			x.server.labels = append(x.server.labels, string(name))
		}
	}
	return ok(x.labelObjects())
}

func (x *exchange) clearLabels() reply {
	x.server.labels = nil
	return noContent()
}

func (x *exchange) removeLabel() reply {
	i := slices.Index(x.server.labels, x.req.PathValue("name"))
	if i < 0 {
		return failure(http.StatusNotFound, "Label does not exist")
	}
	x.server.labels = slices.Delete(x.server.labels, i, i+1)
	return ok(x.labelObjects())
}

func (x *exchange) labelObjects() []object { return renderAll(x.server.labels, x.labelObject) }

func (x *exchange) labelObject(name string) object {
	return object{
		"id": slices.Index(x.server.labels, name) + 1, "name": name, "color": "ededed", "default": false,
		"description": nil,
		"url":         x.api + repoPath + "/labels/" + url.PathEscape(name),
	}
}
