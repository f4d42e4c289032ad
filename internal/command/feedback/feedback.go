// Package feedback learns from what a team did with a bot's review comments.
//
// Package pulls reads the threads, clone follows the commented lines through git, and
// reply reads the answers. This package puts that evidence together into outcomes, shares
// and fixtures.
package feedback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// Options say what to read.
type Options struct {
	// Suite is the suite's folder. It need hold no suite.
	Suite string
	// Repo is a folder of the clone. "" is the one that holds Suite.
	Repo string
	Bot  string
	// Comments is a saved list of review comments. If it is set, GitHub is not asked.
	Comments string
	// Since leaves out what was merged before it. It may be zero.
	Since time.Time
	// Add is the most fixtures to write.
	Add    int
	Limits call.Limits
	Env    environ.Env
	// Notify is told of progress and of waits.
	Notify func(string)
}

// workers is how many git programs run at once.
const workers = 4

// A pull is a pull request with all that is known of it.
type pull struct {
	*pulls.Pull
	branch *clone.Branch
	// own holds the bot's findings, praise its other comments, and others the findings of
	// people who reviewed.
	own, praise, others []*Comment
	// landed holds its commits on the default branch, and files what it changed. They are
	// set only for making fixtures, and if the bot reviewed it or may have.
	landed, files []string
	// fixed says that a later fix changed one of its files.
	fixed bool
}

// Run reads the comments and reports on them. With an error there is a result only if
// the error came from making fixtures.
func Run(ctx context.Context, opts Options) (*Result, error) {
	cfg, err := config.Load(opts.Suite)
	if errors.Is(err, fs.ErrNotExist) {
		cfg, err = config.Defaults(opts.Suite), nil
	}
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, cmp.Or(opts.Repo, opts.Suite), opts.Env)
	if err != nil {
		return nil, fmt.Errorf("%w; name a clone of the bot's repository with --repo", err)
	}
	local, err := clone.Open(ctx, repo)
	if err != nil {
		return nil, err
	}
	r := newResult(opts)
	src, err := read(ctx, opts, local, r)
	if err != nil {
		return nil, err
	}
	defer src.close()
	all, err := examine(ctx, opts, local, src.pulls)
	if err != nil {
		return nil, err
	}
	if cfg.Judge != nil {
		r.Judge, err = consult(ctx, cfg, opts, all)
		if err != nil {
			return nil, err
		}
	}
	for _, p := range all {
		for _, c := range slices.Concat(p.own, p.praise, p.others) {
			c.decide()
		}
	}
	r.sumUp(all)
	r.noteGaps(all, repo)
	if opts.Add == 0 {
		return r, nil
	}
	r.Escaped, err = findEscaped(ctx, local, all, opts)
	if err != nil {
		return r, err
	}
	w := writer{opts: opts, repo: repo, input: src, result: r}
	return r, w.write(ctx, all)
}

// examine finds each pull request in the clone, and gathers the evidence on its comments.
func examine(ctx context.Context, opts Options, local *clone.Clone, read []*pulls.Pull) ([]*pull, error) {
	all := make([]*pull, len(read))
	err := parallel.Each(len(read), workers, func(i int) (err error) {
		p := &pull{Pull: read[i]}
		p.branch, err = local.Find(ctx, p.Pull)
		if err != nil || p.lastActive().Before(opts.Since) {
			return err
		}
		all[i] = p
		if !p.Reviewed && opts.Comments == "" {
			return nil
		}
		if opts.Add > 0 {
			p.landed, p.files, err = p.branch.Landed(ctx)
		}
		if err != nil {
			return err
		}
		return p.gather(ctx, opts.Bot)
	})
	return slices.DeleteFunc(all, func(p *pull) bool { return p == nil }), cmp.Or(ctx.Err(), err)
}

// lastActive returns when the pull request was merged or, failing that, last commented on.
func (p *pull) lastActive() time.Time {
	switch {
	case !p.MergedAt.IsZero():
		return p.MergedAt
	case p.branch.Merge != nil:
		return p.branch.Merge.Time
	case len(p.Threads) > 0:
		return p.Threads[len(p.Threads)-1].Comment.Created
	}
	return time.Time{}
}

// gather makes a Comment of each of the bot's threads, and of each fault that a person
// found. An author's own notes, and the comments of other bots, are left out.
func (p *pull) gather(ctx context.Context, bot string) error {
	for i := range p.Threads {
		t := &p.Threads[i]
		by := t.Comment.User
		finding, findsFault := comment.Inline(t.Comment.Body)
		isPerson := !by.Is(bot) && !pulls.IsApp(by) && !by.Is(p.Author.Login)
		if by.Is(bot) && !findsFault {
			p.praise = append(p.praise, newComment(p.Pull, t, finding, clone.NoFault, bot))
		}
		if !findsFault || !by.Is(bot) && !isPerson {
			continue
		}
		fate, err := p.branch.Follow(ctx, &t.Comment)
		if err != nil {
			return err
		}
		c := newComment(p.Pull, t, finding, fate, bot)
		if isPerson {
			p.others = append(p.others, c)
		} else {
			p.own = append(p.own, c)
		}
	}
	return nil
}
