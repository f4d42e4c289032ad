package format

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// This file tells what a native answer reports from what it only keeps a record of.

// finalParts returns the members of v that call themselves final and hold its findings, even if
// they hold none. All else in v is then a draft.
func finalParts(v *tree.Value) (parts []*tree.Value) {
	for _, m := range v.Members() {
		if !strings.EqualFold(field.Head(m.Key(), len("final")), "final") {
			continue
		}
		words := keyWordsOf(m.Key())
		if words[0] != "final" {
			continue
		}
		isList := m.Kind() == tree.List && (m.First() == nil || m.First().Kind() == tree.Object)
		if namesAllFindings(strings.Join(words[1:], "_"), v) && (isList || m.Kind() == tree.Object && holdsList(m)) {
			parts = append(parts, m)
		}
	}
	return parts
}

// namesAllFindings reports whether the member "final_" + name in v stands for its findings. Beside
// "findings", "final_comments" are closing remarks.
func namesAllFindings(name string, v *tree.Value) bool {
	n := nameOf(name)
	wholes := []string{"", "answer", "list", "output", "report", "response", "result", "review"}
	return slices.Contains(wholes, name) || n.serious ||
		n.known && (v.Has(name) || !v.Has("findings", "issues", "bugs"))
}

// withoutRecords removes the lists beside the usual one that may be a record of all that the
// reviewer thought of, as "all_issues" beside "comments" is. sure is false if only their names
// tell, and if any list of an unknown name has findings while another is empty.
func withoutRecords(all []group, v *tree.Value) (kept []group, sure bool) {
	usual := finalList(v)
	isEmpty := func(m *tree.Value) bool { return m.Kind() == tree.List && m.First() == nil }
	emptyStages := map[*tree.Value]bool{}
	for _, g := range all {
		if g.stage != nil && isEmpty(g.list) {
			emptyStages[g.stage] = true
		}
	}
	for _, m := range v.Members() {
		if n := nameOf(m.Key()); m == usual && isEmpty(m) || usual == nil && isEmpty(m) && !n.aside && !n.plain ||
			m.Kind() == tree.Null && strings.HasPrefix(m.Key(), "final") {
			emptyStages[m] = true
		}
	}
	reported := message(usual.First())
	isReported := func(item *tree.Value) bool { return message(item) == reported }
	sure = true
	for _, g := range all {
		switch {
		case g.stage == nil, g.list.First().Kind() != tree.Object, isFolder(g.list.First()):
		case reported != "" && slices.ContainsFunc(g.list.Items(), isReported):
			continue
		case isEmpty(usual) && slices.Contains([]string{"issues", "problems", "comments"}, g.name.last):
			sure = false
			continue
		case len(emptyStages) > 1, len(emptyStages) == 1 && !emptyStages[g.stage]:
			sure = false
		}
		kept = append(kept, g)
	}
	return kept, sure
}

// finalList returns the list under a usual name, beside which others may hold what the reviewer
// dropped, or nil.
func finalList(v *tree.Value) *tree.Value {
	if list := v.Get(listKeys()...); list.Kind() == tree.List && list.Key() != "suggestions" {
		return list
	}
	return nil
}

// stateOf returns what an item says has become of it, such as "false_positive".
func stateOf(v *tree.Value) string {
	return strings.Join(field.Words(field.Head(v.Str("resolution", "status", "state", "verdict"), 40)), "_")
}

// isDropped accepts an item that says of itself that it is not being reported.
func isDropped(v *tree.Value) bool {
	marks := []string{
		"dismissed", "suppressed", "ignored", "is_ignored", "filtered", "filtered_out", "dropped", "discarded",
		"excluded", "rejected", "false_positive", "is_false_positive",
	}
	state := stateOf(v)
	if state == "rejected" && isFolder(v) {
		return false // the verdict on a file, which its findings explain
	}
	return slices.Contains(marks, state) || v.Get("posted").Is(false) || v.At("extra", "is_ignored").Is(true) ||
		slices.ContainsFunc(marks, func(key string) bool { return v.Get(key).Is(true) })
}

// mayBeDropped accepts a finding with a state that is not known to mean that it stands.
func mayBeDropped(v *tree.Value) bool {
	upheld := []string{"confirmed", "valid", "accepted", "verified", "reported", "kept", "keep"}
	if v.Get(upheld...).Is(false) {
		return true
	}
	state := stateOf(v)
	standing := []string{
		"", "open", "reopened", "new", "active", "unresolved", "pending", "posted", "true_positive", "fail", "failed",
	}
	return !slices.Contains(standing, state) && !slices.Contains(upheld, state) && field.Severity(state) == 0
}
