package snapshot

import (
	"os"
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

// This file finds what a reviewer's key says that it runs. A command line also
// names logs and other output, so only files that are programs count.

var (
	quotedWord  = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"';&|()<>])+`)
	bareWord    = regexp.MustCompile("[^\\s\"'`;&|()<>=]+")
	variable    = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)\}?`)
	jobVariable = regexp.MustCompile(`(?i)^((GITHUB|GH|ACTIONS|RUNNER)_|PR_NUMBER=)`)
	unquote     = strings.NewReplacer(`"`, "", `'`, "")
)

// words returns all that may be a path or a module in r's command. Text in quotes
// is given both whole and split, since it may be a path with a space or a line for
// another shell.
func words(r *config.Reviewer) []string {
	var found []string
	for _, c := range []config.Command{r.Command, r.GitHubBot} {
		for _, word := range append(quotedWord.FindAllString(c.Shell, -1), c.Args...) {
			word = unquote.Replace(word)
			found = append(found, word)
			if parts := bareWord.FindAllString(word, -1); !slices.Equal(parts, []string{word}) {
				found = append(found, parts...)
			}
		}
	}
	return found
}

// moduleFiles returns where, below some folders, the Python modules that r names
// may be.
func moduleFiles(r *config.Reviewer, roots ...string) (names []string) {
	add := func(module string, ends ...string) {
		for _, root := range roots {
			for _, end := range ends {
				names = append(names, filepath.Join(root, strings.ReplaceAll(module, ".", "/")+end))
			}
		}
	}
	if module, _, ok := strings.Cut(r.Python, ":"); ok {
		add(module, ".py", "/__init__.py")
	}
	all := words(r)
	for i := 1; i < len(all); i++ {
		if all[i-1] == "-m" {
			add(all[i], ".py", "/__main__.py")
		}
	}
	return names
}

// paths returns all that may be the path of a program of r: as it is written, and
// from each folder that the command changes to.
func paths(r *config.Reviewer) []string {
	all := words(r)
	written := append(slices.Clip(all), moduleFiles(r, ".", "src")...)
	found := slices.Clip(written)
	for i := 1; i < len(all); i++ {
		if all[i-1] == "cd" {
			for _, name := range written {
				found = append(found, all[i]+"/"+name)
			}
		}
	}
	return found
}

// scripts returns the programs that r names by a path from the suite's folder,
// less those that are installed there.
func scripts(dir string, r *config.Reviewer) (files []string) {
	fromSuite := strings.NewReplacer("$REVIEWTEST_SUITE/", "./", "${REVIEWTEST_SUITE}/", "./", "$PWD/", "./", "${PWD}/",
		"./")
	for i, name := range paths(r) {
		name = fromSuite.Replace(name)
		installed := slices.ContainsFunc(strings.Split(filepath.ToSlash(name), "/"), isGenerated)
		path, run := config.Path(dir, name), i == 0 && strings.HasPrefix(name, "./")
		if !filepath.IsAbs(name) && !installed && (isScript(path) || run && isBinary(path)) {
			files = append(files, path)
		}
	}
	return files
}

// places are the variables that say where things are on one machine.
var places = []string{
	"HOME", "USERPROFILE", "PWD", "TMPDIR", "PATH", "PYTHONPATH", "NODE_PATH", "VIRTUAL_ENV",
	"GITHUB_WORKSPACE", "RUNNER_TEMP", "CI_PROJECT_DIR",
}

// inherited returns the part of env that can reach r, with the suite's folder as
// the current one. A GitHub bot sees the stand-in's job, never the real one.
func inherited(r *config.Reviewer, env environ.Env) environ.Env {
	env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		return r.Kind() == config.KindGitHubBot && jobVariable.MatchString(pair)
	})
	return append(env, "REVIEWTEST_SUITE=.")
}

// local returns what r's settings name that differs from one machine to the next:
// the values of variables, and the content of programs, wherever they are.
func local(dir string, r *config.Reviewer, env environ.Env) map[string]string {
	found := map[string]string{}
	for _, value := range r.Env {
		for _, name := range environ.References(value) {
			if slices.Contains(places, name) {
				found["${"+name+"}"] = env.Get(name)
			}
		}
	}
	// Only the folders that r itself adds to PATH are searched.
	added := slices.Concat(env, environ.Env{"PATH="}).Expand(r.Env["PATH"])
	env = append(env.With(r.Env), "PWD=.")
	expand := func(ref string) string {
		name := variable.FindStringSubmatch(ref)[1]
		if !redact.IsSecret(name) {
			found["$"+name] = env.Get(name)
		}
		return env.Get(name)
	}
	names := slices.Concat(paths(r), []string{r.Interpreter},
		moduleFiles(r, filepath.SplitList(env.Get("PYTHONPATH"))...))
	written := words(r)
	for _, folder := range filepath.SplitList(added) {
		for _, word := range written {
			names = append(names, filepath.Join(folder, word))
		}
	}
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			name = "${HOME}/" + rest
		}
		name = variable.ReplaceAllStringFunc(name, expand)
		if path := config.Path(dir, name); isScript(path) || isBinary(path) {
			found[name], _ = blobID(path) // what cannot be read cannot be seen to change
		}
	}
	return found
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
