// Package comment reads what bots post on a pull request. It knows the layouts
// of the common hosted bots, and reads any other comment as prose.
package comment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/review"
)

// Inline reads a comment that is attached to code, which is always one finding.
// Its place is for the caller to set. ok is false if it is empty or only
// approves.
func Inline(body string) (f review.Finding, ok bool) {
	if f, ok := reviewdogComment(body); ok {
		return f, true
	}
	if f, ok := prAgentInline(body); ok {
		return f, true
	}
	if description, found := between(body, "<!-- DESCRIPTION START -->", "<!-- DESCRIPTION END -->"); found {
		head, _, _ := strings.Cut(body, "<!-- DESCRIPTION START -->")
		body = head + description
	}
	f = describe(visible(qodoInline(body)))
	if f.Message == "" {
		f = describe(prose.Strip(body, func(string) bool { return true }))
	}
	if f.Message == "" && strings.Contains(body, "```") {
		f.Message = "Suggests other code."
	}
	f.File, f.LineStart, f.LineEnd = "", 0, 0
	isPraise := strings.HasPrefix(strings.ToLower(field.Head(f.Message, 10)), "praise:")
	return f, f.Message != "" && !isPraise && (f.Severity != 0 || !onlyApproves(f.Message))
}

// onlyApproves asks more of a long comment, where an approval may well stand
// beside a complaint in neutral words.
func onlyApproves(message string) bool {
	return prose.Approves(message) && (len(message) <= 60 || prose.IsAllPositive(message))
}

// visible returns what a reader sees of a comment without opening anything.
func visible(body string) string { return prose.Strip(body, func(string) bool { return false }) }

func describe(text string) review.Finding {
	var kept []string
	category := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if isFooter(line) {
			continue
		}
		if tags, ok := codeRabbitTags(line); ok && len(kept) == 0 {
			category, line = tags.Category, "["+tags.Severity.String()+"]"
			if tags.Severity == 0 {
				continue
			}
		}
		kept = append(kept, line)
	}
	f := prose.Describe(strings.Join(kept, "\n"))
	f.Category = field.Join(", ", category, f.Category)
	return f
}

// isFooter accepts the lines with which bots close every comment.
func isFooter(line string) bool {
	line = strings.TrimLeft(line, "*_> ")
	return slices.ContainsFunc([]string{
		"Useful? React with", "Copilot uses AI", "Was this helpful? React", "Is this helpful? React", "Spotted by ",
		"Fix in Cursor", "Fix in Web", "Reviewed by Cursor Bugbot", "✅ Addressed in commit", "🤖 Was this useful?",
		"Note: If this suggestion",
	}, func(footer string) bool { return strings.HasPrefix(line, footer) })
}

// A Post is a comment that is not attached to code: a review's body, or a
// comment on the conversation.
type Post struct {
	Findings []review.Finding
	// OtherPlaces holds, by index into Findings, the places that a finding has
	// beside its own.
	OtherPlaces map[int][]field.Place
	// Anchors holds, by index into Findings, the hex SHA-256 of the path of each
	// finding that names its file in no other way.
	Anchors map[int]string
	// Prose is the body of a post that was read as prose, and Unsure is true if
	// that reading is a guess.
	Prose  string
	Unsure bool
	// Known is true if the post has the layout of a known bot.
	Known bool
	// Repeats is true if its findings may also stand in inline comments.
	Repeats bool
	// Done is true if the post shows that a review was made.
	Done bool
	// Failure is the bot's word that it made no review.
	Failure string
	// Working is true if the failure is only that the review has not ended yet.
	Working bool
}

// General reads a post.
func General(body string) Post {
	if p, ok := Known(body); ok {
		return p
	}
	if IsProgress(body) {
		return Post{}
	}
	r := prose.Read(body)
	text := prose.Plain(visible(body))
	if r.Verdict == prose.Errored || r.Verdict == prose.Outage || r.Verdict == prose.Refused || isNotice(text) {
		return Post{Failure: text}
	}
	p := Post{Repeats: true, Done: r.Verdict == prose.Reviewed || r.Verdict == prose.Approved}
	p.OtherPlaces, p.Prose, p.Unsure = map[int][]field.Place{}, body, r.Unsure
	if r.Verdict == prose.Unclear && !isStatusText(text) {
		r.Findings, r.OtherPlaces = []review.Finding{prose.Describe(text)}, [][]field.Place{nil}
		p.Unsure = true
	}
	for i, f := range r.Findings {
		if f.Message != "" && (f.File != "" || !isCount(f.Message)) {
			p.OtherPlaces[len(p.Findings)] = r.OtherPlaces[i]
			p.Findings = append(p.Findings, f)
		}
	}
	return p
}

