package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// The names under which the parts of an answer are looked for, best first.

func listKeys() []string {
	return []string{
		"findings", "comments", "review_comments", "inline_comments", "issues", "results", "problems", "violations",
		"vulnerabilities", "bugs", "defects", "reviews", "suggestions", "annotations", "diagnostics", "items",
	}
}

func messageKeys() []string {
	return []string{
		"message", "body", "comment", "description", "review_comment", "text", "content", "issue", "issue_text", "problem",
		"finding", "explanation", "details", "detail", "reason", "msg",
	}
}

func fileKeys() []string {
	return []string{"file", "path", "file_path", "filename", "absolute_file_path", "new_path"}
}

func startKeys() []string { return []string{"line_start", "start_line", "from_line"} }

// body returns the object that holds the list of findings, which may stand
// inside a plain envelope.
func body(v *tree.Value) *tree.Value {
	for inner := v; inner != nil; inner = inner.Get("review", "result", "data", "output", "response", "structured_output") {
		if inner.Kind() == tree.List || inner.Has(listKeys()...) || len(otherLists(inner)) > 0 {
			return inner
		}
	}
	return v
}

// holdsList reports whether v is a whole answer, rather than one finding.
func holdsList(v *tree.Value) bool {
	v = body(v)
	return v.Kind() == tree.List || v.Has("findings") || (v.Get(listKeys()...).Kind() == tree.List || len(otherLists(v)) > 0) && !isFinding(v)
}

// otherLists returns the lists of findings that stand under a severity, under a
// name such as "security_issues", or by file under "files".
func otherLists(v *tree.Value) (lists []*tree.Value) {
	for _, m := range v.Members() {
		item := m.First()
		if item.Kind() != tree.Object {
			continue
		}
		words := field.Words(strings.ReplaceAll(field.Head(m.Key(), 60), "_", " "))
		name := strings.Join(words, "_")
		isTopic := len(words) > 0 && slices.Contains([]string{"issues", "findings", "concerns", "bugs", "problems"}, words[len(words)-1]) &&
			!strings.HasSuffix(words[0], "ed") && words[0] != "previous" && words[0] != "non" // not "resolved_issues"
		if !slices.Contains(listKeys(), name) && ((isTopic || field.Severity(name) != 0 && name != "error") && isFinding(item) ||
			name == "files" && item.Get(listKeys()...).Kind() == tree.List) {
			lists = append(lists, m)
		}
	}
	return lists
}

// isFinding reports whether v has a message and something else of a finding.
func isFinding(v *tree.Value) bool {
	return message(v) != "" && (v.Has("file", "file_path", "filename", "line", "line_start", "start_line", "severity", "category", "location", "code_location") ||
		v.Has("path") && !v.Has("status", "timestamp"))
}

// hasFindings reports whether v can only be meant as an answer with findings.
func hasFindings(v *tree.Value) bool {
	v = body(v)
	if !holdsList(v) {
		return isFinding(v) && v.Has(fileKeys()...)
	}
	return v.Get("findings").First().Kind() == tree.Object || isFinding(v.First()) ||
		slices.ContainsFunc(listKeys(), func(key string) bool { return isFinding(v.Get(key).First()) })
}

func readNative(values []*tree.Value, depth int) (Review, error) {
	// What stands beside a whole answer is a log, unless it reports an error.
	if slices.ContainsFunc(values, holdsList) {
		values = slices.DeleteFunc(slices.Clone(values), func(v *tree.Value) bool {
			return !holdsList(v) && !hasFindings(v) && reportedError(v, true) == nil
		})
		return each(readDocument)(values, depth)
	}
	if v := values[0]; len(values) == 1 && !isFinding(v) || v.Has("time", "timestamp", "ts") && !isFinding(v) {
		if err := reportedError(v, true); err != nil {
			return Review{}, err
		}
		return Review{}, wrongShape(v, `an object with a list of "findings"`)
	}
	return readJSONLines(values, depth)
}

func readJSONLines(values []*tree.Value, depth int) (Review, error) {
	n := 0
	return each(func(v *tree.Value) (r Review, err error) {
		if n++; holdsList(v) {
			return readDocument(v)
		}
		if err := reportedError(v, true); err != nil && !v.Has(fileKeys()...) {
			return r, err
		}
		r.Findings, err = appendFinding(nil, v, n, "")
		return r, err
	})(values, depth)
}

func readDocument(v *tree.Value) (Review, error) {
	findings, err := readLists(body(v), "")
	for _, level := range []*tree.Value{v, body(v)} {
		if failed := reportedError(level, len(findings) == 0); failed != nil {
			return Review{}, failed
		}
	}
	if refusal := v.Get("refusal"); len(findings) == 0 && refusal.Kind() == tree.String && refusal.Text() != "" {
		return Review{}, invalidf("the reviewer refused: %q", excerpt(refusal.Text(), 120))
	}
	return Review{Findings: findings}, err
}

// readLists reads a list of findings, or the lists in an object. Where there is
// nothing in "findings", an answer may be spread over "bugs", "suggestions" and the like.
func readLists(v *tree.Value, path string) (findings []review.Finding, err error) {
	if list := v.Get("findings"); v.Has("findings") {
		if list.Kind() != tree.List {
			return nil, invalidf(`"findings" is %v; expected a list`, list.Kind())
		}
		if list.First() != nil || !hasFindings(v) {
			v = list
		}
	}
	if v.Kind() == tree.List {
		return readList(v, path)
	}
	found := false
	for _, key := range listKeys() {
		// Strings beside a proper list are general advice.
		list := v.Get(key)
		if list.Kind() != tree.List || found && list.First().Kind() == tree.String {
			continue
		}
		more, err := readList(list, path)
		if err != nil {
			return nil, err
		}
		findings, found = append(findings, more...), true
	}
	for _, list := range otherLists(v) {
		more, err := readList(list, path)
		if err != nil {
			return nil, err
		}
		for i := range more {
			more[i].Severity = cmp.Or(more[i].Severity, field.Severity(list.Key()))
		}
		findings, found = append(findings, more...), true
	}
	if !found {
		return nil, wrongShape(v, `an object with a list of "findings"`)
	}
	return findings, nil
}

