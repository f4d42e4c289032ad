package fakehub

import (
	"encoding/json"
	"hash/crc32"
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

func (x *exchange) listLabels() reply { return list(x, x.pull.labels, x.labelObject) }

func (x *exchange) listRepoLabels() reply {
	var labels []string
	for _, p := range x.server.pulls {
		labels = append(labels, p.labels...)
	}
	slices.Sort(labels)
	return list(x, slices.Compact(labels), x.labelObject)
}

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
		x.pull.labels = nil
	}
	for _, name := range d.Labels {
		if len(x.pull.labels) < maxLabels && !slices.Contains(x.pull.labels, string(name)) {
			x.pull.labels = append(x.pull.labels, string(name))
		}
	}
	return ok(x.labelObjects())
}

func (x *exchange) clearLabels() reply {
	x.pull.labels = nil
	return noContent()
}

func (x *exchange) removeLabel() reply {
	i := slices.Index(x.pull.labels, x.req.PathValue("name"))
	if i < 0 {
		return failure(http.StatusNotFound, "Label does not exist")
	}
	x.pull.labels = slices.Delete(x.pull.labels, i, i+1)
	return ok(x.labelObjects())
}

func (x *exchange) labelObjects() []object { return renderAll(x.pull.labels, x.labelObject) }

func (x *exchange) labelObject(name string) object {
	return object{
		"id": crc32.ChecksumIEEE([]byte(name)), "node_id": "LA_" + name,
		"name": name, "color": "ededed", "default": false,
		"description": "", "archived_at": nil, "archived_by": nil,
		"url": x.api + repoPath + "/labels/" + url.PathEscape(name),
	}
}
