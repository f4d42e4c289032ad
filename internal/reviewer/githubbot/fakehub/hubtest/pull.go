package hubtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
)

type object = map[string]any

// Do sends a request as a user, and reads the reply into v, which may be nil. The
// request is a method and a path below the repository: "PATCH issues/comments/7".
func (h *Hub) Do(login, request string, body, v any) {
	h.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	var text []byte
	if body != nil {
		text, _ = json.Marshal(body) // what cannot be encoded is refused below
	}
	address := h.URL + strings.TrimSuffix("/repos/"+Repository+"/"+path, "/")
	r := httptest.NewRequest(method, address, bytes.NewReader(text))
	r.Header.Set("Authorization", "Bearer "+h.TokenOf(login))
	x := h.exchange(r, h.api)
	h.mu.Lock()
	h.seed = append(h.seed, x)
	h.mu.Unlock()
	if x.Status >= http.StatusBadRequest {
		h.t.Errorf("hubtest: %s answered %d: %s", request, x.Status, x.Reply)
	} else if v != nil {
		if err := json.Unmarshal(x.Reply, v); err != nil {
			h.t.Errorf("hubtest: %s: %v", request, err)
		}
	}
}

// create returns the id of what a request made.
func (h *Hub) create(login, request string, body any) int {
	h.t.Helper()
	var made struct{ ID int }
	h.Do(login, request, body, &made)
	return made.ID
}

// A Pull is a pull request on a Hub.
type Pull struct {
	Number int
	hub    *Hub
}

// Open commits files on a new branch from Main, and opens a pull request for it.
func (h *Hub) Open(title string, files Files) *Pull {
	h.t.Helper()
	h.mu.Lock()
	h.branches++
	branch := fmt.Sprintf("topic-%d", h.branches)
	h.mu.Unlock()
	h.commit(branch, h.repo.Resolve(Main), title, files)
	var made struct{ Number int }
	h.Do(Author, "POST pulls", object{"title": title, "base": Main, "head": branch}, &made)
	return h.Pull(made.Number)
}

// Pull returns a pull request that exists.
func (h *Hub) Pull(number int) *Pull { return &Pull{Number: number, hub: h} }

// Pulls returns those in a state: "open", "closed" or "all". The oldest is first.
func (h *Hub) Pulls(state string) []*Pull {
	var pulls []*Pull
	for page := 1; ; page++ {
		var found []struct{ Number int }
		h.Do(Author, fmt.Sprintf("GET pulls?direction=asc&state=%s&page=%d", state, page), nil, &found)
		if len(found) == 0 {
			return pulls
		}
		for _, p := range found {
			pulls = append(pulls, h.Pull(p.Number))
		}
	}
}

// Details describe a pull request at one moment.
type Details struct {
	Title, Body, State string
	Base, Head         struct{ Ref, SHA string }
}

// Details returns the pull request as it is now.
func (p *Pull) Details() Details {
	var d Details
	p.hub.Do(Author, p.request("GET pulls", ""), nil, &d)
	return d
}

// URL returns the address of its web page.
func (p *Pull) URL() string { return fmt.Sprintf("%s/%s/pull/%d", p.hub.URL, Repository, p.Number) }

// Head returns its newest commit.
func (p *Pull) Head() string { return p.hub.repo.Resolve(fmt.Sprintf("refs/pull/%d/head", p.Number)) }

func (p *Pull) request(start, end string) string { return fmt.Sprintf("%s/%d%s", start, p.Number, end) }

// Push adds a commit, and returns its hash. Comments on lines that it changes become
// outdated, and the others move with their lines.
func (p *Pull) Push(message string, files Files) string {
	return p.hub.Commit(p.Details().Head.Ref, message, files)
}

// ForcePush replaces all commits by one on top of the base branch, as after a rebase.
// files is the whole change.
func (p *Pull) ForcePush(message string, files Files) string {
	d := p.Details()
	return p.hub.commit(d.Head.Ref, p.hub.repo.Resolve(d.Base.Ref), message, files)
}

