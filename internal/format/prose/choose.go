package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// A candidate is a remark that has been read.
type candidate struct {
	remark  remark
	tone    tone
	text    string
	finding review.Finding
	rated   bool // it gives its own severity
	summed  bool // a row of a table sums it up
	// settled is true if it is certainly no finding: it repeats one, or the
	// reviewer dropped it.
	settled bool
}

func readRemarks(remarks []remark) []*candidate {
	var all []*candidate
	for _, r := range remarks {
		text := strings.Join(r.parts, "\n")
		f := Describe(text)
		if f.LineStart == 0 && r.under.shared.File != "" && field.Find(readLead(text).text).File == "" {
			f.File = "" // a file that is only mentioned in passing
		}
		if strings.ContainsFunc(f.Message, unicode.IsLetter) && !isNil(f.Message) && !isDisclaimer(f) {
			c := candidate{remark: r, tone: toneOf(text), text: text, rated: f.Severity != 0}
			c.finding = field.Inherit(f, r.under.shared)
			all = append(all, &c)
		}
	}
	return all
}

func (c *candidate) hasLine() bool { return c.finding.LineStart > 0 }

func (c *candidate) role() role { return c.remark.under.role }

// isParagraphFinding reports whether a paragraph with no line is a finding.
func (c *candidate) isParagraphFinding(approved bool) bool {
	t := c.tone
	switch {
	case t.complains, t.approves && hasUncoveredSentence(c.text, t):
		return true
	case t.positive():
		return false
	case c.rated && (t.hints || !approved && c.finding.Severity > review.Info), strings.HasPrefix(c.text, "P.S"):
		return true
	}
	return !approved && (t.hints && (c.finding.File != "" || len(tokens(c.text)) > 3) || c.role() == groupTitle)
}

// isEntryFinding reports whether an item, a section or a paragraph with a line is
// a finding.
func (c *candidate) isEntryFinding(approved bool) bool {
	r, t := c.remark, c.tone
	switch {
	case t.complains, c.rated && !t.approves, r.claim, r.numbered && !opensWithPraise(c.finding.Message):
		return true
	case r.under.problems && !approved && !t.approves && !strings.ContainsAny(c.text, "✅✓✔"):
		return true
	case r.listed() && c.hasLine() && !approved && !opensWithPraise(c.finding.Message):
		return true
	case t.points && (r.listed() || t.hints || !approved):
		return true
	}
	return !t.positive() && (c.role() == groupTitle || !approved && (t.hints || c.finding.File != "") && !c.describes())
}

func (c *candidate) describes() bool {
	words := tokens(field.Head(c.text, 100))
	return len(words) > 0 && describes(words[:1])
}

// A choice sorts the remarks of a review by how likely they are to be findings.
type choice struct {
	whole    tone
	approved bool
	first    *candidate
	// inList counts, for each list, its items and those that are findings by themselves.
	inList map[int]listCount
	// hasEntries holds the sections that have more than paragraphs.
	hasEntries map[int]bool

	main   []*candidate
	advice []*candidate // the items of a closing list of recommendations
	recap  []*candidate // the entries of a summary of the findings
	loose  []*candidate // paragraphs with no line
	aside  []*candidate // complaints under a title such as "Summary"
	listed bool         // main holds more than paragraphs
	found  bool         // main holds more than advice
}

type listCount struct{ items, findings int }

// choose keeps the remarks that are findings. listed is true if they are more
// than paragraphs.
func choose(all []*candidate, whole tone) (findings []*candidate, listed bool) {
	if len(all) == 0 {
		return nil, false
	}
	ch := choice{whole: whole, first: all[0], inList: map[int]listCount{}, hasEntries: map[int]bool{}}
	ch.approved = whole.approves && !whole.reserves && !approvesInPart(all)
	for _, c := range all {
		if !c.remark.listed() {
			continue
		}
		ch.hasEntries[c.remark.section] = true
		n := ch.inList[c.remark.list]
		n.items++
		if c.isEntryFinding(ch.approved && whole.outright) {
			n.findings++
		}
		ch.inList[c.remark.list] = n
	}
	for i, c := range all {
		opensSection := i == 0 || all[i-1].remark.section != c.remark.section
		ch.sort(c, opensSection)
	}
	return ch.result()
}

func (ch *choice) sort(c *candidate, opensSection bool) {
	r, t := c.remark, c.tone
	switch {
	case ch.whole.clears && ch.approved && c.role() == neutralTitle && r.listed() && !t.complains && !c.rated &&
		!r.claim:
		// It tells what was looked at.
	case c.role() == asideTitle:
		if t.objects || t.complains && !t.approves && (!ch.approved || c.hasLine()) {
			ch.aside = append(ch.aside, c)
		}
	case !r.listed() && !c.hasLine():
		// A paragraph that is all there is under "Minor" or a file's name is an entry.
		isOnly := opensSection && c.role() == groupTitle && !r.under.distant && !ch.hasEntries[r.section]
		preamble := isPreamble(c.finding.Message)
		announces := preamble && ch.approved && !t.objects && strings.HasSuffix(c.finding.Message, ":")
		switch {
		case isOnly && !preamble && !t.onlyPositive():
			ch.keep(c)
		case c.isParagraphFinding(ch.approved) && !announces:
			ch.loose = append(ch.loose, c)
		}
	case r.under.recap && c.isEntryFinding(ch.approved):
		ch.recap = append(ch.recap, c)
	case c.isEntryFinding(ch.approved && (ch.whole.outright || !r.listed())), ch.isAmongFindings(c):
		ch.keep(c)
	}
}

