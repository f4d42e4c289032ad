package feedback

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Result is the report. Its JSON names are public.
type Result struct {
	Version int    `json:"version"`
	Bot     string `json:"bot"`
	Pulls   struct {
		Read int `json:"read"`
		// Reviewed counts those with a sign of the bot's review.
		Reviewed int `json:"reviewed"`
		// Fetched counts those that came from GitHub in this run.
		Fetched int `json:"fetched"`
	} `json:"pull_requests"`
	// Comments holds the bot's, by pull request and then by age.
	Comments      []*Comment `json:"comments"`
	Total         Group      `json:"total"`
	ByCategory    []Group    `json:"by_category"`
	ByMonth       []Group    `json:"by_month"`
	MostDismissed []Kind     `json:"most_dismissed"`
	// Escaped is nil unless fixtures were asked for, since tracing fixes is slow.
	Escaped []*Escaped `json:"escaped,omitzero"`
	Added   []Added    `json:"added"`
	// Judge is nil if none was needed, or the suite has none.
	Judge *judge.Work `json:"judge,omitempty"`
	Notes []string    `json:"notes"`

	opts Options
}

func newResult(opts Options) *Result {
	return &Result{Version: 1, Bot: opts.Bot, Comments: []*Comment{}, Added: []Added{}, Notes: []string{}, opts: opts}
}

// Incomplete reports whether the judge left a question unanswered.
func (r *Result) Incomplete() bool { return r.Judge != nil && r.Judge.Errors > 0 }

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Result) sumUp(all []*pull) {
	r.Pulls.Read = len(all)
	for _, p := range all {
		made := slices.Concat(p.own, p.praise)
		slices.SortFunc(made, func(a, b *Comment) int { return cmp.Compare(a.ID, b.ID) })
		r.Comments = append(r.Comments, made...)
		if p.Reviewed {
			r.Pulls.Reviewed++
		}
	}
	r.Total = groupOf("all", r.Comments)
	r.ByMonth = groupBy(r.Comments, func(c *Comment) string {
		if c.Created.IsZero() {
			return "undated"
		}
		return c.Created.UTC().Format("2006-01")
	})
	r.ByCategory = groupBy(r.Comments, func(c *Comment) string { return c.Category })
	slices.SortStableFunc(r.ByCategory, func(a, b Group) int { return cmp.Compare(b.Comments, a.Comments) })
	r.MostDismissed = mostDismissed(r.Comments)
}

// noteGaps says what kept outcomes unknown, where the user can do something about it.
func (r *Result) noteGaps(all []*pull, repo *git.Repo) {
	var lacking, unmerged []string
	unread := 0
	for _, p := range all {
		name := fmt.Sprintf("#%d", p.Number)
		if len(p.own) > 0 && p.branch.Head == nil {
			lacking = append(lacking, name)
		} else if len(p.own) > 0 && p.branch.Merge == nil && p.MergedAt.IsZero() {
			unmerged = append(unmerged, name)
		}
		for _, c := range p.own {
			if c.Outcome == Unknown && c.unread() != nil {
				unread++
			}
		}
	}
	if r.Pulls.Reviewed == 0 {
		r.noteNoReview(all)
	}
	if len(lacking) > 0 {
		r.note("The clone lacks the commits of %s, so less is known of them. Get them with: %s",
			plain.List(lacking, 5), clone.FetchCommand)
	}
	if len(unmerged) > 0 {
		r.note("The clone shows no merge of %s. The comments count, but more may yet come of them.",
			plain.List(unmerged, 5))
	}
	if repo.Shallow() {
		r.note("The clone is shallow, so merges and fixes may be missed. Run: git fetch --unshallow")
	}
	if r.Judge != nil {
		r.Notes = append(r.Notes, r.Judge.Notes...)
	}
	if r.Incomplete() {
		r.note("The judge left replies to %s unread: %s", plain.Count(r.Judge.Errors, "comment"), r.Judge.Error)
	} else if unread > 0 {
		r.note("The rules could not read the replies to %s. A judge in reviewtest.yaml would read them.",
			plain.Count(unread, "comment"))
	}
}

// noteNoReview lists who did comment, since the login is most likely wrong.
func (r *Result) noteNoReview(all []*pull) {
	counts := map[string]int{}
	for _, p := range all {
		for _, t := range p.Threads {
			counts[t.Comment.User.Login]++
		}
	}
	delete(counts, "")
	logins := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(logins, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	switch {
	case len(logins) > 0:
		r.note("Nothing is by %s. Check --bot: the comments are by %s.", r.Bot, plain.List(logins, 5))
	case r.opts.Comments == "" && len(all) == pulls.Recent:
		r.note("Nothing is by %s. Check --bot, or read further back with --since.", r.Bot)
	default:
		r.note("There is no review comment to learn from.")
	}
}
