// Package fakehub stands in for GitHub's REST API. A Server holds one repository,
// listens on loopback behind a random token, and keeps what is posted. Start serves
// a single pull request, for a trial. StartRepository serves as many as its clients
// open, for tests.
//
// It refuses what GitHub refuses, so that a comment that would be lost there is
// lost here. Servers share nothing.
package fakehub

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
)

// The names are the same for every pull request, so that they reveal nothing.
const (
	Owner      = "example"
	Name       = "app"
	Repository = Owner + "/" + Name
	Number     = 1
	BaseBranch = "main"
	HeadBranch = "pr"
	// Author opened the pull request; Bot is whoever holds the token.
	Author = "contributor"
	Bot    = "github-actions[bot]"
)

// A PullRequest is what Start serves. Any field may be left empty.
type PullRequest struct {
	Title, Body string
	// Diff is served byte for byte, and decides where comments may go.
	Diff string
	// BaseSHA and HeadSHA name the commits before and after the change.
	BaseSHA, HeadSHA string
	// Files holds both commits. If it is nil, they are empty.
	Files Files
	// ActionsMayApprove is the repository's setting that lets Bot approve.
	ActionsMayApprove bool
}

// A Server is a running stand-in. Its methods may be called concurrently.
type Server struct {
	// URL is the root of both the API and the web pages, with no final slash.
	// The API is also served below /api/v3, as by GitHub Enterprise Server.
	URL string
	// Token admits a request, in the token, Bearer or Basic form.
	Token string

	http    *http.Server
	files   Files
	history History
	// git is nil if the server holds a single pull request.
	git Git
	// holder is the login of whoever holds Token.
	holder            string
	now               func() time.Time
	actionsMayApprove bool

	mu       sync.Mutex // held while a request is answered
	public   bool
	pulls    []*pull
	trees    map[string][]Entry
	lastID   int
	written  int
	activity Activity

	issueComments  table[comment]
	reviewComments table[comment]
	commitComments table[comment]
	reviews        table[review]
	checks         table[check]
	statuses       table[status]
	reactions      table[reaction]
}

// Start serves pr until Close.
func Start(pr PullRequest) (*Server, error) {
	pr.Title = cmp.Or(pr.Title, "Update files")
	history := twoCommits{
		base:    cmp.Or(pr.BaseSHA, strings.Repeat("a", 40)),
		head:    cmp.Or(pr.HeadSHA, strings.Repeat("b", 40)),
		message: strings.TrimSpace(pr.Title + "\n\n" + pr.Body),
		diff:    pr.Diff,
	}
	s := &Server{files: pr.Files, history: history, holder: Bot, now: time.Now, actionsMayApprove: pr.ActionsMayApprove}
	only := &pull{
		number: Number, title: pr.Title, body: pr.Body, author: Author, created: epoch, updated: epoch,
		baseBranch: BaseBranch, headBranch: HeadBranch,
	}
	only.setCommits(history, history.base, history.head)
	s.pulls = []*pull{only}
	if err := s.listen(s.handler()); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) listen(h http.Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the stand-in for GitHub: %w", err)
	}
	s.URL = "http://" + listener.Addr().String()
	// Some clients tell the kind of a token by its prefix and length.
	s.Token = "ghs_" + (rand.Text() + rand.Text())[:36]
	s.trees, s.lastID = map[string][]Entry{}, 100
	s.http = &http.Server{Handler: h, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	// Serve fails only once the listener is gone, which clients notice.
	go func() { _ = s.http.Serve(listener) }()
	return nil
}

// Close stops the server and drops its connections. What was posted can still
// be read.
func (s *Server) Close() error { return s.http.Close() }

// Event returns the payload of the pull_request event that opened the first pull
// request, as GitHub Actions stores it at GITHUB_EVENT_PATH.
func (s *Server) Event() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	x := &exchange{server: s, api: s.URL, web: s.URL}
	return encode(object{
		"action":       "opened",
		"number":       Number,
		"pull_request": x.pullObject(s.pulls[0]),
		"repository":   x.repoObject(),
		"sender":       x.userObject(Author),
	})
}

// nextID returns an id that nothing else on this server has.
func (s *Server) nextID() int {
	s.lastID++
	return s.lastID
}
