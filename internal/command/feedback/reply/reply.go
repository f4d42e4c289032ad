// Package reply reads what a person answered to a review comment.
//
// It knows only stock phrases, such as "Fixed" and "False positive". One has to open the
// reply and fill a whole clause, and nothing after it may point the other way. A plain "No"
// counts too, where nothing was asked. Every other reply is Unclear, and is left to a judge.
// So is one whose Setting gives its phrase a second meaning.
package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A Stance is what a reply says of the comment that it answers.
type Stance string

// The stances.
const (
	// Agrees grants the point, or says that it was or will be acted on.
	Agrees Stance = "agrees"
	// Rejects says that the comment is wrong.
	Rejects Stance = "rejects"
	// Declines refuses to act, and leaves open whether the comment is right.
	Declines Stance = "declines"
	// Neutral takes no side, as "Thanks" does.
	Neutral Stance = "neutral"
	Unclear Stance = "unclear"
)

// Objects reports whether the stance turns the comment down.
func (s Stance) Objects() bool { return s == Rejects || s == Declines }

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func clause(forms ...string) func() *regexp.Regexp {
	return pattern(`^(?:` + strings.Join(forms, "|") + `)$`)
}

const (
	thisIs = `(?:(?:this|that|it)(?: one| comment| finding| suggestion| behaviou?r)?(?: is|'s| was) )?`
	isNot  = `(?:` + thisIs + `not|(?:this|that|it) isn't) `
	we     = `(?:(?:i|we)(?:'ve|'ll|'m|'re| have| will| am| are)? )?`
	object = `(?: (?:this|that|it)(?: one)?)?`
	here   = `(?: here| in this case| for now| (?:for|in|of) this (?:pr|change|pull request))?`
	commit = `(?:commit )?[0-9a-f]{7,40}`

	quotedLine = `(?m:^[ \t]*>[^\n]*)`
)

