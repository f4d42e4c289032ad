// Package hosted reaches a bot that is installed on a repository on GitHub. Each trial
// is a pull request in that repository, the sandbox, between two branches of its own.
// What the bot has posted once it has finished is the answer.
package hosted

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

type bot struct {
	cfg *config.Reviewer
	env environ.Env
	// files holds the bot's configuration, by its path in the sandbox.
	files   map[string]string
	sandbox *sandbox
	owner   *owner
	pace    pace

	// clearing is held while what earlier runs left is cleared, which is done once.
	clearing sync.Mutex
	cleared  bool
}

// New returns the reviewer for the bot that cfg describes. Each entry of cfg.Watch has
// to name one file. New makes no request, so that cached answers need no network.
func New(suiteDir string, cfg *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	b, err := newBot(suiteDir, cfg, env.With(cfg.Env))
	if err != nil {
		return nil, fmt.Errorf("hosted: %w", err)
	}
	return b, nil
}

func newBot(suiteDir string, cfg *config.Reviewer, env environ.Env) (*bot, error) {
	repo, err := github.ParseRepo(cfg.Hosted)
	if err != nil {
		return nil, err
	}
	if cfg.Hosted == placeholder {
		return nil, fmt.Errorf("replace %s in %s with your sandbox: a private repository that has the bot "+
			"installed, and a file %s", placeholder, config.FileName, marker)
	}
	files, err := readFiles(suiteDir, cfg.Watch)
	if err != nil {
		return nil, err
	}
	if err := workspace.Check(env); err != nil {
		return nil, err
	}
	client, err := github.New(nil, env, nil)
	if err != nil {
		return nil, err
	}
	if !client.HasToken() {
		return nil, fmt.Errorf("set GITHUB_TOKEN to a token that may write contents and pull requests in %s", repo)
	}
	s := &sandbox{client: client, repo: repo, allowPublic: cfg.AllowPublic, env: env}
	return &bot{cfg: cfg, env: env, files: files, sandbox: s, owner: newOwner(s), pace: paceFor(cfg.Limit())}, nil
}

// placeholder is the name of the sandbox in the recipes.
const placeholder = "OWNER/REPO"

// Check reports what is wrong with the settings. It needs no token.
func Check(cfg *config.Reviewer, report func(key string, err error)) {
	if _, err := github.ParseRepo(cfg.Hosted); err != nil {
		report("hosted", err)
	}
	if cfg.Bot == "" {
		report("hosted", errors.New("a hosted reviewer needs bot, the login under which it posts, "+
			"such as coderabbitai[bot]"))
	}
}

func (b *bot) Ask(ctx context.Context, req reviewer.Request) (answer reviewer.Answer, err error) {
	remote, err := b.sandbox.open(ctx)
	if err != nil {
		return answer, unsent(err)
	}
	if _, err := b.clearOnce(ctx, remote); err != nil {
		return answer, unsent(err)
	}

	t := &trial{
		sandbox: b.sandbox, remote: remote,
		branches: b.owner.nextBranches(b.sandbox.client.Now().Add(b.cfg.Limit() + removalTime)),
	}
	change := review.Change{Title: quietTitle(req.Title), Body: quietBody(req.Body), Diff: req.Diff}
	ws, err := workspace.CreateWith(ctx, change, req.Base, b.env, workspace.Extras{
		Files: b.files, Omit: actsOnGitHub,
		// Checks belong to a commit, so two trials must not share one.
		BaseMessage: "Initial commit " + t.branches.name,
	})
	if err != nil {
		return answer, err
	}
	defer ws.Close()
	if err := checkCodeOwners(req.Diff); err != nil {
		return answer, err
	}

	defer func() {
		if left := t.remove(ctx); left != nil {
			b.owner.leftBehind.Store(true)
			answer.Notes = append(answer.Notes, leftBehind)
			err = withRemark(err, leftBehind)
		}
	}()
	if err := t.open(ctx, ws, change); err != nil {
		return answer, unsent(err)
	}
	if err := t.askForReview(ctx, b.cfg.Bot, b.cfg.Trigger); err != nil {
		return answer, err
	}
	return t.await(ctx, b.cfg.Bot, b.pace)
}

// unsent marks a refusal that came before there was a pull request for the bot to see.
func unsent(err error) error {
	if call.KindOf(err) != call.Fatal {
		return err
	}
	return &call.Error{Kind: call.Fatal, Unsent: true, Err: err}
}

const leftBehind = "a pull request or a branch could not be removed from the sandbox; a later run clears it"

// withRemark returns nil if err is.
func withRemark(err error, remark string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w (%s)", err, remark)
}

// Tidy makes a request only if a run on this machine has ended without clearing the sandbox.
func (b *bot) Tidy(ctx context.Context) (note string) {
	if len(b.owner.ended()) == 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, removalTime)
	defer cancel()
	closed := 0
	remote, err := b.sandbox.open(ctx)
	if err == nil {
		closed, err = b.clearOnce(ctx, remote)
	}
	switch {
	case err != nil:
		return fmt.Sprintf("an earlier run may have left pull requests open in %s, and they could not be closed: %v",
			b.sandbox.repo, err)
	case closed > 0:
		return fmt.Sprintf("closed %s that an earlier run left open in %s", plain.Count(closed, "pull request"),
			b.sandbox.repo)
	}
	return ""
}

// clearOnce returns how many pull requests it closed.
func (b *bot) clearOnce(ctx context.Context, remote git.Remote) (int, error) {
	b.clearing.Lock()
	defer b.clearing.Unlock()
	if b.cleared {
		return 0, nil
	}
	ended := b.owner.ended()
	closed, err := b.sandbox.clear(ctx, remote, b.owner)
	if err != nil {
		return closed, fmt.Errorf("clearing what an earlier run left in %s: %w", b.sandbox.repo, err)
	}
	for _, id := range ended {
		b.owner.forget(id)
	}
	b.cleared = true
	b.owner.announce()
	return closed, nil
}

func (b *bot) Close() error {
	b.sandbox.client.Close()
	return b.owner.close()
}

// A pace says how long to wait for a bot. A slow bot is given a long time limit, so all
// waits are shares of that.
type pace struct {
	// poll is the time between two looks at the pull request.
	poll time.Duration
	// A bot has finished once it has changed nothing for the short time after a review or
	// a check, or for the long time after a mere comment.
	short, long time.Duration
}

func paceFor(limit time.Duration) pace {
	return pace{
		poll:  min(limit/200, 15*time.Second),
		short: min(limit/60, 30*time.Second),
		long:  min(limit/10, 3*time.Minute),
	}
}
