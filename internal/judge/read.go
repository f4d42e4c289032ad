package judge

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match"
)

const (
	// maxReply bounds the search for a verdict, which restarts at each brace.
	maxReply  = 16 << 10
	maxReason = 400
)

// read finds the verdict in a reply about the given finding. It takes what is
// unambiguous: JSON, bare, fenced or amid prose, or a lone yes or no.
func read(reply, finding string) (match.Ruling, error) {
	text, ok := afterThinking(reply)
	if !ok || len(text) > maxReply {
		return match.Ruling{}, unreadable(reply)
	}
	text = strings.TrimSpace(text)
	if yes, ok := yesOrNo(strings.Trim(text, "`*\"'.! \n")); ok {
		return match.Ruling{Match: yes}, nil
	}
	var verdicts []match.Ruling
	for rest := text; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		found, size := readObject(rest)
		if size == 0 && strings.HasPrefix(strings.TrimSpace(rest[1:]), `"`) {
			return match.Ruling{}, unreadable(reply) // broken JSON, which may hold the real verdict
		}
		// An object that prose quotes from the finding is the reviewer's, not the judge's.
		if object := rest[:size]; strings.Trim(strings.TrimPrefix(text, "```json"), "` \r\n") == object || !strings.Contains(finding, object) {
			verdicts = append(verdicts, found...)
		}
		rest = rest[max(1, size):]
	}
	if len(verdicts) == 0 {
		return match.Ruling{}, unreadable(reply)
	}
	for _, v := range verdicts {
		if v.Match != verdicts[0].Match {
			return match.Ruling{}, fmt.Errorf("the reply says both yes and no: %q", clip(text, 120))
		}
	}
	return verdicts[len(verdicts)-1], nil
}

func unreadable(reply string) error {
	return fmt.Errorf("the reply is unreadable: %q", clip(strings.TrimSpace(reply), 120))
}

// afterThinking drops the reasoning that leads a reply. It fails if that never ends.
func afterThinking(reply string) (string, bool) {
	reply = strings.TrimSpace(reply)
	if json.Valid([]byte(reply)) {
		return reply, true // Any tags are within its strings.
	}
	for _, tag := range []string{"think>", "thinking>", "reasoning>"} {
		// Some chat templates put the opening tag in the prompt.
		if i := strings.LastIndex(reply, "</"+tag); i >= 0 {
			reply = reply[i+len("</"+tag):]
		}
		if strings.Contains(reply, "<"+tag) {
			return "", false
		}
	}
	return reply, true
}

// readObject returns a verdict for each field that gives one in the JSON object
// that starts text, and the object's size, which is 0 if it is malformed.
func readObject(text string) (verdicts []match.Ruling, size int) {
	dec := json.NewDecoder(strings.NewReader(text))
	if _, err := dec.Token(); err != nil {
		return nil, 0
	}
	reason := ""
	for dec.More() {
		key, err := dec.Token()
		var value any
		if err != nil || dec.Decode(&value) != nil {
			return nil, 0
		}
		switch strings.ToLower(fmt.Sprint(key)) {
		case "match", "matches", "is_match", "verdict":
			if yes, ok := yesOrNo(fmt.Sprint(value)); ok {
				verdicts = append(verdicts, match.Ruling{Match: yes})
			}
		case "reason", "reasoning", "explanation":
			reason, _ = value.(string)
		}
	}
	if _, err := dec.Token(); err != nil {
		return nil, 0
	}
	for i := range verdicts {
		verdicts[i].Reason = clip(strings.Join(strings.Fields(reason), " "), maxReason)
	}
	return verdicts, int(dec.InputOffset())
}

func yesOrNo(word string) (yes, ok bool) {
	switch strings.ToLower(word) {
	case "true", "yes", "match":
		return true, true
	case "false", "no", "no match", "no_match":
		return false, true
	}
	return false, false
}
