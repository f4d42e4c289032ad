// Package pull makes a fixture of a pull request on GitHub, with its review
// comments as the expectations.
package pull

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Ref names a pull request.
type Ref struct {
	page        *url.URL
	Owner, Repo string
	Number      int
}

// ParseURL reads the address of any page of a pull request.
func ParseURL(address string) (Ref, error) {
	full := address
	if !strings.Contains(full, "://") {
		full = "https://" + full
	}
	if u, err := url.Parse(full); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		if parts := strings.Split(strings.Trim(u.EscapedPath(), "/"), "/"); len(parts) >= 4 && parts[2] == "pull" {
			number, _, _ := strings.Cut(parts[3], ".")
			if n, err := strconv.Atoi(number); err == nil && n > 0 {
				return Ref{u, parts[0], parts[1], n}, nil
			}
		}
	}
	return Ref{}, errors.New("that is not the address of a pull request; write it as " +
		"https://github.com/OWNER/REPO/pull/123")
}

// String returns the address, without any credentials.
func (r Ref) String() string {
	return fmt.Sprintf("%s://%s/%s/%s/pull/%d", r.page.Scheme, r.page.Host, r.Owner, r.Repo, r.Number)
}

type user struct{ Login string }

type request struct {
	Title, Body string
	User        user
	Base, Head  struct{ SHA string }
}

// Fetch reads a pull request. notify is told of each wait for a rate limit.
func Fetch(ctx context.Context, ref Ref, env environ.Env, notify func(string)) (*draft.Draft, error) {
	c, err := github.New(ref.page, env, notify)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	repo := github.Repo{Owner: ref.Owner, Name: ref.Repo}
	path := repo.Path("/pulls/%d", ref.Number)
	var pr request
	if err := c.Get(ctx, path, &pr); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	comments, err := github.List[comment](ctx, c, path+"/comments")
	if err != nil {
		return nil, fmt.Errorf("the comments of %s: %w", ref, err)
	}
	comments = remarks(comments)

	d := &draft.Draft{Name: draft.Slug(fmt.Sprintf("%.30s %d", ref.Repo, ref.Number)),
		Origin: []string{"Made by reviewtest add from " + ref.String()}}
	d.Title, d.Body = pr.Title, strings.TrimSpace(strings.ReplaceAll(pr.Body, "\r\n", "\n"))
	// By the end, what the reviewers found has mostly been fixed.
	commit := mostReviewed(comments, pr.Head.SHA)
	if commit != "" {
		d.Diff, err = c.Text(ctx, repo.Path("/compare/%s", url.PathEscape(pr.Base.SHA+"..."+commit)), github.AsDiff)
		if err != nil && !errors.Is(err, github.ErrNotFound) {
			return nil, diffError(ref, err)
		}
	}
	if len(diff.Paths(d.Diff)) > 0 {
		d.Origin = append(d.Origin, "The change is as it was reviewed, at commit "+commit+".")
	} else {
		commit = ""
		d.Diff, err = c.Text(ctx, path, github.AsDiff)
		if err != nil {
			return nil, diffError(ref, err)
		}
	}
	files := diff.Parse(d.Diff)
	if len(files) == 0 {
		return nil, fmt.Errorf("%s changes no file", ref)
	}
	label(d, files, comments, commit, pr.User)
	if d.Body != "" {
		d.Check("The reviewer sees the title and the body. Was either edited to tell of a defect?")
	}
	// One request a file: a large change would use up an hour's allowance.
	const maxBaseFiles = 30
	if len(files) > maxBaseFiles {
		d.Check("There is no base/, since the change has more than %d files.", maxBaseFiles)
	} else {
		d.FillBase(func(name string) (string, error) {
			text, err := c.File(ctx, repo, pr.Base.SHA, name)
			if err != nil {
				return "", fmt.Errorf("%s could not be fetched", name)
			}
			return text, nil
		})
	}
	return d, ctx.Err()
}

func diffError(ref Ref, err error) error {
	if errors.Is(err, github.ErrTooLarge) {
		return fmt.Errorf("the diff of %s: %w; save a part of it, and use add --diff", ref, err)
	}
	return fmt.Errorf("the diff of %s: %w", ref, err)
}
