package edits

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// FromBaseline rebuilds the reviewer that a baseline stored.
func FromBaseline(ctx context.Context, cur Current, stored *snapshot.Snapshot) *Old {
	old := &Old{Name: "the baseline", Settings: stored.Settings, prompt: stored.Prompt, userPrompt: stored.UserPrompt, files: map[string]mirror.File{}}
	if stored.EnvDigest != cur.Snapshot.EnvDigest || !slices.Equal(stored.Env, cur.Snapshot.Env) {
		old.untried = append(old.untried, "env changed, and cannot be tried since its values are not stored; --against with a revision tries what "+config.FileName+" said then")
	}
	repo := sync.OnceValues(func() (*git.Repo, error) { return git.Open(ctx, cur.Suite.Dir, cur.Suite.Env) })
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(stored.Files)) {
		id := stored.Files[name]
		isPrompt := name == mirror.FileName(cur.Suite.Dir, stored.Settings.Prompt) || name == mirror.FileName(cur.Suite.Dir, stored.Settings.UserPrompt)
		if isPrompt || id == currentID(cur, name) {
			continue
		}
		text, ok := snapshot.Kept(cur.Suite.Dir, id)
		if !ok {
			if r, err := repo(); err == nil {
				text, ok = blob(ctx, r, id)
			}
		}
		if ok {
			old.files[name] = mirror.File{Text: text}
		} else {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		old.untried = append(old.untried, fmt.Sprintf("%s changed, but neither git nor .reviewtest has the baseline's version; "+
			"fetch the history that holds it (in CI, a full clone), or name a good revision with --against; and commit watched files with each baseline", plain.List(missing, 5)))
	}
	// A file that the old settings would not have watched may be as it always was.
	for _, name := range watchedToday(cur.Suite.Dir, stored.Settings) {
		if stored.Files[name] == "" {
			old.files[name] = mirror.File{Absent: true}
		}
	}
	return old
}

func currentID(cur Current, name string) string {
	if id, watched := cur.Snapshot.Files[name]; watched {
		return id
	}
	data, err := os.ReadFile(config.Path(cur.Suite.Dir, name))
	if err != nil {
		return ""
	}
	return snapshot.BlobID(string(data))
}

// watchedToday returns the files of today that old settings name.
func watchedToday(dir string, r config.Reviewer) (names []string) {
	patterns := r.Watch
	// One at a time, since a pattern that no longer matches is an error.
	for i := range len(patterns) + 1 {
		r.Watch = patterns[i:min(i+1, len(patterns))]
		found, _ := snapshot.Watched(dir, &r)
		names = append(names, found...)
	}
	return names
}

// blob returns the content of an object, if git has it and it is not too large.
func blob(ctx context.Context, repo *git.Repo, id string) (string, bool) {
	size, err := repo.Output(ctx, "cat-file", "-s", "--end-of-options", id)
	if n, _ := strconv.Atoi(strings.TrimSpace(size)); err != nil || n > maxFile {
		return "", false
	}
	text, err := repo.Output(ctx, "cat-file", "blob", id)
	return text, err == nil
}
