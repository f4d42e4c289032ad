package mine

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
)

// Mined tells of a search of a history. It is the JSON of mine.
type Mined struct {
	Scanned    int              `json:"scanned"`
	Candidates []rank.Candidate `json:"candidates"`
	Added      []*Added         `json:"added"`
	// Skipped has the reason for each chosen candidate that made no fixture.
	Skipped []string `json:"skipped"`

	repo *git.Repo
	// settled counts the drafts that a person kept, and rejected all that they refused.
	settled, rejected int
}

// A Search says which history to mine, and how much of it to take.
type Search struct {
	// Revisions, Since and Paths are those of rank.Scan.
	Revisions []string
	Since     time.Time
	Paths     []string
	// Top is how many fixtures to add unasked. If it is 0, the user chooses.
	Top int
}

// listed is how many candidates the user is given to choose from.
const listed = 20

// Mine ranks the fixes in a history, less those that the suite has a fixture of or has
// rejected, and adds the top ones or those that the user chooses. A person is asked
// about the suite's drafts first.
func (a Adder) Mine(ctx context.Context, search Search, user Dialogue) (*Mined, error) {
	m := &Mined{Candidates: []rank.Candidate{}, Added: []*Added{}, Skipped: []string{}}
	walks := user.Person && search.Top == 0
	var drafts []*draft.Draft
	if walks {
		drafts = storedDrafts(a.Suite)
	}
	repo, err := a.open(ctx)
	if err != nil && (len(drafts) == 0 || a.Repo != "") { // drafts can be settled without a history
		return nil, err
	}
	model, release, err := a.describer()
	if err != nil {
		return nil, err
	}
	defer release()
	if repo != nil {
		m.repo = repo
		if err := a.scan(ctx, m, search, user); err != nil {
			return nil, err
		}
	}
	if walks {
		err = newWalk(a, m, model, user).run(ctx, drafts)
	} else {
		err = a.addChosen(ctx, m, model, search.Top, user)
	}
	if err != nil {
		return nil, err
	}
	m.showOutcome(user.Out, a.Suite, !search.Since.IsZero() || len(search.Paths) > 0)
	return m, nil
}

func (a Adder) scan(ctx context.Context, m *Mined, search Search, user Dialogue) error {
	known, err := KnownFixes(a.Suite)
	if err != nil {
		return err
	}
	// More than the top are wanted, as some may turn out to make no fixture.
	scan := rank.Scan{Revisions: search.Revisions, Since: search.Since, Paths: search.Paths,
		Want: listed + min(search.Top, math.MaxInt32/2), Skip: known, Progress: user.progress}
	best, read, err := scan.Run(ctx, m.repo)
	user.endProgress()
	m.Scanned, m.Candidates = read, append(m.Candidates, best...)
	return err
}

// addChosen adds the top candidates or, if top is 0, those that standard input names.
func (a Adder) addChosen(ctx context.Context, m *Mined, model *draft.Describer, top int, user Dialogue) (err error) {
	chosen := m.Candidates
	if top == 0 {
		m.showCandidates(user.Out)
		chosen, err = user.choose(ctx, m.Candidates)
		if err != nil {
			return err
		}
		top = len(chosen)
	}
	for _, c := range chosen {
		if len(m.Added) == top {
			break
		}
		user.working(c.Hash)
		r, err := a.prepare(ctx, m, model, c.Hash)
		user.endProgress()
		if err != nil {
			return err
		}
		if r == nil {
			continue
		}
		added, err := a.write(ctx, addedFrom(r))
		if err != nil {
			return err
		}
		m.Added = append(m.Added, added)
		added.Show(user.Out)
		if err := user.Out.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// prepare returns a candidate's fixture, named and checked by the model if there is
// one. For a commit that makes no fixture, it notes the reason and returns nil.
func (a Adder) prepare(ctx context.Context, m *Mined, model *draft.Describer, hash string) (*carve.Result, error) {
	r, err := carve.FromFix(ctx, m.repo, hash, a.Options)
	if err != nil {
		reason := err.Error()
		if short := hash[:10]; !strings.HasPrefix(reason, short) {
			reason = short + ": " + reason
		}
		m.Skipped = append(m.Skipped, reason)
		return nil, ctx.Err()
	}
	if err := a.name(r.Draft); err != nil {
		return nil, err
	}
	return a.checkFix(ctx, m.repo, model, r)
}
