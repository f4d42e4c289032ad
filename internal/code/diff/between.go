package diff

import (
	"slices"
	"sort"
	"strings"
)

// Between returns the hunks that turn one text into another, with context lines
// around each change. It lines up the lines that occur once in both, which keeps
// the result readable and the cost near linear; it is not always the shortest.
func Between(before, after string, context int) []Hunk {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	var all []Line
	add := func(op byte, text string, i, j int) {
		cut, newline := strings.CutSuffix(text, "\n")
		all = append(all, Line{Op: op, Text: cut, Old: i, New: j, NoNewline: !newline})
	}
	i, j := 0, 0
	for _, m := range append(Align(a, b), Pair{len(a), len(b)}) {
		for ; i < m.Old; i++ {
			add('-', a[i], i+1, 0)
		}
		for ; j < m.New; j++ {
			add('+', b[j], 0, j+1)
		}
		if i < len(a) {
			add(' ', a[i], i+1, j+1)
			i, j = i+1, j+1
		}
	}
	return group(all, max(context, 0))
}

// group cuts the lines of a whole file into hunks.
func group(all []Line, context int) []Hunk {
	context = min(context, len(all))
	var hunks []Hunk
	done, seenOld, seenNew := 0, 0, 0
	for i := 0; i < len(all); i++ {
		if all[i].Op == ' ' {
			continue
		}
		from, last := max(i-context, 0), i
		for ; i < len(all) && i-last <= 2*context+1; i++ {
			if all[i].Op != ' ' {
				last = i
			}
		}
		for _, l := range all[done:from] {
			seenOld, seenNew = max(seenOld, l.Old), max(seenNew, l.New)
		}
		h := Hunk{Lines: slices.Clone(all[from:min(last+context+1, len(all))])}
		before, after := h.Counts()
		h.OldStart, h.NewStart = startOf(-1, seenOld+1, before), startOf(-1, seenNew+1, after)
		hunks = append(hunks, h)
		done, i = from, last
	}
	return hunks
}

// A Pair holds the indexes of two equal elements.
type Pair struct{ Old, New int }

// Align returns a common subsequence of two lists, such as lines or tokens.
func Align(before, after []string) []Pair {
	ids := make(map[string]int, len(before))
	intern := func(list []string) []int {
		out := make([]int, len(list))
		for i, s := range list {
			id, ok := ids[s]
			if !ok {
				id = len(ids)
				ids[s] = id
			}
			out[i] = id
		}
		return out
	}
	var al aligner
	al.align(intern(before), intern(after), Pair{}, 0)
	return al.pairs
}

type aligner struct{ pairs []Pair }

const (
	maxAlignDepth = 16
	maxTableCells = 1 << 20
)

// align matches a with b, which start at the indexes in at.
func (al *aligner) align(a, b []int, at Pair, depth int) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		al.pairs = append(al.pairs, at)
		a, b, at = a[1:], b[1:], Pair{at.Old + 1, at.New + 1}
	}
	tail := 0
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b, tail = a[:len(a)-1], b[:len(b)-1], tail+1
	}
	if len(a) > 0 && len(b) > 0 && depth < maxAlignDepth {
		if marks := anchors(a, b); len(marks) > 0 {
			i, j := 0, 0
			for _, m := range marks {
				al.align(a[i:m.Old], b[j:m.New], Pair{at.Old + i, at.New + j}, depth+1)
				al.pairs = append(al.pairs, Pair{at.Old + m.Old, at.New + m.New})
				i, j = m.Old+1, m.New+1
			}
			al.align(a[i:], b[j:], Pair{at.Old + i, at.New + j}, depth+1)
		} else if len(a) <= maxTableCells/len(b) {
			al.longest(a, b, at)
		}
	}
	for k := range tail {
		al.pairs = append(al.pairs, Pair{at.Old + len(a) + k, at.New + len(b) + k})
	}
}

// anchors returns the longest chain of elements that occur once in each list.
func anchors(a, b []int) []Pair {
	type tally struct{ inA, inB, at int }
	seen := make(map[int]tally, len(a))
	for _, id := range a {
		seen[id] = tally{inA: seen[id].inA + 1}
	}
	for j, id := range b {
		if t, ok := seen[id]; ok {
			seen[id] = tally{t.inA, t.inB + 1, j}
		}
	}
	var unique []Pair
	var ends, previous []int // ends[k] ends the best chain of k+1 pairs
	for i, id := range a {
		t := seen[id]
		if t.inA != 1 || t.inB != 1 {
			continue
		}
		k := sort.Search(len(ends), func(k int) bool { return unique[ends[k]].New > t.at })
		if k == len(ends) {
			ends = append(ends, 0)
		}
		ends[k] = len(unique)
		unique, previous = append(unique, Pair{i, t.at}), append(previous, ends[max(k-1, 0)])
	}
	if len(ends) == 0 {
		return nil
	}
	chain := make([]Pair, len(ends))
	for k, u := len(ends)-1, ends[len(ends)-1]; k >= 0; k, u = k-1, previous[u] {
		chain[k] = unique[u]
	}
	return chain
}

// longest matches a longest common subsequence, in quadratic time.
func (al *aligner) longest(a, b []int, at Pair) {
	width := len(b) + 1
	table := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if cell := i*width + j; a[i] == b[j] {
				table[cell] = table[cell+width+1] + 1
			} else {
				table[cell] = max(table[cell+width], table[cell+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch cell := i*width + j; {
		case a[i] == b[j]:
			al.pairs = append(al.pairs, Pair{at.Old + i, at.New + j})
			i, j = i+1, j+1
		case table[cell+width] >= table[cell+1]:
			i++
		default:
			j++
		}
	}
}
