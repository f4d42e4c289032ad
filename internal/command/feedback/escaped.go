package feedback

import (
	"context"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// An Escaped is a bug that the bot let through. Its JSON names are public.
type Escaped struct {
	Pull int `json:"pull_request"`
	// Fix and IntroducedBy are full hashes, and Subject is the fix's.
	Fix          string `json:"fix"`
	IntroducedBy string `json:"introduced_by"`
	Subject      string `json:"subject"`
	File         string `json:"file"`
	LineStart    int    `json:"line_start"`
	LineEnd      int    `json:"line_end"`

	pull  *pull
	draft *draft.Draft
}

const (
	// maxFixes is how many later fixes are looked at, and maxTraced how many of them are
	// traced to their origin, which takes far longer.
	maxFixes  = 1000
	maxTraced = 50
	// nearby is the distance in lines within which a comment may be about the same thing.
	nearby = 5
)

// findEscaped traces later fixes to the pull requests that the bot reviewed, the likeliest
// fix first. It also marks each pull request whose files a fix has touched.
func findEscaped(ctx context.Context, local *clone.Clone, all []*pull, opts Options) ([]*Escaped, error) {
	merged := slices.DeleteFunc(slices.Clone(all), func(p *pull) bool { return len(p.landed) == 0 })
	fixes, err := laterFixes(ctx, local, merged)
	if err != nil {
		return nil, err
	}
	fixes = fixes[:min(len(fixes), maxTraced)]
	if len(fixes) >= 10 {
		opts.Notify("Tracing later fixes to their pull requests.")
	}
	found := make([]*Escaped, len(fixes))
	err = parallel.Each(len(fixes), workers, func(i int) error {
		// A commit that makes no fixture is no escaped bug either.
		if traced, err := carve.FromFix(ctx, local.Repo, fixes[i], carve.Options{}); err == nil {
			found[i] = escapedIn(merged, traced)
		}
		return ctx.Err()
	})
	return slices.DeleteFunc(found, func(e *Escaped) bool { return e == nil }), err
}

// laterFixes returns the hashes of the fixes that changed a file of an earlier pull request.
func laterFixes(ctx context.Context, local *clone.Clone, merged []*pull) ([]string, error) {
	if len(merged) == 0 {
		return nil, nil
	}
	first := slices.MinFunc(merged, func(a, b *pull) int { return a.branch.Merge.Time.Compare(b.branch.Merge.Time) })
	scan := rank.Scan{Revisions: []string{local.Tip.Hash}, Since: first.branch.Merge.Time, Want: maxFixes}
	candidates, _, err := scan.Run(ctx, local.Repo)
	if err != nil || len(candidates) == 0 {
		return nil, err
	}
	var hashes []string
	for _, c := range candidates {
		hashes = append(hashes, c.Hash)
	}
	changed, err := local.Repo.Stats(ctx, hashes)
	if err != nil {
		return nil, err
	}
	var fixes []string
	for _, hash := range hashes {
		touches := false
		for _, p := range merged {
			if p.touchedBy(hash, local.TimeOf(hash), changed[hash]) {
				p.fixed, touches = true, true
			}
		}
		if touches {
			fixes = append(fixes, hash)
		}
	}
	return fixes, nil
}

func (p *pull) touchedBy(hash string, when time.Time, changed []git.Stat) bool {
	return !when.Before(p.branch.Merge.Time) && !slices.Contains(p.landed, hash) &&
		slices.ContainsFunc(changed, func(s git.Stat) bool { return slices.Contains(p.files, s.Path) })
}

// escapedIn returns the bug that a fix was traced to, if that is in one of the pull
// requests and the bot said nothing there. Otherwise it returns nil.
func escapedIn(merged []*pull, traced *carve.Result) *Escaped {
	if traced.Reversed || traced.IntroducedBy == nil {
		return nil
	}
	i := slices.IndexFunc(merged, func(p *pull) bool { return slices.Contains(p.landed, traced.IntroducedBy.Hash) })
	if i < 0 || slices.Contains(merged[i].landed, traced.Fix.Hash) {
		return nil
	}
	p, defect := merged[i], traced.Draft.MustFlag[0]
	if slices.ContainsFunc(defect.Places(), p.spokeAt) {
		return nil
	}
	return &Escaped{
		Pull: p.Number, Fix: traced.Fix.Hash, IntroducedBy: traced.IntroducedBy.Hash, Subject: traced.Fix.Subject(),
		File: defect.File, LineStart: defect.Lines.Start, LineEnd: defect.Lines.End, pull: p, draft: traced.Draft,
	}
}

// spokeAt reports whether the bot commented near a place, in any commit.
func (p *pull) spokeAt(at fixture.Place) bool {
	return slices.ContainsFunc(p.own, func(c *Comment) bool {
		line := c.thread.Comment.Line // in the last commit, or 0
		last := fixture.Place{File: c.File, Lines: fixture.Lines{Start: line, End: line}}
		return near(c.place(), at) || line > 0 && near(last, at)
	})
}

// near takes a whole file to be near each of its lines.
func near(a, b fixture.Place) bool {
	return a.File == b.File && (a.Lines.End == 0 || b.Lines.End == 0 ||
		a.Lines.Start <= b.Lines.End+nearby && b.Lines.Start <= a.Lines.End+nearby)
}
