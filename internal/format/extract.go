package format

import (
	"errors"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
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
	if err == nil && values == nil {
		err = checkProse(len(text), strings.Count(text, "\n"))
	}
	return values, text, err
}

func unreadable(err error) error {
	if errors.Is(err, tree.ErrLimit) {
		return invalidf("the answer is too large: %v", err)
	}
	return invalidf("%s", excerpt(err.Error(), 300))
}

func checkProse(size, lines int) error {
	if size > MaxProse || lines > MaxProseLines {
		return invalidf("the answer's free text is over the limit of %d MiB or %d lines", MaxProse>>20, MaxProseLines)
	}
	return nil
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
	afterKey := strings.TrimLeft(next, "abcdefghijklmnopqrstuvwxyz_")
	hasBareKey := afterKey != next && (strings.HasPrefix(afterKey, ": ") || strings.HasPrefix(afterKey, ":["))
	return next == "" || strings.Contains(`}"'\/“`, next[:1]) || text[1] == '\n' || hasBareKey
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

// thoughtMarks holds what opens and closes a model's thoughts: tags, the tokens
// of Mistral's and OpenAI's open models, and what `ollama run` prints.
var thoughtMarks = [][2]string{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"<reasoning>", "</reasoning>"},
	{"<scratchpad>", "</scratchpad>"}, {"[THINK]", "[/THINK]"}, {"<|channel|>analysis", "<|channel|>final<|message|>"},
	{"Thinking...\n", "...done thinking."},
}

// dropThoughts removes <think> blocks and their like. A mark counts only at the
// edge of a line, where it cannot be part of a JSON string or of a remark about it.
func dropThoughts(text string) (string, error) {
	for _, marks := range thoughtMarks {
		open, end := marks[0], marks[1]
		// Other programs print "Thinking..." to show that they are at work.
		if !strings.Contains(text, end) && (strings.HasSuffix(open, "\n") || !strings.Contains(text, open)) {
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
				return "", invalidf("the answer is cut off inside its %s block", strings.TrimSpace(open))
			}
			kept.WriteByte('\n')
		}
		if text = strings.TrimSpace(kept.String()); text == "" {
			return "", invalidf("the answer is empty but for its %s block", strings.TrimSpace(open))
		}
	}
	return text, nil
}
