package carve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
)

// scramble makes a few random edits, of the kinds that the search tells apart.
func scramble(r *rand.Rand, files map[string][]string, step int) {
	names := []string{"a.c", "b.c", "c.py"}
	for range 1 + r.IntN(3) {
		name := names[r.IntN(len(names))]
		lines := files[name]
		from := r.IntN(len(lines) + 1)
		to := min(from+r.IntN(4), len(lines))
		switch r.IntN(6) {
		case 0:
			lines = slices.Delete(lines, from, to)
		case 1:
			other := names[r.IntN(len(names))]
			moved := slices.Clone(lines[from:to])
			files[name] = slices.Delete(lines, from, to)
			name, lines = other, append(files[other], moved...)
		case 2:
			for i := from; i < to; i++ {
				lines[i] = strings.NewReplacer("\t", "  ", "value", "item", "<", "<=").Replace(lines[i])
			}
		default:
			shapes := []string{"int f%d(int value)\n", "{ // %d\n", "\tif (value < %d) {\n", "\t\tuse(value, %d);\n",
				"\t} /* %d\n*/\n", "} # %d\n", "\n#%d\n"}
			for range []int{1, 2, 5, 400}[r.IntN(4)] {
				lines = slices.Insert(lines, from, fmt.Sprintf(shapes[r.IntN(len(shapes))], step*1000+r.IntN(50)))
			}
		}
		files[name] = lines
	}
}

func TestAnyHistoryGivesASoundFixture(t *testing.T) {
	for seed := range uint64(3) {
		r, files := rand.New(rand.NewPCG(seed, 0)), map[string][]string{}
		steps := make([]gittest.Step, 6)
		for i := range steps {
			scramble(r, files, i)
			steps[i] = gittest.Step{Message: "Change", Files: gittest.Files{}}
			for name, lines := range files {
				steps[i].Files[name] = strings.TrimSuffix(strings.Join(lines, ""), strings.Repeat("\n", r.IntN(2)))
			}
		}
		h := gittest.New(t, steps...)
		for i, hash := range h.Hashes[1:] {
			got, err := FromFix(t.Context(), h.Repo, hash, Options{Twin: true, Reversed: i == 2})
			if err != nil {
				if !strings.Contains(err.Error(), "fixes no code") &&
					!strings.Contains(err.Error(), "only adds files") {
					t.Errorf("seed %d, step %d: %v", seed, i+1, err)
				}
				continue
			}
			for _, p := range got.Draft.MustFlag[0].Places() {
				if at, ok := draft.Locate(diff.Parse(got.Draft.Diff), p.File, p.Lines, false); !ok || at != p {
					t.Errorf("seed %d, step %d: %s is not in the change", seed, i+1, p)
				}
			}
			twin := got.Draft.Twin
			if len(after(t, got.Draft)) == 0 || twin != nil && (len(after(t,
				twin)) == 0 || twin.Diff == got.Draft.Diff) {
				t.Errorf("seed %d, step %d: the change or its twin is empty, or they are the same", seed, i+1)
			}
		}
	}
}