var (
	// grants and denies speak of what somebody said, and so may be meant for another reply.
	grants = clause(
		thisIs+`(?:a )?(?:very )?(?:good|great|nice|fair|valid|excellent) `+
			`(?:catch|point|find|finding|call|spot|idea|suggestion)`,
		`(?:you're|you are) (?:absolutely )?(?:right|correct)`,
		we+`agreed?|makes sense|well spotted|\+1|my (?:bad|mistake)`,
		`(?:thanks|thank you) for (?:catching|spotting)`+object,
	)
	denies = clause(
		isNot+`(?:true|correct|right|valid|applicable|relevant)`+here,
		thisIs+`(?:incorrect|wrong|irrelevant|nonsense)`+here,
		`(?:you're|you are) (?:wrong|mistaken)`,
		we+`disagree|(?:(?:this|that) )?(?:doesn't|does not) apply`+here+`|-1`,
	)
	// claims says that something was done, and not where.
	claims = clause(
		`(?:(?:this|that|it) (?:is|was|has been) )?(?:now )?`+we+
			`(?:fixed|done|addressed|applied|corrected|updated)`+object+`(?: now| too| as suggested| thanks)?`,
		we+`fixed`+object+` by \w+ing .*`,
	)
	confirms = clause(
		`(?:this|that|it)(?: is|'s| was) (?:indeed )?an? (?:real )?(?:bug|mistake|oversight|typo)`,
		// Only a commit shows that it was done for this comment, and not "handled in the caller".
		we+`(?:fixed|done|addressed|applied|corrected|resolved|updated|changed|added|removed)`+object+
			` (?:in|by|with|via) (?:`+commit+`|the (?:latest|last|next) (?:commit|push))(?: .*)?`,
		`(?:(?:i|we)(?:'ll| will)|will) (?:fix|do|address)`+object+`(?: now| in a follow-?up(?: pr)?)?`,
	)
	refutes = clause(
		thisIs+`(?:a )?false (?:positive|alarm)`+here,
		isNot+`an? (?:real |actual )?(?:issue|bug|problem|concern)`+here,
		thisIs+`(?:intentional|intended|deliberate|by design|on purpose|(?:expected|intended) behaviou?r)`+here,
		we+`(?:do|did)`+object+` (?:on purpose|deliberately|intentionally)`+here,
		`(?:(?:this|that|it) )?(?:(?:can't|cannot|can never|won't|will never) happen|never happens)`+here,
		// "Already fixed" is not among these, since it grants the point.
		thisIs+`already (?:handled|checked|validated|guarded)(?: (?:above|below|earlier|upstream|elsewhere)|`+
			` (?:by|in) the caller)?`,
		thisIs+`a hallucination`+here,
		`the bot is (?:wrong|mistaken|hallucinating)|(?:you're|you are) hallucinating`,
		`work(?:s|ing) as (?:intended|designed)`,
	)
	declines = clause(
		we+`(?:won'?t ?|will not |not going to )(?:fix|do|change)`+object+here,
		thisIs+`(?:not (?:needed|necessary|required|worth it)|unnecessary|out of scope|fine as(?: it)? is)`+here,
		`(?:this|that|it)(?: is|'s) fine`+here,
		`no (?:changes? (?:is )?(?:needed|required)|need|thanks)`+here,
		we+`(?:declin(?:ed|ing)|reject(?:ed|ing)|ignor(?:e|ed|ing)|not (?:fixing|changing|applying))`+object+here,
		we+`(?:leav|keep)(?:e|ing)?`+object+` as(?: it)?[ -]is`+here,
	)
	// courtesy may come before a stock phrase, and says nothing by itself.
	courtesy = clause(`thanks(?: a lot)?|thank you|thx|ah|oh|oops|hi|(?:thanks|thank you) for the \w+`)
	// yes and no may come before a phrase of their own side. Alone, they may answer a question.
	yes = clause(`yes|yeah|yep|yup|ok|okay|right|true|indeed|sure`)
	no  = clause(`no|nope|nah`)

	// turn is a sign that a reply goes on to qualify its opening.
	turn = pattern(`\?|\b(?:but|however|(?:al)?though|anyway|except|that said|actually|never ?mind|kidding|edit)\b`)
	// openingTurn has nothing before it to qualify, as in "Thanks, but this is not needed".
	openingTurn = pattern(`^(?:but|however|actually)(?: |$)`)
	// doubted is a polite denial: "I don't think this is right" says "this is not right".
	doubted = pattern(`^i (?:don't|do not) (?:think|believe) (?:that )?(this|that|it)(?: is|'s) `)
	// refusal and concession are signs of the other side, anywhere after the opening.
	refusal = pattern(`\b(?:won't|will not|not going to|false positive|intentional(?:ly)?|by design|out of scope|` +
		`revert\w*|as[ -]is|in (?:general|theory|principle)|` +
		`not (?:an? (?:issue|problem|bug)|needed|worth|here))\b|^not\b`)
	concession = pattern(`\b(?:fixed|fixing|(?:will|'ll) (?:fix|address)|follow-?up|you're right|` +
		`my (?:bad|mistake))\b`)

	// unspoken is code blocks, hidden and struck-out text, quotations and mentions.
	unspoken = pattern("(?s)```.*?(?:```|$)|<!--.*?-->|~~.*?~~|" + quotedLine + "|" +
		"(?:^|\\s)@[\\w/-]+(?:\\[bot\\])?")
	quotation = pattern(quotedLine)
	link      = pattern(`\[([^\]]*)\]\([^)]*\)`)
	commitRef = pattern("https?://\\S+/commits?/([0-9a-f]{7,40})\\S*|`([0-9a-f]{7,40})`")
	verbatim  = pattern("`[^`\n]*`|https?://\\S+")
	boundary  = pattern(`[.,;:!()\n—–…]+| -+ | and | because | since |[\p{So}\x{FE0F}\x{1F3FB}-\x{1F3FF}]+`)
	spelling  = strings.NewReplacer(
		"’", "'", "*", "", "👍", ", +1,", ":+1:", ", +1,", "👎", ", -1,", ":-1:", ", -1,",
	)
)

