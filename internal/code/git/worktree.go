package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// Touched returns the sorted paths, at or below those given, at which the work
// tree may differ from a commit. Files that git has not been told of are among
// them, and so may be some that were merely saved again.
func (r *Repo) Touched(ctx context.Context, commit string, paths ...string) ([]string, error) {
	known, err := r.Output(ctx,
		append([]string{"diff-index", "--name-only", "--no-renames", "-z", commit, "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	unknown, err := r.Output(ctx,
		append([]string{"ls-files", "--others", "--exclude-standard", "-z", "--"}, paths...)...)
	return slices.Compact(slices.Sorted(slices.Values(splitNames(known + unknown)))), err
}

func splitNames(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

// Tree returns, by path, the blob IDs of a commit's regular files at or below the
// given paths.
func (r *Repo) Tree(ctx context.Context, commit string, paths ...string) (map[string]string, error) {
	out, err := r.Output(ctx, append([]string{"ls-tree", "-r", "-z", commit, "--"}, paths...)...)
	ids := map[string]string{}
	for _, line := range splitNames(out) {
		meta, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(meta); len(fields) == 3 && strings.HasPrefix(fields[0], "100") {
			ids[path] = fields[2]
		}
	}
	return ids, err
}

// Blobs calls visit with the index and the content of each blob in turn. One of
// over limit bytes is an error.
func (r *Repo) Blobs(ctx context.Context, ids []string, limit int, visit func(i int, content []byte) error) error {
	if len(ids) == 0 {
		return nil
	}
	args := []string{"cat-file", "--batch=%(objectsize)"}
	return r.stream(ctx, strings.Join(ids, "\n")+"\n", args, func(stdout io.Reader) error {
		in := bufio.NewReader(stdout)
		for i, id := range ids {
			header, _ := in.ReadString('\n') // without one, there is no size
			size, err := strconv.Atoi(strings.TrimSpace(header))
			switch {
			case err != nil:
				return fmt.Errorf("%s lacks the files of older commits, and reviewtest fetches nothing; "+
					"use a clone made without --filter", r.Dir)
			case size > limit:
				return fmt.Errorf("blob %s: %w", id, ErrTooLarge)
			}
			content := make([]byte, size+1) // a line break follows
			if _, err := io.ReadFull(in, content); err != nil {
				return err
			}
			if err := visit(i, content[:size]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Prefix returns the path from the top of the work tree to dir, which is in it,
// with a final slash. That of the top itself is "".
func (r *Repo) Prefix(dir string) (string, error) {
	dir, err := textfile.RealPath(dir)
	if err == nil {
		dir, err = filepath.Rel(r.Dir, dir)
	}
	if err != nil || dir == "." {
		return "", err
	}
	return filepath.ToSlash(dir) + "/", nil
}
