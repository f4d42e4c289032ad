package format

import "strings"

// thoughtMarks holds what opens and closes a model's thoughts: tags, the tokens
// of Mistral's and OpenAI's open models, and what `ollama run` prints.
var thoughtMarks = [][2]string{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"<scratchpad>", "</scratchpad>"}, {"[THINK]", "[/THINK]"}, {"<|channel|>analysis", "<|channel|>final<|message|>"},
	{"Thinking...\n", "...done thinking."},
}

// dropThoughts removes <think> blocks and their like. An opening mark counts only
// at the start of a line, and no mark counts where the answer quotes it.
func dropThoughts(text string) (string, error) {
	for _, marks := range thoughtMarks {
		open, end := marks[0], marks[1]
		// Other programs print "Thinking..." to show that they are at work.
		if !strings.Contains(text, end) && (strings.HasSuffix(open, "\n") || !strings.Contains(text, open)) {
			continue
		}
		// Some chat templates write the opening tag into the prompt.
		before, after, closed := strings.Cut(text, end)
		if closed && !strings.Contains(before, open) && !isQuoted(before, after) {
			text = after
		}
		var err error
		text, err = dropBlocks(text, open, end)
		if err != nil {
			return "", err
		}
		if text == "" {
			return "", invalidf("the answer is empty but for its %s block", strings.TrimSpace(open))
		}
	}
	return text, nil
}

func dropBlocks(text, open, end string) (string, error) {
	var kept strings.Builder
	fences := 0
	for text = "\n" + text; ; {
		before, thought, found := strings.Cut(text, "\n"+open)
		kept.WriteString(before)
		if !found {
			return strings.TrimSpace(kept.String()), nil
		}
		kept.WriteByte('\n')
		fences += strings.Count(before, "```")
		if fences%2 == 1 {
			kept.WriteString(open)
			text = thought
			continue
		}
		_, text, found = strings.Cut(thought, end)
		if !found {
			return "", invalidf("the answer is cut off inside its %s block", strings.TrimSpace(open))
		}
	}
}

// isQuoted reports whether the mark between before and after is part of the
// answer: in a block of code, in backticks, in a JSON string or a word in a sentence.
func isQuoted(before, after string) bool {
	if strings.Count(before, "```")%2 == 1 && strings.Count(after, "```")%2 == 1 {
		return true
	}
	left := before[strings.LastIndexByte(before, '\n')+1:]
	right, _, _ := strings.Cut(after, "\n")
	if left == "" || right == "" || strings.HasPrefix(right, `{"`) {
		return false
	}
	inQuotes := (strings.Count(left, `"`)-strings.Count(left, `\"`))%2 == 1
	return inQuotes || strings.Count(left, "`")%2 == 1 || strings.HasSuffix(left, " ") && !opensUpper(right)
}

func opensUpper(text string) bool {
	text = strings.TrimLeft(text, " ")
	return text != "" && 'A' <= text[0] && text[0] <= 'Z'
}
