package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Blame says which commit last changed a line, and where the line stood then.
type Blame struct {
	Commit, Path string
	Line         int
	// Parent and ParentPath name the file before that commit. They are "" if
	// the commit created it.
	Parent, ParentPath string
}

// Blame returns the blame of some lines, counted from 1, of a file in a commit.
// It follows renames of the file. Unless spaces is set, it looks past changes
// of white space.
func (r *Repo) Blame(ctx context.Context, commit, path string, lines []int, spaces bool) (map[int]Blame, error) {
	args := []string{"blame", "--line-porcelain", "--no-textconv", "--no-ignore-revs-file", "--no-progress"}
	if !spaces {
		args = append(args, "-w")
	}
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		for i+1 < len(lines) && lines[i+1] == lines[i]+1 {
			i++
		}
		args = append(args, fmt.Sprintf("-L%d,%d", first, lines[i]))
	}
	out, err := r.Output(ctx, append(args, commit, "--", path)...)
	if err != nil {
		return nil, err
	}
	blames := map[int]Blame{}
	var b Blame
	var asked int
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case line[0] == '\t':
			blames[asked], b = b, Blame{}
		case b.Commit == "":
			b.Commit = key
			if _, err := fmt.Sscan(value, &b.Line, &asked); err != nil {
				return nil, fmt.Errorf("git blame printed %s, which is no commit", strconv.Quote(line))
			}
		case key == "previous":
			parent, name, _ := strings.Cut(value, " ")
			b.Parent, b.ParentPath = parent, unquote(name)
		case key == "filename":
			b.Path = unquote(value)
		}
	}
	return blames, nil
}
