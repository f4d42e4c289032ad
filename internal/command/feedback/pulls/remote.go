package pulls

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Locate finds the repository on GitHub that a clone came from. Pull requests from a fork
// are in the repository above it, so the remote upstream comes before origin. page is nil
// if only $GITHUB_REPOSITORY names the repository.
func Locate(ctx context.Context, clone *git.Repo, env environ.Env) (page *url.URL, repo github.Repo, err error) {
	var addresses []string
	for _, name := range []string{"upstream", "origin"} {
		address, _ := clone.Output(ctx, "config", "--local", "--get", "remote."+name+".url") // it need not exist
		addresses = append(addresses, strings.TrimSpace(address))
	}
	others, err := clone.Remotes(ctx)
	if err != nil {
		return nil, repo, err
	}
	for _, address := range append(addresses, others...) {
		if page, repo, ok := parseRemote(address); ok {
			return page, repo, nil
		}
	}
	repo, err = github.ParseRepo(env.Get("GITHUB_REPOSITORY"))
	if err != nil {
		return nil, repo, errors.New(clone.Dir + " has no remote on GitHub; set GITHUB_REPOSITORY=OWNER/REPO, " +
			"or name a saved list of comments with --comments")
	}
	return nil, repo, nil
}

// parseRemote reads a URL, or git's short form for SSH. The page has no credentials.
func parseRemote(address string) (page *url.URL, repo github.Repo, ok bool) {
	if host, path, short := strings.Cut(address, ":"); short && !strings.Contains(address, "://") && len(host) > 1 {
		address = "ssh://" + host + "/" + path
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, repo, false
	}
	repo, err = github.ParseRepo(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"))
	page = &url.URL{Scheme: u.Scheme, Host: u.Host}
	if u.Scheme != "http" && u.Scheme != "https" {
		page = &url.URL{Scheme: "https", Host: strings.TrimPrefix(u.Hostname(), "ssh.")}
	}
	return page, repo, err == nil
}
