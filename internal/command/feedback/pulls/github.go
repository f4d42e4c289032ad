package pulls

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/store/cache"
)

// Recent is how many merged pull requests are read, if no date is given.
const Recent = 200

// A Reader reads merged pull requests from GitHub. It sends only GET requests, and one at
// a time, as GitHub asks.
type Reader struct {
	Client *github.Client
	Repo   github.Repo
	Bot    string
	// Cache holds the pull requests that earlier runs have read.
	Cache *cache.Cache
	// Progress is told how many pull requests are done.
	Progress func(done, total int)
}

// rules is a part of each key in the cache. Change it when the same posts would make another Pull.
const rules = "2"

// A stored is a pull request in the cache.
type stored struct {
	Pull *Pull     `json:"pull"`
	Read time.Time `json:"read"`
}

// stale reports whether reactions may have come since the reading. GitHub does not count
// one as an update, so a reading from the first week after the merge lasts only a day.
func (s stored) stale(now time.Time) bool {
	const day = 24 * time.Hour
	return s.Read.Sub(s.Pull.MergedAt) < 7*day && now.Sub(s.Read) > day
}

// Read returns, by number, the pull requests that were merged since a time or, if that is
// zero, the Recent ones. fetched counts those that the cache did not have. It is valid
// even with an error.
func (r *Reader) Read(ctx context.Context, since time.Time) (all []*Pull, fetched int, err error) {
	all, err = r.list(ctx, since)
	if err != nil {
		return nil, 0, fmt.Errorf("the pull requests of %s: %w", r.Repo, err)
	}
	for i, p := range all {
		r.Progress(i, len(all))
		key := cache.KeyOf(rules, r.Client.String(), r.Repo.String(), r.Bot, strconv.Itoa(p.Number),
			p.Updated.Format(time.RFC3339))
		var earlier stored
		if r.Cache.Get(key, &earlier) && earlier.Pull != nil && !earlier.stale(r.Client.Now()) {
			all[i] = earlier.Pull
			continue
		}
		if err := r.complete(ctx, p); err != nil {
			return nil, fetched, fmt.Errorf("%s#%d: %w", r.Repo, p.Number, err)
		}
		r.Cache.Put(key, stored{Pull: p, Read: r.Client.Now()})
		fetched++
	}
	slices.SortFunc(all, func(a, b *Pull) int { return cmp.Compare(a.Number, b.Number) })
	return all, fetched, nil
}

func (r *Reader) list(ctx context.Context, since time.Time) ([]*Pull, error) {
	var merged []*Pull
	// An update during the reading moves the pages, and so repeats an item.
	seen := map[int]bool{}
	path := r.Repo.Path("/pulls?state=closed&sort=updated&direction=desc")
	for p, err := range github.Each[Pull](ctx, r.Client, path) {
		if err != nil {
			return nil, err
		}
		if p.Updated.Before(since) {
			break
		}
		if !p.MergedAt.IsZero() && !p.MergedAt.Before(since) && !seen[p.Number] {
			seen[p.Number] = true
			merged = append(merged, &p)
		}
		if since.IsZero() && len(merged) == Recent {
			break
		}
	}
	return merged, nil
}

// complete fills in the threads, and whether the bot made a review.
func (r *Reader) complete(ctx context.Context, p *Pull) error {
	comments, err := github.List[Comment](ctx, r.Client, r.Repo.Path("/pulls/%d/comments", p.Number))
	if err != nil {
		return err
	}
	p.Threads = threadsOf(comments)
	for i := range p.Threads {
		t := &p.Threads[i]
		if !t.Comment.User.Is(r.Bot) {
			continue
		}
		p.Reviewed = true
		t.Thumbs, err = r.thumbs(ctx, t.Comment)
		if err != nil {
			return err
		}
	}
	if p.Reviewed {
		return nil
	}
	return r.findReview(ctx, p)
}

// A post is a review, a comment on the conversation, or a reaction.
type post struct {
	User                 github.User
	Body, State, Content string
}

func (r *Reader) thumbs(ctx context.Context, c Comment) ([]Thumb, error) {
	if c.Reactions.Up+c.Reactions.Down == 0 {
		return nil, nil
	}
	reactions, err := github.List[post](ctx, r.Client, r.Repo.Path("/pulls/comments/%d/reactions", c.ID))
	var thumbs []Thumb
	for _, x := range reactions {
		if (x.Content == "+1" || x.Content == "-1") && !x.User.Is(r.Bot) && !IsApp(x.User) {
			thumbs = append(thumbs, Thumb{Up: x.Content == "+1", Login: x.User.Login})
		}
	}
	return thumbs, err
}

// findReview looks for an approval, a summary, or the thumbs-up that some bots give to a
// clean change. Others give it when they start, so it does not count beside a notice.
func (r *Reader) findReview(ctx context.Context, p *Pull) error {
	var signs []comment.Sign
	thumbsUp := false
	for _, list := range []string{"/pulls/%d/reviews", "/issues/%d/comments", "/issues/%d/reactions"} {
		posts, err := github.List[post](ctx, r.Client, r.Repo.Path(list, p.Number))
		if err != nil {
			return err
		}
		for _, x := range posts {
			if !x.User.Is(r.Bot) {
				continue
			}
			sign := x.sign()
			signs = append(signs, sign)
			thumbsUp = thumbsUp || x.Content == "+1"
			p.InSummary = p.InSummary || sign != comment.Declined && len(comment.General(x.Body).Findings) > 0
		}
	}
	doubted := slices.Contains(signs, comment.Declined) || slices.Contains(signs, comment.Unclear)
	p.Reviewed = slices.Contains(signs, comment.Reviewed) || thumbsUp && !doubted
	return nil
}

func (x post) sign() (sign comment.Sign) {
	if x.State == "" {
		sign, _ = comment.SignOf(x.Body)
	} else {
		sign, _ = comment.SignOfReview(x.Body, x.State)
	}
	return sign
}
