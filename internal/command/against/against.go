// Package against finds what a change did to the suite that judges it: whether
// it replaced the baseline, loosened the settings or weakened the labels. Each can
// turn a red run green, and each can be right, so it only reports.
package against

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/suite"
)

// maxFile is the size in bytes of the largest file that is read from git.
const maxFile = 256 << 20

// With returns the report that run makes, with Against set unless rev is "". It
// compares first, so that nothing is spent after a mistake in rev.
func With(
	ctx context.Context, s *suite.Suite, rev string, measure func() (*report.Report, error),
) (*report.Report, error) {
	if rev == "" {
		return measure()
	}
	a, err := against(ctx, s, rev)
	if err != nil {
		return nil, err
	}
	r, err := measure()
	if err == nil {
		r.Against = a
	}
	return r, err
}

// against compares the suite as it is on disk with what it was at the merge base
// of HEAD and rev.
//
// Its error is one of usage. What the clone is to blame for, such as too short a
// history, is in the result's Unchecked, since it is no reason not to run.
func against(ctx context.Context, s *suite.Suite, rev string) (*report.Against, error) {
	repo, err := git.Open(ctx, s.Dir, s.Env)
	if err != nil {
		return nil, fmt.Errorf("--against: %w", err)
	}
	a := &report.Against{Rev: rev, Edits: []report.Edit{}}
	a.MergeBase, err = mergeBase(ctx, repo, rev)
	switch {
	case (errors.Is(err, git.ErrUnknown) || err == nil && a.MergeBase == "") && repo.Shallow():
		a.Unchecked = fmt.Sprintf("this clone is too shallow to hold the merge base of HEAD and %s; "+
			"fetch more history, such as with fetch-depth: 0", rev)
	case err != nil:
		return nil, fmt.Errorf("--against: %w", err)
	case a.MergeBase == "":
		return nil, fmt.Errorf("--against: %s and HEAD have no commit in common; "+
			"name the branch that this change is to go into", rev)
	default:
		edits, err := compare(ctx, s, repo, a.MergeBase)
		if err != nil {
			a.Unchecked = s.Secrets.Text(err.Error())
		}
		for _, e := range edits {
			e.Summary = s.Secrets.Text(e.Summary)
			a.Edits = append(a.Edits, e)
		}
	}
	return a, ctx.Err()
}

func mergeBase(ctx context.Context, repo *git.Repo, rev string) (string, error) {
	other, err := repo.Commit(ctx, rev)
	if err != nil {
		return "", err
	}
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return "", err
	}
	if head.Cut {
		// Git no longer follows the parents of such a commit, but it still names them.
		raw, err := repo.Output(ctx, "cat-file", "commit", head.Hash)
		if header, _, _ := strings.Cut(raw, "\n\n"); err == nil && strings.Contains(header, "\nparent "+other.Hash) {
			return other.Hash, nil
		}
	}
	return repo.MergeBase(ctx, head.Hash, other.Hash)
}

// A comparison is a suite beside the part of its past that differs. All paths are
// slash-separated, from the suite's folder.
type comparison struct {
	suite *suite.Suite
	// past is a folder with the old versions of the changed files, and the
	// baselines' configurations.
	past string
	// changed lists, sorted, the files that were added, removed or edited.
	changed []string
	edits   []report.Edit
}

func compare(ctx context.Context, s *suite.Suite, repo *git.Repo, commit string) ([]report.Edit, error) {
	past, err := os.MkdirTemp("", "reviewtest-against-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(past)
	c := &comparison{suite: s, past: past}
	if err := c.extract(ctx, repo, commit); err != nil {
		return nil, err
	}
	if err := c.baselines(); err != nil {
		return nil, err
	}
	c.fixtures(c.settings())
	return c.edits, nil
}

// extract fills past, and sets changed.
func (c *comparison) extract(ctx context.Context, repo *git.Repo, commit string) error {
	prefix, err := repo.Prefix(c.suite.Dir)
	if err != nil {
		return err
	}
	parts := []string{prefix + config.FileName, prefix + fixture.Folder, prefix + baseline.Folder}
	touched, err := repo.Touched(ctx, commit, parts...)
	if err != nil || len(touched) == 0 {
		return err
	}
	tree, err := repo.Tree(ctx, commit, parts...)
	if err != nil {
		return err
	}
	changed := map[string]bool{}
	for _, file := range touched {
		changed[strings.TrimPrefix(file, prefix)] = true
	}
	var files, ids []string
	for file, id := range tree {
		file = strings.TrimPrefix(file, prefix)
		if _, part, _ := inBaseline(file); filepath.IsLocal(file) && (changed[file] || part == "configs") {
			files, ids = append(files, file), append(ids, id)
		}
	}
	err = repo.Blobs(ctx, ids, maxFile, func(i int, old []byte) error {
		if now, err := os.ReadFile(config.Path(c.suite.Dir, files[i])); err == nil && sameText(old, now) {
			delete(changed, files[i])
		}
		target := config.Path(c.past, files[i])
		return errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), os.WriteFile(target, old, 0o600))
	})
	c.changed = slices.Sorted(maps.Keys(changed))
	return err
}

// sameText disregards the line endings that a checkout may have converted.
func sameText(a, b []byte) bool {
	crlf, lf := []byte("\r\n"), []byte("\n")
	return bytes.Equal(a, b) || bytes.Equal(bytes.ReplaceAll(a, crlf, lf), bytes.ReplaceAll(b, crlf, lf))
}

// existed reports whether a changed file was there before, and exists whether it
// is there now.
func (c *comparison) existed(file string) bool { return isThere(config.Path(c.past, file)) }
func (c *comparison) exists(file string) bool  { return isThere(config.Path(c.suite.Dir, file)) }

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (c *comparison) isChanged(file string) bool {
	_, found := slices.BinarySearch(c.changed, file)
	return found
}

func (c *comparison) add(file string, line int, format string, args ...any) {
	c.edits = append(c.edits, report.Edit{File: file, Line: line, Summary: fmt.Sprintf(format, args...)})
}
