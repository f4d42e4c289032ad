package format

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// This file finds the lists of findings in a native answer. Teams name them as
// they please, so a list is known by its name or by what it holds.

func listKeys() []string {
	return []string{
		"findings", "comments", "review_comments", "inline_comments", "issues", "results", "problems", "violations",
		"vulnerabilities", "bugs", "defects", "reviews", "suggestions", "annotations", "diagnostics", "items",
	}
}

// keyWords holds the words by which the key of a list is judged.
type keyWords struct {
	// The last word of a key: problems are findings, and remarks may be.
	problems, remarks map[string]bool
	// topics are keys that give their findings a category.
	topics map[string]bool
	// qualifiers may stand in the key of a list of findings without making it another list.
	qualifiers map[string]bool
	// asides mark, anywhere in a key, what is not being reported.
	asides map[string]bool
}

var keys = sync.OnceValue(func() keyWords {
	return keyWords{
		problems:   field.Set(`issues findings bugs problems vulnerabilities defects violations fix`),
		remarks:    field.Set(`comments concerns reviews suggestions feedback improvements`),
		topics:     field.Set(`security performance correctness style maintainability reliability`),
		qualifiers: field.Set(`must should code general inline line file priority severity other additional`),
		asides: field.Set(`
			resolved fixed addressed dismissed ignored skipped suppressed filtered excluded rejected discarded dropped
			previous prior existing false positive positives praise strengths highlights good changes walkthrough
			summaries checks checked passed logs`),
	}
})

// A listName is what the key of a list says of its items.
type listName struct {
	shared  review.Finding
	usual   bool // it is one of listKeys
	known   bool // it names findings
	serious bool // these are more than advice
	aside   bool
	last    string // its last word
	plain   bool   // each of its words names findings, a severity or a topic
}

