package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// This file finds where a review replaces or takes back what it has said.

// FinalStart returns the offset of the last line that opens the final version of a review, or 0.
// "Final answer" and "Final findings" always do. A title such as "Final review" may stand over a
// summary, so it counts only after a title that names a draft.
func FinalStart(text string) int {
	start, _ := finalStart(text)
	return start
}

// finalStart is FinalStart. marked is true if there is any title of a draft or a final review.
func finalStart(text string) (start int, marked bool) {
	offset, hasDraft := 0, false
	for line := range strings.Lines(text) {
		switch words := titleWords(line); {
		case hasAny(words, "draft") && !hasAny(words, "pr", "pull"):
			hasDraft = true
		case wordAt(words, 0) != "final":
		case len(words) == 2 && hasAny(words, "answer", "findings"), hasDraft && namesReview(words[1:]):
			start = offset
		default:
			marked = marked || hasAny(words, "review")
		}
		offset += len(line)
	}
	return start, marked || hasDraft || start > 0
}

// titleWords returns the words of a line of at most three, or of those before its colon.
func titleWords(line string) []string {
	name, _, _ := strings.Cut(strings.TrimLeft(field.Head(line, 40), "#* "), ":")
	name = strings.Trim(name, "* \n")
	if strings.Count(name, " ") > 2 || strings.ContainsAny(name, "\"`./_-") {
		return nil
	}
	return field.Words(name)
}

// namesReview tells the "review" after "Final" from "thoughts" and "notes".
func namesReview(words []string) bool {
	v := vocabulary()
	return allIn(words, v.neutral, v.groups, set{"version": true, "list": true}) && !hasAny(words, "notes")
}

// An Ending is what the last words of a review do to the findings before them.
type Ending int

// The endings.
const (
	Upholds     Ending = iota
	MayWithdraw        // they approve with no reservation
	Withdraws          // they say that there are no issues, and not of one topic or file
)

// EndingOf reads the text that follows an answer.
func EndingOf(text string) Ending { return ending(readBlocks(text)) }

func ending(blocks []block) Ending {
	for len(blocks) > 0 && isFarewell(blocks[len(blocks)-1]) {
		blocks = blocks[:len(blocks)-1]
	}
	if len(blocks) == 0 {
		return Upholds
	}
	last, before := blocks[len(blocks)-1], blocks[:len(blocks)-1]
	all := sentences(strings.ReplaceAll(last.text, "… ", ". "))
	sentence := all[len(all)-1]
	t := toneOf(sentence)
	if !t.outright || t.reserves || t.complains || t.hints || field.Find(sentence).File != "" {
		return Upholds
	}
	under, isEmpty := lastSection(blocks)
	isTopic := under.role == groupTitle && !under.complete && (isEmpty || under.shared != review.Finding{})
	isOfPart := isTopic || last.kind == item && len(before) > 0
	words := tokens(sentence)
	switch {
	case isOfPart && (isEmpty || last.kind == item && !toneOf(last.text).complains):
		return Upholds
	case deniesAll(words) && !isOfPart && (!isEmpty || under.role == neutralTitle) && isUnqualified(all, words):
		return Withdraws
	case deniesProblems(words), len(all) > 1 && len(words) <= 5 && !hasAny(words, "no"):
		return MayWithdraw
	}
	return Upholds
}

// isFarewell accepts a rule, or a line such as "Thanks for the change!".
func isFarewell(b block) bool {
	return b.kind == rule || b.kind == paragraph && len(b.text) <= maxClosing && signsOff(b.text) && !Approves(b.text)
}

// lastSection returns what the last title says, and whether nothing under it looks like a finding.
func lastSection(blocks []block) (under scope, isEmpty bool) {
	isEmpty = true
	for i, b := range slices.Backward(blocks) {
		t := toneOf(b.text)
		if b.kind == title && i < len(blocks)-1 {
			under = classify(b.text)
			return under, isEmpty && (under.role != findingTitle || !t.complains)
		}
		isEmpty = isEmpty && !t.complains && !t.points
	}
	return scope{role: neutralTitle}, isEmpty
}

// deniesProblems tells "no real issues" and "nothing to report" from "no performance concerns".
func deniesProblems(words []string) bool {
	i := slices.Index(words, "no")
	return hasAny(words, "none", "nothing") ||
		i >= 0 && hasAny(words[i:min(len(words), i+3)], "issues", "problems", "findings", "bugs")
}

// deniesAll accepts a short sentence that ends in "no issues" or "no issues found". Before a colon
// may stand a topic.
func deniesAll(words []string) bool {
	if wordAt(words, len(words)-1) == "found" {
		words = words[:len(words)-1]
	}
	n := len(words)
	return n <= 7 && wordAt(words, n-2) == "no" && vocabulary().problems[words[n-1]] &&
		!hasAny(words[n-1:], "blockers", "nits", "vulnerabilities") && !hasAny(words, ":", "has", "have")
}

// isUnqualified reports whether a paragraph's last sentence, whose words deny all issues, speaks
// for the whole review: it stands alone, or the reviewer has thought again. Any other words may
// narrow it, as "Apart from that" and "I ran the tests" do.
func isUnqualified(paragraph, words []string) bool {
	return len(paragraph) == 1 && words[0] == "no" ||
		hasAny(tokens(strings.Join(paragraph, " ")), "reflection", "reconsidering", "retract", "withdraw")
}
