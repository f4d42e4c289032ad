package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

func isCodexEvent(v *tree.Value) bool {
	kind, _, dotted := strings.Cut(v.Str("type"), ".")
	return dotted && (kind == "thread" || kind == "turn" || kind == "item")
}

func isCodex(values []*tree.Value) bool {
	v := values[0]
	finding := v.Get("findings").First()
	return slices.ContainsFunc(values, isCodexEvent) || v.Has("overall_correctness") || finding.Has("code_location") ||
		v.Has("verdict") && finding.Has("body") && finding.Has("recommendation") && !finding.Has("category")
}

func readCodex(values []*tree.Value, depth int) (Review, error) {
	if !slices.ContainsFunc(values, func(v *tree.Value) bool { return isCodexEvent(v) || v.Str("type") == "error" }) {
		return each(readCodexReview)(values, depth)
	}
	var usage call.Usage
	var outputTokens *tree.Value
	var text, lastError string
	completed := false
	for _, event := range values {
		switch event.Str("type") {
		case "item.completed":
			if item := event.Get("item"); item.Str("type") == "agent_message" {
				text = item.Str("text")
			}
		case "error":
			// Only a warning, if the turn goes on to complete.
			lastError = event.Str("message")
		case "turn.started":
			completed = false
		case "turn.failed":
			return Review{Usage: usage}, failure(errorText(event.Get("error")), lastError, "the turn failed")
		case "turn.completed":
			completed = true
			outputTokens = event.At("usage", "output_tokens")
			usage.Add(call.Usage{Input: event.At("usage", "input_tokens").Int(), Output: outputTokens.Int()})
		}
	}
	if !completed && lastError != "" {
		return Review{}, failure(lastError)
	}
	if !completed {
		return Review{}, invalidf("Codex's events are cut off before turn.completed")
	}
	r, err := readCodexMessage(text, depth)
	r.Usage = usage
	// "codex exec review" counts no tokens at all.
	if usage.Input > 0 && usage.Output == 0 {
		err = cmp.Or(err, checkOutputTokens(r, outputTokens))
	}
	return r, err
}

// readCodexMessage reads the last message of "codex exec", which is the text of
// a review or the answer to a prompt of the user's own.
func readCodexMessage(text string, depth int) (Review, error) {
	r, err := readInner(text, depth)
	if r.Format == "markdown" {
		if answer, err := dropThoughts(decode(text)); err == nil {
			return readCodexText(answer)
		}
	}
	return r, err
}

// readCodexReview reads the JSON that Codex asks its model for.
func readCodexReview(v *tree.Value) (Review, error) {
	r, err := readDocument(v)
	isLeftOut := func(item *tree.Value) bool { return isReply(item) || isDropped(item) }
	for i, item := range slices.DeleteFunc(slices.Clone(v.Get("findings").Items()), isLeftOut) {
		if i < len(r.Findings) {
			f := &r.Findings[i]
			tagged, title := cutPriority(f.Message)
			f.Severity, f.Message = cmp.Or(f.Severity, tagged), field.Join("\n", title, item.Str("recommendation"))
		}
	}
	r.lack(category)
	return r, err
}

// cutPriority removes the "[P1]" from the start of a title.
func cutPriority(title string) (review.Severity, string) {
	tag, rest, _ := strings.Cut(title, "] ")
	if s := field.Severity(tag); s != 0 && strings.HasPrefix(tag, "[P") {
		return s, rest
	}
	return 0, title
}

const codexInterrupted = "Review was interrupted."

// cutCodexHeading returns what follows the heading of Codex's findings.
func cutCodexHeading(text string) (string, bool) {
	for _, heading := range []string{"\nFull review comments:\n", "\nReview comment:\n"} {
		if _, rest, ok := strings.Cut("\n"+text+"\n", heading); ok {
			return strings.TrimSpace(rest), true
		}
	}
	return "", false
}

func isCodexText(text string) bool {
	rest, ok := cutCodexHeading(text)
	line, _, _ := strings.Cut(rest, "\n")
	return ok && strings.HasPrefix(line, "- ") && strings.Contains(line, " — ") ||
		strings.HasPrefix(text, codexInterrupted) || strings.HasPrefix(text, "Reviewer failed to output a response")
}

func readCodexText(text string) (Review, error) {
	r := Review{Prose: true, Lacks: []string{category, severity}}
	if strings.HasPrefix(text, codexInterrupted) || strings.HasPrefix(text, "Reviewer failed to output a response") {
		return r, failure(text)
	}
	list, ok := cutCodexHeading(text)
	if !ok {
		// With no findings, Codex prints only its explanation, in any words.
		result := prose.Read(text)
		if result.Definite {
			return readMarkdown(text)
		}
		words := len(strings.Fields(text))
		isExplanation := strings.Contains(text, ".") && (words >= 8 || words > 3 && prose.Describes(text))
		if result.Verdict == prose.Reviewed || result.Verdict == prose.Unclear && isExplanation {
			if result.Verdict == prose.Reviewed {
				r.markUnsure(text)
			}
			return r, nil
		}
		return r, proseError(result.Verdict, text)
	}
	for _, entry := range strings.Split("\n"+list, "\n- ")[1:] {
		title, body, _ := strings.Cut(entry, "\n")
		var f review.Finding
		if i := strings.LastIndex(title, " — "); i >= 0 {
			field.SplitPlace(strings.TrimSpace(title[i+len(" — "):])).Fill(&f)
			title = title[:i]
		}
		f.Severity, title = cutPriority(title)
		body = strings.ReplaceAll(prose.Unfence(body), "\n  ", "\n")
		f.Message = field.Join("\n", strings.TrimSpace(title), strings.TrimSpace(body))
		if f.Message != "" {
			r.Findings = append(r.Findings, f)
		}
	}
	if len(r.Findings) == 0 {
		return r, invalidf("Codex's review is cut off after its heading")
	}
	return r, nil
}
