package feedback

import (
	"cmp"
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/command/feedback/reply"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// Judged tells of the judge's work.
type Judged struct {
	Model string     `json:"model"`
	Calls int        `json:"calls"`
	Usage call.Usage `json:"usage"`
	// Errors counts the comments that lack a ruling on a reply, and Error is the first reason.
	Errors int    `json:"errors"`
	Error  string `json:"error,omitempty"`
}

// consult has the judge read the unclear replies. It returns nil if there are none. An
// error is one of configuration, or an interrupt.
func consult(ctx context.Context, cfg *config.Config, opts Options, all []*pull) (*Judged, error) {
	var open []*Comment
	for _, p := range all {
		open = append(open, p.own...)
		if opts.Add > 0 { // people's comments count in no share
			open = append(open, p.missed()...)
		}
	}
	open = slices.DeleteFunc(open, func(c *Comment) bool { return c.unread() == nil })
	if len(open) == 0 {
		return nil, nil
	}
	j, err := judge.Start(cfg, store.Of(opts.Suite), opts.Env, opts.Limits)
	if err != nil {
		return nil, err
	}
	defer j.Close() // A ruling that was not stored is asked for again.
	failures := make([]error, len(open))
	_ = parallel.Each(len(open), cfg.Concurrency, func(i int) error {
		failures[i] = open[i].askAbout(ctx, j)
		return nil
	})
	result := &Judged{Model: cfg.Judge.Name()}
	for _, err := range failures {
		if err != nil {
			result.Errors++
			result.Error = cmp.Or(result.Error, err.Error())
		}
	}
	result.Calls, result.Usage = j.Spent()
	return result, ctx.Err()
}

// unread returns a reply that counts, is unclear and has no ruling, or nil.
func (c *Comment) unread() *voice {
	for _, v := range c.standing() {
		if v.stance == reply.Unclear && v.ruling == "" {
			return v
		}
	}
	return nil
}

// askAbout gets rulings on the replies that count. One that turns out neutral makes the
// same person's reply before it count.
func (c *Comment) askAbout(ctx context.Context, j *judge.Judge) error {
	for v := c.unread(); v != nil; v = c.unread() {
		var replies []string
		for _, r := range c.thread.Replies[:v.index+1] {
			replies = append(replies, r.Body)
		}
		stance, reason, err := j.Stance(ctx, c.Message, replies)
		if err != nil {
			return err
		}
		v.stance, v.ruling = reply.Stance(stance), cmp.Or(reason, "no reason given")
	}
	return nil
}
