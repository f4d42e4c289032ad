package message

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const closes = `(?:this )?(?:fixes|closes|resolves) #\d+`

var (
	// A footer with a key such as "Issue" is one only if it is too short to be a sentence.
	footer = pattern(`(?i)^(?:[a-z]+(?:-[a-z]+)+:|(?:fixes|closes|resolves|refs?|link|cc):|` +
		`(?:see|bug|issue|pr):(?: *\S+){0,3}$|\(cherry picked|merge (?:pull request|branch|remote)|#|[-=]{3})`)
	revertNote = pattern(`(?is)this reverts commit \w+(?:, reversing\s+changes made to \w+)?[.,]?`)
	tickets    = pattern(`(?i)\s*\((?:(?:fixes|closes) )?[#!]\d+\)|^` + closes + `[.,]?|,?\s*\b` + closes)
	address    = pattern(`\s*https?://\S+`)
	// pointer names a ticket or a commit.
	pointer = pattern(`[\w./-]*#\d+|\b[A-Z]+-\d+\b|\b[0-9a-f]{7,64}\b`)
	labels  = pattern(`^(?:\[[^\]]*\]:? *|[A-Z]+-\d+:? +|[\w./-]+(?:\([^)]*\))?!?: +)+`)
	fixVerb = pattern(`(?i)^(?:hot ?|bug ?)?fix(?:e[sd]|ing)?(?: for)?(?: an?| the)?:? +` +
		`(?:(?:(?:issue|bug) #?|#)\d+\W+(?:by )?)?`)
	bullet   = pattern(`^[-*+](?: +|$)`)
	template = pattern("(?s)\n```.*?\n```|<!--.*?-->|\n *[-*] \\[[ xX]\\][^\n]*")
)

// maxDescription keeps a description to what a review comment would say.
const maxDescription = 320

// Describe returns what a fix's message says: the subject without its labels and its
// "Fix", and the first sentences of the body. Of a revert with a reason, it is the reason.
func Describe(message string) string {
	kept := statements(message)
	if len(kept) == 0 {
		return ""
	}
	// The subject of a revert tells of the change, and the body of its defect.
	if isRevert(kept[0].text) && len(kept) > 1 {
		kept = kept[1:]
	}
	var sentences []string
	for _, s := range kept {
		if bare := fixVerb().ReplaceAllString(labels().ReplaceAllString(s.text, ""), ""); s.terse && bare != "" {
			s.text = bare
		}
		s.text = capital(s.text)
		switch {
		case len(sentences) == 1 && (continues(s.text, sentences[0]) || len(Topics(withoutPointers(sentences[0]))) == 0):
			sentences[0] = withFullStop(s.text)
		case len(sentences) == 0 || addsTo(sentences, s):
			sentences = append(sentences, withFullStop(s.text))
		}
	}
	return FirstSentences(strings.Join(sentences, " "), maxDescription)
}

// isRevert reports whether a subject or a description says that a change is taken back.
func isRevert(text string) bool { return revertVerb().MatchString(labels().ReplaceAllString(text, "")) }

var revertVerb = pattern(`(?i)^(?:\w+ly )?revert(?:s|ed|ing)?\b`)

// continues reports whether a text starts with a subject, which may have been cut short.
func continues(text, subject string) bool {
	return strings.HasPrefix(strings.ToLower(text), strings.ToLower(strings.TrimRight(subject, ".…")))
}

func withoutPointers(text string) string { return pointer().ReplaceAllString(text, "") }

func withFullStop(text string) string {
	text = strings.TrimRight(text, ".:;, ")
	if strings.HasSuffix(text, "?") || strings.HasSuffix(text, "!") {
		return text
	}
	return text + "."
}

// addsTo reports whether a statement says more about what some sentences tell of. A
// squash lists its commits, with the subject's, "wip" and unrelated tidying among them.
func addsTo(sentences []string, s statement) bool {
	known, own := Topics(strings.Join(sentences, " ")), Topics(s.text)
	fresh := len(slices.DeleteFunc(slices.Clone(own), func(w string) bool { return slices.Contains(known, w) }))
	if !s.terse {
		return fresh > 0 || len(own) == 0
	}
	ofTests := slices.Contains(own, "test") || slices.Contains(own, "tests")
	return fresh > 0 && !ofTests && !Vague(s.text) && (fresh < len(own) || Vague(sentences[0]))
}

// A statement is a message's subject, a paragraph or an item of a list.
type statement struct {
	text string
	// terse is set if it is written as a subject is.
	terse bool
}

// statements leaves out footers, code, what a pull request's template brought, and the
// sentences that only send the reader elsewhere.
func statements(message string) (kept []statement) {
	open := false
	message = template().ReplaceAllString(revertNote().ReplaceAllString(message, ""), "")
	for line := range strings.Lines(link().ReplaceAllString(message, "$1")) {
		// Indented lines are code or logs. A subject may look like a footer.
		isSubject := len(kept) == 0 && (!strings.HasPrefix(line, "Merge ") || !footer().MatchString(line))
		if !isSubject && (footer().MatchString(strings.TrimSpace(line)) || strings.HasPrefix(line, "    ") ||
			line[0] == '\t' || line[0] == '>') {
			continue
		}
		line = strings.TrimSpace(tickets().ReplaceAllString(line, ""))
		item := bullet().FindString(line)
		switch {
		case line == item:
			open = false
		case isSubject:
			kept = append(kept, statement{address().ReplaceAllString(line[len(item):], ""), true})
		case open && item == "":
			kept[len(kept)-1].text += " " + line
		default:
			kept, open = append(kept, statement{line[len(item):], item != "" || fixVerb().MatchString(line)}), true
		}
	}
	for i := 1; i < len(kept); i++ {
		kept[i].text = strings.Join(slices.DeleteFunc(sentence().FindAllString(kept[i].text, -1), onlyPoints), "")
	}
	return slices.DeleteFunc(kept, func(s statement) bool { return len(Words(s.text)) == 0 })
}

// onlyPoints reports whether a sentence would be broken without its address, or has next
// to nothing besides a ticket or a commit.
func onlyPoints(sentence string) bool {
	rest := withoutPointers(sentence)
	return address().MatchString(sentence) || len(Words(rest)) == 0 || rest != sentence && Vague(rest)
}

// capital starts s with a capital, unless its first word is an identifier.
func capital(s string) string {
	first, _, _ := strings.Cut(s, " ")
	if strings.ContainsFunc(strings.TrimRight(first, ".:,"), func(r rune) bool {
		return !unicode.IsLower(r) && r != '-'
	}) {
		return s
	}
	r, n := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(r)) + s[n:]
}
