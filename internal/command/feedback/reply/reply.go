// Package reply reads what a person answered to a review comment.
//
// It knows only stock phrases, such as "Fixed" and "False positive". One has to open the
// reply and fill a whole clause, and nothing after it may point the other way. A plain "No"
// counts too, where nothing was asked. Every other reply is Unclear, and is left to a judge.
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
	we     = `(?:(?:i|we)(?:'ve|'ll|'m|'re| have| will| am| are)? )?`
	object = `(?: (?:this|that|it)(?: one)?)?`
	here   = `(?: here| in this case| for now| (?:for|in|of) this (?:pr|change|pull request))?`
	commit = `(?:commit )?[0-9a-f]{7,40}`

	quotedLine = `(?m:^[ \t]*>[^\n]*)`
)

var (
	agrees = clause(
		thisIs+`(?:a )?(?:very )?(?:good|great|nice|fair|valid|excellent) `+
			`(?:catch|point|find|finding|call|spot|idea|suggestion)`,
		`(?:you're|you are) (?:absolutely )?(?:right|correct)`,
		we+`agreed?|makes sense|well spotted|\+1|my (?:bad|mistake)`,
		`(?:this|that|it)(?: is|'s| was) (?:indeed )?an? (?:real )?(?:bug|mistake|oversight|typo)`,
		`(?:thanks|thank you) for (?:catching|spotting)`+object,
		`(?:(?:this|that|it) (?:is|was|has been) )?(?:now )?`+we+
			`(?:fixed|done|addressed|applied|corrected|updated)`+object+`(?: now| too| as suggested| thanks)?`,
		// Only a commit shows that it was done for this comment, and not "handled in the caller".
		we+`(?:fixed|done|addressed|applied|corrected|resolved|updated|changed|added|removed)`+object+
			` (?:in|by|with|via) (?:`+commit+`|the (?:latest|last|next) (?:commit|push))(?: .*)?`,
		we+`fixed`+object+` by \w+ing .*`,
		`(?:(?:i|we)(?:'ll| will)|will) (?:fix|do|address)`+object+`(?: now| in a follow-?up(?: pr)?)?`,
	)
	rejects = clause(
		thisIs+`(?:a )?false (?:positive|alarm)`+here,
		`(?:`+thisIs+`not|(?:this|that|it) isn't) (?:an? (?:real |actual )?(?:issue|bug|problem|concern)|`+
			`true|correct|right|valid|applicable|relevant)`+here,
		thisIs+`(?:intentional|intended|deliberate|by design|on purpose|(?:expected|intended) behaviou?r)`+here,
		we+`(?:do|did)`+object+` (?:on purpose|deliberately|intentionally)`+here,
		`(?:(?:this|that|it) )?(?:(?:can't|cannot|can never|won't|will never) happen|never happens)`+here,
		// "Already fixed" is not among these, since it grants the point.
		thisIs+`already (?:handled|checked|validated|guarded)(?: (?:above|below|earlier|upstream|elsewhere)|`+
			` (?:by|in) the caller)?`,
		thisIs+`(?:incorrect|wrong|irrelevant|nonsense|a hallucination)`+here,
		`(?:you're|you are|the bot is) (?:wrong|mistaken|hallucinating)`,
		we+`disagree|work(?:s|ing) as (?:intended|designed)|(?:(?:this|that) )?(?:doesn't|does not) apply`+here+`|-1`,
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

// Read returns the stance of a reply, where that is plain.
func Read(body string) Stance { return read(body, false) }

// ReadFirst is Read for the reply that directly follows a comment. If the comment asks
// nothing, an opening "No" can only turn it down.
func ReadFirst(comment, body string) Stance {
	said := verbatim().ReplaceAllString(unspoken().ReplaceAllString(comment, " "), "code")
	return read(body, !strings.Contains(said, "?"))
}

// OwnWords returns a reply without the lines that it quotes.
func OwnWords(body string) string { return quotation().ReplaceAllString(body, "") }

func read(body string, noObjects bool) Stance {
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
		return stanceOf(clauses, noObjects)
	case strings.Contains(body, "```") || strings.ContainsFunc(text, isSymbol) || turn().MatchString(text):
		return Unclear
	}
	return Neutral
}

// isSymbol accepts emoji, which may well take a side.
func isSymbol(r rune) bool { return unicode.Is(unicode.So, r) }

func stanceOf(clauses []string, noObjects bool) Stance {
	saidYes, saidNo := yes().MatchString(clauses[0]), no().MatchString(clauses[0])
	if (saidYes || saidNo) && len(clauses) > 1 {
		clauses = clauses[1:]
	}
	later := func(signs ...func() *regexp.Regexp) bool {
		return slices.ContainsFunc(signs, func(sign func() *regexp.Regexp) bool {
			return slices.ContainsFunc(clauses[1:], sign().MatchString)
		})
	}
	opening := clauses[0]
	switch {
	case agrees().MatchString(opening):
		if !saidNo && !later(rejects, declines, refusal) {
			return Agrees
		}
	case later(agrees, concession):
	case rejects().MatchString(opening) && !saidYes:
		return Rejects
	case declines().MatchString(opening) && !saidYes:
		if later(rejects) {
			return Rejects
		}
		return Declines
	case saidNo && noObjects && !concession().MatchString(opening):
		return Declines
	}
	return Unclear
}
