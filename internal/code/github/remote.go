package github

import (
	"encoding/base64"
	"net/url"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Remote returns the repository at a clone_url, to which git then sends the token. The
// address has to be on the API's server, or on the one that has "api." in front for its API.
func (c *Client) Remote(cloneURL string, env environ.Env) (git.Remote, error) {
	u, err := url.Parse(cloneURL)
	if err != nil || u.Host == "" {
		return git.Remote{}, c.notGitHub()
	}
	withAPI := *u
	withAPI.Host = "api." + u.Host
	if !c.owns(u) && !c.owns(&withAPI) {
		return git.Remote{}, call.Errorf(call.Fatal,
			"%s keeps its repositories at %s://%s, where the token is not sent",
			c.api, u.Scheme, c.api.Excerpt(strings.ToLower(u.Host)))
	}
	return git.NewRemote(cloneURL, "Basic "+c.basicCredentials(), env, c.api.Excerpt)
}

func (c *Client) basicCredentials() string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + c.token))
}
