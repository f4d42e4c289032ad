package prose

import (
	"slices"
	"strings"
)

// split cuts tokens before each gap of at least the given strength, and
// returns the pieces' bounds.
func split(tokens []Token, at gap) []Span {
	var pieces []Span
	for i, t := range tokens {
		if i == 0 || t.gap >= at {
			pieces = append(pieces, Span{i, i})
		}
		pieces[len(pieces)-1].End++
	}
	return pieces
}

// reassurances returns the clauses that say that all is well, and the stems of the
// harms that they rule out.
func reassurances(tokens []Token, mentions []Mention) (reassuring []Span, denied map[string]bool) {
	denied = map[string]bool{}
	clauses := split(tokens, clauseGap)
	for i, clause := range clauses {
		words := tokens[clause.Start:clause.End]
		absent := absentDefect(tokens, clause, mentions)
		if absent == nil && !reassures(words) {
			continue
		}
		for _, word := range absent {
			denied[word.Stem] = true
		}
		if i > 0 && retracts(words, tokens[clauses[i-1].Start:clause.Start]) {
			clause.Start = clauses[i-1].Start
			if n := len(reassuring); n > 0 {
				clause.Start = max(clause.Start, reassuring[n-1].End)
			}
		}
		reassuring = append(reassuring, clause)
		// "The id is safe from injection, but ..." speaks for one thing only.
		whole := isPronoun(words[0].lower) || isNegator(words[0].lower)
		if !whole && clause.End < len(tokens) && isContrast(tokens[clause.End].lower) {
			continue
		}
		for _, word := range words {
			if isHarm(word.lower) && !isVague(word.lower) {
				denied[word.Stem] = true
			}
		}
	}
	return reassuring, denied
}

// absentDefect returns the name of a kind of defect that a clause says is not there,
// as "there is no N+1 query" does, or nil. A kind that is itself a lack, such as "null
// check", has a rule and not a phrase in the vocabulary, and so is never returned.
func absentDefect(tokens []Token, clause Span, mentions []Mention) []Token {
	for _, m := range mentionsIn(mentions, clause) {
		name := m.First
		if !m.Concept.Defect || name != m.Last || name.End > clause.End || tokens[name.Start].Name {
			continue
		}
		words, rest := wordingOf(tokens[clause.Start:name.Start]), wordingOf(tokens[name.End:clause.End])
		saysThere := slices.Contains(words, "there") || slices.Contains(words, "see")
		if saysThere && followsNegator(tokens, name.Start) && !slices.ContainsFunc(words, isProviso) &&
			!isDefence(rest.at(0)) && !objects(rest, tokens[name.End:clause.End]) && len(rest) <= longestName {
			return tokens[name.Start:name.End]
		}
	}
	return nil
}

// retracts reports whether a reassuring clause takes back the one before, as after
// "previously it leaked" or "this looks like a leak".
func retracts(clause, before []Token) bool {
	for i, t := range before[1:] {
		if t.lower == "like" && strings.HasPrefix(before[i].lower, "look") && isContrast(clause[0].lower) {
			return true
		}
	}
	return before[0].lower == "previously"
}

// reassures reports whether a clause says that all is well, as in "this is safe
// from injection" or "there is no race here". In doubt it says no, since that
// leaves the clause to be weighed like any other.
func reassures(clause []Token) bool {
	if slices.ContainsFunc(clause, func(t Token) bool { return t.Quoted }) {
		return false
	}
	words := wordingOf(clause)
	if len(words) > 1 && isContrast(words[0]) {
		words, clause = words[1:], clause[1:]
	}
	if isImperative(words[0]) {
		return false
	}
	negated := false
	for i, word := range words {
		if clause[i].gap >= itemGap && i > 0 && (word == "so" || clause[i].gap == reasonGap) {
			negated = false // "It is never concatenated, so it is safe."
		}
		if end := words.assurance(i); end > 0 && !negated {
			return !objects(words[end:], clause[end:])
		}
		if isProviso(word) && (word != "before" || !isRemedy(words.at(i-1))) {
			return false
		}
		negated = negated || isNegator(word) || isWanting(word)
	}
	return false
}

