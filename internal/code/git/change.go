package git

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// diffTree returns the arguments that compare two commits. With no from, to is
// taken to have no parent.
func diffTree(from, to string, options ...string) []string {
	args := append([]string{"diff-tree", "-r", "-M", "--root", "--no-commit-id", "--no-ext-diff", "--no-textconv"},
		options...)
	if from != "" {
		args = append(args, from)
	}
	return append(args, to, "--")
}

// Changes returns the names and modes, but not the hunks, of the files that
// differ between two commits. from is "" if to has no parent.
func (r *Repo) Changes(ctx context.Context, from, to string) ([]diff.File, error) {
	out, err := r.Output(ctx, diffTree(from, to, "--raw", "-z")...)
	if err != nil {
		return nil, err
	}
	var files []diff.File
	for fields := strings.Split(out, "\x00"); len(fields) > 2; {
		meta := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		oldMode, _ := strconv.ParseUint(meta[0], 8, 32)
		newMode, _ := strconv.ParseUint(meta[1], 8, 32)
		f := diff.File{OldPath: fields[1], NewPath: fields[1], OldMode: uint32(oldMode), NewMode: uint32(newMode)}
		fields = fields[2:]
		switch meta[4][0] {
		case 'A':
			f.OldPath = ""
		case 'D':
			f.NewPath = ""
		case 'R':
			f.NewPath, fields = fields[0], fields[1:]
		}
		files = append(files, f)
	}
	return files, nil
}

// ErrTooLarge is the error for output over the limit that the caller set.
var ErrTooLarge = errors.New("it is too large")

func (r *Repo) limited(ctx context.Context, limit int, args ...string) (string, error) {
	var out strings.Builder
	err := r.stream(ctx, "", args, func(stdout io.Reader) error {
		n, err := io.Copy(&out, io.LimitReader(stdout, int64(limit)+1))
		if n > int64(limit) {
			return ErrTooLarge
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return out.String(), nil
}

// Patch returns the diff between two commits, if it has at most limit bytes.
// from is "" if to has no parent.
func (r *Repo) Patch(ctx context.Context, from, to string, limit int) (string, error) {
	return r.limited(ctx, limit, diffTree(from, to, "--patch", "--abbrev=10")...)
}

// File returns a file's content in a commit, if it has at most limit bytes. The
// path "" is an empty file.
func (r *Repo) File(ctx context.Context, commit, path string, limit int) (string, error) {
	if path == "" {
		return "", nil
	}
	return r.limited(ctx, limit, "cat-file", "blob", commit+":"+path)
}

// Mentions reports whether a word occurs in a commit's text files.
func (r *Repo) Mentions(ctx context.Context, commit, word string) (bool, error) {
	_, err := r.Output(ctx, "grep", "--quiet", "--no-textconv", "--no-recurse-submodules", "-I", "--word-regexp",
		"--fixed-strings", "-e", word, commit, "--")
	if isNo(err) {
		return false, nil
	}
	return err == nil, err
}

// A Stat says how many lines a commit changed in one file.
type Stat struct {
	Path           string
	Added, Removed int
}

// Stats returns, by hash, what each commit changed. It counts no lines in a
// binary file.
func (r *Repo) Stats(ctx context.Context, hashes []string) (map[string][]Stat, error) {
	stats := map[string][]Stat{}
	args := []string{"diff-tree", "--stdin", "-r", "--numstat", "--no-renames", "--no-ext-diff", "--no-textconv"}
	err := r.stream(ctx, strings.Join(hashes, "\n")+"\n", args, func(stdout io.Reader) error {
		lines, hash := bufio.NewScanner(stdout), ""
		for lines.Scan() {
			fields := strings.SplitN(lines.Text(), "\t", 3)
			if len(fields) < 3 {
				hash = fields[0]
				continue
			}
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			stats[hash] = append(stats[hash], Stat{unquote(fields[2]), added, removed})
		}
		return lines.Err()
	})
	return stats, err
}

func unquote(path string) string {
	if bare, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return bare
	}
	return path
}
