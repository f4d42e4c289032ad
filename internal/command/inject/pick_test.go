package inject

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git"
)

// pick takes n from 30 commits in 10 files. Each has a place of a common kind, and
// the first two also have one of a rare kind.
func pick(t *testing.T, seed int64, n int) *usage {
	t.Helper()
	var candidates []*candidate
	for i := range 30 {
		c := &commit{Commit: &git.Commit{Hash: fmt.Sprint(i)}}
		var f file
		f.NewPath = fmt.Sprint("file", i%10)
		candidates = append(candidates, &candidate{commit: c, file: f, kind: "common", id: fmt.Sprint("common", i)})
		if i < 2 {
			candidates = append(candidates, &candidate{commit: c, file: f, kind: "rare", id: fmt.Sprint("rare", i)})
		}
	}
	p := &picker{seed: seed, used: readUsage(t.TempDir())}
	p.fill(candidates)
	for range n {
		if k := p.next(); k != nil {
			p.used.add(k.commit.Hash, k.kind, k.id, k.file.NewPath)
		}
	}
	return p.used
}

func TestPicksSpread(t *testing.T) {
	used := pick(t, 1, 10)
	if len(used.commits) != 10 || len(used.files) != 10 || used.kinds["rare"] == 0 {
		t.Errorf("10 picks have %d commits, %d files and the kinds %v", len(used.commits), len(used.files), used.kinds)
	}
	if all := pick(t, 1, 100); len(all.ids) != 30 {
		t.Errorf("30 commits give %d defects", len(all.ids))
	}
}

func TestSeedDecides(t *testing.T) {
	ids := func(seed int64) []string { return slices.Sorted(maps.Keys(pick(t, seed, 10).ids)) }
	first, again, other := ids(1), ids(1), ids(2)
	if !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Errorf("seed 1 gives %v, then %v, and seed 2 gives %v", first, again, other)
	}
}