// Locations returns the places that a comment lists as those of its finding:
// Bugbot's locations, and CodeRabbit's "Also applies to", which have no file.
func Locations(body string) []field.Place {
	var places []field.Place
	list, _ := between(body, "LOCATIONS START", "LOCATIONS END")
	for line := range strings.Lines(list) {
		if p := field.SplitPlace(strings.TrimSpace(line)); p.Start > 0 && len(places) < field.MaxPlaces {
			places = append(places, p)
		}
	}
	if lines, ok := between(body, "Also applies to: ", "\n"); ok {
		places = append(places, field.FindAll("lines "+lines)...)
	}
	return places
}

// Known reads a post that has the layout of a known bot.
func Known(body string) (Post, bool) {
	for _, read := range []func(string) (Post, bool){
		prAgent, reviewdogOverflow, codeRabbit, copilot, greptile, gemini, bugbot, codexCloud, qodo,
	} {
		if p, ok := read(body); ok {
			p.Known, p.Done = true, p.Done || len(p.Findings) > 0
			// A bot puts its marks and its heading on its notices too.
			if p.Done && len(p.Findings) == 0 {
				p.Failure = cmp.Or(p.Failure, noticeWithin(body))
				p.Done = p.Failure == ""
			}
			return p, true
		}
	}
	return Post{}, false
}

// IsProgress accepts a note that a review is under way, such as "Reviewing…".
func IsProgress(body string) bool {
	words := field.Words(field.Head(body, 200))
	text := strings.Join(words, " ")
	trails := strings.HasSuffix(body, "...") || strings.HasSuffix(body, "…")
	return len(words) < 15 && containsAny(text, "review", "analy") &&
		(trails || containsAny(text, "please wait", "in progress"))
}

// isStatusText accepts a greeting, a progress note or a description of the change.
func isStatusText(text string) bool {
	words := field.Words(field.Head(text, 200))
	return len(words) < 5 || words[0] == "this" &&
		slices.Contains([]string{"pr", "pull", "change", "mr", "merge", "patch", "commit"}, words[1]) ||
		slices.ContainsFunc(words, func(word string) bool {
			return strings.HasPrefix(word, "review") || strings.HasPrefix(word, "analy") || slices.Contains([]string{
				"summary", "walkthrough", "overview", "thanks", "thank", "progress", "working", "started",
				"starting", "scanning", "inline", "coverage", "deployed",
			}, word)
		})
}

// isCount accepts "Found 2 issues" and "See the inline comments".
func isCount(message string) bool {
	if prose.Novelty(nil)(message) {
		return false
	}
	words := field.Words(field.Head(message, 300))
	return len(words) < 12 && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"issues", "findings", "problems", "comments", "inline"}, word)
	}) || len(words) < 7 && slices.Contains(words, "1")
}

// between returns the text after the first start and before the next end, or
// to the end of text if there is none.
func between(text, start, end string) (string, bool) {
	_, rest, found := strings.Cut(text, start)
	inside, _, _ := strings.Cut(rest, end)
	return inside, found
}

func containsAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// entries cuts text before each line for which opens gives a place, and reads
// each piece as a comment about that place. A piece also ends with the <details>
// block that it stands in.
func entries(text string, opens func(line string) (p field.Place, rest string, ok bool)) []review.Finding {
	var findings []review.Finding
	var place field.Place
	var piece []string
	depth := 0
	flush := func() {
		if f, ok := Inline(strings.Join(piece, "\n")); ok {
			place.Fill(&f)
			findings = append(findings, f)
		}
		piece, depth = nil, 0
	}
	for line := range strings.Lines(prose.Unfence(text)) {
		line = strings.TrimSpace(strings.TrimLeft(line, "> "))
		if depth == 0 {
			if p, rest, ok := opens(line); ok {
				flush()
				place, piece = p, []string{rest}
				continue
			}
		}
		if piece == nil {
			continue
		}
		piece = append(piece, line)
		depth += strings.Count(line, "<details") - strings.Count(line, "</details>")
		if depth < 0 {
			flush()
		}
	}
	flush()
	return findings
}
