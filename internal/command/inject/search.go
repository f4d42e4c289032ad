package inject

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/inject/kinds"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// A candidate is a defect that may fit into a commit. It holds no source, since a
// history has thousands of them and few are used.
type candidate struct {
	commit *commit
	file   file
	kind   string
	// index counts among the defects of that kind in that file.
	index int
	// id is the same for the same defect in the same code, in any commit.
	id string
	// large says that the commit is too large to show whole.
	large bool
}

const (
	// maxLines is the most added and removed lines that a fixture shows.
	maxLines = 400
	// maxFiles is the most files of one commit that are searched, or shown.
	maxFiles = 30
)

// A survey is what a search of some commits found.
type survey struct {
	candidates []*candidate
	commits    []*commit
}

// search finds the candidates of some kinds in commits, in the commits' order.
func search(ctx context.Context, repo *git.Repo, list []*git.Commit, wanted []kinds.Kind) (survey, error) {
	const commitsPerProcess = 50
	groups := slices.Collect(slices.Chunk(list, commitsPerProcess))
	parts := make([]survey, len(groups))
	err := parallel.Each(len(groups), min(runtime.GOMAXPROCS(0), 8), func(i int) (err error) {
		parts[i], err = searchGroup(ctx, repo, groups[i], wanted)
		return err
	})
	var whole survey
	for _, part := range parts {
		whole.candidates = append(whole.candidates, part.candidates...)
		whole.commits = append(whole.commits, part.commits...)
	}
	return whole, err
}

func searchGroup(ctx context.Context, repo *git.Repo, list []*git.Commit, wanted []kinds.Kind) (survey, error) {
	commits, err := readCommits(ctx, repo, list)
	if err != nil {
		return survey{}, err
	}
	var files []file
	for _, c := range commits {
		files = append(files, c.targets()...)
	}
	versions, err := readVersions(ctx, repo, files)
	if err != nil {
		return survey{}, err
	}
	found := survey{commits: commits}
	for _, c := range commits {
		n := len(c.targets())
		found.candidates = append(found.candidates, candidatesOf(c, versions[:n], wanted)...)
		versions = versions[n:]
	}
	return found, ctx.Err()
}

// targets returns the files in which to look for a place.
func (c *commit) targets() []file {
	unfit := func(f file) bool { return !f.isTarget() || !isProduct(f.NewPath) }
	targets := slices.DeleteFunc(slices.Clone(c.files), unfit)
	return targets[:min(len(targets), maxFiles)]
}

func candidatesOf(c *commit, versions []version, wanted []kinds.Kind) []*candidate {
	var found []*candidate
	lines := 0
	for _, v := range versions {
		change := kinds.NewChange(v.NewPath, v.before, v.after)
		if change == nil {
			continue
		}
		lines += change.Size()
		if change.Size() > maxLines {
			continue
		}
		counts := map[string]int{}
		for _, d := range change.Find(wanted) {
			id := fmt.Sprintf("%.6x", sha256.Sum256([]byte(change.Key(d))))
			found = append(found, &candidate{commit: c, file: v.file, kind: d.Kind, index: counts[d.Kind], id: id})
			counts[d.Kind]++
		}
	}
	for _, k := range found {
		k.large = lines > maxLines || len(c.files) > maxFiles
	}
	return found
}
