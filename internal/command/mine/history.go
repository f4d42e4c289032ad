package mine

import (
	"context"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// Mined tells of a search of a history. It is the JSON of mine.
type Mined struct {
	Scanned    int              `json:"scanned"`
	Candidates []rank.Candidate `json:"candidates"`
	Added      []*Added         `json:"added"`
	// Skipped has the reason for each chosen candidate that made no fixture.
	Skipped []string `json:"skipped"`

	repo *git.Repo
}

// listed is how many candidates the user is given to choose from.
const listed = 20

// Mine ranks the fixes among the revisions, less those that the suite has a
// fixture of, and adds the top ones. If top is 0, the user chooses.
func (a Adder) Mine(ctx context.Context, revisions []string, top int, user Dialogue) (*Mined, error) {
	repo, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	// More than top are wanted, as some may turn out to make no fixture.
	scan := rank.Scan{Revisions: revisions, Want: listed + min(top, math.MaxInt32/2), Skip: a.knownFixes(),
		Progress: user.progress}
	best, read, err := scan.Run(ctx, repo)
	user.endProgress()
	if err != nil {
		return nil, err
	}
	m := &Mined{Scanned: read, Candidates: append([]rank.Candidate{}, best...), Added: []*Added{}, Skipped: []string{},
		repo: repo}
	chosen := best
	if top == 0 {
		m.showCandidates(user.Out)
		chosen, err = user.choose(ctx, best)
		if err != nil {
			return nil, err
		}
		top = len(chosen)
	}
	for _, c := range chosen {
		if len(m.Added) == top {
			break
		}
		if err := a.addFix(ctx, m, c.Hash, user.Out); err != nil {
			return nil, err
		}
	}
	m.showOutcome(user.Out)
	return m, nil
}

// addFix passes over a commit that makes no fixture, but not a failure to write.
func (a Adder) addFix(ctx context.Context, m *Mined, hash string, out *console.Console) error {
	r, err := carve.FromFix(ctx, m.repo, hash, a.Options)
	if err != nil {
		m.Skipped = append(m.Skipped, err.Error())
		return ctx.Err()
	}
	added, err := a.writeFix(ctx, r)
	if err != nil {
		return err
	}
	m.Added = append(m.Added, added)
	added.Show(out)
	return out.Flush()
}

// knownFixes returns the hashes that the comments of the suite's fixtures give
// as their fixes. What cannot be read is for lint to report.
func (a Adder) knownFixes() map[string]bool {
	known := map[string]bool{}
	_ = filepath.WalkDir(filepath.Join(a.Suite, fixture.Folder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != fixture.LabelsFile || !entry.Type().IsRegular() {
			return nil
		}
		text, _ := os.ReadFile(path)
		if _, rest, ok := strings.Cut(string(text), "# "+carve.FixLabel); ok {
			hash, _, _ := strings.Cut(rest, " ")
			known[hash] = true
		}
		return nil
	})
	return known
}
