package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// This file reads the fields of one finding in JSON or YAML. Keys are listed
// best first.

func messageKeys() []string {
	return []string{
		"message", "body", "comment", "description", "review_comment", "text", "content", "issue", "issue_text",
		"problem", "finding", "explanation", "details", "detail", "reason", "msg", "concern", "feedback",
		"comment_text",
	}
}

func fileKeys() []string {
	return []string{"file", "path", "file_path", "filename", "absolute_file_path", "new_path"}
}

func startKeys() []string { return []string{"line_start", "start_line", "from_line", "begin_line"} }

func lineKeys() []string {
	return []string{"line", "line_number", "lines", "line_range", "line_numbers", "line_no", "new_line", "row", "range"}
}

// isFinding reports whether v has a message and something else of a finding.
func isFinding(v *tree.Value) bool {
	hasField := v.Has("file", "file_path", "filename", "line", "line_start", "start_line", "severity", "category",
		"location", "code_location")
	return (hasField || v.Has("path") && !v.Has("status", "timestamp")) && message(v) != ""
}

func message(v *tree.Value) string {
	text := v.Str(messageKeys()...)
	// A reason of one word is the name of an event, as in Cargo's stream.
	if !strings.Contains(text, " ") && text == v.Str("reason") && !v.Has(fileKeys()...) {
		text = ""
	}
	if text == "" {
		text = cmp.Or(v.Get("message").Str("text"), v.Get("extra").Str("message"))
	}
	if title := v.Str("title", "summary"); !strings.HasPrefix(text, title) {
		text = field.Join("\n", title, text)
	}
	// What is wrong and why may stand in several fields, and a keyword in any.
	for _, key := range []string{
		"issue", "problem", "description", "explanation", "details", "reason", "rationale", "impact",
	} {
		if more := v.Str(key); strings.Contains(more, " ") && !strings.Contains(text, more) {
			text = field.Join("\n", text, more)
		}
	}
	if text == "" {
		return v.Str("suggestion", "recommendation")
	}
	return text
}

