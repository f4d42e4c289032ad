// Package suggest finds the name that a user meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Remedy returns `did you mean "x"?` if one of the known names is near name,
// and otherwise lists them.
func Remedy(name string, known []string) string {
	if near := Nearest(name, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(known) == 0 {
		return "there are none"
	}
	return "use one of " + plain.List(known, 25)
}

// Nearest returns the known name that name is most likely a slip for, or "".
func Nearest(name string, known []string) string {
	if len(name) > 256 {
		return ""
	}
	name = fold(name)
	best, least := "", max(1, (len(name)+1)/3)+1
	for _, candidate := range known {
		folded := fold(candidate)
		d := distance(name, folded)
		if min(len(name), len(folded)) >= 4 && (strings.Contains(folded, name) || strings.Contains(name, folded)) {
			d = min(d, 2)
		}
		if d < least {
			best, least = candidate, d
		}
	}
	return best
}

func fold(s string) string { return strings.ReplaceAll(strings.ToLower(s), "-", "_") }

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
