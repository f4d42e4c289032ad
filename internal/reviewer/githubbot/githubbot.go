// Package githubbot reaches a reviewer that reads a pull request and posts
// comments. Each trial is a pull request on a stand-in for GitHub of its own,
// and the program runs as a step of GitHub Actions would. What the author would
// see in the end is the answer.
package githubbot

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

type bot struct {
	suite string // absolute
	cfg   *config.Reviewer
	// env is the user's environment without GitHub's variables. tokenNames are
	// those of them that held a token.
	env        environ.Env
	tokenNames []string
}

// New returns a reviewer that runs cfg.GitHubBot once for each request.
func New(suiteDir string, cfg *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	suite, err := filepath.Abs(suiteDir)
	if err != nil {
		return nil, err
	}
	if err := workspace.Check(env); err != nil {
		return nil, err
	}
	b := &bot{suite: suite, cfg: cfg}
	b.env, b.tokenNames = withoutGitHub(workspace.Isolate(env))
	b.env = append(b.env, "REVIEWTEST_SUITE="+suite)
	if _, err := b.program(b.env.With(cfg.Env)); err != nil {
		return nil, fmt.Errorf("github_bot: %w", err)
	}
	return b, nil
}

// program returns what to run. No shell sees a list of arguments, so each
// ${NAME} in it that reviewtest sets is expanded here.
func (b *bot) program(env environ.Env) (config.Command, error) {
	command := config.Command{Shell: b.cfg.GitHubBot.Shell}
	for _, arg := range b.cfg.GitHubBot.Args {
		command.Args = append(command.Args, expandOwn(arg, env))
	}
	return proc.Resolve(command, b.suite, env)
}

func (b *bot) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	ws, err := workspace.Create(ctx, req.Change, req.Base, b.env)
	if err != nil {
		return reviewer.Answer{}, err
	}
	defer ws.Close()
	scratch, remove, err := proc.TempDir(b.env)
	if err != nil {
		return reviewer.Answer{}, fmt.Errorf("no place for $GITHUB_EVENT_PATH: %w; check TMPDIR", err)
	}
	defer func() { _ = remove() }() // litter is no reason to lose an answer
	hub, err := fakehub.Start(fakehub.PullRequest{
		Title: req.Title, Body: req.Body, Diff: req.Diff, BaseSHA: ws.BaseSHA, HeadSHA: ws.HeadSHA,
		Files: gitFiles{workspace: ws}, ActionsMayApprove: b.cfg.Env[fakehub.MayApprove] == "true",
	})
	if err != nil {
		return reviewer.Answer{}, err
	}
	defer hub.Close()

	j := job{hub: hub, workspace: ws, scratch: scratch, given: given{req.Title, req.Body, req.Diff}}
	result, err := b.run(ctx, j)
	return j.answer(result, err)
}

// run returns an error unless the program ran and exited well.
func (b *bot) run(ctx context.Context, j job) (proc.Result, error) {
	vars, err := j.prepare()
	if err != nil {
		return proc.Result{}, fmt.Errorf("writing the files of GitHub Actions: %w; check TMPDIR", err)
	}
	spec := proc.Spec{Dir: b.suite, Env: b.environment(vars, j.hub.Token)}
	if b.cfg.Workspace {
		spec.Dir = j.workspace.Dir
	}
	spec.Command, err = b.program(spec.Env)
	if err != nil {
		return proc.Result{}, err
	}
	result, err := proc.Run(ctx, spec, "")
	if err != nil {
		return result, err
	}
	return result, result.Check(b.cfg.OKExitCodes)
}

func (b *bot) Close() error { return nil }
