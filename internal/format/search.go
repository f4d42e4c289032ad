package format

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// A search finds the runs in a text. It never looks inside one, so a part of a
// broken answer is never taken for the whole.
type search struct {
	text    string
	scanner *tree.Scanner
	runs    []run
	// effort counts the bytes that were looked at twice, and the brackets tried.
	effort int
}

const (
	maxEffort  = 2 * MaxProse
	maxOpening = 1000 // how far into broken JSON its keys are looked for
)

func findRuns(text string) ([]run, error) {
	s := search{text: text, scanner: tree.NewScanner(text)}
	for pos := 0; ; {
		i := strings.IndexAny(text[pos:], "{[`")
		if i < 0 {
			return s.runs, nil
		}
		s.effort += 4
		if s.effort > maxEffort || len(s.runs) > 2*MaxFindings {
			return nil, invalidf("the answer is over the limit on brackets that open no answer")
		}
		pos += i
		if text[pos] == '`' {
			pos = skipCode(text, pos)
			continue
		}
		next, err := s.try(pos)
		if err != nil {
			return nil, err
		}
		pos = next
	}
}

// skipCode moves past the backticks at pos, and past their whole block if they
// open a fence of some programming language.
func skipCode(text string, pos int) int {
	rest := strings.TrimLeft(text[pos:], "`")
	marker := text[pos : len(text)-len(rest)]
	language, _, ok := strings.Cut(field.Head(rest, 20), "\n")
	language = strings.ToLower(strings.TrimSpace(language))
	isCode := ok && len(marker) >= 3 && language != "" && !strings.ContainsAny(language, " {[`") &&
		!strings.Contains(language, "json") &&
		!slices.Contains([]string{"text", "txt", "plaintext", "markdown", "md", "sarif", "output", "console"}, language)
	end := strings.Index(field.Head(rest, 1<<14), marker)
	if isCode && end >= 0 && !strings.Contains(rest[:end], `"findings"`) {
		return len(text) - len(rest) + end + len(marker)
	}
	return len(text) - len(rest)
}

// try reads what opens with the bracket at start, and returns where to go on.
func (s *search) try(start int) (next int, err error) {
	text := s.text
	if !opensJSON(text[start:]) {
		return start + 1, nil
	}
	before := strings.TrimRight(text[max(0, start-200):start], " \t")
	opensLine := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "```json") ||
		strings.HasSuffix(before, ">")
	r := run{start: start}
	r.values, r.end, r.err = scanRun(s.scanner, text, start)
	if r.err == nil {
		after, gap := text[r.end:], text[len(strings.TrimRight(text[:r.end], " \t\n")):r.end]
		r.alone = opensLine && (start == 0 || after == "" || strings.Contains(gap, "\n") ||
			strings.HasPrefix(after, "```") || after[0] == '<')
		r.alone = r.alone || after == "" && strings.HasSuffix(before, ":") && holdsList(r.values[0])
		// A bracket too many closes an answer early, and hides the rest of it.
		if opensLine && after != "" && strings.Contains(",]}", after[:1]) &&
			(start == 0 || r.values[0].Has("findings") || hasFindings(r.values[0])) {
			_, _, r.err = s.scanner.Scan(r.end)
			r.meant, r.alone = true, true
		}
		s.runs = append(s.runs, r)
		return r.end, nil
	}
	syntax, ok := errors.AsType[*tree.SyntaxError](r.err)
	if !ok {
		return 0, unreadable(r.err)
	}
	r.end, r.alone = max(syntax.Offset, start+1), opensLine
	inSpan := strings.HasSuffix(before, "`") && !strings.HasSuffix(before, "``")
	opening := field.Head(text[start:], maxOpening)
	extent := brokenLength(opening, inSpan)
	s.effort += extent
	switch {
	case inSpan && strings.HasPrefix(opening[extent:], "`"):
		return start + extent, nil
	case start == 0 || opensLine && syntax.CutOff() || looksLikeAnswer(opening[:extent]):
		r.meant, r.end = true, max(r.end, start+brokenLength(text[start:], inSpan))
	case !opensLine || !strings.Contains(opening[:extent], `"`):
		return r.end, nil
	}
	s.runs = append(s.runs, r)
	return r.end, nil
}

var answerKeys = sync.OnceValues(func() (list, finding *regexp.Regexp) {
	const quote = `\\?["'“”]?`
	findings := `[fF]indings` + quote + `\s*(?::|$)`
	others := `(?:` + strings.Join(listKeys(), "|") + `|runs|key_issues_to_review)` + quote + `\s*:\s*\[\s*(?:\{|$)`
	return regexp.MustCompile(`[{,]\s*` + quote + `(?:` + findings + `|` + others + `)`),
		regexp.MustCompile(`[{,]\s*["'](?:line_start|start_line|line|severity|category|file|path|message|body)["']\s*:`)
})

// looksLikeAnswer reports whether broken JSON has the keys of an answer.
func looksLikeAnswer(text string) bool {
	list, finding := answerKeys()
	return list.MatchString(text) || len(finding.FindAllStringIndex(text, 2)) == 2
}

// brokenLength returns where the broken JSON that opens text seems to end: where
// its brackets balance, or else at the fence or the backtick that closes it.
func brokenLength(text string, inSpan bool) int {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n':
			inString = false
			if strings.HasPrefix(text[i+1:], "```") {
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
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
