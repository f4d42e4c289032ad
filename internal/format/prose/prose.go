// Package prose splits a review in Markdown or plain text into findings, and
// tells an approval from text that is no review at all.
//
// Layout and places decide where they can, in any language. Where they cannot,
// lists of English words do.
package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// An Outcome is what a text turned out to be.
type Outcome int

// The verdicts.
const (
	Unclear  Outcome = iota // neither a finding nor an approval
	Reviewed                // there are findings
	Approved
	Refused
	Errored   // an error message
	Outage    // an error message that tells of an outage, a stack trace or a web page
	Unrelated // a usage text, XML, the diff itself, a promise to review
)

// A Result is a text that has been read.
type Result struct {
	Verdict  Outcome
	Findings []review.Finding
	// OtherPlaces holds, for each finding, the places that it names beside its own.
	OtherPlaces [][]field.Place
	// Unsure is true if words or a mixed layout had to decide what the findings are.
	Unsure bool
	// Definite is true if the findings are more than a guess: they stood in a list
	// or under titles, or the text complains and nowhere approves.
	Definite bool
}

// Read reads a whole review.
func Read(text string) Result {
	text = unwrap(strings.TrimSpace(text))
	// The text is suspect if it opens like a refusal or an error, as some findings do.
	s, suspect := matchNonReview(Unfence(text))
	if suspect && s.final {
		return Result{Verdict: s.verdict}
	}
	text = Strip(text, isContent)
	if !suspect {
		// Markup may stand before the opening.
		s, suspect = matchNonReview(text)
	}
	text = withoutPromises(text)
	start, hasVersions := finalStart(text)
	text = text[start:]
	if text == "" && !suspect {
		return Result{Verdict: Unrelated}
	}
	whole, foreign := toneOf(text), isForeign(text)
	blocks := readBlocks(text)
	remarks := split(blocks)
	all := readRemarks(remarks)
	reported := reportedRemarks(all, remarks, foreign, len(text))
	findings, listed := choose(withoutSummaryRows(reported), whole)
	shareOnlyFile(findings, all, text)

	// A file that only the banner names, as in "Review of db.py", places nothing.
	named := listed && (!suspect || len(findings) > 1 || field.Find(withoutBanner(text)).File != "")
	placed := slices.ContainsFunc(findings, func(c *candidate) bool {
		return c.finding.File != "" && (c.hasLine() || named)
	})
	r := Result{Definite: listed || len(findings) > 0 && whole.complains && !whole.approves}
	switch {
	case suspect && !placed && (s.verdict == Refused || len(findings) == 0 || !namesDefect(text)):
		return Result{Verdict: s.verdict}
	case len(findings) > 0 && !strings.ContainsAny(text, " \n") && !placed && !foreign && !namesDefect(text):
		return Result{} // one word, such as "undefined"
	case len(findings) > 0:
		r.Verdict = Reviewed
	case whole.approves, whole.praises && !whole.hints && hasWord(text, vocabulary().subjects), isBareApproval(text),
		slices.ContainsFunc(remarks, remark.listsNothing):
		if LoggedOutage(text) != "" {
			return Result{Verdict: Outage}
		}
		r.Verdict = Approved
	default:
		return Result{}
	}
	r.Unsure = foreign || hasVersions || isUnsure(all, findings, len(text))
	if len(findings) > 0 {
		end := ending(blocks)
		if end == Withdraws {
			return Result{Verdict: Approved, Unsure: true}
		}
		r.Unsure = r.Unsure || end == MayWithdraw
	}
	for _, c := range findings {
		r.Findings = append(r.Findings, c.finding)
		r.OtherPlaces = append(r.OtherPlaces, field.Others(c.finding, placesIn(c.text)))
	}
	return r
}

// shareOnlyFile gives its file to each finding of a review that names only one,
// and does so before its findings, as in "Review of db.py".
func shareOnlyFile(findings, all []*candidate, text string) {
	if !slices.ContainsFunc(findings, func(c *candidate) bool { return c.finding.File == "" }) {
		return
	}
	opening, _, _ := strings.Cut(text, "\n")
	if !slices.Contains(findings, all[0]) {
		opening += "\n" + all[0].text
	} else if field.Find(all[0].text).File != "" {
		return // the file is that of the first finding
	}
	file := field.Find(opening).File
	isOther := func(p field.Place) bool { return p.File != "" && !strings.HasSuffix(file, p.File) }
	if file == "" || slices.ContainsFunc(field.FindAll(text), isOther) {
		return
	}
	for _, c := range findings {
		c.finding.File = file
	}
}

// namesDefect tells "Error: the API key is hardcoded" from a program's own error.
func namesDefect(text string) bool {
	return slices.ContainsFunc(tokens(text), func(word string) bool {
		kind := vocabulary().kinds[word]
		return word == "never" ||
			kind != "" && !slices.Contains([]string{"crash", "panic", "overflow", "deadlock", "dereference"}, kind)
	})
}

// IsOutage reports whether text tells of an outage or a crash, and is no review.
func IsOutage(text string) bool {
	s, ok := matchNonReview(text)
	return ok && s.verdict == Outage && Read(field.Head(text, maxTag)).Verdict == Outage
}

// IsFailureText reports whether text is a short refusal or error message. It is for a
// field such as a summary, which may also quote errors that the change handles.
func IsFailureText(text string) bool {
	if len(text) > maxSummary || !strings.Contains(text, " ") {
		return false
	}
	s, ok := matchNonReview(text)
	return ok && s.verdict != Unrelated && !Describes(text) && Read(text).Verdict == s.verdict
}

// IsCutOff reports whether text ends inside a block of code.
func IsCutOff(text string) bool {
	open, rest := "", 0
	text = unwrap(text)
	for line := range strings.Lines(text) {
		marker, _, ok := Fence(line)
		switch {
		case ok && open == "":
			open, rest = marker, 0
		case open != "" && strings.Contains(line, open):
			open = ""
		default:
			rest += len(line)
		}
	}
	return open != "" && 0 < rest && rest < len(text) && !strings.HasPrefix(text, open)
}

// Approves reports whether text approves and does nothing else.
func Approves(text string) bool {
	t := toneOf(text)
	return (t.approves || isBareApproval(text)) && !t.complains && !t.hints
}

// Describes reports whether text opens by saying what the change does.
func Describes(text string) bool { return describes(tokens(field.Head(text, 100))) }

// IsAllPositive reports whether each sentence of text approves or praises.
func IsAllPositive(text string) bool {
	return !slices.ContainsFunc(sentences(text), func(sentence string) bool {
		return len(tokens(sentence)) > 0 && !toneOf(sentence).positive()
	})
}

func isBareApproval(text string) bool {
	return slices.Contains([]string{"👍", "✅", ":+1:", "+1", ":shipit:", "NO_ISSUES", "NO_ISSUES_FOUND", "NO_FINDINGS",
		"NONE", "None.", "PASS", "All checks passed!"}, text)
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
		"analysis chain", "prompt for", "prompt to", "committable", "walkthrough", "learnings", "tools",
		"usage guide", "about ", "review details", "review info", "configuration", "tips", "reasoning", "thinking",
		"script executed", "debug", "logs", "what i looked at", "free for open source",
	}, func(mark string) bool { return strings.Contains(summary, mark) })
}
