package hosted

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// marker is the file on its default branch by which a repository agrees to be a sandbox.
const marker = ".reviewtest-sandbox"

// A sandbox is the repository in which the bot is installed.
type sandbox struct {
	client      *github.Client
	repo        github.Repo
	allowPublic bool
	env         environ.Env
}

// open checks that the repository may be written to. It does so for each trial, since a
// repository can be made public during a run.
func (s *sandbox) open(ctx context.Context) (git.Remote, error) {
	var about struct {
		Private       bool
		DefaultBranch string `json:"default_branch"`
		CloneURL      string `json:"clone_url"`
	}
	err := s.client.Get(ctx, s.repo.Path(""), &about)
	if errors.Is(err, github.ErrNotFound) {
		return git.Remote{}, call.Errorf(call.Fatal, "the sandbox %s: %w", s.repo, err)
	}
	if err != nil {
		return git.Remote{}, fmt.Errorf("the sandbox %s: %w", s.repo, err)
	}
	if !about.Private && !s.allowPublic {
		return git.Remote{}, call.Errorf(call.Fatal, "%s is public, and GitHub keeps every pull request for good; "+
			"use a private sandbox, or set allow_public: true if all may read the fixtures and the watched files",
			s.repo)
	}
	_, err = s.client.File(ctx, s.repo, about.DefaultBranch, marker)
	if errors.Is(err, github.ErrNotFound) {
		return git.Remote{}, call.Errorf(call.Fatal, "%s has not agreed to be a sandbox, so nothing was written; "+
			"if it is meant for trials, commit a file named %s to its default branch", s.repo, marker)
	}
	if err != nil {
		return git.Remote{}, fmt.Errorf("reading %s in %s: %w", marker, s.repo, err)
	}
	return s.client.Remote(about.CloneURL, s.env)
}

type pullRequest struct {
	Number     int
	State      string
	Page       string `json:"html_url"`
	Base, Head struct{ Ref, SHA string }
}

func (s *sandbox) closePull(ctx context.Context, number int) error {
	path := s.repo.Path("/pulls/%d", number)
	return s.client.Write(ctx, http.MethodPatch, path, map[string]string{"state": "closed"}, nil)
}

// clear removes the trials of runs that were killed, and returns how many pull requests it
// closed. It leaves those that may be in use.
func (s *sandbox) clear(ctx context.Context, remote git.Remote, self *owner) (closed int, err error) {
	listed, err := github.List[struct{ Name string }](ctx, s.client, s.repo.Path("/branches"))
	if err != nil {
		return 0, err
	}
	var stale []string
	for _, branch := range listed {
		b, ours := parseBranch(branch.Name)
		if ours && (self.hasEnded(b.owner) || s.client.Now().After(b.expires)) {
			stale = append(stale, branch.Name)
		}
	}
	if len(stale) == 0 {
		return 0, nil
	}

	pulls, err := github.List[pullRequest](ctx, s.client, s.repo.Path("/pulls?state=open"))
	if err != nil {
		return 0, err
	}
	for _, p := range pulls {
		if slices.Contains(stale, p.Base.Ref) && slices.Contains(stale, p.Head.Ref) {
			if err := s.closePull(ctx, p.Number); err != nil {
				return closed, err
			}
			closed++
		}
	}
	return closed, remote.Delete(ctx, stale...)
}