// isAmongFindings reports whether an item with no telling word is a finding
// because others in its list are. Among many, only praise at its start rules it out.
func (ch *choice) isAmongFindings(c *candidate) bool {
	n := ch.inList[c.remark.list]
	if c.remark.layout != asItem && c.remark.layout != asRow || n.findings == 0 || c.describes() {
		return false
	}
	if c.tone.positive() {
		return !c.tone.approves && n.findings == n.items-1 && n.findings > 1 && !opensWithPraise(c.finding.Message)
	}
	return !ch.approved || !ch.whole.outright || 2*n.findings >= n.items
}

func (ch *choice) keep(c *candidate) {
	advises := c.remark.under.advises
	ch.found = ch.found || !advises
	if ch.found && advises && !c.hasLine() {
		ch.advice = append(ch.advice, c)
	} else {
		ch.main = append(ch.main, c)
	}
	ch.listed = ch.listed || c.remark.listed()
}

// result joins the tiers. A summary or the running text around a list mostly
// repeats the list, so a tier counts in full only if those before it are empty.
func (ch *choice) result() (findings []*candidate, listed bool) {
	main := withAdvice(withoutRepeats(ch.main), ch.advice)
	main = append(main, elsewhere(ch.recap, main)...)
	listed = ch.listed || len(ch.recap) > 0
	loose := slices.DeleteFunc(slices.Clone(ch.loose), func(c *candidate) bool { return isPreamble(c.finding.Message) })
	// Beside findings, a first paragraph with praise in it weighs up the change.
	if len(main) > 0 && len(loose) > 0 && loose[0] == ch.first && ch.first.tone.positive() {
		loose = loose[1:]
	}
	switch {
	case listed:
		return append(main, unrepeated(slices.Concat(ch.aside, loose), main)...), true
	case len(main) > 0:
		return slices.Concat(main, unrepeated(ch.aside, main), loose), false
	case len(loose) > 0:
		return loose, false
	case slices.ContainsFunc(ch.loose, func(c *candidate) bool { return !isAnnouncement(c.finding.Message) }):
		return ch.loose, false
	}
	return ch.aside, false
}

// approvesInPart reports whether each approval is of one topic alone, as in
// "Performance: no issues", which says nothing of the remarks beside it.
func approvesInPart(all []*candidate) bool {
	found := false
	for _, c := range all {
		if !c.tone.approves {
			continue
		}
		topic, _, _ := strings.Cut(c.remark.parts[0], ":")
		found = c.remark.listed() && c.role() != asideTitle && !toneOf(topic).approves ||
			c.remark.under.shared != review.Finding{}
		if !found {
			return false
		}
	}
	return found
}

// hasUncoveredSentence reports whether a paragraph that approves also has a sentence that
// the approval does not cover. That is any other sentence beside "otherwise
// fine". Beside a full approval, it is one that speaks of a hazard and its effect.
func hasUncoveredSentence(text string, t tone) bool {
	v := vocabulary()
	return slices.ContainsFunc(sentences(text), func(sentence string) bool {
		s, words := toneOf(sentence), tokens(sentence)
		if s.positive() || len(words) < 4 || describes(words) || v.closers[words[0]] {
			return false
		}
		isPast := hasWord(sentence, v.negations) || hasAny(words, "removes", "instead", "now", "previously")
		return t.reserves || s.hints && !isPast && hasAny(words,
			"concatenated", "interpolated", "plaintext", "dropped", "committed", "overwritten", "silently", "forever")
	})
}

// opensWithPraise reports whether the first words after any place are praise.
func opensWithPraise(message string) bool {
	_, rest := field.Leading(message)
	words := strings.Fields(field.Head(rest, 200))
	return toneOf(field.Head(message, len("✅"))).praises ||
		toneOf(strings.Join(words[:min(len(words), 6)], " ")).positive()
}

// isDisclaimer accepts a bot's word that it may be wrong.
func isDisclaimer(f review.Finding) bool {
	text := strings.ToLower(field.Head(f.Message, 100))
	marks := []string{"review was generated", "is an automated review", "ai-generated review", "can make mistakes"}
	return f.File == "" && len(f.Message) < 200 && !strings.Contains(f.Message, "\n") &&
		slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// isNil accepts what stands under a heading that has nothing to list.
func isNil(message string) bool {
	nothing := []string{"", "none", "n a", "no", "nothing", "none found", "none identified"}
	return len(message) < 30 && slices.Contains(nothing, strings.Join(field.Words(message), " "))
}

// isPreamble accepts a paragraph that only announces or sums up the findings.
func isPreamble(message string) bool {
	words := field.Words(field.Head(message, 200))
	if len(words) == 0 || vocabulary().closers[words[0]] || words[0] == "verdict" && len(words) < 5 {
		return true
	}
	announces := strings.HasSuffix(message, ":") && (slices.ContainsFunc(words, isRemark) || hasAny(words, "risks"))
	return announces || len(words) < 20 && hasAny(words, "issues", "problems", "findings", "concerns")
}

// isAnnouncement accepts a short sentence such as "Here are the issues:".
func isAnnouncement(message string) bool {
	return firstWord(message) == "here" && strings.HasSuffix(message, ":") && len(message) <= 100 &&
		len(sentences(message)) == 1 && !namesDefect(message)
}
