package mirror

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Redirect returns settings and an environment that lead a program to the copy
// where the given ones would lead it to the user's files.
func (m *Mirror) Redirect(r config.Reviewer, env environ.Env) (*config.Reviewer, environ.Env) {
	if m.trees == nil {
		return &r, env
	}
	// Any other path, such as that of a log, is left to mean what it says.
	leads := maps.Clone(m.pinned)
	for path := range m.pinned {
		for dir := filepath.Dir(path); m.inTree(dir) && !leads[dir]; dir = filepath.Dir(dir) {
			leads[dir] = true
		}
	}
	redirect := func(text string) string { return m.redirect(text, leads, 0) }

	for _, c := range []*config.Command{&r.Command, &r.GitHubBot} {
		c.Shell, c.Args = redirect(c.Shell), slices.Clone(c.Args)
		for i, arg := range c.Args {
			c.Args[i] = redirect(arg)
		}
	}
	env = slices.Clone(env)
	for i, pair := range env {
		if name, value, ok := strings.Cut(pair, "="); ok {
			env[i] = name + "=" + redirect(value)
		}
	}
	// Python and uv would write into the user's virtual environment, which is linked.
	env = append(env, "PYTHONDONTWRITEBYTECODE=1", "UV_NO_SYNC=1")
	r.Env = maps.Clone(r.Env)
	for name, value := range r.Env {
		r.Env[name] = redirect(value)
	}
	// An editable install leads to the user's source, unless PYTHONPATH comes first.
	if roots := m.importRoots(); len(roots) > 0 {
		extend := func(list string) string {
			return strings.Join(append(filepath.SplitList(list), roots...), string(os.PathListSeparator))
		}
		if list, set := r.Env["PYTHONPATH"]; set {
			r.Env["PYTHONPATH"] = extend(list)
		} else {
			env = append(env, "PYTHONPATH="+extend(env.Get("PYTHONPATH")))
		}
	}
	return &r, env
}

// separators cut text into ever smaller pieces that might be paths.
var separators = []string{`"'`, "=,;&|<>()" + string(os.PathListSeparator), " \t\n"}

func (m *Mirror) redirect(text string, leads map[string]bool, level int) string {
	if path := filepath.Clean(text); filepath.IsAbs(text) && (leads[path] || m.isProgram(path)) {
		return m.at(text) + text[len(strings.TrimRight(text, `/\`)):]
	}
	if level == len(separators) {
		return text
	}
	var b strings.Builder
	for {
		i := strings.IndexAny(text, separators[level])
		if i < 0 {
			return b.String() + m.redirect(text, leads, level+1)
		}
		b.WriteString(m.redirect(text[:i], leads, level+1) + text[i:i+1])
		text = text[i+1:]
	}
}

// isProgram reports whether path is one of the project's, which may find the
// pinned files beside itself.
func (m *Mirror) isProgram(path string) bool {
	if !m.inTree(path) {
		return false
	}
	info, err := os.Stat(m.at(path))
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || lang.IsScript(path))
}

// importRoots returns the copy's folders from which Python would import the
// packages that hold pinned files.
func (m *Mirror) importRoots() []string {
	roots := map[string]bool{}
	for path := range m.pinned {
		root := ""
		for dir := filepath.Dir(path); m.inTree(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, "__init__.py")); err == nil {
				root = filepath.Dir(dir)
			} else if root == "" && filepath.Base(dir) == "src" {
				root = dir
			}
		}
		if root != "" {
			roots[m.at(root)] = true
		}
	}
	return slices.Sorted(maps.Keys(roots))
}
