package format

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// findYAML reads text, or a fence in it, if it has the keys of an answer. Nearly
// any prose is valid YAML, so parsing alone proves nothing. Both results are nil
// if there is no such YAML.
func findYAML(text string) (*tree.Value, error) {
	if !strings.Contains(text, ":") {
		return nil, nil
	}
	var answer, open string
	start, offset := 0, 0
	isYAML := false
	for line := range strings.Lines(text) {
		marker, info, ok := prose.Fence(line)
		// A fence that is indented belongs to a block of text in the YAML.
		ok = ok && strings.HasPrefix(line, marker)
		switch {
		case ok && open == "":
			open, start, isYAML = marker, offset+len(line), info == "yaml" || info == "yml" || info == ""
		case ok && info == "" && strings.HasPrefix(marker, open):
			open = ""
			if isYAML && yamlOpening(text[start:offset]) == 0 {
				answer = text[start:offset]
			}
		}
		offset += len(line)
	}
	if open != "" && isYAML && yamlOpening(text[start:]) == 0 {
		return nil, invalidf("the YAML is cut off: its fence is not closed")
	}
	if answer == "" {
		at := yamlOpening(text)
		if at < 0 {
			return nil, nil
		}
		answer = text[at:]
	}
	if err := checkProse(len(answer), strings.Count(answer, "\n")); err != nil {
		return nil, err
	}
	v, err := tree.YAML(answer)
	if err != nil {
		return nil, unreadable(err)
	}
	return v, nil
}

// yamlOpening returns the offset at which a YAML answer starts in text, after
// any preamble, or -1. Keys count only in lower case: "Findings:" is a heading.
func yamlOpening(text string) int {
	start, offset, inFence := 0, 0, false
	var previous string
	for line := range strings.Lines(text) {
		offset += len(line)
		key, value := yamlKey(line)
		trimmed := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			inFence, start, previous = !inFence, offset, ""
		case inFence:
		case trimmed == "" || trimmed[0] == '#' || trimmed == "---":
		case opensList(previous, trimmed), key == "findings" && value != "" && strings.ContainsAny(value[:1], "[{&*"),
			strings.HasPrefix(value, "[") && slices.Contains(listKeys(), key):
			return start
		case strings.HasPrefix(line, "- ") && previous == "" && isFindingKey(line[2:]) && followedByKey(text[offset:]):
			return start
		case key != "":
			previous = key
		case line[0] != ' ' && (previous == "" || line[0] != '-'):
			start, previous = offset, ""
		}
	}
	return -1
}

// yamlKey splits a line that opens with a key in lower case.
func yamlKey(line string) (key, value string) {
	key, value, ok := strings.Cut(line, ":")
	if !ok || key == "" || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" ||
		value != "" && value[0] != ' ' && value[0] != '\n' {
		return "", ""
	}
	return key, strings.TrimSpace(value)
}

// opensList reports whether line shows the top-level key above it to hold findings.
func opensList(key, line string) bool {
	if key == "review" {
		inner, _ := yamlKey(line)
		return slices.Contains([]string{"key_issues_to_review", "security_concerns"}, inner) ||
			slices.Contains(listKeys(), inner)
	}
	content, isItem := strings.CutPrefix(line, "- ")
	return (key == "code_suggestions" || slices.Contains(listKeys(), key)) &&
		(isItem && isFindingKey(strings.TrimLeft(content, `{" `)) || line == "[]" || line == "-" ||
			!isItem && isFindingKey(line))
}

func isFindingKey(line string) bool {
	key, _, ok := strings.Cut(field.Head(line, 40), ":")
	key = strings.Trim(key, `"`)
	return ok && slices.Contains(slices.Concat(messageKeys(), fileKeys(), startKeys(),
		[]string{"category", "type", "severity", "title", "line", "lines", "location", "id", "relevant_file", "label"}),
		key)
}

func followedByKey(rest string) bool {
	line, _, _ := strings.Cut(rest, "\n")
	return line == "" || line[0] == ' ' || strings.HasPrefix(line, "- message:")
}
