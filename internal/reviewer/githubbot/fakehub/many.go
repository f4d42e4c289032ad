package fakehub

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Git is a repository that a Server can also change.
type Git interface {
	Files
	History
	// SetRef points a ref, such as "refs/pull/1/head", at a commit.
	SetRef(ref, sha string)
	// Merge adds head to a branch by the method "merge", "squash" or "rebase". It
	// returns the branch's new commit, or "" if there is a conflict.
	Merge(branch, head, method string, c Commit) string
}

// Options describe what StartRepository serves. All are required.
type Options struct {
	Git Git
	// Now is the time of whatever is written.
	Now func() time.Time
	// Wrap returns the handler of all requests, given that of the API.
	Wrap func(api http.Handler) http.Handler
}

// StartRepository serves a repository in which clients open and merge pull requests.
// The server's Token is Author's.
func StartRepository(o Options) (*Server, error) {
	s := &Server{files: o.Git, history: o.Git, git: o.Git, holder: Author, now: o.Now}
	if err := s.listen(o.Wrap(s.handler())); err != nil {
		return nil, err
	}
	return s, nil
}

// TokenOf returns the token of any user or app, on a server of StartRepository.
func (s *Server) TokenOf(login string) string {
	return s.Token + "_" + hex.EncodeToString([]byte(login))
}

// Login returns whose token a request carries, or "". It also looks in the query,
// where download addresses carry the token.
func (s *Server) Login(r *http.Request) string {
	offered := []string{r.URL.Query().Get("token")}
	if user, password, ok := r.BasicAuth(); ok {
		offered = append(offered, user, password)
	}
	scheme, value, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "token") || strings.EqualFold(scheme, "bearer") {
		offered = append(offered, strings.TrimSpace(value))
	}
	for _, token := range offered {
		if equalTokens(token, s.Token) {
			return s.holder
		}
		coded, isOther := strings.CutPrefix(token, s.Token+"_")
		if login, err := hex.DecodeString(coded); isOther && err == nil && s.git != nil {
			return string(login)
		}
	}
	return ""
}

// SetPublic says whether the repository is public. At first it is not.
func (s *Server) SetPublic(public bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.public = public
}

// Pushed brings the open pull requests up to date with their branches. As on
// GitHub, deleting either branch closes one.
func (s *Server) Pushed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.pulls {
		if !p.isOpen() {
			continue
		}
		base, head := s.branch(p.baseBranch), s.branch(p.headBranch)
		switch {
		case base == "" || head == "":
			p.closed, p.updated = s.now(), s.now()
		case head != p.head:
			s.advance(p, base, head)
		}
	}
}

func (s *Server) branch(name string) string { return s.history.Resolve("refs/heads/" + name) }

// advance moves a pull request, and its comments, to a new head.
func (s *Server) advance(p *pull, base, head string) {
	p.setCommits(s.history, base, head)
	p.updated = s.now()
	s.git.SetRef(fmt.Sprintf("refs/pull/%d/head", p.number), head)
	for _, c := range s.reviewComments.where(func(c *comment) bool { return c.pull == p }) {
		s.follow(c)
	}
}

// manyRoutes lists the endpoints that only a server of StartRepository has.
func manyRoutes() []route {
	return []route{
		{http.MethodPost, repoPath + "/pulls", (*exchange).createPull},
		{http.MethodPut, pullRoute + "/merge", (*exchange).mergePull},
		{http.MethodPost, pullRoute + "/requested_reviewers", (*exchange).requestReviewers},
	}
}

func (x *exchange) createPull() reply {
	var d struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	if f := x.decode(&d); f != nil {
		return x.reject("a pull request", f)
	}
	s := x.server
	p := &pull{
		number: len(s.pulls) + 1, title: d.Title, body: d.Body, author: x.user, draft: d.Draft, created: s.now(),
		baseBranch: d.Base, headBranch: strings.TrimPrefix(d.Head, Owner+":"),
	}
	base, head := s.branch(p.baseBranch), s.branch(p.headBranch)
	if f := s.checkPull(p, base, head); f != nil {
		return x.reject("a pull request", f)
	}
	s.pulls = append(s.pulls, p)
	s.advance(p, base, head)
	return created(x.pullObject(p))
}

func (s *Server) checkPull(p *pull, base, head string) *fault {
	refused := func(message string) *fault { return &fault{"base", message, message} }
	isTwin := func(other *pull) bool {
		return other.isOpen() && other.baseBranch == p.baseBranch && other.headBranch == p.headBranch
	}
	switch {
	case strings.TrimSpace(p.title) == "":
		return missing("title")
	case len([]rune(p.title)) > 256:
		return invalid("title")
	case base == "":
		return invalid("base")
	case head == "":
		return invalid("head")
	case s.history.MergeBase(base, head) == "":
		return refused("The " + p.headBranch + " branch has no history in common with " + p.baseBranch)
	case len(s.history.Log(base, head)) == 0:
		return refused("No commits between " + p.baseBranch + " and " + p.headBranch)
	case slices.ContainsFunc(s.pulls, isTwin):
		return refused("A pull request already exists for " + Owner + ":" + p.headBranch + ".")
	}
	return checkLength(p.body)
}

func (x *exchange) mergePull() reply {
	var d struct {
		Method string `json:"merge_method"`
	}
	if f := x.decode(&d); f != nil {
		return x.reject("a merge", f)
	}
	s, p := x.server, x.pull
	c := Commit{Author: p.author, Time: s.now()}
	d.Method = cmp.Or(d.Method, "merge")
	switch d.Method {
	case "merge":
		c.Message = fmt.Sprintf("Merge pull request #%d from %s/%s\n\n%s", p.number, Owner, p.headBranch, p.title)
	case "squash":
		c.Message = fmt.Sprintf("%s (#%d)", p.title, p.number)
	case "rebase":
	default:
		return x.reject("a merge", invalid("merge_method"))
	}
	sha := ""
	if p.isOpen() {
		sha = s.git.Merge(p.baseBranch, p.head, d.Method, c)
	}
	if sha == "" {
		return failure(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	}
	p.mergeCommit, p.mergedBy, p.closed, p.updated = sha, x.user, s.now(), s.now()
	return ok(object{"sha": sha, "merged": true, "message": "Pull Request successfully merged"})
}

func (x *exchange) requestReviewers() reply {
	var d struct{ Reviewers []string }
	if f := x.decode(&d); f != nil {
		return x.reject("a request for a review", f)
	}
	x.pull.requested = append(x.pull.requested, d.Reviewers...)
	return created(x.simplePullObject(x.pull))
}
