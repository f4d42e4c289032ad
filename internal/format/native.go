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

func messageKeys() []string {
	return []string{
		"message", "body", "comment", "description", "review_comment", "text", "content", "issue", "issue_text", "problem",
		"finding", "explanation", "details", "detail", "reason", "msg", "concern", "feedback", "comment_text",
	}
}

func fileKeys() []string {
	return []string{"file", "path", "file_path", "filename", "absolute_file_path", "new_path"}
}

func startKeys() []string { return []string{"line_start", "start_line", "from_line"} }

// isFinding reports whether v has a message and something else of a finding.
func isFinding(v *tree.Value) bool {
	return message(v) != "" && (v.Has("file", "file_path", "filename", "line", "line_start", "start_line", "severity", "category", "location", "code_location") ||
		v.Has("path") && !v.Has("status", "timestamp"))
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
		r.Findings, err = appendFinding(nil, v, n, review.Finding{})
		return r, err
	})(values, depth)
}

func readDocument(v *tree.Value) (Review, error) {
	findings, err := readLists(body(v), review.Finding{})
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

// appendFinding reads the nth item of a list: a finding, or a file with its own
// list of findings, whose fields are then passed down.
func appendFinding(findings []review.Finding, v *tree.Value, n int, shared review.Finding) ([]review.Finding, error) {
	if v.Kind() != tree.Object {
		return nil, invalidf("finding %d is %v; expected an object with a message", n, v.Kind())
	}
	f := field.Inherit(nativeFinding(v), shared)
	switch {
	case isReply(v):
		return findings, nil
	case isFolder(v) || f.Message == "" && holdsList(v):
		more, err := readLists(v, f)
		return append(findings, more...), err
	case f.Message == "" && v.Has(messageKeys()...):
		return nil, invalidf("the message of finding %d is empty or not text", n)
	case f.Message == "":
		return nil, invalidf("finding %d has no message; %s", n, keysOf(v))
	}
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
	if title := v.Str("title", "summary"); !strings.HasPrefix(text, title) {
		text = field.Join("\n", title, text)
	}
	// What is wrong and why may stand in several fields, and a keyword in any.
	for _, key := range []string{"issue", "problem", "description", "explanation", "details", "reason", "rationale", "impact"} {
		if more := v.Str(key); strings.Contains(more, " ") && !strings.Contains(text, more) {
			text = field.Join("\n", text, more)
		}
	}
	if text == "" {
		return v.Str("suggestion", "recommendation")
	}
	return text
}

func nativeFinding(v *tree.Value) review.Finding {
	f := review.Finding{Message: message(v), Severity: nativeSeverity(v)}
	labels := v.Get("category", "categories", "type", "issue_type", "kind", "rule", "rule_id", "check_id").Strings()
	f.Category = field.Join(", ", append(labels[:min(len(labels), 16)], cwes(v.Get("cwe", "cwe_id", "cwes", "issue_cwe"))...)...)
	for _, at := range []*tree.Value{v, v.Get("location", "code_location", "position", "pos"), v.Get("locations").First()} {
		p := field.SplitPlace(strings.Trim(at.Str(fileKeys()...), "`"))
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
	if s := field.Severity(cmp.Or(v.Str("severity", "level", "priority", "issue_severity", "importance"), v.Get("extra").Str("severity"))); s != 0 {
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
