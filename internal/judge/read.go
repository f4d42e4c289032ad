package judge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match"
)

const (
	// maxReply bounds the search for a JSON object, which restarts at each brace.
	maxReply  = 128 << 10
	maxReason = 400
)

// readRulings finds the ruling on each pair in a reply. A reply may also be a lone verdict.
// A lone no is for all the pairs, but a lone yes does not say for which, and is returned as
// one ruling however many there are.
func readRulings(reply string, pairs []match.Pair) ([]match.Ruling, error) {
	messages := make([]string, len(pairs))
	for i, p := range pairs {
		messages[i] = p.Message
	}
	items, err := readList[json.RawMessage](reply, "rulings", messages)
	if errors.Is(err, errNoList) {
		lone, err := readLone(reply, messages)
		if err != nil {
			return nil, err
		}
		if lone.Match {
			return []match.Ruling{lone}, nil
		}
		return slices.Repeat([]match.Ruling{lone}, len(pairs)), nil
	}
	if err != nil {
		return nil, err
	}
	byID := map[string][]match.Ruling{}
	for _, item := range items {
		var head struct{ ID json.RawMessage }
		if json.Unmarshal(item, &head) == nil {
			id := strings.Trim(string(head.ID), `"`)
			byID[id] = append(byID[id], rulingsIn(string(item))...)
		}
	}
	rulings := make([]match.Ruling, len(pairs))
	for i := range rulings {
		rulings[i], err = agreed(byID[strconv.Itoa(i+1)], reply)
		if err != nil {
			return nil, fmt.Errorf("on pair %d of %d, %w", i+1, len(pairs), err)
		}
	}
	return rulings, nil
}

// readLone reads a reply that is one verdict: a JSON object, or a yes or no and nothing else.
func readLone(reply string, quoted []string) (match.Ruling, error) {
	text, _ := afterThinking(reply)
	if yes, ok := yesOrNo(strings.Trim(text, "`*\"'.! \r\n")); ok {
		return match.Ruling{Match: yes}, nil
	}
	var rulings []match.Ruling
	for _, object := range objectsIn(reply, quoted) {
		rulings = append(rulings, rulingsIn(object)...)
	}
	return agreed(rulings, reply)
}

// agreed returns the last of some rulings on one pair, if there are any and they agree.
func agreed(rulings []match.Ruling, reply string) (match.Ruling, error) {
	if len(rulings) == 0 {
		return match.Ruling{}, unreadable(reply)
	}
	if slices.ContainsFunc(rulings, func(r match.Ruling) bool { return r.Match != rulings[0].Match }) {
		return match.Ruling{}, fmt.Errorf("the reply says both yes and no: %q", clip(strings.TrimSpace(reply), 120))
	}
	return rulings[len(rulings)-1], nil
}

var errNoList = errors.New("the reply is unreadable")

// readList returns the list under a key of the JSON object in a reply. It is an error if
// the reply has two that differ. If it has none, the error wraps errNoList.
func readList[T any](reply, key string, quoted []string) ([]T, error) {
	var list json.RawMessage
	for _, object := range objectsIn(reply, quoted) {
		var fields map[string]json.RawMessage
		if json.Unmarshal([]byte(object), &fields) != nil || !bytes.HasPrefix(fields[key], []byte("[")) {
			continue
		}
		if list != nil && !bytes.Equal(list, fields[key]) {
			return nil, fmt.Errorf("the reply has two lists of %s: %q", key, clip(strings.TrimSpace(reply), 120))
		}
		list = fields[key]
	}
	if list == nil {
		return nil, fmt.Errorf("%w: %q", errNoList, clip(strings.TrimSpace(reply), 120))
	}
	var items []T
	if json.Unmarshal(list, &items) != nil {
		return nil, unreadable(reply)
	}
	return items, nil
}

// objectsIn returns the outermost JSON objects of a reply, whether bare, fenced or amid
// prose. It returns none if the reply has broken JSON, which may hold the real verdict.
// An object that prose repeats from a quoted text is the reviewer's, and is left out.
func objectsIn(reply string, quoted []string) []string {
	text, ok := afterThinking(reply)
	if !ok || len(text) > maxReply {
		return nil
	}
	whole := strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "```json"), "` \r\n")
	var objects []string
	for rest := text; strings.Contains(rest, "{"); {
		rest = rest[strings.IndexByte(rest, '{'):]
		if !strings.HasPrefix(strings.TrimLeft(rest[1:], " \t\r\n"), `"`) {
			rest = rest[1:]
			continue
		}
		var raw json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&raw) != nil {
			return nil
		}
		object := string(raw)
		if object == whole || !slices.ContainsFunc(quoted, func(q string) bool { return strings.Contains(q, object) }) {
			objects = append(objects, object)
		}
		rest = rest[len(raw):]
	}
	return objects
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

// rulingsIn returns a ruling for each field that gives one in a JSON object.
func rulingsIn(object string) (rulings []match.Ruling) {
	dec := json.NewDecoder(strings.NewReader(object))
	if _, err := dec.Token(); err != nil {
		return nil
	}
	reason := ""
	for dec.More() {
		key, err := dec.Token()
		var value any
		if err != nil || dec.Decode(&value) != nil {
			return nil
		}
		switch strings.ToLower(fmt.Sprint(key)) {
		case "match", "matches", "is_match", "verdict":
			if yes, ok := yesOrNo(fmt.Sprint(value)); ok {
				rulings = append(rulings, match.Ruling{Match: yes})
			}
		case "reason", "reasoning", "explanation":
			reason, _ = value.(string)
		}
	}
	for i := range rulings {
		rulings[i].Reason = clip(strings.Join(strings.Fields(reason), " "), maxReason)
	}
	return rulings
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
