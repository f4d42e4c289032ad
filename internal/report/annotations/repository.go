package annotations

import (
	"os"
	"path/filepath"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A repository holds the real paths of a checkout and of the suite in it.
type repository struct{ root, suite string }

// repositoryOf takes for the root the outermost checkout within the workspace,
// which a workflow may have put in a folder of its own. Without a workspace it is
// the nearest checkout, and without a checkout the workspace or the current folder.
func repositoryOf(dir, workspace string) repository {
	r := repository{root: resolve(workspace), suite: resolve(dir)}
	top := r.root
	_, bounded := below(top, r.suite)
	bounded = bounded && workspace != ""
	for at := r.suite; ; at = filepath.Dir(at) {
		_, err := os.Stat(filepath.Join(at, ".git"))
		if err == nil {
			r.root = at
		}
		if bounded && at == top || !bounded && err == nil || at == filepath.Dir(at) {
			return r
		}
	}
}

// resolve returns path as far as it can be made absolute and free of links.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func below(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// locate returns the annotation's file as GitHub names it, and its line. The file is
// "" if it is none of the repository's, or has a name that is not safe to print.
func (r repository) locate(a *annotation) (file string, line int) {
	path := resolve(config.Path(r.suite, a.file))
	file, ok := below(r.root, path)
	if info, err := os.Stat(path); !ok || err != nil || info.IsDir() || plain.Text(file) != file {
		return "", 0
	}
	if a.at != nil {
		return file, yamlfile.Read(path, &fixture.Labels{}).At(a.at, "").Line
	}
	return file, max(a.line, 1)
}