// A wording is the words of a clause in lower case, with names blanked.
type wording []string

func wordingOf(tokens []Token) wording {
	words := make(wording, len(tokens))
	for i, t := range tokens {
		if !t.Name || isHarm(t.lower) || t.lower == "null" || t.lower == "nil" {
			words[i] = t.lower
		}
	}
	return words
}

func (w wording) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

// skip returns the position of the first word after i that is not of a list.
func (w wording) skip(i int, is func(string) bool) int {
	j := i + 1
	for j < i+6 && is(w.at(j)) {
		j++
	}
	return j
}

// before reports whether one of the few words before i is of a list.
func (w wording) before(i int, is func(string) bool) bool {
	return slices.ContainsFunc(w[max(0, i-7):i], is)
}

// assurance returns the end of the reassuring phrase that starts at i, or 0.
func (w wording) assurance(i int) int {
	switch word, next := w[i], w.at(i+1); {
	case isWell(word) && w.at(i-1) != "to", i == 0 && isPraise(word), word == "impossible" && w.before(i, isHarm):
		return i + 1
	case (word == "safe" || word == "immune") && (next == "from" || next == "against"):
		return i + 2
	case word == "none" && (next == "found" || w.at(i-1) == "found") && w.before(i, isHarm):
		return i + 1
	case isCopula(word):
		// "Is escaped" alone may be the complaint; "is already escaped" is not.
		j := w.skip(i, isAdverb)
		emphatic := j > i+1 && w.at(j-1) != "be" || w.at(j+1) == "against" || w.at(j+1) == "from" || isHarm(w.at(i-1))
		if isFine(w.at(j)) || isRemedy(w.at(j)) && emphatic {
			return j + 1
		}
	case isNegator(word) && word != "without":
		return max(w.harmAfter(i), w.denial(i))
	case isAverter(word), word == "free" && (next == "of" || next == "from"):
		return w.harmAfter(i)
	case word == "against" && w.before(i, isAverter):
		return w.harmAfter(i)
	case (word == "prevent" || word == "avoid") && w.at(i-1) == "to":
		// Not advice, if the code is said to do it.
		if isRemedy(w.at(i-2)) && isCopula(w.at(i-3)) || w.before(i, func(word string) bool { return word == "uses" }) {
			return w.harmAfter(i)
		}
	}
	return 0
}

// harmAfter returns the end of the harm that the word at i governs, or 0.
func (w wording) harmAfter(i int) int {
	j := w.skip(i, isLink)
	harm := isHarm(w.at(j)) || w.at(j) == "missing" || w.at(j) == "hardcoded" || w.at(j) == "off" && w.at(j+1) == "by"
	if harm && !isDefence(w.at(j+1)) && !isDefence(w.at(j+2)) {
		return j + 1
	}
	return 0
}

// denial returns the end of "not be null" or "not possible" at i, or 0.
func (w wording) denial(i int) int {
	j := w.skip(i, isLink)
	if last := w.at(j - 1); (last == "null" || last == "nil") && (w.at(j-2) == "be" || w.at(j-2) == "never") &&
		!isDefence(w.at(j)) {
		return j
	}
	if isChance(w.at(i+1)) && w.before(i, isHarm) {
		return i + 2
	}
	return 0
}

// objects reports whether the words after a reassuring phrase take it back.
// The reasons given for it do not count.
func objects(words []string, rest []Token) bool {
	for i, word := range words {
		if isReason(word) || rest[i].gap == reasonGap {
			break
		}
		if isObjection(word) {
			return true
		}
	}
	return false
}

// complains reports whether tokens hold any sign of finding fault.
func complains(tokens []Token) bool {
	return slices.ContainsFunc(tokens, func(t Token) bool {
		return !t.Quoted && (isComplaint(t.lower) || isHarm(t.lower) || t.gap >= reasonGap && isImperative(t.lower))
	})
}
