package inject

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A commit is a real commit, with the code that it changed. Its tests, documents
// and generated files are left out: they cost tokens, and may tell of the defect.
type commit struct {
	*git.Commit
	files []file
	// others holds the languages of its program files that inject cannot read.
	others []lang.Language
}

// A file is one file of a commit.
type file struct {
	diff.File
	// oldBlob and newBlob are "" on a side that lacks the file.
	oldBlob, newBlob string
}

// A version is a file with its content before and after the commit.
type version struct {
	file
	before, after string
}

// readCommits returns the commits with their files.
func readCommits(ctx context.Context, repo *git.Repo, list []*git.Commit) ([]*commit, error) {
	var commits []*commit
	byHash := map[string]*commit{}
	args := []string{"log", "--no-walk=unsorted", "--root", "--raw", "-z", "-M", "--no-abbrev", "--format=%H",
		"--no-show-signature", "--no-color", "--no-notes", "--no-relative", "-O" + os.DevNull}
	for _, c := range list {
		byHash[c.Hash] = &commit{Commit: c}
		commits, args = append(commits, byHash[c.Hash]), append(args, c.Hash)
	}
	out, err := repo.Output(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var current *commit
	for fields := strings.Split(out, "\x00"); len(fields) > 1; {
		record := strings.TrimSpace(fields[0])
		if !strings.HasPrefix(record, ":") {
			current, fields = byHash[record], fields[1:]
			continue
		}
		var f file
		f, fields = readRaw(strings.Fields(record[1:]), fields[1:])
		current.add(f)
	}
	return commits, nil
}

// readRaw reads a record of git's raw format, whose paths start fields, and returns
// the fields after it.
func readRaw(record, fields []string) (file, []string) {
	oldMode, _ := strconv.ParseUint(record[0], 8, 32) // git writes both in octal
	newMode, _ := strconv.ParseUint(record[1], 8, 32)
	f := file{oldBlob: record[2], newBlob: record[3]}
	f.File = diff.File{OldPath: fields[0], NewPath: fields[0], OldMode: uint32(oldMode), NewMode: uint32(newMode)}
	switch record[4][0] {
	case 'A':
		f.OldPath, f.oldBlob = "", ""
	case 'D':
		f.NewPath, f.newBlob = "", ""
	case 'R':
		f.NewPath, fields = fields[1], fields[1:]
	}
	return f, fields[1:]
}

func (c *commit) add(f file) {
	regular := func(mode uint32) bool { return mode != diff.ModeSymlink && mode != diff.ModeSubmodule }
	language := lang.Of(f.Path())
	if !regular(f.OldMode) || !regular(f.NewMode) || source.RoleOf(f.Path()) != source.Code ||
		language == lang.Unknown {
		return
	}
	c.files = append(c.files, f)
	if language.Kind() == lang.Program && !f.isTarget() && f.NewPath != "" && f.oldBlob != f.newBlob {
		c.others = append(c.others, language)
	}
}

// isTarget reports whether the file has new content in a language that inject reads.
func (f file) isTarget() bool {
	return f.NewPath != "" && f.oldBlob != f.newBlob && slices.Contains(syntax.Languages, lang.Of(f.NewPath))
}

// readVersions returns the content of files. One that no person wrote, being
// binary, generated or huge, has neither version.
func readVersions(ctx context.Context, repo *git.Repo, files []file) ([]version, error) {
	const maxBlob, maxSource = 1 << 30, 1 << 20
	texts := map[string]string{"": ""}
	var ids []string
	for _, f := range files {
		ids = append(ids, f.oldBlob, f.newBlob)
	}
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
	err := repo.Blobs(ctx, ids, maxBlob, func(i int, content []byte) error {
		if len(content) > maxSource {
			return nil
		}
		if text := string(content); !source.IsBinary(text) && !source.IsGenerated(text) {
			texts[ids[i]] = text
		}
		return nil
	})
	versions := make([]version, len(files))
	for i, f := range files {
		before, hasBefore := texts[f.oldBlob]
		after, hasAfter := texts[f.newBlob]
		versions[i].file = f
		if hasBefore && hasAfter {
			versions[i].before, versions[i].after = before, after
		}
	}
	return versions, err
}
