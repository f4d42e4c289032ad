package diff

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const devNull = "/dev/null"

// A header gathers what the lines before the hunks say of a file's names.
type header struct {
	git bool
	// old and new still have their prefixes.
	old, new string
	// from and to are the names of a rename or copy, which have none.
	from, to         string
	created, deleted bool
}

// gitLine reads "diff --git A B", where A and B may hold spaces.
func (h *header) gitLine(line string) {
	h.git = true
	kind, names, _ := strings.Cut(line[len("diff "):], " ")
	if kind != "--git" {
		h.old, h.new = unquote(names), unquote(names)
		return
	}
	h.old, h.new = splitNames(strings.TrimSpace(names), " ")
}

// splitNames splits two names at sep, which may also occur within them.
func splitNames(s, sep string) (string, string) {
	if quoted, err := strconv.QuotedPrefix(s); err == nil && s[0] == '"' {
		return unquote(quoted), unquote(strings.TrimPrefix(s[len(quoted):], sep))
	}
	if i := strings.Index(s, sep+`"`); i >= 0 {
		return s[:i], unquote(s[i+len(sep):])
	}
	// The same path twice, with prefixes of one length, splits in the middle.
	if i := (len(s) - len(sep)) / 2; i > 0 && strings.HasPrefix(s[i:], sep) && s[i-1] == s[len(s)-1] {
		return s[:i], s[i+len(sep):]
	}
	if i := strings.Index(s, sep+"b/"); i >= 0 {
		return s[:i], s[i+len(sep):]
	}
	// The first name ends as the second does.
	if base := s[strings.LastIndexByte(s, '/')+1:]; base != s {
		if i := strings.Index(s, base+sep); i >= 0 {
			return s[:i+len(base)], s[i+len(base)+len(sep):]
		}
	}
	first, second, _ := strings.Cut(s, sep)
	return first, second
}

func (h *header) binaryNote(line string) {
	if !h.git {
		names := strings.TrimSuffix(line[len("Binary files "):], " differ")
		h.namePair(splitNames(names, " and "))
	}
}

// namePair reads the text after --- and +++.
func (h *header) namePair(before, after string) {
	before, created := nameOf(before)
	after, deleted := nameOf(after)
	h.old, h.created = cmp.Or(before, h.old), h.created || created
	h.new, h.deleted = cmp.Or(after, h.new), h.deleted || deleted
}

// spacedStamp finds a timestamp whose tab an editor turned into spaces.
var spacedStamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` +(\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*|\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}.*|` +
		`\((revision \d+|working copy|nonexistent)\))$`)
})

// nameOf separates a name from its timestamp, and says whether they stand for
// a file that does not exist, which diff -N dates to the epoch.
func nameOf(s string) (name string, absent bool) {
	name, stamp, tabbed := strings.Cut(strings.TrimLeft(s, " "), "\t")
	if !tabbed && strings.Contains(name, " ") {
		if at := spacedStamp().FindStringIndex(name); at != nil {
			name, stamp = name[:at[0]], strings.TrimSpace(name[at[0]:])
		}
		name = strings.TrimRight(name, " ")
	}
	name = unquote(name)
	if name == devNull || name == "a"+devNull || name == "b"+devNull || name == "NUL" {
		return "", true
	}
	return name, strings.HasPrefix(stamp, "1970-01-01") || strings.HasPrefix(stamp, "1969-12-31") ||
		stamp == "(nonexistent)"
}

// unquote undoes git's C-style quoting, if s has it.
func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
		return s
	}
	if plain, err := strconv.Unquote(s); err == nil {
		return plain
	}
	return s[1 : len(s)-1]
}

// paths returns the file's names without prefixes. A file with one name takes
// its prefix from roots, which a file with two names sets.
func (h *header) paths(roots *[2]string) (before, after string) {
	switch {
	case h.from != "" && h.to != "":
		return h.from, h.to
	case h.old != "" && h.new != "":
		before, after = stripPrefixes(h.old, h.new)
		if strings.HasSuffix(h.old, before) {
			*roots = [2]string{strings.TrimSuffix(h.old, before), strings.TrimSuffix(h.new, after)}
		}
	default:
		before = stripRoot(h.old, roots[0], "a/")
		after = stripRoot(h.new, roots[1], "b/")
		before, after = cmp.Or(before, after), cmp.Or(after, before)
	}
	before, after = strings.TrimPrefix(before, "./"), strings.TrimPrefix(after, "./")
	switch {
	case h.created:
		return "", after
	case h.deleted:
		return before, ""
	}
	return before, after
}

func stripRoot(name, root, usual string) string {
	if root != "" && strings.HasPrefix(name, root) {
		return name[len(root):]
	}
	return strings.TrimPrefix(name, usual)
}

// stripPrefixes removes the folders in which two names of one file differ:
// a/ and b/, git's mnemonic prefixes, or the trees given to diff -r.
func stripPrefixes(before, after string) (string, string) {
	for _, backup := range [...]string{".orig", ".old", ".bak", "~"} {
		if !strings.HasSuffix(after, backup) {
			before = strings.TrimSuffix(before, backup)
		}
	}
	if before == after {
		return before, after
	}
	if tail := commonTail(before, after); tail != "" {
		return tail, tail
	}
	if strings.HasPrefix(before, "a/") && strings.HasPrefix(after, "b/") {
		return before[2:], after[2:]
	}
	return before, after
}

// commonTail returns the longest run of whole path elements that ends both.
func commonTail(a, b string) string {
	isStart := func(s string, i int) bool { return i == 0 || s[i-1] == '/' || s[i-1] == '\\' }
	tail := ""
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0 && a[i] == b[j]; i, j = i-1, j-1 {
		if isStart(a, i) && isStart(b, j) {
			tail = a[i:]
		}
	}
	return tail
}
