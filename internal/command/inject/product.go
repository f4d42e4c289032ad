package inject

import (
	"path"
	"regexp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

var (
	// sideFolder matches a folder that shows, measures or tests a product.
	sideFolder = regexp.MustCompile(`(?:^|/)_?(?:examples?|samples?|demos?|sandbox|playground|docs?|docs_src|` +
		`bench(?:marks?)?|[^/]+[-_](?:examples?|tests?|benchmarks?))/`)
	// toolFolder matches only at the top, since a product may have a package of such a name.
	toolFolder = regexp.MustCompile(`^(?:bin|scripts?|tools?|hack|build|buildsrc|ci)/`)
	buildFile  = regexp.MustCompile(`^(?:setup\.py|(?:gulp|grunt|nox|fab|mage)file\.\w+|.+\.conf(?:ig)?\.[cm]?[jt]s)$`)
)

// isProduct reports whether a file is, by its path, a part of what the project
// ships. Examples and tools run on fixed input, so a defect there often does no harm.
func isProduct(name string) bool {
	dir, base := path.Split(strings.ToLower(name))
	// The folders below src name packages, such as com/example.
	outer, _, inSource := strings.Cut("/"+dir, "/src/")
	return source.LayerOf(name) != source.Tooling && !sideFolder.MatchString(outer+"/") &&
		!toolFolder.MatchString(dir) && (inSource || !buildFile.MatchString(base))
}