// keyWordsOf returns the words of a key in lower case, however they are joined.
func keyWordsOf(key string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range field.Head(key, 60) {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return field.Words(spaced.String())
}

func nameOf(key string) listName {
	if path := field.SplitPlace(key); key != "" && field.Find(key) == path {
		return listName{shared: review.Finding{File: path.File}, plain: true}
	}
	words, k := keyWordsOf(key), keys()
	if len(words) == 0 || words[0] == "error" || words[0] == "errors" ||
		slices.Equal(words, []string{"non", "issues"}) {
		return listName{aside: true}
	}
	last := words[len(words)-1]
	n := listName{aside: slices.ContainsFunc(words, func(word string) bool { return k.asides[word] })}
	n.last = last
	n.shared.Severity = field.Severity(strings.Join(words, " "))
	if k.topics[key] {
		n.shared.Category = key
	}
	n.serious = k.problems[last] || n.shared.Severity >= review.High
	n.usual = slices.Contains(listKeys(), strings.Join(words, "_"))
	n.plain = n.usual || !slices.ContainsFunc(words, func(word string) bool {
		return !k.problems[word] && !k.remarks[word] && !k.topics[word] && !k.qualifiers[word] &&
			field.Severity(word) == 0
	})
	n.known = n.usual || n.serious || k.remarks[last] || n.shared != review.Finding{}
	return n
}

// isOtherKind tells "logic_errors" beside "bugs" from "raw_bugs" and "raw_findings".
func (n listName) isOtherKind(key string) bool {
	isKind := keys().problems[n.last] || keys().remarks[n.last] || n.last == "errors"
	return isKind && n.last != "findings" && !strings.HasSuffix(strings.ToLower(key), n.last)
}

// A group is a list of findings, with the fields that its keys give them.
type group struct {
	name listName
	list *tree.Value
	// stage is the list, or the nearest object around it, whose name is not plain. It may be a
	// stage of the reviewer's work. It is nil if all those names are plain.
	stage *tree.Value
}

// maxNesting is how many objects deep a list is looked for.
const maxNesting = 3

// groups returns the lists in an object that may hold findings, also those in
// an envelope and those that are keyed by file, severity or topic.
func groups(v *tree.Value, shared review.Finding, depth int) (all []group) {
	// A compiler's errors are findings; a tool's own have no warnings beside them.
	if list := v.Get("errors"); v.Has("warnings") && isLocated(list.First()) {
		name := listName{shared: field.Inherit(review.Finding{Severity: review.High}, shared)}
		all = append(all, group{name: name, list: list})
	}
	final := finalList(v)
	for _, m := range v.Members() {
		if m.Kind() != tree.List && m.Kind() != tree.Object {
			continue
		}
		n := nameOf(m.Key())
		n.shared = field.Inherit(n.shared, shared)
		item, stage := m.First(), m
		if n.plain {
			stage = nil
		}
		switch {
		case n.aside, final != nil && !n.plain && !n.isOtherKind(final.Key()) && !isFolder(item):
		case m.Kind() == tree.Object && depth < maxNesting:
			for _, g := range groups(m, n.shared, depth+1) {
				g.stage = cmp.Or(g.stage, stage)
				all = append(all, g)
			}
		case m.Kind() == tree.Object:
		case n.usual && depth == 0, n.known && (item == nil || n.serious || message(item) != ""), isLocated(item),
			isFolder(item):
			all = append(all, group{n, m, stage})
		}
	}
	return all
}

// isLocated reports whether v is a finding whatever its list is called.
func isLocated(v *tree.Value) bool {
	start, _ := nativeLines(v)
	return (start > 0 || v.Has("severity") && v.Has(fileKeys()...)) && message(v) != ""
}

// isFolder reports whether v is not a finding, but a file or a topic with a
// list of its own.
func isFolder(v *tree.Value) bool {
	list := v.Get(listKeys()...)
	switch {
	case list.Kind() != tree.List:
		return fileList(v) != nil
	case v.Get("findings") == list || message(v) == "":
		return true
	case isLocated(v):
		return false
	}
	return isLocated(list.First()) || v.Str(messageKeys()...) == "" && !v.Has("title")
}

// folderFile returns the path of a file that has a list of its own, which linters
// also call its name or its source.
func folderFile(v *tree.Value) string {
	if name := v.Str("name", "source"); name != "" && field.Find(name).File != "" {
		return cmp.Or(v.Str(fileKeys()...), name)
	}
	return v.Str(fileKeys()...)
}

// fileList returns the list that a linter gives for one file, empty or not, or nil.
func fileList(v *tree.Value) *tree.Value {
	list := v.Get("messages", "offenses", "warnings")
	if list.Kind() != tree.List || folderFile(v) == "" || message(v) != "" {
		return nil
	}
	return list
}

// body returns the object that holds the list of findings, which may stand
// inside a plain envelope.
func body(v *tree.Value) *tree.Value {
	envelopes := []string{"review", "code_review", "result", "data", "output", "response", "structured_output"}
	for inner := v; inner != nil; inner = inner.Get(envelopes...) {
		if inner.Kind() == tree.List || inner.Has(listKeys()...) || finalParts(inner) != nil || holdsGroups(inner) {
			return inner
		}
	}
	return v
}

// holdsGroups reports whether v itself has lists of findings, empty or not. One
// empty list under a mild severity, as in {"warnings": []}, shows too little.
func holdsGroups(v *tree.Value) bool {
	all := groups(v, review.Finding{}, maxNesting)
	return len(all) > 1 || slices.ContainsFunc(all, func(g group) bool {
		return g.name.serious || g.list.First() != nil || g.name.shared.Severity == 0
	})
}

// holdsList reports whether v is a whole answer, rather than one finding.
func holdsList(v *tree.Value) bool {
	v = body(v)
	if v.Kind() == tree.List || v.Has("findings") || finalParts(v) != nil {
		return true
	}
	usual := v.Get(listKeys()...)
	return !isFinding(v) && (usual.Kind() == tree.List || holdsGroups(cmp.Or(usual, v)) || hasFindingsIn(v))
}

// hasFindings reports whether v can only be meant as an answer with findings.
func hasFindings(v *tree.Value) bool {
	v = body(v)
	if !holdsList(v) {
		return isFinding(v) && v.Has(fileKeys()...)
	}
	return v.Get("findings").First().Kind() == tree.Object || isFinding(v.First()) || hasFindingsIn(v)
}

func hasFindingsIn(v *tree.Value) bool {
	return slices.ContainsFunc(groups(v, review.Finding{}, 0), func(g group) bool { return isFinding(g.list.First()) })
}

// readLists reads a list of findings, or the lists in an object. An answer may be
// spread over "bugs", "suggestions" and the like.
func (r *Review) readLists(v *tree.Value, shared review.Finding) error {
	if parts := finalParts(v); parts != nil {
		for _, part := range parts {
			if err := r.readLists(body(part), shared); err != nil {
				return err
			}
		}
		return nil
	}
	if list := v.Get("findings"); v.Has("findings") {
		if list.Kind() != tree.List && !holdsGroups(list) {
			return invalidf(`"findings" is %v; expected a list`, list.Kind())
		}
		// The list is final even if it is empty. Only comments that were posted stand in for it.
		posted := v.Get("comments", "review_comments", "inline_comments")
		v = list
		if list.Kind() == tree.List && list.First() == nil && isFinding(posted.First()) {
			v = posted
		}
	}
	if v.Kind() == tree.List {
		return r.readList(v, shared)
	}
	if list := fileList(v); list != nil && !v.Has(listKeys()...) && !v.Has("errors") {
		return r.readList(list, shared)
	}
	all := groups(v, shared, 0)
	if len(all) == 0 {
		return wrongShape(v, `an object with a list of "findings"`)
	}
	all, sure := withoutRecords(all, v)
	r.Unsure = r.Unsure || !sure
	// Strings beside a proper list are general advice, unless they are all that
	// the answer has to say of its problems.
	isText := func(g group) bool { return g.list.First().Kind() == tree.String }
	proper, before := slices.DeleteFunc(slices.Clone(all), isText), len(r.Findings)
	for _, g := range proper {
		if err := r.readList(g.list, g.name.shared); err != nil {
			return err
		}
	}
	i := slices.IndexFunc(all, func(g group) bool { return isText(g) && (g.name.serious || len(proper) == 0) })
	if i >= 0 && len(r.Findings) == before {
		return r.readList(all[i].list, shared)
	}
	return nil
}

func (r *Review) readList(list *tree.Value, shared review.Finding) error {
	for i, item := range list.Items() {
		if err := r.readItem(item, i+1, shared); err != nil {
			return err
		}
		if len(r.Findings) > MaxFindings {
			return tooMany()
		}
	}
	return nil
}
