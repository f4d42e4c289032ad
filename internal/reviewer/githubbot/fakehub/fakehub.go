// Package fakehub stands in for GitHub's REST API. A Server holds one pull
// request, listens on loopback behind a random token, and keeps what is posted.
//
// It refuses what GitHub refuses, so that a comment that would be lost there is
// lost here. Servers share nothing.
package fakehub

import (
	"cmp"
	"context"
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

// A PullRequest is what a Server serves. Any field may be left empty.
type PullRequest struct {
	Title, Body string
	// Diff is served byte for byte, and decides where comments may go.
	Diff string
	// BaseSHA and HeadSHA name the commits before and after the change.
	BaseSHA, HeadSHA string
	// Files holds both commits. If it is nil, they are empty.
	Files Files
}

// Files reads a repository. A Server makes one call at a time.
type Files interface {
	// Tree lists all files and folders of a commit, at every depth.
	Tree(ctx context.Context, commit string) ([]Entry, error)
	// Blob returns the content of a file that Tree has listed.
	Blob(ctx context.Context, sha string) ([]byte, error)
}

// An Entry is a file or folder as git ls-tree describes it.
type Entry struct {
	// Path is relative to the repository's root.
	Path string
	// Type is "blob", "tree" or "commit", and Mode is octal, as in "100644".
	Type, Mode string
	SHA        string
	Size       int
}

// A Server is a running stand-in. Its methods may be called concurrently.
type Server struct {
	// URL is the root of both the API and the web pages, with no final slash.
	// The API is also served below /api/v3, as by GitHub Enterprise Server.
	URL string
	// Token admits a request, in the token, Bearer or Basic form.
	Token string

	http    *http.Server
	changes []change
	message string // of the head commit

	mu       sync.Mutex // held while a request is answered
	pr       PullRequest
	trees    map[string][]Entry
	lastID   int
	written  int
	activity Activity

	issueComments  table[comment]
	reviewComments table[comment]
	commitComments table[comment]
	reviews        table[review]
	checks         table[check]
	statuses       table[object]
	reactions      table[reaction]
	labels         []string
}

// Start serves pr until Close.
func Start(pr PullRequest) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the stand-in for GitHub: %w", err)
	}
	pr.Title = cmp.Or(pr.Title, "Update files")
	pr.BaseSHA = cmp.Or(pr.BaseSHA, strings.Repeat("a", 40))
	pr.HeadSHA = cmp.Or(pr.HeadSHA, strings.Repeat("b", 40))
	s := &Server{
		URL: "http://" + listener.Addr().String(),
		// Some clients tell the kind of a token by its prefix and length.
		Token:   "ghs_" + (rand.Text() + rand.Text())[:36],
		changes: changesOf(pr.Diff),
		message: strings.TrimSpace(pr.Title + "\n\n" + pr.Body),
		pr:      pr,
		trees:   map[string][]Entry{},
		lastID:  100,
	}
	s.http = &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	// Serve fails only once the listener is gone, which clients notice.
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server and drops its connections. What was posted can still
// be read.
func (s *Server) Close() error { return s.http.Close() }

// Event returns the payload of the pull_request event that opened the pull
// request, as GitHub Actions stores it at GITHUB_EVENT_PATH.
func (s *Server) Event() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	x := &exchange{server: s, api: s.URL, web: s.URL}
	return encode(object{
		"action":       "opened",
		"number":       Number,
		"pull_request": x.pullObject(),
		"repository":   x.repoObject(),
		"sender":       x.userObject(Author),
	})
}

// nextID returns an id that nothing else on this server has.
func (s *Server) nextID() int {
	s.lastID++
	return s.lastID
}
