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
	objects   bool // it makes an exception to its approval, which is a complaint
	reserves  bool // its approval is for "the rest", so something else is amiss
	outright  bool // it approves, and not only "overall", which leaves room for remarks
	hints     bool // a clause with no praise in it speaks of what reviews speak of
	points    bool // a sentence with no praise in it names a line
}

func (t tone) kind() bool { return t.approves || t.praises }

func (t tone) or(u tone) tone {
	return tone{
		complains: t.complains || u.complains, approves: t.approves || u.approves, praises: t.praises || u.praises,
		objects: t.objects || u.objects, reserves: t.reserves || u.reserves, outright: t.outright || u.outright,
		hints: t.hints || u.hints, points: t.points || u.points,
	}
}

func judge(text string) tone {
	var all tone
	for _, sentence := range sentences(text) {
		var t tone
		words := tokens(sentence)
		start := 0
		for i := range len(words) + 1 {
			if i < len(words) && !turns(words, i) {
				continue
			}
			c := judgeClause(words[start:i])
			// What follows "looks good, but" is an objection, whatever its words.
			c.objects = start > 0 && (t.kind() || all.approves) && !c.kind() && i-start > 2
			c.hints = c.hints && !c.kind()
			t, start = t.or(c), i+1
		}
		t.objects = t.objects || !t.approves && len(words) > 2 && strings.ContainsAny(sentence, "❌⚠🚨🐛")
		t.complains = t.complains || t.objects
		t.reserves = t.approves && reserves(words) || t.praises && reserves(words[:min(len(words), 3)])
		t.outright = t.approves && !slices.Contains(words, "overall") && !slices.Contains(words, "generally")
		t.hints = t.hints || !t.kind() && len(words) >= 8 && quotesCode(sentence) && !describes(words)
		t.praises = t.praises || strings.ContainsAny(sentence, "✅✓✔👍")
		t.points = !t.kind() && field.Find(sentence).Start > 0
		all = all.or(t)
	}
	return all
}

// turns reports whether the word at i opens a clause that goes against what
// came before it.
func turns(words []string, i int) bool {
	before, after := wordAt(words, i-1), wordAt(words, i+1)
	switch words[i] {
	case "but", "however", "except", "although", "though", "besides":
		return true
	case "caveat", "caveats", "exception":
		return after == ":" && before != "no"
	case "from":
		return before == "aside" || before == "apart"
	case "than":
		return before == "other" && after != "that"
	case "sure":
		return (before == "make" || before == "be") && !slices.Contains(words[i:min(len(words), i+8)], "merging")
	case "that":
		return (before == "note" || before == "aware" || before == "beware") && after != "i"
	case ":":
		return slices.Contains([]string{"minor", "thing", "warning", "caution"}, before)
	}
	return false
}

// reserves accepts the words of "otherwise fine", "no other issues" and "the tests
// look good".
func reserves(words []string) bool {
	for i, word := range words {
		before := wordAt(words, i-1)
		if word == "otherwise" || word == "mostly" && (strings.HasPrefix(wordAt(words, i+1), "look") || isPraise(wordAt(words, i+1))) ||
			word == "rest" && before == "the" && wordAt(words, i+1) != "api" ||
			word == "other" && before == "no" && isRemark(wordAt(words, i+1)) || word == "else" && before == "everything" ||
			i < 3 && word == "look" && (before == "tests" || before == "docs") && wordAt(words, i-2) != "and" {
			return true
		}
	}
	return false
}

func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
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
		case i-c.negated == 1 && (word == "need" || word == "require"):
			c.negated = never // "does not need a check"
		case i-c.negated <= 3 && (v.duties[word] || v.cures[word] && word != "fix" && word != "fixes") && !slices.ContainsFunc(words[c.negated:i], isHarm) && !slices.ContainsFunc(next, isRemark):
			c.complains = true // "not awaited", "no null check"
		case i-c.negated == 1 && words[i-1] == "never" && v.chores[word], word == "can" && isAnyone(words[max(0, i-3):i]),
			word == "where" && i-c.denied <= 2, word == "changes" && wordAt(words, i-1) == "request" && i == 1:
			c.complains = true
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
	c.praises = c.praises || i == 0 && word == "follows" || word == "right" && i == len(c.words)-1 && wordAt(c.words, i-1) == "is"
	// "Is not returning" and "does not match" tell of something left undone.
	undone := i-c.negated == 1 && c.denied != c.negated && (strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed") || v.chores[word] ||
		slices.Contains([]string{"does", "do"}, wordAt(c.words, i-2)) || c.words[i-1] == "doesn't")
	c.hints = c.hints || v.hints[word] || undone && !isUntouched(word)
}

// isUntouched accepts the verbs of "does not change behaviour".
func isUntouched(verb string) bool {
	return slices.ContainsFunc([]string{"chang", "affect", "alter", "modif", "touch", "impact", "introduc"}, func(stem string) bool {
		return strings.HasPrefix(verb, stem)
	})
}

// isAnyone accepts the words before "can" in "any logged-in user can".
func isAnyone(before []string) bool {
	last := wordAt(before, len(before)-1)
	return last == "anyone" || last == "anybody" || slices.Contains(before, "any") && (last == "user" || last == "caller")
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
			return slices.Contains([]string{"flag", "report", "add", "note", "comment", "found", "identified", "stands", "stood", "actionable", "concerning", "notable"}, word)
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
	return slices.ContainsFunc(words[:min(len(words), 4)], func(word string) bool {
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