// Merge merges by the method "merge", "squash" or "rebase", deletes the branch, and
// returns the new commit of the base branch.
func (p *Pull) Merge(method string) string {
	p.hub.t.Helper()
	var merged struct{ SHA string }
	p.hub.Do(Author, p.request("PUT pulls", "/merge"), object{"merge_method": method}, &merged)
	p.hub.Git("update-ref", "-d", "refs/heads/"+p.Details().Head.Ref)
	return merged.SHA
}

// Close closes it without a merge.
func (p *Pull) Close() {
	p.hub.Do(Author, p.request("PATCH pulls", ""), object{"state": "closed"}, nil)
}

// A Note is a comment on the new lines from Start to End. If both are 0, it is on the
// whole file, which only Comment allows.
type Note struct {
	Path       string
	Start, End int
	Body       string
}

func (n Note) object() object {
	o := object{"path": n.Path, "body": n.Body}
	if n.End == 0 {
		o["subject_type"] = "file"
		return o
	}
	o["line"], o["side"] = n.End, "RIGHT"
	if n.Start != 0 && n.Start != n.End {
		o["start_line"], o["start_side"] = n.Start, "RIGHT"
	}
	return o
}

// Comment starts a thread at the head, and returns the comment's id.
func (p *Pull) Comment(login, path string, start, end int, body string) int {
	p.hub.t.Helper()
	o := Note{Path: path, Start: start, End: end, Body: body}.object()
	o["commit_id"] = p.Head()
	return p.hub.create(login, p.request("POST pulls", "/comments"), o)
}

// Review submits a review of the head with the event "COMMENT", "APPROVE" or
// "REQUEST_CHANGES". It returns the ids of the notes.
func (p *Pull) Review(login, event, body string, notes ...Note) []int {
	p.hub.t.Helper()
	comments := []object{}
	for _, n := range notes {
		comments = append(comments, n.object())
	}
	review := object{"event": event, "body": body, "comments": comments}
	id := p.hub.create(login, p.request("POST pulls", "/reviews"), review)
	ids := make([]int, len(notes))
	for i := range ids {
		ids[i] = id + 1 + i // the stand-in numbers a review and then its comments
	}
	return ids
}

// Reply answers a review comment, and returns the reply's id.
func (p *Pull) Reply(login string, to int, body string) int {
	p.hub.t.Helper()
	return p.hub.create(login, p.request("POST pulls", fmt.Sprintf("/comments/%d/replies", to)), object{"body": body})
}

// React adds a reaction such as "+1" or "-1" to a review comment, or to the pull
// request if to is 0.
func (p *Pull) React(login string, to int, content string) {
	p.hub.t.Helper()
	request := fmt.Sprintf("POST pulls/comments/%d/reactions", to)
	if to == 0 {
		request = p.request("POST issues", "/reactions")
	}
	p.hub.Do(login, request, object{"content": content}, nil)
}

// Say comments on the pull request as a whole, and returns the comment's id.
func (p *Pull) Say(login, body string) int {
	p.hub.t.Helper()
	return p.hub.create(login, p.request("POST issues", "/comments"), object{"body": body})
}

// Check starts a check run on the head. The function that it returns ends the run
// with a conclusion such as "success".
func (p *Pull) Check(app, name string) (end func(conclusion, summary string)) {
	p.hub.t.Helper()
	id := p.hub.create(app, "POST check-runs", object{"name": name, "head_sha": p.Head(), "status": "in_progress"})
	return func(conclusion, summary string) {
		output := object{"title": name, "summary": summary}
		result := object{"status": "completed", "conclusion": conclusion, "output": output}
		p.hub.Do(app, fmt.Sprintf("PATCH check-runs/%d", id), result, nil)
	}
}

// Status sets a commit status on the head, with a state such as "pending".
func (p *Pull) Status(login, context, state, description string) {
	p.hub.t.Helper()
	p.hub.Do(login, "POST statuses/"+p.Head(),
		object{"context": context, "state": state, "description": description}, nil)
}
