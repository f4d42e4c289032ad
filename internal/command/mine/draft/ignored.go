package draft

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Ignored returns the files that git would leave out of a commit of the suite's
// fixtures, by each fixture's folder and as paths below it. It leaves out a fixture
// whose labels are ignored too, which is not meant to be committed. Outside a work
// tree, or without git, nothing is ignored.
func Ignored(ctx context.Context, suite string, folders []string, env environ.Env) map[string][]string {
	repo, err := git.Open(ctx, suite, env)
	if err != nil {
		return nil
	}
	top := filepath.Join(suite, fixture.Folder)
	absolute, err := filepath.Abs(top)
	if err != nil {
		return nil
	}
	out, err := repo.Output(ctx, "-C", absolute, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	if err != nil {
		return nil
	}
	names := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
	ignored := map[string][]string{}
	for _, folder := range folders {
		prefix, err := filepath.Rel(top, folder)
		if err != nil || slices.Contains(names, path.Join(filepath.ToSlash(prefix), fixture.LabelsFile)) {
			continue
		}
		for _, name := range names {
			if part, ok := strings.CutPrefix(name, filepath.ToSlash(prefix)+"/"); ok && isPart(part) {
				ignored[folder] = append(ignored[folder], part)
			}
		}
	}
	return ignored
}

// isPart reports whether a fixture would differ without a file of its folder.
func isPart(name string) bool {
	if strings.HasPrefix(name, fixture.BaseFolder+"/") {
		return !strings.Contains(name, "/__pycache__/") && path.Base(name) != ".DS_Store"
	}
	return name == fixture.PatchFile || name == fixture.FixFile
}

// IgnoredNote tells of the files of one fixture that Ignored returned.
func IgnoredNote(folder string, files []string) string {
	return fmt.Sprintf("git ignores %s, so a fresh clone would have a different fixture; run git add --force %s",
		plain.List(files, 3), plain.Shell(folder))
}
