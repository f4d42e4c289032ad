package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	clears    bool // it says of the whole change that there are no issues
	hints     bool // a clause with no praise in it speaks of what reviews speak of
	points    bool // a sentence with no praise in it names a line
}

func (t tone) positive() bool { return t.approves || t.praises }

func (t tone) onlyPositive() bool { return t.positive() && !t.complains }

func (t tone) or(u tone) tone {
	return tone{
		complains: t.complains || u.complains, approves: t.approves || u.approves, praises: t.praises || u.praises,
		objects: t.objects || u.objects, reserves: t.reserves || u.reserves, outright: t.outright || u.outright,
		clears: t.clears || u.clears, hints: t.hints || u.hints, points: t.points || u.points,
	}
}

func toneOf(text string) tone {
	var all tone
	for _, sentence := range sentences(text) {
		var t tone
		words, hasSymbols := tokens(sentence), !isASCII(sentence)
		start := 0
		for i := range len(words) + 1 {
			if i < len(words) && !turns(words, i) {
				continue
			}
			c := clauseTone(words[start:i])
			// What follows "looks good, but" is an objection, whatever its words.
			c.objects = start > 0 && (t.positive() || all.approves) && !c.positive() && i-start > 2
			c.hints = c.hints && !c.positive()
			t, start = t.or(c), i+1
		}
		t.objects = t.objects || !t.approves && len(words) > 2 && hasSymbols && strings.ContainsAny(sentence, "❌⚠🚨🐛")
		t.complains = t.complains || t.objects
		t.reserves = t.approves && reserves(words) || t.praises && reserves(words[:min(len(words), 3)])
		t.outright = t.approves && !slices.Contains(words, "overall") && !slices.Contains(words, "generally")
		t.clears = slices.Contains([]string{"no issues", "no issues found", "no findings", "no problems found"},
			strings.Join(words[:min(len(words), 4)], " "))
		t.hints = t.hints || !t.positive() && len(words) >= 8 && quotesCode(sentence) && !describes(words)
		t.praises = t.praises || hasSymbols && strings.ContainsAny(sentence, "✅✓✔👍")
		t.points = !t.positive() && len(words) > 3 && strings.ContainsAny(sentence, "123456789") &&
			field.Find(sentence).Start > 0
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
		if word == "otherwise" ||
			word == "mostly" && (strings.HasPrefix(wordAt(words, i+1), "look") || isPraise(wordAt(words, i+1))) ||
			word == "rest" && before == "the" && wordAt(words, i+1) != "api" ||
			word == "other" && before == "no" && isRemark(wordAt(words, i+1)) ||
			word == "else" && before == "everything" ||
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

func hasAny(words []string, list ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
}

func isHarm(word string) bool   { return vocabulary().harms[word] }
func isPraise(word string) bool { return vocabulary().praise[word] }
func isMerge(word string) bool  { return word == "merge" }

func isRemark(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "issue", "problem", "concern", "comment", "suggestion", "finding", "objection", "remark", "violation",
		"feedback", "needed", "required", "necessary":
		return true
	}
	return false
}

// deniesRemarks accepts "no comments", "nothing to flag" and "none found".
func deniesRemarks(negation string, next []string) bool {
	if negation == "nothing" || negation == "none" {
		return len(next) == 0 && negation == "nothing" || slices.ContainsFunc(next, func(word string) bool {
			return slices.Contains([]string{"flag", "report", "add", "note", "comment", "found", "identified", "stands",
				"stood", "actionable", "concerning", "notable"}, word)
		})
	}
	return negation == "no" && slices.ContainsFunc(next, isRemark)
}

// searchedFor accepts the words before the harm in "I checked for injection".
func searchedFor(before []string) bool {
	return slices.Contains(before, "for") && slices.ContainsFunc(before, func(word string) bool {
		return slices.Contains([]string{"checked", "looked", "reviewed", "scanned", "examined", "analyzed", "analysed"},
			word)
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
	case "verdict", "result", "status":
		return len(next) == 2 && next[0] == ":" && slices.Contains([]string{"pass", "passed", "ok", "clean"}, next[1])
	case "ship":
		return slices.Equal(next, []string{"it"})
	}
	return false
}

// quotesCode reports whether a sentence holds a code span, a call or an identifier.
func quotesCode(sentence string) bool {
	for i := 1; i+1 < len(sentence); i++ {
		c := sentence[i]
		if c == '`' || isLower(sentence[i-1]) &&
			(c == '(' || (c == '_' || c == '.' || 'A' <= c && c <= 'Z') && isLower(sentence[i+1])) {
			return true
		}
	}
	return false
}

func isASCII(text string) bool { return len(text) == utf8.RuneCountInString(text) }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// describes accepts a sentence that says what the change does: "This PR adds…".
func describes(words []string) bool {
	return slices.ContainsFunc(words[:min(len(words), 4)], func(word string) bool {
		return vocabulary().subjects[word] && word != "code" || slices.Contains([]string{"adds", "added", "renames",
			"moves", "updates", "introduces", "reviewed", "reviewing"}, word)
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
	if strings.ContainsAny(sentence, ":(-") || !isASCII(sentence) {
		sentence = spaceScripts(vocabulary().breaks.Replace(sentence))
	}
	words := strings.FieldsFunc(strings.ToLower(sentence), func(r rune) bool {
		switch r {
		case ' ':
			return true
		case '\'', '-', '+', '.', '_', '/', ':':
			return false
		}
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	kept := words[:0]
	for _, word := range words {
		if !isLower(word[0]) || !isLower(word[len(word)-1]) {
			word = strings.Trim(word, "'-+._/")
		}
		if word != "" {
			kept = append(kept, word)
		}
	}
	return kept
}
