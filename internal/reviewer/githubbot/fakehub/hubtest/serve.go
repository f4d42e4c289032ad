package hubtest

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Exchange is a request to the API, with its reply.
type Exchange struct {
	// Login is whose token it carried, or "".
	Login, Method string
	URL           *url.URL
	Header        http.Header
	Body          []byte

	Status      int
	ReplyHeader http.Header
	Reply       []byte
}

// Exchanges returns what clients have sent to the API so far.
func (h *Hub) Exchanges() []Exchange {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.sent)
}

// Seeded returns the requests that the test itself has made, through the Hub's methods.
func (h *Hub) Seeded() []Exchange {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.seed)
}

// Intercept has f answer each request of a client, git's too. f may pass the request
// on to next. A nil f ends that.
func (h *Hub) Intercept(f func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.intercept = f
}

// An Event is something that a client did, of which GitHub would tell a bot.
type Event struct {
	// Kind is "opened", "comment" or "review_requested".
	Kind string
	Pull *Pull
	// Text is the comment, or the login whose review is asked for.
	Text string
}

// On has f called for each event, in a goroutine of its own. The test waits for
// those calls before it ends. A nil f ends them.
func (h *Hub) On(f func(Event)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.listener = f
}

const gitPath = "/" + Repository + ".git"

func (h *Hub) serve(w http.ResponseWriter, r *http.Request) {
	next := h.serveAPI
	if strings.HasPrefix(r.URL.Path, gitPath+"/") {
		next = h.serveGit
	}
	h.mu.Lock()
	intercept := h.intercept
	h.mu.Unlock()
	if intercept != nil {
		intercept(w, r, http.HandlerFunc(next))
	} else {
		next(w, r)
	}
}

func (h *Hub) serveAPI(w http.ResponseWriter, r *http.Request) {
	x := h.exchange(r, http.HandlerFunc(h.serveWithLimits))
	h.mu.Lock()
	h.sent = append(h.sent, x)
	if event, listener := h.eventOf(x), h.listener; event.Kind != "" && listener != nil {
		h.listening.Go(func() { listener(event) })
	}
	h.mu.Unlock()
	send(w, x)
}

func (h *Hub) exchange(r *http.Request, handler http.Handler) Exchange {
	body, _ := io.ReadAll(r.Body) // the handler refuses a body that was cut off
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	address := *r.URL
	x := Exchange{Login: h.server.Login(r), Method: r.Method, URL: &address, Header: r.Header.Clone(), Body: body}
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	x.Status, x.ReplyHeader, x.Reply = w.Code, w.Header(), w.Body.Bytes()
	return x
}

func send(w http.ResponseWriter, x Exchange) {
	maps.Copy(w.Header(), x.ReplyHeader)
	w.WriteHeader(x.Status)
	_, _ = w.Write(x.Reply) // a client that has left needs no answer
}

var eventPath = regexp.MustCompile(`/(?:pulls|issues/(\d+)/comments|pulls/(\d+)/requested_reviewers)$`)

// eventOf returns an event without a kind if the exchange is none.
func (h *Hub) eventOf(x Exchange) Event {
	match := eventPath.FindStringSubmatch(x.URL.Path)
	if match == nil || x.Status != http.StatusCreated {
		return Event{}
	}
	var said struct {
		Number    int
		Body      string
		Reviewers []string
	}
	_ = json.Unmarshal(x.Body, &said) // the API has accepted it
	number, _ := strconv.Atoi(match[1] + match[2])
	switch {
	case match[1] != "":
		return Event{Kind: "comment", Pull: h.Pull(number), Text: said.Body}
	case match[2] != "":
		return Event{Kind: "review_requested", Pull: h.Pull(number), Text: strings.Join(said.Reviewers, " ")}
	}
	_ = json.Unmarshal(x.Reply, &said)
	return Event{Kind: "opened", Pull: h.Pull(said.Number)}
}

// serveGit hands a request to git's own server.
func (h *Hub) serveGit(w http.ResponseWriter, r *http.Request) {
	if _, _, basic := r.BasicAuth(); !basic || h.server.Login(r) == "" {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
		return
	}
	program, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	x := h.exchange(r, &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Root: gitPath, Dir: h.repo.dir, Stderr: io.Discard,
		Env: slices.Concat(h.repo.env, []string{"GIT_PROJECT_ROOT=" + h.repo.dir, "GIT_HTTP_EXPORT_ALL=1"}),
	})
	if strings.HasSuffix(r.URL.Path, "/git-receive-pack") {
		h.server.Pushed()
	}
	send(w, x)
}
