// Package hubtest gives tests a repository on the stand-in for GitHub, with many pull
// requests and real git over HTTP.
//
//	hub := hubtest.New(t, hubtest.Files{"db.py": before})
//	pr := hub.Open("Add search", hubtest.Files{"db.py": unsafe})
//	id := pr.Comment("helper[bot]", "db.py", 2, 3, "This query is unsafe.")
//	pr.Reply(hubtest.Author, id, "Good catch.")
//	pr.Push("Bind the name", hubtest.Files{"db.py": safe})
//	pr.Merge("squash")
//	// Run the code under test with hub.Env(), in hub.Clone().
//
// What a test seeds goes through the API's own checks, but past its limits. Any
// login may write; one that ends in "[bot]" is an app. A call that fails marks the
// test as failed and returns, so that it may be made from any goroutine.
package hubtest

import (
	"net/http"
	"net/url"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const (
	// Repository is the name of the repository, and Main its default branch.
	Repository = fakehub.Repository
	Main       = fakehub.BaseBranch
	// Author holds the hub's Token, and writes the commits and pull requests that a test seeds.
	Author = fakehub.Author
)

// Files maps paths to their new content. Empty content deletes the file.
type Files = map[string]string

// A Hub is a running stand-in. Its methods may be called concurrently.
type Hub struct {
	// URL is the root of the API and of the web pages. Token is Author's; any token
	// that is not from here or from TokenOf gets 401.
	URL, Token string

	t      testing.TB
	server *fakehub.Server
	repo   *repository
	// api answers without limits, and keeps no record.
	api http.Handler
	// listening counts the calls to listeners that have not returned.
	listening sync.WaitGroup

	mu sync.Mutex
	// ahead is how far the hub's clock is from the real one.
	ahead      time.Duration
	branches   int
	limits     limits
	intercept  func(w http.ResponseWriter, r *http.Request, next http.Handler)
	listener   func(Event)
	sent, seed []Exchange
}

// New starts a hub whose default branch has one commit with the files. It stops when
// the test ends.
func New(t testing.TB, files Files) *Hub {
	t.Helper()
	h := &Hub{t: t, repo: newRepository(t)}
	var err error
	h.server, err = fakehub.StartRepository(fakehub.Options{
		Git: h.repo,
		Now: h.Now,
		Wrap: func(api http.Handler) http.Handler {
			h.api = api
			return http.HandlerFunc(h.serve)
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		h.On(nil)
		h.listening.Wait()
		_ = h.server.Close()
	})
	h.URL, h.Token = h.server.URL, h.server.Token
	h.repo.commit(Main, "", h.message("Initial commit"), files)
	return h
}

// Env returns an environment in which git is found and GitHub is the hub.
func (h *Hub) Env() environ.Env {
	return environ.Env{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GITHUB_API_URL=" + h.URL, "GITHUB_TOKEN=" + h.Token,
	}
}

// TokenOf returns the token of any user or app.
func (h *Hub) TokenOf(login string) string { return h.server.TokenOf(login) }

// SetPublic says whether the repository is public. At first it is not.
func (h *Hub) SetPublic(public bool) { h.server.SetPublic(public) }

// Now returns the time that the hub gives to what is written.
func (h *Hub) Now() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Now().Add(h.ahead).Truncate(time.Second)
}

// SetTime sets the hub's clock, which then runs on.
func (h *Hub) SetTime(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ahead = time.Until(now)
}

// Commit adds a commit to a branch that exists, and returns its hash.
func (h *Hub) Commit(branch, message string, files Files) string {
	return h.commit(branch, h.repo.Resolve("refs/heads/"+branch), message, files)
}

func (h *Hub) commit(branch, parent, message string, files Files) string {
	sha := h.repo.commit(branch, parent, h.message(message), files)
	h.server.Pushed()
	return sha
}

func (h *Hub) message(text string) fakehub.Commit {
	return fakehub.Commit{Message: text, Author: Author, Time: h.Now()}
}

// Git runs git in the hub's own bare repository, and returns its trimmed output.
func (h *Hub) Git(args ...string) string { return h.repo.line(args...) }

// Branches lists the branches' names.
func (h *Hub) Branches() []string { return h.repo.Branches() }

// Clone clones the repository over HTTP, and returns the folder. The clone has each
// refs/pull/N/head, but no commit that a force-push dropped. Its origin has no token.
func (h *Hub) Clone() string {
	dir := h.t.TempDir()
	plain := h.URL + "/" + Repository + ".git"
	signed, _ := url.Parse(plain)
	signed.User = url.UserPassword("x-access-token", h.Token)
	h.repo.line("clone", "--quiet", "--template=", signed.String(), dir)
	h.repo.line("-C", dir, "fetch", "--quiet", "origin", "+refs/pull/*/head:refs/pull/*/head")
	h.repo.line("-C", dir, "remote", "set-url", "origin", plain)
	return dir
}
