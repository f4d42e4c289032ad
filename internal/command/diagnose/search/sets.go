package search

import "slices"

// Sets of edits and of fixtures are sorted slices, and are never changed in place.

func upTo(n int) []int {
	set := make([]int, n)
	for i := range set {
		set[i] = i
	}
	return set
}

func union(a, b []int) []int {
	set := slices.Concat(a, b)
	slices.Sort(set)
	return slices.Compact(set)
}

func minus(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(x int) bool {
		_, found := slices.BinarySearch(b, x)
		return found
	})
}

// runs cuts a set wherever the group of its members changes.
func runs(set []int, group func(int) int) (out [][]int) {
	start := 0
	for i := 1; i <= len(set); i++ {
		if i == len(set) || group(set[i]) != group(set[start]) {
			out, start = append(out, set[start:i]), i
		}
	}
	return out
}

// share returns the i-th of n nearly equal parts of some runs.
func share(runs [][]int, i, n int) []int {
	return slices.Concat(runs[i*len(runs)/n : (i+1)*len(runs)/n]...)
}
