package feedback

import (
	"cmp"
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/feedback/reply"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/store"
)

// consult has the judge read the unclear replies. It returns nil if there are none. An
// error is one of configuration, or an interrupt.
func consult(ctx context.Context, cfg *config.Config, opts Options, all []*pull) (*judge.Work, error) {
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
	ask := func(j *judge.Judge, i int) error { return open[i].askAbout(ctx, j) }
	work, err := judge.Consult(cfg, store.Of(opts.Suite), opts.Env, opts.Limits, len(open), ask)
	return work, cmp.Or(err, ctx.Err())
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
