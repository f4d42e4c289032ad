package fakehub

import (
	"bytes"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

const (
	enterprisePrefix = "/api/v3"
	documentationURL = "https://docs.github.com/rest"

	// maxWritten bounds the bytes that a server accepts in all, each write
	// counting for at least minWrite, so that a looping bot cannot fill memory.
	maxWritten = 16 << 20
	minWrite   = 1 << 10
)

type object = map[string]any

// An exchange is one admitted request. Its server is locked.
type exchange struct {
	server *Server
	req    *http.Request
	body   []byte
	// user is who sent it. pull is the one that its path names, or nil.
	user string
	pull *pull
	// api and web start the addresses in the reply. They repeat the request's
	// host and prefix, because clients refuse to follow any other.
	api, web string
}

// A reply's body is sent as it is if it is a []byte, and otherwise as JSON.
type reply struct {
	status      int
	body        any
	contentType string
	link        string
}

type handler func(*exchange) reply

func ok(body any) reply      { return reply{status: http.StatusOK, body: body} }
func created(body any) reply { return reply{status: http.StatusCreated, body: body} }
func noContent() reply       { return reply{status: http.StatusNoContent} }
func notFound() reply        { return failure(http.StatusNotFound, "Not Found") }

func raw(contentType string, body []byte) reply {
	return reply{status: http.StatusOK, body: body, contentType: contentType}
}

// failure has GitHub's shape, in which details are strings or objects.
func failure(status int, message string, details ...any) reply {
	body := object{"message": message, "documentation_url": documentationURL, "status": strconv.Itoa(status)}
	if len(details) > 0 {
		body["errors"] = details
	}
	return reply{status: status, body: body}
}

// serve admits a request and has h answer it.
func (s *Server) serve(prefix string, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{server: s, req: r, web: "http://" + r.Host, api: "http://" + r.Host + prefix}
		x.answer(h).write(w)
	}
}

func (x *exchange) answer(h handler) reply {
	x.user = x.server.Login(x.req)
	admitted := x.user != ""
	var err error
	if admitted {
		x.body, err = io.ReadAll(io.LimitReader(x.req.Body, maxWritten+1))
	}

	x.server.mu.Lock()
	defer x.server.mu.Unlock()
	x.server.activity.Requests++
	switch {
	case !admitted:
		x.server.note("%s was refused with 401: the request did not carry $GITHUB_TOKEN", x.endpoint())
		return failure(http.StatusUnauthorized, "Bad credentials")
	case err != nil:
		return failure(http.StatusBadRequest, "Problems reading the request")
	case x.req.Method != http.MethodGet && x.req.Method != http.MethodHead:
		x.server.written += max(len(x.body), minWrite)
		if x.server.written > maxWritten {
			x.server.activity.Flooded = true
			return failure(http.StatusForbidden, "Too much content was submitted")
		}
	}
	r := h(x)
	if r.status < http.StatusBadRequest {
		x.server.activity.Served++
	}
	return r
}

func equalTokens(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

func (r reply) write(w http.ResponseWriter) {
	h := w.Header()
	h.Set("X-RateLimit-Limit", strconv.Itoa(rateLimit))
	h.Set("X-RateLimit-Remaining", strconv.Itoa(rateLimit))
	h.Set("X-RateLimit-Reset", strconv.FormatInt(rateLimitReset(), 10))
	if r.link != "" {
		h.Set("Link", r.link)
	}
	if r.body == nil {
		w.WriteHeader(r.status)
		return
	}
	body, isRaw := r.body.([]byte)
	if !isRaw {
		body, r.contentType = encode(r.body), "application/json"
	}
	h.Set("Content-Type", r.contentType+"; charset=utf-8")
	h.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(r.status)
	_, _ = w.Write(body) // a client that has left needs no answer
}

// encode is given only strings, numbers and containers, and so cannot fail.
func encode(v any) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(v)
	return b.Bytes()
}

func (x *exchange) query(name string) string { return x.req.URL.Query().Get(name) }

// id returns the path's {id}, or 0, which nothing has.
func (x *exchange) id() int {
	id, _ := strconv.Atoi(x.req.PathValue("id"))
	return id
}

// accepts reports whether the client asked for a media type such as "diff",
// with or without the version: application/vnd.github.v3.diff.
func (x *exchange) accepts(media string) bool {
	accept := strings.ToLower(strings.Join(x.req.Header.Values("Accept"), ","))
	return strings.Contains(accept, "."+media)
}

// A fault is why a write is refused with 422.
type fault struct {
	// field and message are for the client, in GitHub's words where known.
	field, message string
	// reason is for the user. It names no path or line, so that notes merge.
	reason string
}

func missing(field string) *fault {
	return &fault{field, fmt.Sprintf("%q wasn't supplied.", field), "it has no " + field}
}

func invalid(field string) *fault {
	return &fault{field, field + " is not valid", "its " + field + " is not valid"}
}

// decode reads the request's JSON into v. Like GitHub, it ignores the content
// type, and takes no string for a number.
func (x *exchange) decode(v any) *fault {
	if len(bytes.TrimSpace(x.body)) == 0 {
		return nil
	}
	err := json.Unmarshal(x.body, v)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		field := e.Field[strings.LastIndexByte(e.Field, '.')+1:]
		return &fault{field, "Invalid request. " + field + " has the wrong type.",
			"its " + field + " has the wrong JSON type"}
	}
	if err != nil {
		return &fault{"", "Problems parsing JSON", "it is not a JSON object"}
	}
	return nil
}

// reject refuses a write, and notes that what was sent is lost.
func (x *exchange) reject(what string, f *fault) reply {
	x.server.activity.Rejected++
	if f.field == "" {
		x.server.note("%s was rejected with 400, as on GitHub: %s", what, f.reason)
		return failure(http.StatusBadRequest, f.message)
	}
	x.server.note("%s was rejected with 422, as on GitHub: %s", what, f.reason)
	return failure(http.StatusUnprocessableEntity, "Validation Failed",
		object{"code": "custom", "field": f.field, "message": f.message})
}

// list answers with one page of items.
func list[T any](x *exchange, items []T, render func(T) object) reply {
	objects, link := page(x, items, render)
	return reply{status: http.StatusOK, body: objects, link: link}
}

// page renders the items that the query selects, and returns the Link header.
func page[T any](x *exchange, items []T, render func(T) object) (objects []object, link string) {
	size, _ := strconv.Atoi(x.query("per_page"))
	if size < 1 {
		size = 30
	}
	size = min(size, 100)
	last := max(1, (len(items)+size-1)/size)
	number, _ := strconv.Atoi(x.query("page"))
	number = min(max(number, 1), last+1)

	objects = []object{}
	for _, item := range items[min((number-1)*size, len(items)):min(number*size, len(items))] {
		objects = append(objects, render(item))
	}

	var links []string
	add := func(rel string, number int) {
		query := x.req.URL.Query()
		query.Set("page", strconv.Itoa(number))
		links = append(links, fmt.Sprintf("<%s%s?%s>; rel=%q", x.web, x.req.URL.EscapedPath(), query.Encode(), rel))
	}
	if number > 1 {
		add("prev", number-1)
	}
	if number < last {
		add("next", number+1)
		add("last", last)
	}
	if number > 1 {
		add("first", 1)
	}
	return objects, strings.Join(links, ", ")
}
