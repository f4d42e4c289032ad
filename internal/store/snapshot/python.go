package snapshot

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// This file follows a Python reviewer's imports through its source. Asking Python would
// run the reviewer's code, and need its packages on a machine that only merges shards.

const maxModules = 2000

var (
	importLine = regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]*)?import\b[ \t]*` +
		`(\((?:#.*|[^)])*\)|(?:\\\r?\n|[^\n;#])+)`)
	importedName  = regexp.MustCompile(`#.*|\bas\s+\w+|([\w.]+)`)
	dynamicImport = regexp.MustCompile(`\b(import_module|__import__)\(`)
)

// moduleFiles returns where, below some folders, the Python modules that r names may be.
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
	for _, module := range after(Words(r), "-m") {
		add(module, ".py", "/__main__.py")
	}
	return names
}

// portableRoots returns the project's folders that Python may import from. The
// repository's own come last, and stand for an editable install.
func portableRoots(dir string, r *config.Reviewer) (roots []string) {
	names := fromFolders(Words(r), []string{".", "src"})
	for _, name := range slices.Concat(names, strings.Split(r.Env["PYTHONPATH"], string(os.PathListSeparator))) {
		name = fromSuite(name)
		if isPortable(name) {
			roots = append(roots, config.Path(dir, name))
		}
	}
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if exists(filepath.Join(top, ".git")) {
			return append(roots, top, filepath.Join(top, "src"))
		}
	}
	return roots
}

// An importer collects modules. Its paths are absolute.
type importer struct {
	roots []string
	files []string
}

// modules returns the Python files below the roots that r's module or programs lead to.
func modules(r *config.Reviewer, programs, roots []string) []string {
	im := &importer{roots: slices.Clone(roots)}
	for _, file := range programs {
		if first, _, _ := strings.Cut(textfile.Head(file, 100), "\n"); filepath.Ext(file) == ".py" ||
			strings.HasPrefix(first, "#!") && strings.Contains(first, "python") {
			im.add(file)
			im.roots = append(im.roots, filepath.Dir(file))
		}
	}
	if module, _, ok := strings.Cut(r.Python, ":"); ok {
		im.load(im.roots, module)
	}
	for _, module := range after(Words(r), "-m") {
		im.load(im.roots, module+".__main__")
	}
	for i := 0; i < len(im.files) && i < maxModules; i++ {
		im.follow(im.files[i])
	}
	return im.files
}

func (im *importer) add(file string) {
	if isScript(file) && !slices.Contains(im.files, file) {
		im.files = append(im.files, file)
	}
}

// load adds a module and the packages around it, from every root that has them. The last
// part of the name may as well be a function.
func (im *importer) load(roots []string, module string) {
	for _, path := range roots {
		for part := range strings.SplitSeq(module, ".") {
			path = filepath.Join(path, part)
			if part != "" {
				im.add(path + ".py")
			}
			im.add(filepath.Join(path, "__init__.py"))
		}
	}
}

// importLines returns the lines that may import, with those that continue them. The patterns
// are too slow for the whole of a large package.
func importLines(source string) string {
	var kept strings.Builder
	inBrackets, continued := false, false
	for line := range strings.Lines(source) {
		if !inBrackets && !continued && !strings.Contains(line, "import") {
			continue
		}
		kept.WriteString(line)
		code, _, _ := strings.Cut(line, "#")
		inBrackets = (inBrackets || strings.Contains(code, "(")) && !strings.Contains(code, ")")
		continued = strings.HasSuffix(strings.TrimSpace(code), `\`)
	}
	return kept.String()
}

// follow adds what a file imports.
func (im *importer) follow(file string) {
	source, _ := textfile.Read(file, maxNamedSize) // what cannot be read imports nothing
	source = importLines(source)
	for _, m := range importLine.FindAllStringSubmatch(source, -1) {
		from, roots := strings.TrimLeft(m[1], "."), im.roots
		if dots := len(m[1]) - len(from); dots > 0 {
			roots = []string{filepath.Join(file, strings.Repeat("../", dots))}
		}
		if m[1] != "" {
			im.load(roots, from)
			from += "."
		}
		for _, name := range importedName.FindAllStringSubmatch(m[2], -1) {
			if name[1] != "" {
				im.load(roots, from+name[1])
			}
		}
	}
	// A package that imports by a computed name may import any of its modules.
	if folder := filepath.Dir(file); dynamicImport.MatchString(source) && exists(filepath.Join(folder, "__init__.py")) {
		all, _ := expand(folder, "**/*.py") // the pattern is sound
		for _, module := range all {
			im.add(module)
		}
	}
}
