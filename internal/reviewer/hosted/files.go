package hosted

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/config"
)

// pathInSandbox returns where a watched file goes. A suite in a subfolder reaches the
// root of its repository through "..", so those steps are dropped.
func pathInSandbox(name string) string {
	return strings.TrimPrefix(path.Clean("/"+filepath.ToSlash(name)), "/")
}

// readFiles returns the content of the watched files, by their paths in the sandbox.
func readFiles(dir string, names []string) (map[string]string, error) {
	files, sources := map[string]string{}, map[string]string{}
	for _, name := range names {
		target := pathInSandbox(name)
		if other, taken := sources[target]; taken {
			return nil, fmt.Errorf("watch: %s and %s would both be %s in the sandbox; keep one", other, name, target)
		}
		if isCodeOwners(target) {
			return nil, fmt.Errorf("watch: %s would make GitHub notify its owners of every trial; leave it out", name)
		}
		data, err := os.ReadFile(config.Path(dir, name))
		if err != nil {
			return nil, fmt.Errorf("watch: %w", err)
		}
		files[target], sources[target] = string(data), name
	}
	return files, nil
}

func isCodeOwners(name string) bool {
	return slices.Contains([]string{"CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS"}, name)
}

// actsOnGitHub accepts the files of a fixture's base that would ask people for a review,
// or run in the sandbox.
func actsOnGitHub(name string) bool {
	return isCodeOwners(name) || strings.HasPrefix(name, ".github/workflows/")
}

// checkCodeOwners refuses a change for which the base branch would need that file.
func checkCodeOwners(patch string) error {
	for _, f := range diff.Parse(patch) {
		if isCodeOwners(f.OldPath) {
			return fmt.Errorf("the change edits %s, whose owners GitHub would notify; take that file out of it",
				f.OldPath)
		}
	}
	return nil
}
