package prose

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
func checklist(tokens []Token, mentions []Mention) []Span {
	if stuffed(tokens, mentions) {
		return []Span{{0, len(tokens)}}
	}
	// Each item is credited with one kind at most, so that the many names of one
	// defect do not make a list. A kind whose words are in several items is part of a
	// statement, as in "it can exhaust CPU, memory and file descriptors".
	kindAt := make([]*Concept, len(tokens))
	for _, m := range mentions {
		inOneItem := len(splitItems(tokens, Span{m.First.Start, m.Last.End})) == 1
		if m.Concept.Defect && (inOneItem || m.First == m.Last) && (kindAt[m.Last.Start] == nil || m.First == m.Last) {
			kindAt[m.Last.Start] = m.Concept
		}
	}
	var listing []Span
	kinds := map[*Concept]bool{}
	items, survey := 0, false
	for _, sentence := range split(tokens, sentenceGap) {
		listed := false
		for _, item := range splitItems(tokens, sentence) {
			words := tokens[item.Start:item.End]
			if words[0].Quoted {
				continue
			}
			items++
			survey = survey || len(kinds) == 0 && slices.ContainsFunc(words[:min(3, len(words))], func(t Token) bool {
				return isSurvey(t.lower)
			})
			if slices.ContainsFunc(words, func(t Token) bool { return t.Name }) || explains(words) ||
				!survey && countContent(words) > longestItem {
				continue
			}
			for _, kind := range kindAt[item.Start:item.End] {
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
func splitItems(tokens []Token, sentence Span) []Span {
	var items []Span
	for i := sentence.Start; i < sentence.End; i++ {
		if t := tokens[i]; i == sentence.Start || t.gap >= itemGap || t.lower == "and" || t.lower == "or" {
			items = append(items, Span{i, i})
		}
		items[len(items)-1].End++
	}
	return items
}

func countContent(tokens []Token) int {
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
func explains(item []Token) bool {
	return slices.ContainsFunc(item, func(t Token) bool { return isConsequence(t.lower) })
}

// stuffed reports whether tokens are little but the names of many defects, with
// or without punctuation.
func stuffed(tokens []Token, mentions []Mention) bool {
	kinds := map[*Concept]bool{}
	covered, end := 0, 0
	for _, m := range mentions {
		if m.Concept.Defect && m.First == m.Last && m.First.Start >= end {
			kinds[m.Concept] = true
			covered, end = covered+m.First.End-m.First.Start, m.First.End
		}
	}
	return len(kinds) > checklistKinds && 2*covered >= countContent(tokens)
}
