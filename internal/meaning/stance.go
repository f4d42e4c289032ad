package meaning

import "slices"

// split cuts tokens before each gap of at least the given strength, and
// returns the pieces' bounds.
func split(tokens []token, at gap) []span {
	var pieces []span
	for i, t := range tokens {
		if i == 0 || t.gap >= at {
			pieces = append(pieces, span{i, i})
		}
		pieces[len(pieces)-1].end++
	}
	return pieces
}

// reassures reports whether a clause says that all is well, as in "this is safe
// from injection" or "there is no race here". In doubt it says no, since that
// leaves the clause to be weighed like any other.
func reassures(clause []token) bool {
	words := make([]string, len(clause))
	for i, t := range clause {
		if t.quoted {
			return false
		}
		if !t.name || isHarm(t.lower) || t.lower == "null" || t.lower == "nil" {
			words[i] = t.lower
		}
	}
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
		if n := assurance(words, i); n > 0 && !negated {
			return !objects(words[i+n:], clause[i+n:])
		}
		if isProviso(word) {
			return false
		}
		negated = negated || isNegator(word)
	}
	return false
}

// assurance returns the length of the reassuring phrase at words[i], or 0.
func assurance(words []string, i int) int {
	at := func(j int) string {
		if j < 0 || j >= len(words) {
			return ""
		}
		return words[j]
	}
	skip := func(is func(string) bool) int {
		j := i + 1
		for j < i+6 && is(at(j)) {
			j++
		}
		return j
	}
	switch word := words[i]; {
	case isWell(word) && at(i-1) != "to", i == 0 && isPraise(word):
		return 1
	case (word == "safe" || word == "immune") && (at(i+1) == "from" || at(i+1) == "against"):
		return 2
	case isCopula(word):
		j := skip(isAdverb)
		if isFine(at(j)) || isRemedy(at(j)) && (j > i+1 && at(j-1) != "be" || at(j+1) == "against" || at(j+1) == "from" || isHarm(at(i-1))) {
			return j + 1 - i
		}
	case isNegator(word) && word != "without", isAverter(word):
		j := skip(isLink)
		if isHarm(at(j)) && !isDefence(at(j+1)) && !isDefence(at(j+2)) {
			return j + 1 - i
		}
		if last := at(j - 1); isNegator(word) && (last == "null" || last == "nil") && (at(j-2) == "be" || at(j-2) == "never") && !isDefence(at(j)) {
			return j - i
		}
		if isNegator(word) && isChance(at(i+1)) && slices.ContainsFunc(words[max(0, i-7):i], isHarm) {
			return 2
		}
	case word == "impossible" && slices.ContainsFunc(words[max(0, i-7):i], isHarm), word == "false" && at(i+1) == "positive" && at(i-1) == "a" && at(i-2) == "is":
		return 1
	}
	return 0
}

// objects reports whether the words after a reassuring phrase take it back.
// The reasons given for it do not count.
func objects(words []string, rest []token) bool {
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
func complains(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool {
		return !t.quoted && (isComplaint(t.lower) || isHarm(t.lower) || t.gap >= reasonGap && isImperative(t.lower))
	})
}

// The number of kinds of defect that make a list a checklist: fewer if it says
// "check for" or the like.
const (
	checklistKinds = 4
	surveyKinds    = 3
)

// longestItem is the most words of content in an item of a bare list.
const longestItem = 6

// checklist returns the sentences that list kinds of defect without tying them
// to any code, if there are enough of them to make a generic checklist.
func checklist(tokens []token, mentions []mention) []span {
	// Each item is credited with one kind at most, so that the many names of one
	// defect do not make a list.
	kindAt := make([]*concept, len(tokens))
	for _, m := range mentions {
		if m.concept.defect && (kindAt[m.last.start] == nil || m.first == m.last) {
			kindAt[m.last.start] = m.concept
		}
	}
	var listing []span
	kinds := map[*concept]bool{}
	items, survey := 0, false
	for _, sentence := range split(tokens, sentenceGap) {
		listed := false
		for _, item := range splitItems(tokens, sentence) {
			words := tokens[item.start:item.end]
			if words[0].quoted {
				continue
			}
			items++
			survey = survey || len(kinds) == 0 && slices.ContainsFunc(words[:min(3, len(words))], func(t token) bool { return isSurvey(t.lower) })
			if slices.ContainsFunc(words, func(t token) bool { return t.name }) || explains(words) || !survey && countContent(words) > longestItem {
				continue
			}
			for _, kind := range kindAt[item.start:item.end] {
				if kind != nil {
					listed = true
					if !kinds[kind] {
						kinds[kind] = true
						break
					}
				}
			}
		}
		if listed {
			listing = append(listing, sentence)
		}
	}
	// A long report touches on several kinds too, but in few of its items.
	if n := len(kinds); n >= 2*checklistKinds || 2*n >= items && (n >= checklistKinds || survey && n >= surveyKinds) {
		return listing
	}
	return nil
}

// splitItems cuts a sentence at its punctuation, and at "and" and "or".
func splitItems(tokens []token, sentence span) []span {
	var items []span
	for i := sentence.start; i < sentence.end; i++ {
		if t := tokens[i]; i == sentence.start || t.gap >= itemGap || t.lower == "and" || t.lower == "or" {
			items = append(items, span{i, i})
		}
		items[len(items)-1].end++
	}
	return items
}

func countContent(tokens []token) int {
	n := 0
	for _, t := range tokens {
		if !isStop(t.lower) {
			n++
		}
	}
	return n
}

// explains reports whether an item follows from the one before, and so adds
// nothing to a list.
func explains(item []token) bool {
	return slices.ContainsFunc(item, func(t token) bool { return isConsequence(t.lower) })
}
