package comment

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// Qodo is the hosted form of PR-Agent. It sets a finding's text in <pre>, where
// others set code.

// qodoInline returns body with its text as paragraphs, if it is Qodo's: a
// numbered title with its labels in <code>, and then the text.
func qodoInline(body string) string {
	head, text, ok := strings.Cut(body, "</code>\n\n<pre>")
	badge, title, numbered := strings.Cut(head, `\. `)
	if !ok || !numbered || strings.Contains(title, "\n") {
		return body
	}
	severity, _ := between(badge, "img.shields.io/badge/", "-")
	title, _, _ = strings.Cut(title, "<code>")
	if field.Severity(severity) != 0 {
		title = "[" + severity + "] " + title
	}
	return title + "\n" + text
}

// qodo reads the summary, which lists every finding whether or not it has an
// inline comment.
func qodo(body string) (Post, bool) {
	if strings.Contains(body, "<h3>PR Summary by Qodo</h3>") {
		return Post{}, true
	}
	if !strings.Contains(body, "<h3>Code Review by Qodo</h3>") {
		return Post{}, false
	}
	p := Post{Repeats: true}
	var severity review.Severity
	type piece struct {
		title    string
		severity review.Severity
		lines    []string
	}
	var pieces []piece
	for line := range strings.Lines(body) {
		line = strings.TrimLeft(line, "> ")
		if badge, ok := between(line, "img.shields.io/badge/", "-"); ok {
			severity = field.Severity(badge)
		}
		summary, _ := between(line, "<summary>", "</summary>")
		number, title, ok := strings.Cut(strings.TrimSpace(summary), ". ")
		if ok && strings.Trim(number, "0123456789") == "" {
			pieces = append(pieces, piece{title: title, severity: severity})
		} else if n := len(pieces); n > 0 {
			pieces[n-1].lines = append(pieces[n-1].lines, line)
		}
	}
	for _, piece := range pieces {
		title, _, _ := strings.Cut(piece.title, "<code>")
		if containsAny(title, "<s>", "~~") {
			continue // resolved
		}
		rest := strings.Join(piece.lines, "")
		description, _ := between(rest, "<summary>Description</summary>", "</details>")
		f := review.Finding{
			Severity: piece.severity, Message: plain(title + "\n" + strings.Replace(description, "<pre>", "", 1)),
		}
		// The place reads "[db.py[R12-14]](link)".
		if at, ok := between(rest, "<code>[", "]]("); ok && strings.Contains(at, "[") {
			open := strings.LastIndexByte(at, '[')
			f.File = at[:open]
			f.LineStart, f.LineEnd = field.Lines(strings.TrimPrefix(at[open+1:], "R"))
		}
		if f.Message != "" {
			p.Findings = append(p.Findings, f)
		}
	}
	// The same heading stands over a progress note and over a failure.
	p.Done = len(pieces) > 0 || containsAny(body, "Bugs (", "no open findings", "no issues found")
	if !p.Done && !strings.Contains(body, "<details") {
		return Post{}, false
	}
	return p, true
}
