package format

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// extract finds the structured answer in text. If there is none, values is nil
// and rest is the prose, without the model's thoughts. required is true if the
// answer cannot be prose, so that JSON in it is not taken for a quotation.
func extract(text string, required bool) (values []*tree.Value, rest string, err error) {
	if text == "" {
		return nil, "", invalidf("the answer is empty")
	}
	if opensJSON(text) {
		// Plain JSON is by far the commonest answer, and needs nothing below.
		values, end, err := scanRun(tree.NewScanner(text), text, 0)
		if err != nil {
			return nil, "", unreadable(err)
		}
		if end == len(text) {
			return values, "", nil
		}
	}
	if text, err = dropThoughts(text); err != nil {
		return nil, "", err
	}
	// YAML comes first, since a message in it may quote JSON.
	if v, err := findYAML(text); v != nil || err != nil {
		return []*tree.Value{v}, "", err
	}
	values, err = findJSON(text, required)
	if err == nil && values == nil && len(text) > MaxProse {
		err = tooMuchProse()
	}
	return values, text, err
}

func unreadable(err error) error {
	if errors.Is(err, tree.ErrLimit) {
		return invalidf("the answer is too large: %v", err)
	}
	return invalidf("%s", excerpt(err.Error(), 300))
}

func tooMuchProse() error {
	return invalidf("the answer's free text is over the limit of %d MiB", MaxProse>>20)
}

// opensJSON tells JSON, whole or not, from prose that opens with a bracket, as
// "[P1] Bind the id" and "{user_id} is not escaped" do.
func opensJSON(text string) bool {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	next := strings.TrimLeft(field.Head(text[1:], 200), " \t\n")
	if text[0] == '[' {
		return next == "" || strings.Contains(`{["`, next[:1]) || text[1] == ']' || next[0] == ']' && text[1] == '\n'
	}
	return next == "" || strings.Contains(`}"'\/“`, next[:1]) || text[1] == '\n'
}

// scanRun reads JSON values that follow each other with only space between.
func scanRun(s *tree.Scanner, text string, start int) (values []*tree.Value, end int, err error) {
	for end = start; len(values) == 0 || opensJSON(text[end:]); {
		var v *tree.Value
		if v, end, err = s.Scan(end); err != nil {
			return nil, 0, err
		}
		values = append(values, v)
	}
	return values, end, nil
}

// dropThoughts removes <think> blocks. A tag counts only at the edge of a line,
// where it cannot be part of a JSON string or of a remark about such tags.
func dropThoughts(text string) (string, error) {
	for _, name := range []string{"think", "thinking", "thought", "reasoning"} {
		open, end := "<"+name+">", "</"+name+">"
		if !strings.Contains(text, name+">") {
			continue
		}
		// Some chat templates write the opening tag into the prompt.
		if before, after, ok := strings.Cut(text, end); ok && !strings.Contains(before, open) &&
			(before == "" || after == "" || strings.HasSuffix(before, "\n") || after[0] == '\n' || strings.HasPrefix(after, `{"`)) {
			text = after
		}
		var kept strings.Builder
		for text = "\n" + text; ; {
			before, thought, found := strings.Cut(text, "\n"+open)
			if kept.WriteString(before); !found {
				break
			}
			if _, text, found = strings.Cut(thought, end); !found {
				return "", invalidf("the answer is cut off inside its %s block", open)
			}
			kept.WriteByte('\n')
			if strings.HasPrefix(text, open) {
				text = "\n" + text
			}
		}
		if text = strings.TrimSpace(kept.String()); text == "" {
			return "", invalidf("the answer is empty but for its %s block", open)
		}
	}
	return text, nil
}

// A run is JSON that was found in prose.
type run struct {
	values     []*tree.Value
	start, end int
	// alone is true if it has its lines to itself, in a fence or not.
	alone bool
	err   error
}

// findJSON picks the answer among the JSON in prose, which may also hold code
// with braces, an example of the format, or log lines.
func findJSON(text string, required bool) ([]*tree.Value, error) {
	runs, err := findRuns(text)
	if err != nil || len(runs) == 0 {
		return nil, err
	}
	best, bestRank := -1, 0
	for i, r := range runs {
		if rank := r.rank(); rank >= max(bestRank, 1) {
			best, bestRank = i, rank
		}
	}
	// Damage after the answer may be the real answer. Before it, only an
	// illustration such as {"findings": [...]} is harmless.
	for i, r := range runs {
		sketch := strings.Contains(text[r.start:r.end], "...") || strings.Contains(text[r.start:r.end], "…") || !r.alone
		if r.err != nil && (bestRank < certain && best < 0 || i > best || !sketch) {
			return nil, unreadable(r.err)
		}
	}
	if best < 0 {
		return nil, nil
	}
	chosen := runs[best]
	if bestRank < full {
		// Without findings it could pass for a clean review, so the prose around
		// it has a say.
		around := prose.Read(field.Head(text[:chosen.start]+"…"+text[chosen.end:], MaxProse))
		switch {
		case around.Verdict == prose.Refused || around.Verdict == prose.Errored && bestRank < certain && !required:
			return nil, nil
		case bestRank < certain && isQuotation(around, chosen, required):
			return nil, nil
		}
	}
	if !isRecord(chosen.values[0]) {
		return chosen.values, nil
	}
	var records []*tree.Value
	for _, r := range runs {
		if r.alone == chosen.alone && r.err == nil && isRecord(r.values[0]) {
			records = append(records, r.values...)
		}
	}
	return records, nil
}

