// Package category knows which names for a kind of defect mean the same, and
// which kinds belong to broader ones.
package category

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed kinds.txt
var source string

// A Table maps names to kinds, and kinds to the broader kinds above them.
type Table struct {
	kinds   map[string]string   // by folded name
	parents map[string][]string // by kind
	// aliases maps a folded name to the folded categories that a suite says it
	// stands for.
	aliases map[string][]string
}

var builtin = sync.OnceValue(func() Table {
	t := Table{kinds: map[string]string{}, parents: map[string][]string{}}
	for line := range strings.Lines(source) {
		head, names, ok := strings.Cut(line, ":")
		if !ok || strings.HasPrefix(line, "#") {
			continue
		}
		family := strings.Fields(strings.ReplaceAll(head, "<", " "))
		kind := family[0]
		t.kinds[Fold(kind)], t.parents[kind] = kind, family[1:]
		for name := range strings.SplitSeq(names, ",") {
			name = Fold(name)
			if name != "" && name[0] >= '0' && name[0] <= '9' {
				name = "cwe" + name
			}
			t.kinds[name] = kind
		}
	}
	delete(t.kinds, "")
	return t
})

// New returns the built-in table, extended by a suite's match.aliases: for a
// category, the reviewer's names for it.
func New(aliases map[string][]string) *Table {
	t := builtin()
	t.aliases = map[string][]string{}
	for category, names := range aliases {
		for _, name := range names {
			t.aliases[Fold(name)] = append(t.aliases[Fold(name)], Fold(category))
		}
	}
	return &t
}

// Fold drops case, punctuation, and the zeros that pad a CWE's number.
func Fold(label string) string {
	folded := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(label))
	if folded == "" {
		return strings.TrimSpace(label) // such as an emoji
	}
	if strings.HasPrefix(folded, "cwe0") {
		return "cwe" + strings.TrimLeft(folded[3:], "0")
	}
	return folded
}

// Kind returns the table's name for a label or CWE, such as "sql-injection", or
// "" for one that it does not know.
func Kind(label string) string {
	t := builtin()
	for _, name := range t.names(label) {
		if t.knows(name) {
			return name
		}
	}
	return ""
}

// Beginnings and endings that add nothing to a name.
var (
	qualifiers = []string{"", "possible", "potential", "likely", "critical", "major", "minor", "serious"}
	fillers    = []string{"", "issue", "vulnerability", "vulnerabilities", "risk", "problem", "bug", "error", "concern",
		"attack", "flaw", "regression"}
)

// canonical returns the kind of a folded name, or else the name itself.
func (t *Table) canonical(name string) string {
	for _, qualifier := range qualifiers {
		bare, ok := strings.CutPrefix(name, qualifier)
		if !ok {
			continue
		}
		for _, filler := range fillers {
			for _, ending := range []string{filler, filler + "s"} {
				if kind, ok := t.kinds[strings.TrimSuffix(bare, ending)]; ok {
					return kind
				}
			}
		}
	}
	// A broad name may lead a narrow one: security-sql-injection.
	for i := range min(len(name), longestBroad) {
		if broad, ok := t.kinds[name[:i]]; ok && t.within(t.kinds[name[i:]], broad) {
			return t.kinds[name[i:]]
		}
	}
	return name
}

// longestBroad bounds that search, since a label may be of any length.
const longestBroad = 32

var separator = regexp.MustCompile(`[,./:;|()&>–—]| - |(?i) and `)

// parts returns the pieces of a label such as "CWE-89: SQL Injection".
func parts(label string) []string {
	return slices.DeleteFunc(separator.Split(label, -1), func(part string) bool {
		return strings.TrimSpace(part) == ""
	})
}

// wanted returns the kind that an entry's category asks for. Of several names it
// is the narrowest, if that is a kind of all the others.
func (t *Table) wanted(label string) string {
	whole := t.canonical(Fold(label))
	if t.knows(whole) {
		return whole
	}
	kinds := parts(label)
	for i, part := range kinds {
		kinds[i] = t.canonical(Fold(part))
	}
	for _, kind := range kinds {
		if !slices.ContainsFunc(kinds, func(other string) bool { return !t.within(kind, other) }) {
			return kind
		}
	}
	return whole
}

// names returns all that a finding's label says: as a whole, part by part, and
// through aliases.
func (t *Table) names(label string) []string {
	var names []string
	for _, part := range append([]string{label}, parts(label)...) {
		folded := Fold(part)
		name := t.canonical(folded)
		if name == folded && strings.HasPrefix(name, "cwe") {
			names = append(names, "security")
		}
		names = append(names, name)
		for _, alias := range t.aliases[folded] {
			names = append(names, t.canonical(alias))
		}
	}
	return names
}

// A Relation is how a finding's category stands to the one that is wanted.
type Relation int

// The relations.
const (
	// Unknown is a name that the table does not have.
	Unknown Relation = iota
	Unrelated
	// Broader is "security" where "sql-injection" is wanted.
	Broader
	// Within is the wanted category, or a kind of it.
	Within
)

// Relate says how the category that a finding has stands to the wanted one.
func (t *Table) Relate(has, wanted string) Relation {
	if Fold(has) == Fold(wanted) {
		return Within
	}
	want, names := t.wanted(wanted), t.names(has)
	if slices.ContainsFunc(names, func(name string) bool { return t.within(name, want) }) {
		return Within
	}
	if slices.ContainsFunc(names, func(name string) bool { return t.within(want, name) }) {
		return Broader
	}
	if slices.ContainsFunc(names, t.knows) {
		return Unrelated
	}
	return Unknown
}

func (t *Table) within(kind, broad string) bool {
	return kind == broad || slices.ContainsFunc(t.parents[kind], func(parent string) bool {
		return t.within(parent, broad)
	})
}

func (t *Table) knows(kind string) bool {
	_, ok := t.parents[kind]
	return ok
}