// longestSentence stands in for a message under a key of a team's own.
func longestSentence(v *tree.Value) string {
	longest := ""
	for _, m := range v.Members() {
		key := strings.ToLower(m.Key())
		isCode := slices.ContainsFunc([]string{"code", "snippet", "source", "diff", "patch", "file", "path"},
			func(word string) bool { return strings.Contains(key, word) })
		if text := m.Text(); !isCode && strings.Count(text, " ") > 2 && len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}

func nativeFinding(v *tree.Value) review.Finding {
	f := review.Finding{Message: message(v), Severity: nativeSeverity(v), Category: nativeCategory(v)}
	nested := v.Get("location", "code_location", "position", "pos")
	for _, at := range []*tree.Value{v, nested, v.Get("locations").First()} {
		nativePlace(at).Fill(&f)
	}
	if end, _ := nativeLines(v.Get("end_location")); f.LineStart > 0 && f.LineEnd == 0 {
		f.LineEnd = end
	}
	if isOldSide(v) {
		f.LineStart, f.LineEnd = 0, 0
	}
	return f
}

func isOldSide(v *tree.Value) bool {
	side := v.Str("side")
	return strings.EqualFold(side, "left") || strings.EqualFold(side, "old")
}

// nativeCategory joins the kind of problem and its CWEs. The rule that found it
// stands in for a category.
func nativeCategory(v *tree.Value) string {
	labels := v.Get("category", "categories", "type", "issue_type", "kind", "warning_type").Strings()
	labels = labels[:min(len(labels), 16)]
	rule := v.Get("rule", "rule_id", "check_id", "test_id", "symbol", "cop_name", "from_linter")
	if rule.Key() == "symbol" && !v.Has("message_id") {
		rule = nil // the name of a function, and not Pylint's name of a rule
	}
	if code := v.Get("code"); rule == nil && isRuleCode(code.Text()) {
		rule = code
	}
	if v.Get("category", "categories") != nil {
		rule = nil
	}
	weakness := cmp.Or(v.Get("cwe", "cwe_id", "cwes", "cwe_ids", "issue_cwe"),
		v.At("extra", "metadata", "cwe"), v.At("metadata", "cwe"))
	return field.Join(", ", slices.Concat(labels, []string{rule.Text()}, cwes(weakness))...)
}

// isRuleCode tells "S608" and "no-untyped-def" from a quoted line of code.
func isRuleCode(text string) bool {
	return text != "" && len(text) <= 40 && !strings.ContainsAny(text, " \n(=.;:[{\"'")
}

// nativePlace reads the place that a string names, or that an object has in its own keys.
func nativePlace(v *tree.Value) field.Place {
	if v == nil {
		return field.Place{}
	}
	if v.Kind() == tree.String {
		return field.Find(v.Text())
	}
	p := field.SplitPlace(strings.Trim(v.Str(fileKeys()...), "`"))
	// SonarQube puts the project's key before the path.
	if component := v.Str("component"); p.File == "" && strings.Contains(component, ":") {
		p.File = component[strings.LastIndexByte(component, ':')+1:]
	}
	if start, end := nativeLines(v); start > 0 || end > 0 {
		p.Start, p.End = start, end
	}
	return p
}

// nativePlaces returns the places that a finding lists: under any key as objects
// with a file and a line, and under the keys for places and lines in other ways too.
func nativePlaces(v *tree.Value) []field.Place {
	places := lineList(v)
	if text := cmp.Or(v.Str("location"), v.Str(fileKeys()...)); strings.ContainsAny(text, ", ") {
		places = append(places, field.FindAll(field.Head(text, 1000))...)
	}
	for _, m := range v.Members() {
		items := m.Items()
		if len(items) == 0 || nameOf(m.Key()).aside {
			continue
		}
		key := strings.ToLower(m.Key())
		namesPlaces := strings.Contains(key, "location") || strings.Contains(key, "file") ||
			strings.Contains(key, "place")
		for _, item := range items[:min(len(items), field.MaxPlaces)] {
			p := nativePlace(item)
			if namesPlaces && p != (field.Place{}) || item.Kind() == tree.Object && p.File != "" && p.Start > 0 {
				places = append(places, p)
			}
		}
	}
	return places
}

// lineList reads lines that are not one range: "12, 40-44" or [12, 40, 77].
func lineList(v *tree.Value) []field.Place {
	lines := v.Get(lineKeys()...)
	if lines.Kind() == tree.String && strings.Contains(lines.Text(), ",") {
		return field.FindAll("line " + field.Head(lines.Text(), 200))
	}
	items := lines.Items()
	if len(items) < 3 || items[len(items)-1].Int()-items[0].Int() == len(items)-1 {
		return nil
	}
	var places []field.Place
	for _, item := range items[:min(len(items), field.MaxPlaces)] {
		if start, end := lineRange(item); start > 0 {
			places = append(places, field.Place{Start: start, End: end})
		}
	}
	return places
}

func nativeLines(v *tree.Value) (start, end int) {
	start, end = lineRange(v.Get(startKeys()...))
	last, _ := lineRange(v.Get("line_end", "end_line", "to_line", "last_line"))
	if start > 0 && last > 0 {
		return start, last
	}
	from, to := lineRange(v.Get(lineKeys()...))
	if list := lineList(v); len(list) > 0 {
		from, to = list[0].Start, list[0].End
	}
	switch {
	case start > 0:
		// As on GitHub, "line" beside "start_line" is the last line.
		return start, max(end, from)
	case from > 0:
		return from, cmp.Or(last, to)
	}
	start, _ = lineRange(v.Get("start"))
	end, _ = lineRange(v.Get("end"))
	end = cmp.Or(last, end)
	// A lone last line is the only line.
	return cmp.Or(start, end), end
}

// lineRange reads 12, "12-14", [12, 14], {"start": 12, "end": 14} and {"line": 12}.
func lineRange(v *tree.Value) (start, end int) {
	switch v.Kind() {
	case tree.String:
		return field.Lines(v.Text())
	case tree.List:
		if items := v.Items(); len(items) > 0 {
			return max(items[0].Int(), 0), items[len(items)-1].Int()
		}
	case tree.Object:
		start, _ = lineRange(v.Get("start", "begin", "from", "line", "start_line"))
		end, _ = lineRange(v.Get("end", "to", "end_line"))
		return start, end
	default:
	}
	return max(v.Int(), 0), 0
}

func nativeSeverity(v *tree.Value) review.Severity {
	label := cmp.Or(v.Str("severity", "level", "priority", "issue_severity", "importance"),
		v.Get("extra").Str("severity"))
	if s := field.Severity(label); s != 0 {
		return s
	}
	// ESLint, known by its keys, has 1 for a warning and 2 for an error.
	if n := v.Get("severity").Int(); (n == 1 || n == 2) && v.Get("ruleId").Key() == "ruleId" {
		return []review.Severity{review.Medium, review.High}[n-1]
	}
	// Only a priority has an agreed direction as a number.
	if p := v.Get("priority"); p.Kind() == tree.Number {
		return field.Severity("P" + p.Text())
	}
	return 0
}

// cwes reads 89, "CWE-89", {"id": 89} or a list of them.
func cwes(v *tree.Value) []string {
	if v == nil {
		return nil
	}
	var text strings.Builder
	for _, id := range cmp.Or(v.Get("id"), v).Strings() {
		text.WriteString(" CWE-" + id)
	}
	return field.CWEs(text.String())
}
