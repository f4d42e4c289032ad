package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// A candidate is a remark that has been read.
type candidate struct {
	remark
	tone
	text    string
	finding review.Finding
	rated   bool // it gives its own severity
}

func readRemarks(remarks []remark) []candidate {
	var all []candidate
	for _, r := range remarks {
		text := strings.Join(r.parts, "\n")
		f := Describe(text)
		if f.LineStart == 0 && r.shared.File != "" {
			f.File = "" // a file that is only mentioned in passing
		}
		if strings.ContainsFunc(f.Message, unicode.IsLetter) && !isNil(f.Message) && !isDisclaimer(f) {
			all = append(all, candidate{r, judge(text), text, field.Inherit(f, r.shared), f.Severity != 0})
		}
	}
	return all
}

// standsAlone reports whether a paragraph with no line is a finding.
func (c candidate) standsAlone(approved bool) bool {
	if c.complains || c.approves && hasDoubt(c.text, c.tone) {
		return true
	}
	return !c.kind() && (c.rated && (c.hints || !approved && c.finding.Severity > review.Info) || strings.HasPrefix(c.text, "P.S") ||
		!approved && (c.hints && (c.finding.File != "" || len(tokens(c.text)) > 3) || c.role == groupTitle))
}

// standsOut reports whether an item, or a paragraph with a line, is a finding.
func (c candidate) standsOut(approved bool) bool {
	f := c.finding
	switch {
	case c.complains, c.rated && !c.approves, c.troubled && !approved && !c.approves && !strings.ContainsAny(c.text, "✅✓✔"):
		return true
	case c.listed && f.LineStart > 0 && !approved && !opensKindly(f.Message), c.points && (c.listed || c.hints || !approved):
		return true
	}
	return !c.kind() && (c.role == groupTitle || !approved && (c.hints || f.File != "") && !c.describes())
}

func (c candidate) describes() bool {
	words := tokens(field.Head(c.text, 100))
	return len(words) > 0 && describes(words[:1])
}

// choose keeps the remarks that are findings. A summary or the running text
// around a list mostly repeats the list, so each tier counts only if the tiers
// before it are empty.
func choose(remarks []remark, whole tone) (findings []review.Finding, listed bool) {
	all := readRemarks(remarks)
	approved := whole.approves && !whole.reserves && !approvesInPart(all)
	// An item with no telling word is a finding if others in its list are.
	isPlainItem := func(c candidate) bool { return c.listed && c.level == 0 && c.role == neutralTitle }
	itemsApproved := approved && whole.outright
	inCompany := !itemsApproved && slices.ContainsFunc(all, func(c candidate) bool { return isPlainItem(c) && c.standsOut(false) })
	var main, advice, recap, loose, aside []review.Finding
	found := false // a finding that is more than advice
	for _, c := range all {
		f := c.finding
		switch {
		case whole.clears && approved && c.role == neutralTitle && c.listed && !c.complains && !c.rated:
			// It tells what was looked at.
		case c.role == asideTitle:
			if c.objects || c.complains && !c.approves && (!approved || f.LineStart > 0) {
				aside = append(aside, f)
			}
		case !c.listed && f.LineStart == 0:
			announces := approved && !c.objects && strings.HasSuffix(f.Message, ":") && isPreamble(f)
			if c.standsAlone(approved) && !announces {
				loose = append(loose, f)
			}
		case c.recap && c.standsOut(approved):
			recap = append(recap, f)
		case c.standsOut(approved && (itemsApproved || !c.listed)), inCompany && isPlainItem(c) && !c.kind() && !c.describes():
			if found = found || !c.advises; found && c.advises && f.LineStart == 0 {
				advice = append(advice, f)
			} else {
				main = append(main, f)
			}
			listed = listed || c.listed
		}
	}
	main = withAdvice(main, advice)
	listed = listed || len(recap) > 0
	main = append(main, elsewhere(recap, main)...)
	if listed {
		aside = append(aside, slices.DeleteFunc(loose, isPreamble)...)
	}
	if len(main) > 0 {
		main = append(main, unrepeated(aside, main)...)
	}
	switch {
	case listed:
		return main, true
	case len(main) > 0:
		return append(main, slices.DeleteFunc(loose, isPreamble)...), false
	case len(loose) > 1:
		if rest := slices.DeleteFunc(slices.Clone(loose), isPreamble); len(rest) > 0 {
			return rest, false
		}
		return loose, false
	case len(loose) == 1 && !isAnnouncement(loose[0].Message):
		return loose, false
	}
	return aside, false
}

