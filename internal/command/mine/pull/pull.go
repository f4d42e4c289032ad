// Package pull makes a fixture of a pull request on GitHub, with its review
// comments as the expectations.
package pull

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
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
	c, err := newClient(ref.page, env, notify)
	if err != nil {
		return nil, err
	}
	defer c.http.CloseIdleConnections()
	repo := "/repos/" + ref.Owner + "/" + ref.Repo
	path := fmt.Sprintf("%s/pulls/%d", repo, ref.Number)
	var pr request
	r, err := c.get(ctx, path, asJSON)
	if err == nil {
		err = c.decode(r, &pr)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	comments, err := list[comment](ctx, c, path+"/comments")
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
		if r, err := c.get(ctx, repo+"/compare/"+url.PathEscape(pr.Base.SHA+"..."+commit), asDiff); err == nil &&
			len(diff.Paths(string(r.Body))) > 0 {
			d.Diff = string(r.Body)
			d.Origin = append(d.Origin, "The change is as it was reviewed, at commit "+commit+".")
		} else if err != nil && !errors.Is(err, errMissing) {
			return nil, fmt.Errorf("the diff of %s: %w", ref, err)
		}
	}
	if d.Diff == "" {
		r, err = c.get(ctx, path, asDiff)
		if err != nil {
			return nil, fmt.Errorf("the diff of %s: %w", ref, err)
		}
		commit, d.Diff = "", string(r.Body)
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
		d.FillBase(func(name string) (string, error) { return c.file(ctx, repo, pr.Base.SHA, name) })
	}
	return d, ctx.Err()
}

// file returns the content of a file in a commit.
func (c *client) file(ctx context.Context, repo, commit, name string) (string, error) {
	r, err := c.get(ctx, repo+"/contents/"+(&url.URL{Path: name}).EscapedPath()+"?ref="+url.QueryEscape(commit), asRaw)
	if err != nil {
		return "", fmt.Errorf("%s could not be fetched", name)
	}
	// Some servers that speak this API ignore the media type.
	var wrapped struct{ Encoding, Content string }
	if json.Unmarshal(r.Body, &wrapped) == nil && wrapped.Encoding == "base64" {
		text, err := base64.StdEncoding.DecodeString(wrapped.Content)
		return string(text), err
	}
	return string(r.Body), nil
}
