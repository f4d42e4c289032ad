package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// A tone is what a text does, as far as its words show. It may do several things.
type tone struct {
	complains bool // it names a harm or asks for a change
	approves  bool // it accepts the change, or denies that there is harm
	praises   bool
	hints     bool // a clause with no praise in it speaks of what reviews speak of
	points    bool // a sentence with no praise in it names a line
}

func (t tone) kind() bool { return t.approves || t.praises }

func judge(text string) tone {
	var all tone
	for _, sentence := range sentences(text) {
		var t tone
		words := tokens(sentence)
		start := 0
		for i := range len(words) + 1 {
			if i < len(words) && !slices.Contains([]string{"but", "however", "except", "although", "though"}, words[i]) {
				continue
			}
			c := judgeClause(words[start:i])
			// What follows "looks good, but" is an objection, whatever its words.
			objects := start > 0 && (t.kind() || all.approves) && !c.kind() && i-start > 2
			t = tone{t.complains || c.complains || objects, t.approves || c.approves, t.praises || c.praises, t.hints || c.hints && !c.kind(), false}
			start = i + 1
		}
		t.praises = t.praises || strings.ContainsAny(sentence, "✅✓✔👍")
		all = tone{
			all.complains || t.complains, all.approves || t.approves, all.praises || t.praises, all.hints || t.hints,
			all.points || !t.kind() && field.Find(sentence).Start > 0,
		}
	}
	return all
}

// reach is how many words after "no" or "prevents" a harm is still denied, as
// in "no obvious bugs, security issues or performance problems".
const reach = 9

func judgeClause(words []string) tone {
	v := vocabulary()
	var t tone
	negated, cured, advised := -reach-1, -reach-1, false
	for i, word := range words {
		isNegated, isCured := i-negated <= reach, i-cured <= reach
		next := words[i+1 : min(len(words), i+4)]
		switch {
		case v.negations[word] || strings.HasSuffix(word, "n't"):
			negated = i
			t.approves = t.approves || deniesRemarks(word, next)
			t.hints = t.hints || v.hints[word]
		case i-negated <= 3 && v.duties[word] && !slices.ContainsFunc(words[negated:i], isHarm) && !slices.ContainsFunc(next, isRemark):
			t.complains = true // "not awaited", "no null check"
		case v.harms[word]:
			switch {
			case isNegated && isCured && cured > negated && cured-negated <= 2, advised:
				t.complains = true // "does not prevent injection", "bind it to prevent injection"
			case isNegated || slices.Contains(next, "none") || slices.Equal(words[i+1:], []string{"0"}):
				t.approves = true
				negated = i
			case isCured || slices.Contains(next, "fixed") || slices.Contains(next, "fix") && len(next) == 1:
				t.praises = true
			case !searchedFor(words[max(0, i-reach):i]):
				t.complains = true
			}
		case v.faults[word]:
			benign := isNegated && word != "should" && word != "must" || isCured ||
				word == "should" && len(next) > 0 && (next[0] == "work" || slices.ContainsFunc(next, isPraise)) ||
				word == "please" && slices.Contains(next, "let") || slices.ContainsFunc(next, isMerge)
			t.complains = t.complains || !benign
		case approval(word, next):
			t.approves = t.approves || !isNegated
			t.complains = t.complains || i-negated <= 2
		default:
			if v.cures[word] {
				cured = i
				advised = i == 0 && !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ed") && !v.praise[word] ||
					i > 0 && words[i-1] == "to" && !t.kind() && v.sequels[words[0]] && !slices.Contains([]string{"this", "it", "that"}, words[0])
			}
			t.praises = t.praises || v.praise[word]
			t.hints = t.hints || v.hints[word]
		}
	}
	return t
}

func isHarm(word string) bool   { return vocabulary().harms[word] }
func isPraise(word string) bool { return vocabulary().praise[word] }
func isMerge(word string) bool  { return word == "merge" || word == "merging" || word == "approving" }

func isRemark(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "issue", "problem", "concern", "comment", "suggestion", "finding", "objection", "remark", "feedback", "needed", "required", "necessary":
		return true
	}
	return false
}

// deniesRemarks accepts "no comments", "nothing to flag" and "none found".
func deniesRemarks(negation string, next []string) bool {
	if negation == "nothing" || negation == "none" {
		return len(next) == 0 && negation == "nothing" || slices.ContainsFunc(next, func(word string) bool {
			return slices.Contains([]string{"flag", "report", "add", "note", "comment", "found", "stands", "stood", "actionable", "concerning", "notable"}, word)
		})
	}
	return negation == "no" && slices.ContainsFunc(next, isRemark)
}

// searchedFor accepts the words before the harm in "I checked for injection".
func searchedFor(before []string) bool {
	return slices.Contains(before, "for") && slices.ContainsFunc(before, func(word string) bool {
		return slices.Contains([]string{"checked", "looked", "reviewed", "scanned", "examined", "analyzed", "analysed"}, word)
	})
}

func approval(word string, next []string) bool {
	switch word {
	case "lgtm", "approve", "approved", "approving":
		return true
	case "look", "looks", "looking", "seem", "seems", "appear", "appears", "all":
		if word == "all" {
			next = next[:min(1, len(next))]
		}
		return slices.ContainsFunc(next, func(word string) bool {
			return isPraise(word) || word == "ok" || word == "okay" || word == "right" || word == "clear"
		})
	case "ready", "good", "safe", "ok", "fine":
		return len(next) > 1 && next[0] == "to" && (next[1] == "merge" || next[1] == "go" || next[1] == "ship")
	case "ship":
		return slices.Equal(next, []string{"it"})
	}
	return false
}

func sentences(text string) []string {
	var all []string
	start := 0
	for i := range len(text) {
		c := text[i]
		if c == '\n' || (c == '.' || c == '!' || c == '?' || c == ';') && i+1 < len(text) && text[i+1] == ' ' {
			all, start = append(all, text[start:i]), i+1
		}
	}
	return append(all, text[start:])
}

// tokens returns the words of a sentence in lower case. A path or a name with
// dots or underscores stays one word, so issues.py is not an issue.
func tokens(sentence string) []string {
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(sentence, "’", "'")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("'-+._/", r)
	})
	kept := words[:0]
	for _, word := range words {
		if word = strings.Trim(word, "'-+._/"); word != "" {
			kept = append(kept, word)
		}
	}
	return kept
}
