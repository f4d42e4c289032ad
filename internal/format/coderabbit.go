package format

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// This file reads CodeRabbit's CLI. Its hosted bot is read by package comment.

func isCodeRabbit(values []*tree.Value) bool {
	return slices.ContainsFunc(values, func(v *tree.Value) bool {
		switch v.Str("type") {
		case "review_context", "heartbeat":
			return true
		case "finding":
			return v.Has("codegenInstructions") || v.Has("fileName") && v.Has("comment", "suggestions")
		case "complete":
			return v.Has("status", "outcome") && v.Get("findings").Kind() != tree.List
		case "error":
			return v.Has("errorType")
		}
		return false
	})
}

func readCodeRabbit(events []*tree.Value, _ int) (Review, error) {
	r := Review{Lacks: []string{category, lines}}
	var complete *tree.Value
	for _, event := range events {
		switch event.Str("type") {
		case "error":
			reason := cmp.Or(event.Str("message"), errorText(event.Get("error")))
			return r, failure(field.Join(": ", event.Str("errorType"), reason), "no reason given")
		case "complete":
			complete = event
		case "finding":
			f := codeRabbitFinding(event)
			if f.Message == "" {
				return r, invalidf("finding %d has no message; %s", len(r.Findings)+1, keysOf(event))
			}
			r.Findings = append(r.Findings, f)
		}
	}
	switch {
	case complete == nil:
		return r, invalidf(`CodeRabbit's events are cut off before "complete"`)
	case complete.Str("outcome") == "failed" || complete.Str("status") == "review_skipped":
		return r, failure(field.Join(": ", cmp.Or(complete.Str("outcome"), complete.Str("status")),
			complete.Str("message")))
	case complete.Get("unreviewedFileCount").Int() > 0:
		return r, failure("files left unreviewed: " + complete.Get("unreviewedFileCount").Text())
	case complete.Get("findings").Int() > 0 && len(r.Findings) == 0:
		return r, invalidf("CodeRabbit counts %s findings, but the answer holds none", complete.Get("findings").Text())
	}
	return r, nil
}

func codeRabbitFinding(v *tree.Value) review.Finding {
	f := review.Finding{File: v.Str("fileName"), Severity: field.Severity(v.Str("severity"))}
	f.LineStart, f.LineEnd = nativeLines(v)
	text, at := codeRabbitRemark(v.Str("codegenInstructions"))
	at.Fill(&f)
	if text == "" {
		said, _ := comment.Inline(field.Head(v.Str("comment"), MaxProse))
		text = cmp.Or(said.Message, v.Str("comment"))
	}
	f.Message = field.Join("\n", v.Str("title"), text)
	return f
}

// codeRabbitRemark cuts the boilerplate from around a remark, which follows
// "In @db.py around lines 12 - 14, " or "Review comment at @db.py at line 12:".
func codeRabbitRemark(text string) (remark string, at field.Place) {
	text, _, _ = strings.Cut(text, "\n\nAfter applying the fix, consider")
	if m := codeRabbitOpening().FindStringSubmatchIndex(text); m != nil {
		at.Start, at.End = field.Lines(strings.Join(strings.Fields(text[m[2]:m[3]]), " "))
		return text[m[1]:], at
	}
	i := max(strings.Index(text, "In @"), strings.Index(text, "In `@"), strings.Index(text, "Review comment at @"))
	if i >= 0 {
		text = text[i:]
	}
	return text, at
}

var codeRabbitOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^In |In \x60?@|^Review comment at\s@)[^,]{1,400}?(?:\slines?\s|:)` +
		`(\d+(?:\s?(?:-|to)\s?\d+)?)(?:[,:]\s|\n)`)
})

func isCodeRabbitText(text string) bool {
	return strings.Contains(text, "=====\nFile: ") && strings.Contains(text, "\nComment:") ||
		strings.HasPrefix(text, "File: ") && strings.Contains(text, "\nType: ") &&
			strings.Contains(text, "\nComment:") ||
		strings.HasPrefix(text, "Starting CodeRabbit review")
}

// readCodeRabbitText reads the blocks that --plain prints.
func readCodeRabbitText(text string) (Review, error) {
	r := Review{Lacks: []string{category, severity}}
	text, _, completed := strings.Cut("\n"+text, "\nReview completed")
	for _, block := range strings.Split(text, "\nFile: ")[1:] {
		head, body, _ := strings.Cut(block, "\nComment:")
		for _, end := range []string{"\n=====", "\nPrompt for AI Agent"} {
			body, _, _ = strings.Cut(body, end)
		}
		path, _, _ := strings.Cut(head, "\n")
		f := review.Finding{File: strings.TrimSpace(path), Message: prose.Plain(prose.Unfence(body))}
		if _, at, ok := strings.Cut(head, "\nLine"); ok {
			f.LineStart, f.LineEnd = field.Lines(strings.TrimLeft(at, "s:"))
		}
		if strings.Contains(head, "\nType: nitpick") {
			f.Severity = review.Info
		}
		if f.Message == "" {
			return r, invalidf("CodeRabbit's finding %d has no comment", len(r.Findings)+1)
		}
		r.Findings = append(r.Findings, f)
	}
	if i := strings.Index(strings.ToLower(text), "error"); len(r.Findings) == 0 && i >= 0 {
		return r, failure(strings.ToLower(text)[i:])
	}
	if len(r.Findings) == 0 && !completed && !prose.Approves(text) {
		return r, invalidf("the answer holds no finished review of CodeRabbit: %q", excerpt(text, 120))
	}
	return r, nil
}
