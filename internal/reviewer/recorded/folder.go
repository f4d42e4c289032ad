package recorded

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A folder is the listing of one directory.
type folder struct {
	files      []file // in natural order
	byStem     map[string][]file
	subfolders map[string]bool
	err        error
}

type file struct {
	stem string // the name without its last extension
	path string // with links resolved
}

func readFolder(dir string) folder {
	dir, err := textfile.RealPath(dir)
	if err != nil {
		return folder{err: err}
	}
	entries, err := os.ReadDir(dir)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	f := folder{byStem: map[string][]file{}, subfolders: map[string]bool{}, err: err}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") {
			continue
		}
		switch path, mode := follow(filepath.Join(dir, name), entry.Type()); {
		case mode.IsDir():
			f.subfolders[name] = true
		case mode.IsRegular():
			answer := file{stem: strings.TrimSuffix(name, filepath.Ext(name)), path: path}
			f.files = append(f.files, answer)
			f.byStem[answer.stem] = append(f.byStem[answer.stem], answer)
		}
	}
	return f
}

// follow returns what a link leads to. Anything else, a broken link included,
// is returned as it is.
func follow(path string, mode fs.FileMode) (string, fs.FileMode) {
	if mode&fs.ModeSymlink == 0 {
		return path, mode
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path, mode
	}
	info, err := os.Stat(target)
	if err != nil {
		return path, mode
	}
	return target, info.Mode()
}

// compareNatural orders names with runs of digits as numbers: 2 before 10.
func compareNatural(a, b string) int {
	for a != "" && b != "" {
		m, n := digits(a), digits(b)
		order := cmp.Compare(a[0], b[0])
		if m > 0 && n > 0 {
			x, y := strings.TrimLeft(a[:m], "0"), strings.TrimLeft(b[:n], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		}
		if order != 0 {
			return order
		}
		a, b = a[max(m, 1):], b[max(n, 1):]
	}
	return cmp.Compare(len(a), len(b))
}

// digits counts the digits that s starts with.
func digits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
