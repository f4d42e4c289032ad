package github

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// A Repo names a repository.
type Repo struct{ Owner, Name string }

var repoName = regexp.MustCompile(`^([\w-]+)/([\w.-]*[\w-][\w.-]*)$`)

// ParseRepo reads a name of the form OWNER/REPO.
func ParseRepo(name string) (Repo, error) {
	parts := repoName.FindStringSubmatch(name)
	if parts == nil {
		// The value is not quoted, since an address may hold a token.
		return Repo{}, fmt.Errorf("write the repository as OWNER/REPO, such as %q", "acme/review-sandbox")
	}
	return Repo{Owner: parts[1], Name: parts[2]}, nil
}

func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Path returns a path of the API below the repository, formatted as by fmt.Sprintf.
// It escapes nothing.
func (r Repo) Path(format string, args ...any) string {
	return "/repos/" + r.String() + fmt.Sprintf(format, args...)
}

// DefaultBranch returns the name of a repository's default branch, and its newest commit.
func (c *Client) DefaultBranch(ctx context.Context, repo Repo) (name, sha string, err error) {
	var about struct {
		Name string `json:"default_branch"`
	}
	if err := c.Get(ctx, repo.Path(""), &about); err != nil {
		return "", "", err
	}
	var branch struct{ Commit struct{ SHA string } }
	err = c.Get(ctx, repo.Path("/branches/%s", url.PathEscape(about.Name)), &branch)
	return about.Name, branch.Commit.SHA, err
}

// File returns the content of a file at a commit or on a branch.
func (c *Client) File(ctx context.Context, repo Repo, ref, name string) (string, error) {
	path := repo.Path("/contents/%s?ref=%s", (&url.URL{Path: name}).EscapedPath(), url.QueryEscape(ref))
	text, err := c.Text(ctx, path, AsRaw)
	if err != nil {
		return "", err
	}
	// Some servers that speak this API ignore the media type.
	var wrapped struct{ Encoding, Content string }
	if json.Unmarshal([]byte(text), &wrapped) == nil && wrapped.Encoding == "base64" {
		content, err := base64.StdEncoding.DecodeString(wrapped.Content)
		return string(content), err
	}
	return text, nil
}

// A User wrote something. A deleted account has no login.
type User struct {
	Login string `json:"login"`
	// Type is "User", "Bot" or "Organization".
	Type string `json:"type"`
}

// Is reports whether the user is the one that a person would call by login. The API
// adds "[bot]" to the name of an app, and Copilot writes under two names.
//
// Only an app answers to its name without the suffix, if the name is given with it:
// anybody can register the plain name.
func (u User) Is(login string) bool {
	name, isApp := account(u.Login)
	wanted, wantsApp := account(login)
	return name != "" && name == wanted && (isApp || u.Type == "Bot" || !wantsApp)
}

func account(login string) (name string, isApp bool) {
	name, isApp = strings.CutSuffix(strings.ToLower(strings.TrimPrefix(login, "@")), "[bot]")
	if name == "copilot-pull-request-reviewer" {
		name = "copilot"
	}
	return name, isApp
}
