package git

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Remote is a repository that is reached over HTTP. It is safe for concurrent use.
type Remote struct {
	address string
	program program
	env     environ.Env
	hide    func(string) string
}

// networkVariables are those that git needs in order to reach a server.
var networkVariables = []string{
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "GIT_EXEC_PATH",
}

// NewRemote returns the repository at an address. authorization is the value of that header.
// It reaches git through the environment, and so is in no file and on no command line. hide
// takes secrets out of what git prints.
func NewRemote(address, authorization string, env environ.Env, hide func(string) string) (Remote, error) {
	scratch, err := NewScratch(env)
	if err != nil {
		return Remote{}, err
	}
	p := scratch.program
	for _, name := range networkVariables {
		if value := env.Get(name); value != "" {
			p.env = append(p.env, name+"="+value)
		}
	}
	p.env = append(p.env, "LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=http:https", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=http.extraHeader", "GIT_CONFIG_VALUE_0=Authorization: "+authorization)
	// A redirect would take the header to another server.
	p.settings = append(p.settings, "-c", "http.followRedirects=false")
	return Remote{address: address, program: p, env: env, hide: hide}, nil
}

// Push creates branches, all or none, from commits of the scratch repository in dir.
// It never moves a branch that exists.
func (r Remote) Push(ctx context.Context, dir string, commits map[string]string) error {
	args := []string{"--atomic"}
	var refs []string
	for _, branch := range slices.Sorted(maps.Keys(commits)) {
		args = append(args, "--force-with-lease=refs/heads/"+branch+":")
		refs = append(refs, commits[branch]+":refs/heads/"+branch)
	}
	return r.push(ctx, dir, args, refs)
}

// Delete deletes branches. One that does not exist is no error.
func (r Remote) Delete(ctx context.Context, branches ...string) error {
	dir, remove, err := proc.TempDir(r.env)
	if err != nil {
		return fmt.Errorf("%w; check TMPDIR", err)
	}
	defer func() { _ = remove() }() // litter is no reason to fail
	if _, err := r.program.output(ctx, dir, nil, []string{"init", "--quiet", "--template="}); err != nil {
		return err
	}
	// A command line has room for only so many.
	for some := range slices.Chunk(branches, 100) {
		var refs []string
		for _, branch := range some {
			refs = append(refs, ":refs/heads/"+branch)
		}
		// The second try is for an outage, or for a branch that another run deleted meanwhile.
		if r.push(ctx, dir, nil, refs) != nil {
			if err := r.push(ctx, dir, nil, refs); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r Remote) push(ctx context.Context, dir string, options, refs []string) error {
	args := slices.Concat([]string{"push", "--quiet"}, options, []string{"--", r.address}, refs)
	_, err := r.program.output(ctx, dir, nil, args)
	if err == nil || ctx.Err() != nil {
		return err
	}
	said := r.hide(err.Error())
	has := func(words string) bool { return strings.Contains(said, words) }
	switch {
	case has("terminal prompts disabled"), has("Authentication failed"), has("error: 401"), has("error: 403"):
		return call.Errorf(call.Fatal,
			"%s; the token has to be allowed to write the repository's contents, and git has to be 2.31 or later", said)
	case has("error: 429"):
		return call.Errorf(call.Throttled, "%s", said)
	case has("unable to access"), has("RPC failed"):
		return call.Errorf(call.Transient, "%s", said)
	}
	return call.Errorf(call.Failed, "%s", said)
}