// approvesInPart reports whether each approval is of one topic alone, as in
// "Performance: no issues", which says nothing of the remarks beside it.
func approvesInPart(all []candidate) bool {
	found := false
	for _, c := range all {
		if !c.approves {
			continue
		}
		topic, _, _ := strings.Cut(c.parts[0], ":")
		if found = c.listed && c.role != asideTitle && !judge(topic).approves || c.shared != (review.Finding{}); !found {
			return false
		}
	}
	return found
}

// elsewhere returns the entries of a recap that are at no finding's place.
func elsewhere(recap, findings []review.Finding) []review.Finding {
	taken := map[field.Place]bool{}
	place := func(f review.Finding) field.Place { return field.Place{File: path.Base(f.File), Start: f.LineStart} }
	for _, f := range findings {
		taken[place(f)] = true
	}
	isNovel := Novelty(findings)
	return slices.DeleteFunc(recap, func(f review.Finding) bool {
		return taken[place(f)] && f.LineStart > 0 || f.LineStart == 0 && len(findings) >= len(recap) && !isNovel(f.Message)
	})
}

// hasDoubt reports whether a paragraph that approves also has a sentence that
// the approval does not cover. That is any other sentence beside "otherwise
// fine". Beside a full approval, it is one that speaks of a hazard and its effect.
func hasDoubt(text string, t tone) bool {
	return slices.ContainsFunc(sentences(text), func(sentence string) bool {
		s, words := judge(sentence), tokens(sentence)
		if s.kind() || len(words) < 4 || describes(words) || vocabulary().closers[words[0]] {
			return false
		}
		return t.reserves || s.hints && slices.ContainsFunc(words, isHazard) && !slices.ContainsFunc(words, func(word string) bool {
			return vocabulary().negations[word] || word == "removes" || word == "instead" || word == "now" || word == "previously"
		})
	})
}

func isHazard(word string) bool {
	return slices.Contains([]string{"concatenated", "interpolated", "plaintext", "dropped", "committed", "overwritten", "silently", "forever"}, word)
}

// unrepeated returns those remarks of a summary that name a line in a file of
// which no finding speaks, or a harm that none names.
func unrepeated(summary, findings []review.Finding) []review.Finding {
	files, isNovel := map[string]bool{}, Novelty(findings)
	for _, f := range findings {
		files[path.Base(f.File)] = true
	}
	return slices.DeleteFunc(summary, func(f review.Finding) bool {
		return (f.File == "" || f.LineStart == 0 || files[path.Base(f.File)]) && !isNovel(f.Message)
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

// opensKindly reports whether the first words after any place are praise.
func opensKindly(message string) bool {
	_, rest := field.Leading(message)
	words := strings.Fields(field.Head(rest, 200))
	return judge(message[:min(len(message), len("✅"))]).praises || judge(strings.Join(words[:min(len(words), 6)], " ")).kind()
}

// isDisclaimer accepts a bot's word that it may be wrong.
func isDisclaimer(f review.Finding) bool {
	text := strings.ToLower(field.Head(f.Message, 100))
	return f.File == "" && len(f.Message) < 200 && !strings.Contains(f.Message, "\n") &&
		slices.ContainsFunc([]string{"review was generated", "is an automated review", "ai-generated review", "can make mistakes"}, func(mark string) bool {
			return strings.Contains(text, mark)
		})
}

// isNil accepts what stands under a heading that has nothing to list.
func isNil(message string) bool {
	return len(message) < 30 && slices.Contains([]string{"", "none", "n a", "no", "nothing", "none found", "none identified"},
		strings.Join(field.Words(message), " "))
}

// isAnnouncement accepts a short sentence that only promises a review.
func isAnnouncement(message string) bool {
	words := field.Words(field.Head(message, 100))
	if len(words) < 3 || len(message) > 100 || len(sentences(message)) > 1 || namesDefect(message) {
		return false
	}
	opening := words[0] + " " + words[1]
	return (opening == "let me" || opening == "i ll") && hasAny(words[2:3], "check", "look", "review", "start", "examine", "analyze", "read", "first") ||
		strings.HasPrefix(opening, "here ") && strings.HasSuffix(message, ":")
}

// isPreamble accepts a paragraph that only announces or sums up the findings.
func isPreamble(f review.Finding) bool {
	words := field.Words(field.Head(f.Message, 200))
	counts := slices.ContainsFunc(words, func(word string) bool {
		return word == "issues" || word == "problems" || word == "findings" || word == "concerns"
	})
	announces := strings.HasSuffix(f.Message, ":") && (slices.ContainsFunc(words, isRemark) || slices.Contains(words, "risks"))
	return len(words) == 0 || vocabulary().closers[words[0]] || words[0] == "verdict" && len(words) < 5 || announces || counts && len(words) < 20
}
