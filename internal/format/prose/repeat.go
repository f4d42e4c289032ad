package prose

import (
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// This file keeps a finding from counting twice where a summary or a closing
// list repeats it.

func findingsOf(all []*candidate) []review.Finding {
	var findings []review.Finding
	for _, c := range all {
		findings = append(findings, c.finding)
	}
	return findings
}

// start returns the first line of c, with the base name of its file.
func (c *candidate) start() field.Place {
	return field.Place{File: path.Base(c.finding.File), Start: c.finding.LineStart}
}

// withoutRepeats drops the entries that point to a fuller one: by its number, as
// in "#2 comes first", or by its line, from another section.
func withoutRepeats(all []*candidate) []*candidate {
	fullest := map[field.Place]*candidate{}
	for _, c := range all {
		if other := fullest[c.start()]; c.hasLine() && (other == nil || c.remark.layout > other.remark.layout) {
			fullest[c.start()] = c
		}
	}
	var kept []*candidate
	for _, c := range all {
		other := fullest[c.start()]
		samePlace := other != nil && other.remark.layout > c.remark.layout && other.remark.section != c.remark.section
		refers := len(kept) > 0 && kept[0].remark.list != c.remark.list && c.remark.layout != asSection &&
			!c.hasLine() && opensWithReference(c.text)
		if samePlace || refers {
			c.settled = true
		} else {
			kept = append(kept, c)
		}
	}
	return kept
}

// opensWithReference accepts text that has a number such as "#2" in its first words.
func opensWithReference(text string) bool {
	words := strings.Fields(field.Head(text, 80))
	return slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
		number, ok := strings.CutPrefix(strings.Trim(word, "*().,:"), "#")
		return ok && 0 < len(number) && len(number) <= 2 && strings.Trim(number, "0123456789") == ""
	})
}

// withAdvice adds the items of a closing list such as "Recommendations" to the
// findings. An item that shares telling words with a finding is its remedy, and
// joins its message, so that it is not counted twice and no keyword is lost. Any
// other item is a finding.
func withAdvice(findings, advice []*candidate) []*candidate {
	if len(advice) == 0 {
		return findings
	}
	owners := map[string]int{}
	for i, c := range slices.Backward(findings) {
		for _, stem := range stems(c.finding.Message) {
			owners[stem] = i
		}
	}
	isNovel, remedies := Novelty(findingsOf(findings)), map[int][]string{}
	for _, c := range advice {
		item := c.finding
		best, votes := -1, map[int]int{}
		for _, stem := range stems(item.Message) {
			if i, ok := owners[stem]; ok {
				votes[i]++
				if votes[i] > votes[best] {
					best = i
				}
			}
		}
		if best < 0 || item.File != "" && item.File != findings[best].finding.File || isNovel(item.Message) {
			findings = append(findings, c)
		} else {
			remedies[best] = append(remedies[best], item.Message)
		}
	}
	for i, texts := range remedies {
		findings[i].finding.Message += "\n" + strings.Join(texts, "\n")
	}
	return findings
}

// stems returns the first letters of the words that say what a remark is about.
func stems(message string) []string {
	v := vocabulary()
	var all []string
	for _, word := range field.Words(message) {
		if len(word) > 4 && !v.neutral[word] && !v.groups[word] && !v.faults[word] && !v.continuations[word] {
			if rest, ok := strings.CutSuffix(word, "ies"); ok {
				word = rest + "y"
			}
			all = append(all, field.Head(word, 5))
		}
	}
	return all
}

// elsewhere returns the entries of a recap that are at no finding's place.
func elsewhere(recap, findings []*candidate) []*candidate {
	if len(recap) == 0 {
		return nil
	}
	taken := map[field.Place]bool{}
	for _, c := range findings {
		taken[c.start()] = true
	}
	isNovel := Novelty(findingsOf(findings))
	return slices.DeleteFunc(recap, func(c *candidate) bool {
		if c.hasLine() {
			c.settled = taken[c.start()]
		} else {
			c.settled = len(findings) >= len(recap) && !isNovel(c.finding.Message)
		}
		return c.settled
	})
}

// unrepeated returns those remarks of a summary that name a line in a file of
// which no finding speaks, or a harm that none names.
func unrepeated(summary, findings []*candidate) []*candidate {
	if len(summary) == 0 {
		return nil
	}
	files, isNovel := map[string]bool{}, Novelty(findingsOf(findings))
	for _, c := range findings {
		files[c.start().File] = true
	}
	return slices.DeleteFunc(summary, func(c *candidate) bool {
		return (c.finding.File == "" || !c.hasLine() || files[c.start().File]) && !isNovel(c.finding.Message)
	})
}

// Novelty returns a test for a message that names a particular harm, such as a
// leak, that neither findings nor a message tested before it have named. Such a
// message does more than sum them up.
func Novelty(findings []review.Finding) func(message string) bool {
	named := set{}
	note := func(message string) (novel bool) {
		for _, word := range tokens(message) {
			if kind := vocabulary().kinds[word]; kind != "" && !named[kind] {
				named[kind], novel = true, true
			}
		}
		return novel
	}
	for _, f := range findings {
		note(f.Category + " " + f.Message)
	}
	return func(message string) bool { return !strings.HasSuffix(message, ":") && note(message) }
}
