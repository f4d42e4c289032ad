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
		t.hints = t.hints || !t.kind() && len(words) >= 8 && quotesCode(sentence) && !describes(words)
		t.praises = t.praises || strings.ContainsAny(sentence, "✅✓✔👍")
		all = tone{
			all.complains || t.complains, all.approves || t.approves, all.praises || t.praises, all.hints || t.hints,
			all.points || !t.kind() && field.Find(sentence).Start > 0,
		}
	}
	return all
}

// How many words after "no", or after "prevents", a harm is still denied. The
// first allows for "no obvious bugs, security issues or performance problems".
const (
	denialReach = 9
	cureReach   = 4
	never       = -denialReach - 1
)

// A clause is read from left to right, remembering what bears on later words.
type clause struct {
	tone
	words []string
	// The positions of the last negation, of the last that denies harms as "no"
	// and "did not find" do, and of the last word such as "prevents".
	negated, denied, cured int
	advises                bool // the cure is asked for: "bind it to prevent injection"
}

func judgeClause(words []string) tone {
	v := vocabulary()
	c := clause{words: words, negated: never, denied: never, cured: never}
	for i, word := range words {
		next := words[i+1 : min(len(words), i+4)]
		switch {
		case v.causes[word] && i-c.negated > 1:
			c.negated, c.denied, c.cured = never, never, never
			c.hints = c.hints || word != "so" && word != "which" && word != ":"
		case v.negations[word] || strings.HasSuffix(word, "n't"):
			c.negation(i, next)
		case i-c.negated <= 3 && (v.duties[word] || v.cures[word] && word != "fix" && word != "fixes") && !slices.ContainsFunc(words[c.negated:i], isHarm) && !slices.ContainsFunc(next, isRemark):
			c.complains = true // "not awaited", "no null check"
		case v.harms[word]:
			c.harm(i, next)
		case v.faults[word]:
			c.complains = c.complains || !c.isBenign(i, next)
		case approval(word, next):
			c.approves = c.approves || i-c.negated > 3
			c.complains = c.complains || i-c.negated <= 3
		default:
			c.other(i)
		}
	}
	return c.tone
}

func (c *clause) negation(i int, next []string) {
	v, word := vocabulary(), c.words[i]
	c.negated = i
	// Elsewhere, "none" and "0" are likely to be values in code.
	counts := slices.Contains([]string{"none", "zero", "0", "free"}, word)
	switch {
	case counts && (len(next) == 0 || !isRemark(next[0]) && next[0] != "of" && next[0] != "bugs"):
		c.negated = never
	case counts, word == "no", word == "nothing", word == "nor", word == "neither",
		slices.ContainsFunc(next, func(word string) bool { return v.sightings[word] }):
		c.denied = i
	}
	c.approves = c.approves || deniesRemarks(word, next)
}

func (c *clause) harm(i int, next []string) {
	isCured := i-c.cured <= cureReach
	switch {
	case c.advises:
		c.complains = true
	case i-c.denied <= denialReach || c.isNegated(i) || isDenial(next):
		c.approves, c.denied = true, i
	case isCured || slices.Contains(next, "fixed") || slices.Equal(next, []string{"fix"}):
		c.praises, c.cured = true, i
	case !searchedFor(c.words[max(0, i-denialReach):i]):
		c.complains = true
	}
}

// isNegated accepts "not vulnerable" and "not a problem".
func (c *clause) isNegated(i int) bool {
	return i-c.negated == 1 || i-c.negated == 2 && slices.Contains([]string{"a", "an", "be", "cause", "raise", "pose", "have", "contain"}, c.words[i-1])
}

// isDenial accepts what follows the label in "Issues found: none".
func isDenial(next []string) bool {
	i := slices.Index(next, ":") + 1
	return 0 < i && i < len(next) && slices.Contains([]string{"no", "none", "0"}, next[i])
}

// isBenign accepts "nothing is missing", "adds the missing check", "should be
// fine" and "please let me know".
func (c *clause) isBenign(i int, next []string) bool {
	switch c.words[i] {
	case "should", "must", "please":
		return len(next) > 0 && (next[0] == "let" || next[0] == "feel" || slices.ContainsFunc(next, isMerge) ||
			len(next) > 1 && next[0] == "be" && slices.Contains([]string{"fine", "safe", "good", "ok"}, next[1]))
	}
	return i-c.denied <= denialReach || i-c.cured <= cureReach || slices.ContainsFunc(c.words[max(0, i-2):i], func(word string) bool {
		return word == "adds" || word == "handles" || word == "removes"
	})
}

func (c *clause) other(i int) {
	v, word, first := vocabulary(), c.words[i], c.words[0]
	if v.cures[word] {
		c.cured = i
		isOrder := i == 0 && !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ed") && !v.praise[word]
		isPurpose := i > 0 && c.words[i-1] == "to" && !c.kind() && !slices.ContainsFunc(c.words[:min(i, 4)], func(word string) bool {
			return word == "uses" || word == "adds" || word == "now" || word == "change" && first != word || word == "patch"
		})
		c.advises = isOrder || isPurpose
	}
	// "Make it safe" and "so that it closes properly" ask for what they praise.
	c.praises = c.praises || v.praise[word] && i-c.negated > 3 && !slices.ContainsFunc(c.words[max(0, i-denialReach):i], func(word string) bool {
		return slices.Contains([]string{"ensure", "make", "instead", "need", "needs", "more", "fail", "fails"}, word)
	})
	c.hints = c.hints || v.hints[word]
}

func isHarm(word string) bool   { return vocabulary().harms[word] }
func isPraise(word string) bool { return vocabulary().praise[word] }
func isMerge(word string) bool  { return word == "merge" }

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

// quotesCode reports whether a sentence holds a code span, a call or an identifier.
func quotesCode(sentence string) bool {
	for i := 1; i+1 < len(sentence); i++ {
		c := sentence[i]
		if c == '`' || isLower(sentence[i-1]) && (c == '(' || (c == '_' || c == '.' || 'A' <= c && c <= 'Z') && isLower(sentence[i+1])) {
			return true
		}
	}
	return false
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// describes accepts a sentence that says what the change does: "This PR adds…".
func describes(words []string) bool {
	return slices.ContainsFunc(words[:4], func(word string) bool {
		return vocabulary().subjects[word] && word != "code" || slices.Contains([]string{"adds", "added", "renames", "moves", "updates", "introduces", "reviewed", "reviewing"}, word)
	})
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
// dots or underscores stays one word, so issues.py is not an issue. A colon
// stands for any mark that starts a new thought.
func tokens(sentence string) []string {
	words := strings.FieldsFunc(strings.ToLower(vocabulary().breaks.Replace(sentence)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("'-+._/:", r)
	})
	kept := words[:0]
	for _, word := range words {
		if word = strings.Trim(word, "'-+._/"); word != "" {
			kept = append(kept, word)
		}
	}
	return kept
}
