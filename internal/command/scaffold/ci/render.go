package ci

import (
	"fmt"
	"strconv"
	"strings"
)

// A document is YAML under construction.
type document struct{ strings.Builder }

// add appends lines. A first line break is dropped, so that the text can start on a
// line of its own.
func (d *document) add(format string, args ...any) {
	fmt.Fprintf(d, strings.TrimPrefix(format, "\n")+"\n", args...)
}

// list appends an item for each value.
func (d *document) list(indent int, values []string) {
	for _, value := range values {
		d.add("%*s- %s", indent, "", strconv.Quote(value))
	}
}

// flow returns a list on one line.
func flow(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// patterns returns the triggers, and the pipeline's own file, in a system's syntax.
func (p *plan) patterns(self string, pattern func(trigger) string) (patterns []string) {
	for _, t := range append(p.triggers, trigger{path: self}) {
		patterns = appendNew(patterns, pattern(t))
	}
	return patterns
}

// escape puts a backslash before each of the special characters.
func escape(path, special string) string {
	var b strings.Builder
	for _, c := range path {
		if strings.ContainsRune(special, c) {
			b.WriteByte('\\')
		}
		b.WriteRune(c)
	}
	return b.String()
}

// below returns the pattern for what is in a folder, given that for any path.
func below(folder, anything string) string { return strings.TrimPrefix(folder+"/"+anything, "./") }