// isQuotation reports whether doubtful JSON is only quoted by the prose around it.
func isQuotation(around prose.Result, r run, required bool) bool {
	placed := false
	for _, f := range around.Findings {
		placed = placed || f.File != ""
	}
	if placed || around.Verdict == prose.Reviewed && !r.values[0].Has("findings") && (!required || !r.alone) {
		return true
	}
	return !required && around.Verdict == prose.Approved && !holdsList(r.values[0])
}

// The ranks of a run, as the answer.
const (
	doubtful = iota + 1 // it could be an answer, or something that the prose quotes
	certain             // an answer with no findings, on lines of its own
	full                // an answer with findings, or a tool's output
	fullAlone
)

func (r run) rank() int {
	if r.err != nil {
		return 0
	}
	rank := 0
	for _, v := range r.values {
		switch {
		case hasFindings(v) || r.alone && isTools(v):
			if r.alone {
				return fullAlone
			}
			rank = full
		case v.Has("findings") && r.alone:
			rank = max(rank, certain)
		case r.alone || v.Has("findings") || v.Kind() == tree.Object && holdsList(v):
			rank = max(rank, doubtful)
		}
	}
	return rank
}

// isTools reports whether v is in a format other than the native one.
func isTools(v *tree.Value) bool {
	return slices.ContainsFunc(readers(), func(r reader) bool {
		return r.name != "native" && r.detect != nil && r.detect([]*tree.Value{v})
	})
}

// isRecord reports whether v is one line of a stream: a finding or an event.
func isRecord(v *tree.Value) bool {
	return v.Kind() == tree.Object && (v.Has("type") && !v.Has("findings") || !holdsList(v) && !v.Has("runs") || v.Str("type") == "complete")
}

// maxRuns is more JSON, and more damage, than any answer has scattered in it.
const maxRuns = 2 * MaxFindings

// findRuns returns the JSON in text, and the broken JSON that was meant for an
// answer. It never looks inside either.
func findRuns(text string) ([]run, error) {
	var runs []run
	scanner := tree.NewScanner(text)
	for pos, tries := 0, 0; ; tries++ {
		i := strings.IndexAny(text[pos:], "{[")
		if i < 0 {
			return runs, nil
		}
		if tries > tree.MaxValues || len(runs) > maxRuns {
			return nil, invalidf("the answer is too large: it has too many brackets to search for JSON")
		}
		r := run{start: pos + i}
		before := strings.TrimRight(text[max(0, r.start-200):r.start], " \t")
		opensLine := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "```json") || strings.HasSuffix(before, ">")
		if !opensJSON(text[r.start:]) && !looksLikeAnswer(text[r.start:], true) {
			pos = r.start + 1
			continue
		}
		r.values, r.end, r.err = scanRun(scanner, text, r.start)
		syntax, isSyntax := errors.AsType[*tree.SyntaxError](r.err)
		switch {
		case r.err == nil:
			after := text[r.end:]
			r.alone = opensLine && (r.start == 0 || after == "" || text[r.end-1] != '}' && strings.Contains(text[len(strings.TrimRight(text[:r.end], " \t\n")):r.end], "\n") ||
				strings.HasPrefix(after, "```") || after[0] == '<')
			if r.alone && after != "" && strings.Contains(",]}", after[:1]) && r.rank() > doubtful || r.start == 0 && after != "" && strings.Contains(",]}", after[:1]) {
				_, _, r.err = scanner.Scan(r.end)
			}
		case !isSyntax:
			return nil, unreadable(r.err)
		default:
			r.end, r.alone = max(syntax.Offset, r.start+1), opensLine
			cutOff := opensLine && (syntax.CutOff() || strings.HasSuffix(strings.TrimSpace(before), "```json") && strings.HasPrefix(text[r.end:], "```"))
			if !cutOff && !(r.start == 0 && opensJSON(text)) && !looksLikeAnswer(text[r.start:], false) {
				pos = r.end
				continue
			}
			r.end = max(r.end, skipBroken(text, r.start))
		}
		runs, pos = append(runs, r), r.end
	}
}

var answerOpening = sync.OnceValues(func() (list, finding *regexp.Regexp) {
	const quote = `\\?["'“”]?`
	return regexp.MustCompile(`(?i)[{,]\s*` + quote + `(?:findings` + quote + `\s*:|(?:` + strings.Join(listKeys(), "|") +
			`|runs|key_issues_to_review)` + quote + `\s*:\s*\[\s*(?:\{|$))`),
		regexp.MustCompile(`(?i)[{,]\s*["'](?:line_?start|start_?line|line|severity|category|file)["']\s*:`)
})

// looksLikeAnswer reports whether broken JSON at the start of text has the keys
// of an answer. If its first key is bare, that must be "findings".
func looksLikeAnswer(text string, bare bool) bool {
	if bare {
		return text[0] == '{' && strings.HasPrefix(strings.TrimLeft(field.Head(text[1:], 40), " "), "findings:")
	}
	text = field.Head(text, 2000)
	text = text[:skipBroken(text, 0)]
	if !strings.Contains(text, ":") {
		return strings.Contains(text, `"findings`)
	}
	list, finding := answerOpening()
	return list.MatchString(text) || len(finding.FindAllStringIndex(text, 2)) == 2
}

// skipBroken returns where the broken JSON at start seems to end: where its
// brackets balance, or else at the fence or the backtick that closes it.
func skipBroken(text string, start int) int {
	depth, inString, inSpan := 0, false, start > 0 && text[start-1] == '`'
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			inString = false
			if inSpan || strings.HasPrefix(text[i+1:], "```") {
				return i
			}
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '`' && inSpan:
			return i
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
