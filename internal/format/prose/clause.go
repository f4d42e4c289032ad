package prose

import (
	"slices"
	"strings"
)

// How many words after "no", or after "prevents", a harm is still denied. The
// first allows for "no obvious bugs, security issues or performance problems".
const (
	denialReach = 9
	remedyReach = 4
	never       = -denialReach - 1
)

// A clause is read from left to right, remembering what bears on later words.
type clause struct {
	tone  tone
	words []string
	// The positions of the last negation, of the last that denies harms as "no"
	// and "did not find" do, and of the last word such as "prevents".
	negated, denied, remedied int
	advises                   bool // the remedy is asked for: "bind it to prevent injection"
}

func clauseTone(words []string) tone {
	v := vocabulary()
	c := clause{words: words, negated: never, denied: never, remedied: never}
	for i, word := range words {
		next := words[i+1 : min(len(words), i+4)]
		switch {
		case v.causes[word] && i-c.negated > 1:
			c.negated, c.denied, c.remedied = never, never, never
			c.tone.hints = c.tone.hints || word != "so" && word != "which" && word != ":"
		case v.negations[word] || strings.HasSuffix(word, "n't"):
			c.negation(i, next)
		case i-c.negated == 1 && (word == "need" || word == "require"):
			c.negated = never // "does not need a check"
		case i-c.negated <= 3 && (v.safeguards[word] || v.remedies[word] && word != "fix" && word != "fixes") &&
			!slices.ContainsFunc(words[c.negated:i], isHarm) && !slices.ContainsFunc(next, isRemark):
			c.tone.complains = true // "not awaited", "no null check"
		case i-c.negated == 1 && words[i-1] == "never" && v.actions[word],
			word == "can" && isAnyone(words[max(0, i-3):i]),
			word == "where" && i-c.denied <= 2, word == "changes" && wordAt(words, i-1) == "request" && i == 1:
			c.tone.complains = true
		case (v.harms[word] || v.faults[word]) && c.isMention(i, next):
			c.tone.hints = true
		case v.harms[word]:
			c.harm(i, next)
		case v.faults[word]:
			c.tone.complains = c.tone.complains || !c.isBenign(i, next)
		case approval(word, next):
			c.tone.approves = c.tone.approves || i-c.negated > 3
			c.tone.complains = c.tone.complains || i-c.negated <= 3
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
		slices.ContainsFunc(next, func(word string) bool { return v.findVerbs[word] }):
		c.denied = i
	}
	c.tone.approves = c.tone.approves || deniesRemarks(word, next)
}

func (c *clause) harm(i int, next []string) {
	isRemedied := i-c.remedied <= remedyReach
	switch {
	case c.advises:
		c.tone.complains = true
	case i-c.denied <= denialReach || c.isNegated(i) || isDenial(next) || isRuledOut(c.words[i+1:]):
		c.tone.approves, c.denied = true, i
	case isRemedied || slices.Contains(next, "fixed") || slices.Equal(next, []string{"fix"}):
		c.tone.praises, c.remedied = true, i
	case !searchedFor(c.words[max(0, i-denialReach):i]):
		c.tone.complains = true
	}
}

// isMention accepts a harm or a fault that need not be in the change: "the old
// code leaked", "covers the regression", "low risk" and "this should help". Beside
// an approval it is no complaint.
func (c *clause) isMention(i int, next []string) bool {
	before := c.words[max(0, i-denialReach):i]
	switch c.words[i] {
	case "should":
		return hasAny(before[max(0, len(before)-1):], "this", "that", "which", "and") &&
			hasAny(next[:min(1, len(next))], "make", "help", "fix", "resolve", "improve", "reduce")
	case "risk":
		return hasAny(before[max(0, len(before)-1):], "low", "minimal")
	}
	old := slices.IndexFunc(before, func(word string) bool {
		return word == "old" || word == "previous" || word == "original"
	})
	isPast := old >= 0 && hasAny(before[old+1:min(len(before), old+2)], "code", "implementation", "version") ||
		c.words[0] == "previously"
	return isPast && !hasAny(before, "now", "new", "still") && !hasAny(next, "remains", "still") &&
		!vocabulary().faults[c.words[i]] ||
		c.negated == never && (hasAny(before[max(0, len(before)-2):], "covers", "replaces") ||
			len(before) > 1 && before[1] == "catch" && isPraise(before[0]))
}

// isRuledOut accepts what follows the harm in "injection is not possible".
func isRuledOut(after []string) bool {
	words := strings.Join(after[:min(len(after), 5)], " ") + " "
	words = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(words, "n't ", " not "), "is "), "are ")
	return slices.ContainsFunc([]string{"not possible ", "not a concern ", "not an issue ", "not a risk ",
		"no longer possible ", "does not apply "},
		func(denial string) bool { return strings.HasPrefix(words, denial) })
}

// isNegated accepts "not vulnerable" and "not a problem".
func (c *clause) isNegated(i int) bool {
	return i-c.negated == 1 || i-c.negated == 2 &&
		slices.Contains([]string{"a", "an", "be", "cause", "raise", "pose", "have", "contain"}, c.words[i-1])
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
	return i-c.denied <= denialReach || i-c.remedied <= remedyReach ||
		hasAny(c.words[max(0, i-2):i], "adds", "handles", "removes")
}

func (c *clause) other(i int) {
	v, word, first := vocabulary(), c.words[i], c.words[0]
	if v.remedies[word] {
		c.remedied = i
		isOrder := i == 0 && !strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ed") && !v.praise[word]
		isPurpose := i > 0 && c.words[i-1] == "to" && !c.tone.positive() &&
			!slices.ContainsFunc(c.words[:min(i, 4)], func(word string) bool {
				return word == "uses" || word == "adds" || word == "now" || word == "change" && first != word ||
					word == "patch"
			})
		c.advises = isOrder || isPurpose
	}
	// "Make it safe" and "so that it closes properly" ask for what they praise.
	if v.praise[word] && i-c.negated > 3 {
		before := c.words[max(0, i-denialReach):i]
		isAskedFor := hasAny(before, "ensure", "make", "instead", "need", "needs", "more", "fail", "fails")
		c.tone.praises = c.tone.praises || !isAskedFor
	}
	c.tone.praises = c.tone.praises || i == 0 && word == "follows" ||
		word == "right" && i == len(c.words)-1 && wordAt(c.words, i-1) == "is"
	// "Is not returning" and "does not match" tell of something left undone.
	undone := i-c.negated == 1 && c.denied != c.negated &&
		(strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed") || v.actions[word] ||
			slices.Contains([]string{"does", "do"}, wordAt(c.words, i-2)) || c.words[i-1] == "doesn't")
	c.tone.hints = c.tone.hints || v.hints[word] || undone
}

// isAnyone accepts the words before "can" in "any logged-in user can".
func isAnyone(before []string) bool {
	last := wordAt(before, len(before)-1)
	return last == "anyone" || last == "anybody" ||
		slices.Contains(before, "any") && (last == "user" || last == "caller")
}