func readList(list *tree.Value, path string) (findings []review.Finding, err error) {
	for i, item := range list.Items() {
		if findings, err = appendFinding(findings, item, i+1, path); err != nil {
			return nil, err
		}
		if len(findings) > MaxFindings {
			return nil, tooMany()
		}
	}
	return findings, nil
}

// appendFinding reads the nth item of a list: a finding, or a file with its own
// list of findings, whose path is then passed down.
func appendFinding(findings []review.Finding, v *tree.Value, n int, path string) ([]review.Finding, error) {
	if v.Kind() != tree.Object {
		return nil, invalidf("finding %d is %v; expected an object with a message", n, v.Kind())
	}
	f := nativeFinding(v)
	switch {
	case isReply(v):
		return findings, nil
	case v.Get("findings").Kind() == tree.List || f.Message == "" && holdsList(v):
		more, err := readLists(v, cmp.Or(f.File, path))
		return append(findings, more...), err
	case f.Message == "" && v.Has(messageKeys()...):
		return nil, invalidf("the message of finding %d is empty or not text", n)
	case f.Message == "":
		return nil, invalidf("finding %d has no message; %s", n, keysOf(v))
	}
	f.File = cmp.Or(f.File, path)
	return append(findings, f), nil
}

func isReply(v *tree.Value) bool {
	id := v.Get("in_reply_to_id", "in_reply_to", "reply_to")
	return id.Kind() == tree.Object || id.Text() != "" && id.Text() != "0"
}

func message(v *tree.Value) string {
	text := v.Str(messageKeys()...)
	if text == "" {
		text = cmp.Or(v.Get("message").Str("text"), v.Get("extra").Str("message"))
	}
	title := v.Str("title", "summary")
	if strings.HasPrefix(text, title) {
		title = ""
	}
	if text = field.Join("\n", title, text); text == "" {
		return v.Str("suggestion", "recommendation")
	}
	return text
}

func nativeFinding(v *tree.Value) review.Finding {
	f := review.Finding{Message: message(v), Severity: nativeSeverity(v)}
	labels := v.Get("category", "categories", "type", "issue_type", "kind", "rule", "rule_id", "check_id").Strings()
	f.Category = field.Join(", ", append(labels[:min(len(labels), 16)], cwes(v.Get("cwe", "cwe_id", "cwes", "issue_cwe"))...)...)
	for _, at := range []*tree.Value{v, v.Get("location", "code_location", "position")} {
		p := field.SplitPlace(at.Str(fileKeys()...))
		if at.Kind() == tree.String {
			p = field.Find(at.Text())
		}
		if start, end := nativeLines(at); start > 0 || end > 0 {
			p.Start, p.End = start, end
		}
		p.Fill(&f)
	}
	if side := v.Str("side"); strings.EqualFold(side, "left") || strings.EqualFold(side, "old") {
		f.LineStart, f.LineEnd = 0, 0
	}
	return f
}

func nativeLines(v *tree.Value) (start, end int) {
	start, end = lineRange(v.Get(startKeys()...))
	last, _ := lineRange(v.Get("line_end", "end_line", "to_line"))
	if start > 0 && last > 0 {
		return start, last
	}
	from, to := lineRange(v.Get("line", "line_number", "lines", "line_range", "line_numbers", "line_no", "new_line", "row", "range"))
	switch {
	case start > 0:
		// As on GitHub, "line" beside "start_line" is the last line.
		return start, max(end, from)
	case from > 0:
		return from, cmp.Or(last, to)
	}
	start, _ = lineRange(v.Get("start"))
	end, _ = lineRange(v.Get("end"))
	return start, cmp.Or(last, end)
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
	if s := field.Severity(v.Str("severity", "level", "priority", "issue_severity", "importance")); s != 0 {
		return s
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

func wrongShape(v *tree.Value, want string) error {
	if v.Kind() == tree.Object {
		return invalidf("the answer is not %s; %s", want, keysOf(v))
	}
	return invalidf("the answer is %v; expected %s", v.Kind(), want)
}

func keysOf(v *tree.Value) string {
	members := v.Members()
	if len(members) == 0 {
		return "it has no keys"
	}
	var keys []string
	for _, m := range members[:min(len(members), 8)] {
		keys = append(keys, strconv.Quote(excerpt(m.Key(), 40)))
	}
	if len(members) > len(keys) {
		keys = append(keys, fmt.Sprintf("and %d more", len(members)-len(keys)))
	}
	return "its keys are " + strings.Join(keys, ", ")
}

// readItems reads a tool's list of findings. The list must be there, and each
// item must have a message.
func readItems(list *tree.Value, name string, read func(*tree.Value) review.Finding) ([]review.Finding, error) {
	if list.Kind() != tree.List {
		return nil, invalidf("the answer has no list of %s", name)
	}
	if len(list.Items()) > MaxFindings {
		return nil, tooMany()
	}
	var findings []review.Finding
	for i, item := range list.Items() {
		f := read(item)
		if f.Message == "" {
			return nil, invalidf("item %d of the %s has no message; %s", i+1, name, keysOf(item))
		}
		findings = append(findings, f)
	}
	return findings, nil
}
