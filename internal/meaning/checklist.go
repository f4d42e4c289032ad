package meaning

import "slices"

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
	if stuffed(tokens, mentions) {
		return []span{{0, len(tokens)}}
	}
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

// stuffed reports whether tokens are little but the names of many defects, with
// or without punctuation.
func stuffed(tokens []token, mentions []mention) bool {
	kinds := map[*concept]bool{}
	covered, end := 0, 0
	for _, m := range mentions {
		if m.concept.defect && m.first == m.last && m.first.start >= end {
			kinds[m.concept] = true
			covered, end = covered+m.first.end-m.first.start, m.first.end
		}
	}
	return len(kinds) > checklistKinds && 2*covered >= countContent(tokens)
}
