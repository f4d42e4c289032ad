package hosted

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
	"github.com/reviewtest/reviewtest/review"
)

// A trial is one pull request, with its branches.
type trial struct {
	sandbox  *sandbox
	remote   git.Remote
	branches branches

	// commit is the change as it was pushed, and pull has no number until it is open.
	commit string
	pull   pullRequest
	// pushed says that the branches may exist, as they do after a push whose reply was lost.
	pushed bool
}

func (t *trial) open(ctx context.Context, ws *workspace.Workspace, change review.Change) error {
	s := t.sandbox
	t.commit = ws.HeadSHA
	err := t.remote.Push(ctx, ws.Dir, map[string]string{t.branches.base(): ws.BaseSHA, t.branches.head(): ws.HeadSHA})
	t.pushed = call.KindOf(err) != call.Fatal
	if err != nil {
		return fmt.Errorf("pushing to %s: %w", s.repo, err)
	}
	request := map[string]string{
		"title": change.Title, "body": change.Body, "base": t.branches.base(), "head": t.branches.head(),
	}
	if err := s.client.Write(ctx, http.MethodPost, s.repo.Path("/pulls"), request, &t.pull); err != nil {
		return fmt.Errorf("opening a pull request in %s: %w", s.repo, err)
	}
	return nil
}

// copilot is the one bot that no comment can call. It is added as a reviewer.
var copilot = github.User{Login: "copilot-pull-request-reviewer[bot]"}

func (t *trial) askForReview(ctx context.Context, bot, trigger string) error {
	s := t.sandbox
	var err error
	switch {
	case trigger != "":
		path := s.repo.Path("/issues/%d/comments", t.pull.Number)
		err = s.client.Write(ctx, http.MethodPost, path, map[string]string{"body": trigger}, nil)
	case copilot.Is(bot):
		path := s.repo.Path("/pulls/%d/requested_reviewers", t.pull.Number)
		err = s.client.Write(ctx, http.MethodPost, path, map[string][]string{"reviewers": {copilot.Login}}, nil)
	}
	if err != nil {
		return fmt.Errorf("asking for a review of %s: %w", t.pull.Page, err)
	}
	return nil
}

// await watches the pull request until the bot has finished or given up.
func (t *trial) await(ctx context.Context, bot string, pace pace) (reviewer.Answer, error) {
	w := &watcher{
		client: t.sandbox.client.Polling(), repo: t.sandbox.repo, pull: t.pull.Number, commit: t.commit, bot: bot,
	}
	var latest activity
	var trouble error
	changed := time.Now()
	for {
		pause := pace.poll
		started := time.Now()
		seen, err := w.look(ctx)
		switch e, _ := errors.AsType[*call.Error](err); {
		case ctx.Err() != nil:
		case e != nil && (e.Kind == call.Transient || e.Kind == call.Throttled && endsInTime(ctx, e.Wait)):
			// The review is paid for, so an outage is waited out.
			pause, trouble = max(pause, e.Wait), err
		case err != nil:
			return reviewer.Answer{}, fmt.Errorf("%s: %w", t.pull.Page, err)
		case !reflect.DeepEqual(seen, latest):
			latest, changed, trouble = seen, time.Now(), nil
		default:
			trouble = nil
			s := latest.status()
			if !s.isFinal() || started.Sub(changed) < s.quietTime(pace) {
				break
			}
			if s.phase == declined {
				return reviewer.Answer{}, s.refusal(bot, t.pull.Page)
			}
			return reviewer.Answer{Text: latest.answer(), Format: "github", Notes: w.notes()}, nil
		}

		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return reviewer.Answer{}, fmt.Errorf("%w: %s: %s", ctx.Err(), t.pull.Page, w.explain(latest, trouble))
		}
	}
}

func endsInTime(ctx context.Context, wait time.Duration) bool {
	deadline, has := ctx.Deadline()
	return !has || wait < time.Until(deadline)
}

// removalTime is how long a trial may take to remove what it made.
const removalTime = 2 * time.Minute

// remove closes the pull request and deletes the branches, even if ctx is done. To delete
// its branches closes a pull request too, which covers one whose reply was lost.
func (t *trial) remove(ctx context.Context) error {
	if !t.pushed {
		return nil
	}
	limit := removalTime
	if errors.Is(ctx.Err(), context.Canceled) {
		limit = 15 * time.Second // somebody is waiting for the program to end
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	if t.pull.Number != 0 {
		// A rate limit on the API must leave time for git, which has none.
		closing, cancel := context.WithTimeout(ctx, limit/8)
		defer cancel()
		_ = t.sandbox.closePull(closing, t.pull.Number)
	}
	return t.remote.Delete(ctx, t.branches.base(), t.branches.head())
}
