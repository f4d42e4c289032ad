package feedback

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// cacheAge is how long a pull request that did not change is kept.
const cacheAge = 365 * 24 * time.Hour

// An input is the pull requests, and where they came from.
type input struct {
	pulls []*pulls.Pull
	// client is nil for a saved list.
	client *github.Client
	repo   github.Repo
	// behind says that the clone lacks commits of the default branch, which may be fixes.
	behind bool
}

func (s *input) close() {
	if s.client != nil {
		s.client.Close()
	}
}

func read(ctx context.Context, opts Options, local *clone.Clone, r *Result) (*input, error) {
	if opts.Comments != "" {
		saved, err := pulls.ReadExport(opts.Comments, opts.Bot)
		if err != nil {
			return nil, fmt.Errorf("--comments: %w", err)
		}
		return &input{pulls: withSilent(saved, local.Heads)}, nil
	}
	page, repo, err := pulls.Locate(ctx, local.Repo, opts.Env)
	if err != nil {
		return nil, err
	}
	client, err := github.New(page, opts.Env, opts.Notify)
	if err != nil {
		return nil, err
	}
	src := &input{client: client, repo: repo}
	err = src.fetch(ctx, opts, r)
	if err == nil && opts.Add > 0 {
		err = src.compareClone(ctx, local, r)
	}
	if err != nil {
		src.close()
		return nil, err
	}
	return src, nil
}

// compareClone finds out whether the clone has all of the default branch.
func (s *input) compareClone(ctx context.Context, local *clone.Clone, r *Result) error {
	branch, sha, err := s.client.DefaultBranch(ctx, s.repo)
	if err != nil {
		return fmt.Errorf("the default branch of %s: %w", s.repo, err)
	}
	current, err := local.Advance(ctx, sha)
	s.behind = !current
	if s.behind {
		r.note("The clone is behind the branch %s, so later fixes may be missed, and clean changes are drafts. "+
			"Update it with: %s", branch, clone.FetchCommand)
	}
	return err
}

// fetch reads from GitHub what the cache lacks.
func (s *input) fetch(ctx context.Context, opts Options, r *Result) (err error) {
	reader := pulls.Reader{Client: s.client, Repo: s.repo, Bot: opts.Bot, Progress: everyFewSeconds(opts.Notify)}
	dir := store.Of(opts.Suite)
	cacheErr := dir.Create()
	if cacheErr == nil {
		folder := filepath.Join(string(dir), "pulls")
		cache.Prune(folder, cacheAge, time.Now())
		reader.Cache = cache.Open(folder, cacheAge, time.Now())
	}
	s.pulls, r.Pulls.Fetched, err = reader.Read(ctx, opts.Since)
	cacheErr = cmp.Or(cacheErr, reader.Cache.Close())
	if cacheErr != nil {
		r.note("What was read could not be stored, so the next run reads it again: %v.", cacheErr)
	} else if err != nil && r.Pulls.Fetched > 0 {
		return fmt.Errorf("%w; the next run goes on after the %s that this one has read", err,
			plain.Count(r.Pulls.Fetched, "pull request"))
	}
	return err
}

// everyFewSeconds returns a report of progress that a quick run does not show.
func everyFewSeconds(notify func(string)) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) > 10*time.Second {
			last = time.Now()
			notify(fmt.Sprintf("%d/%d pull requests", done, total))
		}
	}
}

// withSilent adds the clone's pull requests that have no comment in a saved list, and cuts
// off those before the first and after the last that the bot commented on. The bot may have
// reviewed the rest in silence.
func withSilent(saved []*pulls.Pull, heads map[int]string) []*pulls.Pull {
	listed, first, last := map[int]bool{}, 0, 0
	for _, p := range saved {
		listed[p.Number] = true
		if p.Reviewed {
			first, last = cmp.Or(first, p.Number), p.Number
		}
	}
	if first == 0 {
		return saved
	}
	for number := range heads {
		if !listed[number] {
			saved = append(saved, &pulls.Pull{Number: number})
		}
	}
	slices.SortFunc(saved, func(a, b *pulls.Pull) int { return cmp.Compare(a.Number, b.Number) })
	return slices.DeleteFunc(saved, func(p *pulls.Pull) bool { return p.Number < first || p.Number > last })
}
