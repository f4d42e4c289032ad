package edits

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// FromBaseline rebuilds the reviewer that a baseline stored.
func FromBaseline(ctx context.Context, cur Current, stored *snapshot.Snapshot) *Old {
	old := &Old{
		Name: "the baseline", Settings: stored.Settings,
		prompt: stored.Prompt, userPrompt: stored.UserPrompt, files: map[string]mirror.File{},
	}
	old.Settings.Price = stored.Price
	if snapshot.VariableChanges(stored, cur.Snapshot) != nil {
		old.untried = append(old.untried, "env changed, and cannot be tried since its values are not stored; "+
			"--against with a revision tries what "+config.FileName+" said then")
	}
	blobs := newBlobs(ctx, cur.Suite)
	prompt := mirror.FileName(cur.Suite.Dir, stored.Settings.Prompt)
	userPrompt := mirror.FileName(cur.Suite.Dir, stored.Settings.UserPrompt)
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(stored.Files)) {
		id := stored.Files[name]
		if name == prompt || name == userPrompt || id == currentID(cur, name) {
			continue
		}
		if text, ok := blobs.text(name, id); ok {
			old.files[name] = mirror.File{Text: text}
		} else {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		old.untried = append(old.untried, plain.List(missing, 5)+
			" changed, but neither git nor .reviewtest has the baseline's version; "+
			"fetch the history that holds it (in CI, a full clone), or name a good revision with --against; "+
			"and commit watched files with each baseline")
	}
	// A file that the old settings would not have watched may be as it always was.
	for _, name := range stored.FilesToday(cur.Suite.Dir) {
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