// A Setting is what is known of a reply beside its words.
type Setting struct {
	// Follows is the comment, if the reply is the first to it.
	Follows string
	// Contested says that somebody else has replied before, and that an earlier reply may oppose the comment.
	Contested bool
	// Changed says that the pull request changed the comment's lines, and Kept that it did not.
	// Both are false if that is not known.
	Changed, Kept bool
}

// noObjects reports whether an opening "No" can only turn the comment down. Beside changed
// lines it may as well confirm it, as in "No, it was not escaped".
func (s Setting) noObjects() bool {
	said := verbatim().ReplaceAllString(unspoken().ReplaceAllString(s.Follows, " "), "code")
	return s.Follows != "" && !s.Changed && !strings.Contains(said, "?")
}

// OwnWords returns a reply without the lines that it quotes.
func OwnWords(body string) string { return quotation().ReplaceAllString(body, "") }

// Read returns the stance of a reply, where that is plain. weak marks an agreement that neither
// the rest of its words nor the lines bear out.
func Read(body string, s Setting) (stance Stance, weak bool) {
	text := unspoken().ReplaceAllString(strings.ToLower(body), " ")
	text = commitRef().ReplaceAllString(link().ReplaceAllString(text, "$1"), "$1$2")
	text = spelling.Replace(verbatim().ReplaceAllString(text, "code"))
	var clauses []string
	for _, part := range boundary().Split(text, -1) {
		part = strings.Trim(strings.Join(strings.Fields(part), " "), "_ ")
		if len(clauses) == 0 {
			part = doubted().ReplaceAllString(openingTurn().ReplaceAllString(part, ""), "$1 is not ")
		}
		if part != "" && !courtesy().MatchString(part) {
			clauses = append(clauses, part)
		}
	}
	switch {
	case len(clauses) > 0 && !slices.ContainsFunc(clauses, turn().MatchString):
		return stanceOf(clauses, s)
	case strings.Contains(body, "```") || strings.ContainsFunc(text, isSymbol) || turn().MatchString(text):
		return Unclear, false
	}
	return Neutral, false
}

// isSymbol accepts emoji, which may well take a side.
func isSymbol(r rune) bool { return unicode.Is(unicode.So, r) }

// anyOf returns a test for a clause that matches one of the patterns.
func anyOf(patterns ...func() *regexp.Regexp) func(clause string) bool {
	return func(clause string) bool {
		return slices.ContainsFunc(patterns, func(p func() *regexp.Regexp) bool { return p().MatchString(clause) })
	}
}

func stanceOf(clauses []string, s Setting) (stance Stance, weak bool) {
	saidYes, saidNo := yes().MatchString(clauses[0]), no().MatchString(clauses[0])
	if (saidYes || saidNo) && len(clauses) > 1 {
		clauses = clauses[1:]
	}
	opens := func(signs ...func() *regexp.Regexp) bool { return anyOf(signs...)(clauses[0]) }
	later := func(signs ...func() *regexp.Regexp) bool { return slices.ContainsFunc(clauses[1:], anyOf(signs...)) }
	switch {
	case s.Contested && opens(grants, denies) && !later(claims, confirms, refutes, declines):
	case opens(grants, claims, confirms):
		if !saidNo && !later(denies, refutes, declines, refusal) {
			return agreement(clauses, s)
		}
	case later(grants, claims, confirms, concession):
	case opens(denies, refutes) && !saidYes:
		return Rejects, false
	case opens(declines) && !saidYes:
		if later(denies, refutes) {
			return Rejects, false
		}
		return Declines, false
	case saidNo && s.noObjects() && !opens(concession):
		return Declines, false
	}
	return Unclear, false
}

// agreement sets a reply that opens by agreeing against the lines. Where they were kept,
// "Done" may only mean that somebody had a look.
func agreement(clauses []string, s Setting) (stance Stance, weak bool) {
	isStock := anyOf(grants, claims, confirms)
	saysMore := slices.ContainsFunc(clauses, func(clause string) bool { return !isStock(clause) })
	bareClaim := s.Kept && !slices.ContainsFunc(clauses, anyOf(grants, confirms))
	if bareClaim && saysMore {
		return Unclear, false
	}
	return Agrees, bareClaim || saysMore && !s.Changed
}
