// Package prose splits a review in Markdown or plain text into findings, and
// tells an approval from text that is no review at all.
//
// Layout and places decide where they can, in any language. Where they cannot,
// lists of English words do.
package prose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// A Verdict is what a text turned out to be.
type Verdict int

// The verdicts.
const (
	Unclear  Verdict = iota // neither a finding nor an approval
	Reviewed                // there are findings
	Approved
	Refused
	Errored // an error message or a stack trace
	Noise   // a usage text, a web page, the diff itself
)

// A Result is a text that has been read.
type Result struct {
	Verdict  Verdict
	Findings []review.Finding
	// Firm is true if the findings are more than a guess: they stood in a list
	// or under titles, or the text complains and nowhere approves.
	Firm bool
}

// Read reads a whole review.
func Read(text string) Result {
	text = unwrap(strings.TrimSpace(text))
	s, isScreened := screened(Unfence(text))
	if isScreened && s.final {
		return Result{Verdict: s.verdict}
	}
	text = Strip(text, isContent)
	whole := judge(text)
	findings, listed := choose(split(readBlocks(text)), whole.approves)
	r := Result{Findings: findings, Firm: listed || len(findings) > 0 && whole.complains && !whole.approves}
	placed := slices.ContainsFunc(r.Findings, func(f review.Finding) bool { return f.File != "" && (f.LineStart > 0 || listed) })
	switch {
	case isScreened && !placed:
		return Result{Verdict: s.verdict}
	case len(r.Findings) > 0:
		r.Verdict = Reviewed
	case whole.approves, whole.praises && !whole.hints && hasWord(text, vocabulary().subjects), isNod(text):
		r.Verdict = Approved
	}
	return r
}

// Approves reports whether text approves and does nothing else.
func Approves(text string) bool {
	t := judge(text)
	return (t.approves || isNod(text)) && !t.complains && !t.hints
}

func isNod(text string) bool {
	return slices.Contains([]string{"👍", "✅", ":+1:", "+1", ":shipit:", "NO_ISSUES", "NO_ISSUES_FOUND", "NO_FINDINGS"}, text)
}

// unwrap removes a fence around the whole of a review.
func unwrap(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	marker, info, ok := Fence(first)
	if !ok || !slices.Contains([]string{"", "markdown", "md", "text"}, info) {
		return text
	}
	inside, closed := strings.CutSuffix(rest, marker)
	if !closed || info == "" && strings.Contains(inside, marker) {
		return text
	}
	return strings.TrimSpace(inside)
}

// isContent tells a <details> block that may hold findings from one that holds
// a bot's workings or its advertising.
func isContent(summary string) bool {
	summary = strings.ToLower(summary)
	return !slices.ContainsFunc([]string{
		"analysis chain", "prompt for", "prompt to", "committable", "walkthrough", "learnings", "tools", "usage guide", "about ",
		"review details", "review info", "configuration", "tips", "reasoning", "thinking", "script executed", "debug", "logs",
	}, func(mark string) bool { return strings.Contains(summary, mark) })
}

// choose keeps the remarks that are findings. A summary or the running text
// around a list mostly repeats the list, so each tier counts only if the tiers
// before it are empty.
func choose(remarks []remark, approved bool) (findings []review.Finding, listed bool) {
	var main, loose, aside []review.Finding
	for _, r := range remarks {
		text := strings.Join(r.parts, "\n")
		f, t := Describe(text), judge(text)
		rated := f.Severity != 0
		if f.LineStart == 0 && r.shared.File != "" {
			f.File = "" // a file that is only mentioned in passing
		}
		f = inherit(f, r.shared)
		switch {
		case f.Message == "" || isNil(f.Message):
		case r.role == asideTitle:
			if t.complains && !t.approves && (!approved || f.LineStart > 0) {
				aside = append(aside, f)
			}
		case !r.listed && f.LineStart == 0:
			if t.complains || !approved && !t.kind() && (t.hints && (f.File != "" || len(tokens(text)) > 3) || r.role == groupTitle || rated) {
				loose = append(loose, f)
			}
		case t.complains, r.listed && f.LineStart > 0 && !approved && !opensKindly(f.Message), t.points && (r.listed || t.hints || !approved), rated && !t.approves,
			!t.kind() && (r.role == groupTitle || !approved && (t.hints || f.File != "")):
			main = append(main, f)
			listed = listed || r.listed
		}
	}
	if len(main) > 0 {
		main = append(main, unrepeated(aside, main)...)
	}
	switch {
	case listed:
		return main, true
	case len(main) > 0:
		return append(main, slices.DeleteFunc(loose, isPreamble)...), false
	case len(loose) > 1:
		if rest := slices.DeleteFunc(slices.Clone(loose), isPreamble); len(rest) > 0 {
			return rest, false
		}
		return loose, false
	case len(loose) == 1:
		return loose, false
	}
	return aside, false
}

// unrepeated returns those remarks of a summary that name a line in a file of
// which no finding speaks.
func unrepeated(summary, findings []review.Finding) []review.Finding {
	files := map[string]bool{}
	for _, f := range findings {
		files[path.Base(f.File)] = true
	}
	return slices.DeleteFunc(summary, func(f review.Finding) bool { return f.File == "" || f.LineStart == 0 || files[path.Base(f.File)] })
}

func inherit(f, shared review.Finding) review.Finding {
	f.File, f.Severity, f.Category = cmp.Or(f.File, shared.File), cmp.Or(f.Severity, shared.Severity), cmp.Or(f.Category, shared.Category)
	return f
}

// opensKindly reports whether the first words after any place are praise.
func opensKindly(message string) bool {
	_, rest := field.Leading(message)
	words := strings.Fields(field.Head(rest, 200))
	return judge(message[:min(len(message), len("✅"))]).praises || judge(strings.Join(words[:min(len(words), 6)], " ")).kind()
}

// isNil accepts what stands under a heading that has nothing to list.
func isNil(message string) bool {
	return len(message) < 30 && slices.Contains([]string{"", "none", "n a", "no", "nothing", "none found", "none identified"},
		strings.Join(field.Words(message), " "))
}

// isPreamble accepts a paragraph that only announces or sums up the findings.
func isPreamble(f review.Finding) bool {
	words := field.Words(field.Head(f.Message, 200))
	counts := slices.ContainsFunc(words, func(word string) bool {
		return word == "issues" || word == "problems" || word == "findings" || word == "concerns"
	})
	announces := strings.HasSuffix(f.Message, ":") && slices.ContainsFunc(words, isRemark)
	return len(words) == 0 || vocabulary().closers[words[0]] || announces || counts && len(words) < 20
}
