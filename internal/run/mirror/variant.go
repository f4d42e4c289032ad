package mirror

import (
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
)

// A Variant is a reviewer as it is to be run from a copy.
type Variant struct {
	Settings config.Reviewer
	// Files holds those that differ from the user's, by slash-separated path from the
	// suite's folder.
	Files map[string]File
}

// IsProgram reports whether a reviewer reads its files here, and so can be shown others.
func IsProgram(r *config.Reviewer) bool {
	kinds := []string{config.KindCommand, config.KindPython, config.KindGitHubBot, config.KindHosted}
	return slices.Contains(kinds, r.Kind())
}

// FileName returns the name in Variant.Files of a path in the configuration.
func FileName(dir, path string) string {
	if abs, err := filepath.Abs(dir); err == nil && filepath.IsAbs(path) {
		if rel, err := filepath.Rel(abs, path); err == nil {
			path = rel
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
