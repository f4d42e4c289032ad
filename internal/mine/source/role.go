// Package source knows as much about source code as holds across languages:
// what a file is for, which of its text is comment, where a function ends, and
// how two versions differ once layout is set aside.
package source

import (
	"path"
	"slices"
	"strings"
)

// A Role is what a file is for.
type Role int

// The roles, from the most to the least likely to hold a defect worth finding.
const (
	Code Role = iota
	Test
	Prose
	// Generated covers lock files, vendored code and build output.
	Generated
)

// RoleOf judges a file by its path.
func RoleOf(name string) Role {
	dir, base := path.Split(name)
	ext := strings.ToLower(path.Ext(base))
	stem := strings.TrimSuffix(base, path.Ext(base))
	lower, lowerStem := strings.ToLower(base), strings.ToLower(stem)
	folders := strings.Split(strings.ToLower(dir), "/")
	in := func(names ...string) bool {
		return slices.ContainsFunc(folders, func(f string) bool { return slices.Contains(names, f) })
	}
	_, program := syntaxOf(name)
	switch {
	case in("node_modules", "vendor", "dist") || lower == "go.sum",
		endsWith(lower, ".lock", "-lock.json", "-lock.yaml", ".min.js", ".min.css", ".map", ".pb.go", "_pb2.py", ".snap", ".svg"):
		return Generated
	case in("changelog.d", "changelogs", ".changeset", "newsfragments", "news.d", "releasenotes", "release-notes"),
		slices.Contains([]string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".rdoc", ".pod", ".po", ".man", ".texi"}, ext),
		ext == ".txt" && lower != "cmakelists.txt" && !strings.Contains(strings.ToLower(name), "requirements"),
		!program && in("doc", "docs", "documentation"),
		startsWith(lowerStem, "changelog", "release-notes", "release_notes") && (!program || ext == ".yml" || ext == ".yaml"),
		!program && slices.Contains([]string{"changes", "news", "history", "readme", "authors", "thanks", "license", "todo", "version"}, lowerStem):
		return Prose
	case in("test", "tests", "__tests__", "spec", "specs", "testdata", "selftests", "unittest", "unittests", "e2e", "__mocks__", "androidtest"),
		slices.ContainsFunc(folders, func(f string) bool { return endsWith(f, ".tests", "_tests", "-tests") }),
		slices.Contains([]string{"test", "tests", "conftest"}, lowerStem), startsWith(lowerStem, "test_", "test-"),
		endsWith(lowerStem, "_test", "-test", ".test", "_tests", "_unittest", "_spec", ".spec"), endsWith(stem, "Test", "Tests", "Spec"):
		return Test
	}
	return Code
}

func startsWith(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func endsWith(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

// MaxSize is the size in bytes of the largest file that is read as source.
const MaxSize = 4 << 20

// IsBinary tells a binary file by its content, as git does.
func IsBinary(text string) bool { return strings.Contains(text[:min(len(text), 8000)], "\x00") }

// IsProgram reports whether a file is in a programming language, unlike settings
// and data.
func IsProgram(name string) bool {
	_, known := syntaxOf(name)
	return known && !endsWith(name, ".yml", ".yaml", ".toml", ".css", ".scss", ".less")
}
