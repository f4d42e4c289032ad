package snapshot

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// This file finds the files that a reviewer's settings lead to, beside those under watch.

// A named folder or file beyond these limits is the reviewer's data, not its configuration.
const (
	maxNamedFiles = 200
	maxNamedSize  = 4 << 20
)

var suitePrefix = regexp.MustCompile(
	`(\$(REVIEWTEST_SUITE|PWD)|\$\{(REVIEWTEST_SUITE|PWD)\}|%REVIEWTEST_SUITE%)([/\\]|$)`)

// fromSuite writes a path that starts at the suite's folder as a relative one.
func fromSuite(name string) string { return suitePrefix.ReplaceAllString(name, "./") }

// isPortable reports whether a name is that of a file of the project, which every
// machine has: a path from the suite's folder, to something that is not installed there.
func isPortable(name string) bool {
	return name != "" && !filepath.IsAbs(name) &&
		!slices.ContainsFunc(strings.Split(filepath.ToSlash(name), "/"), isGenerated)
}

// programNames returns all that may be the path of a program of r.
func programNames(r *config.Reviewer) []string {
	words := Words(r)
	return fromFolders(words, slices.Concat(words, moduleFiles(r, ".", "src")))
}

// scripts returns the programs that r names by a portable path.
func scripts(dir string, r *config.Reviewer) (files []string) {
	for i, name := range programNames(r) {
		name = fromSuite(name)
		path, run := config.Path(dir, name), i == 0 && strings.HasPrefix(name, "./")
		if isPortable(name) && (isScript(path) || run && isBinary(path)) {
			files = append(files, path)
		}
	}
	return files
}

// inputNames returns all that r's command line and env may name as a file or folder to
// read. The names need not exist.
func inputNames(r *config.Reviewer) []string {
	words := split(r)
	for _, name := range slices.Sorted(maps.Keys(r.Env)) {
		if value := r.Env[name]; isPortable(value) && !slices.Contains(places, name) {
			words = append(words, word{value, outputName.MatchString(name) || outputName.MatchString(value)})
		}
	}
	texts := Words(r)
	skipped := slices.Concat(after(texts, "cd"), after(texts, "-m"))
	for _, w := range words {
		if w.output {
			skipped = append(skipped, w.text)
		}
	}
	var names []string
	for _, w := range words {
		// In a workspace, a relative path is one of the reviewed repository.
		inWorkspace := r.Workspace && !filepath.IsAbs(w.text) && !strings.ContainsAny(w.text, "$%~")
		if !inWorkspace && !slices.Contains(skipped, w.text) {
			names = append(names, fromSuite(strings.TrimPrefix(w.text, "@"))) // as curl names a file
		}
	}
	return fromFolders(texts, names)
}

// inputs returns the files that a name from inputNames stands for. An empty file is
// left out, since it is most often a log that has not been written yet.
func inputs(dir, name string) []string {
	path := config.Path(dir, name)
	info, err := os.Stat(path)
	if err != nil || isScript(path) || isBinary(path) {
		return nil
	}
	files := []string{path}
	if info.IsDir() {
		// A folder around the suite, or outside the project, is a place to work in.
		clean := filepath.ToSlash(filepath.Clean(name))
		if strings.Trim(clean, "./") == "" || !isPortable(name) || exists(filepath.Join(path, config.FileName)) ||
			isOwnFolder(clean) {
			return nil
		}
		files, _ = expand(dir, name) // what cannot be read cannot be seen to change
	}
	if len(files) > maxNamedFiles {
		return nil
	}
	return slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Stat(file)
		return err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxNamedSize ||
			outputName.MatchString(filepath.Base(file))
	})
}

// found returns the portable files that r's settings lead to, beside its scripts: what
// the command line and env name, and the Python modules that it imports. The outputs are
// left out, and so are files of keys, which each machine has its own of.
func found(dir string, r *config.Reviewer, outputs []string) []string {
	var files []string
	for _, name := range inputNames(r) {
		if isPortable(name) && !slices.Contains(outputs, name) {
			files = append(files, inputs(dir, name)...)
		}
	}
	own := scripts(dir, r)
	files = append(files, modules(r, own, portableRoots(dir, r))...)
	files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(own, file) })
	return slices.DeleteFunc(relative(dir, files), NamedLikeSecret)
}

// locate expands the variables in a name as the shell would.
func locate(name string, env environ.Env) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = "${HOME}/" + rest
	}
	return variable.ReplaceAllStringFunc(name, func(ref string) string { return env.Get(strings.Trim(ref, "${}%")) })
}

// localFiles returns a hash of each file that r leads to on this machine, less the
// portable ones: installed programs, files of keys, and whatever it reaches through a
// variable or an absolute path. Env is the one that r's program gets.
func localFiles(dir string, r *config.Reviewer, env environ.Env, s *Snapshot) Local {
	names := append(programNames(r), r.Interpreter)
	// Only the folders that r itself adds to PATH are searched.
	for _, folder := range filepath.SplitList(strings.ReplaceAll(r.Env["PATH"], "${PATH}", "")) {
		for _, word := range Words(r) {
			names = append(names, filepath.Join(locate(folder, env), word))
		}
	}
	var files, roots []string
	for _, name := range names {
		if path := config.Path(dir, locate(name, env)); isScript(path) || isBinary(path) {
			files = append(files, path)
		}
	}
	for _, root := range filepath.SplitList(env.Get("PYTHONPATH")) {
		roots = append(roots, config.Path(dir, root))
	}
	for _, root := range fromFolders(Words(r), []string{".", "src"}) {
		roots = append(roots, config.Path(dir, locate(root, env)))
	}
	files = append(files, modules(r, files, roots)...)
	for _, name := range inputNames(r) {
		if located := locate(name, env); located != "" && !slices.Contains(s.Outputs, name) {
			files = append(files, inputs(dir, located)...)
		}
	}

	// A copy of the suite is elsewhere, so nothing here may say where a file is.
	ids := map[string][]string{}
	for _, file := range files {
		if s.Files[relative(dir, []string{file})[0]] == "" && s.Files[relative(s.suite, []string{file})[0]] == "" {
			id, _ := blobID(file) // what cannot be read cannot be seen to change
			ids[filepath.Base(file)] = append(ids[filepath.Base(file)], id)
		}
	}
	local := Local{}
	for name, list := range ids {
		slices.Sort(list)
		local[name] = digest(slices.Compact(list))
	}
	return local
}

// NamedLikeSecret reports whether a file's name says that it holds keys.
func NamedLikeSecret(name string) bool {
	base := strings.ToLower(path.Base(name))
	switch ext := path.Ext(base); {
	case strings.HasPrefix(base, ".env"), strings.HasPrefix(base, "id_") && !lang.IsScript(base),
		slices.Contains([]string{".env", ".pem", ".key", ".netrc", ".npmrc", ".pypirc", ".tfvars"}, ext):
		return true
	case ext == ".md" || lang.IsScript(base):
		return false // auth.py is code, and secrets.md a prompt about them
	}
	return redact.IsSecret(base) || slices.Contains(strings.Split(path.Dir(name), "/"), "secrets")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isScript(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	return lang.IsScript(path) || textfile.Head(path, 2) == "#!"
}

// isBinary does not go by the mode alone, since on some mounts every file is
// executable.
func isBinary(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	ext := filepath.Ext(path)
	return ext == ".exe" || ext == ".jar" || ext == "" && info.Mode()&0o111 != 0
}
