package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Changes says how a reviewer differs from what it was, one line for each
// setting, file or reported model.
func Changes(before, after *Snapshot) []string {
	var changes []string
	old, now := Values(&before.Settings), Values(&after.Settings)
	for _, key := range union(old, now) {
		if old[key] != now[key] {
			changes = append(changes,
				fmt.Sprintf("%s: %s → %s", key, cmp.Or(old[key], "not set"), cmp.Or(now[key], "not set")))
		}
	}
	prompts := []string{after.Settings.Prompt, after.Settings.UserPrompt}
	for i, texts := range [][2]string{{before.Prompt, after.Prompt}, {before.UserPrompt, after.UserPrompt}} {
		if texts[0] != texts[1] && prompts[i] != "" {
			changes = append(changes, prompts[i]+": edited, "+edit(texts[0], texts[1]))
		}
	}
	for _, file := range union(before.Files, after.Files) {
		switch was, is := before.Files[file], after.Files[file]; {
		case was == is || slices.Contains(prompts, file):
		case was == "":
			changes = append(changes, file+": added")
		case is == "":
			changes = append(changes, file+": removed")
		default:
			changes = append(changes, file+": edited")
		}
	}
	if before.EnvDigest != after.EnvDigest || !slices.Equal(before.Env, after.Env) {
		changes = append(changes, "env: changed (values are not stored)")
	}
	if len(before.Models) > 0 &&
		slices.ContainsFunc(after.Models, func(m string) bool { return !slices.Contains(before.Models, m) }) {
		changes = append(changes,
			fmt.Sprintf("reported model: %s → %s", plain.List(before.Models, 3), plain.List(after.Models, 3)))
	}
	return changes
}

// Values returns the stored settings of r that are set, as text by key.
func Values(r *config.Reviewer) map[string]string {
	var values map[string]any
	data, _ := json.Marshal(r)        // Take has marshalled it, or it came from JSON
	_ = json.Unmarshal(data, &values) // and a struct is an object
	texts := map[string]string{}
	for key, v := range values {
		if command, ok := v.(map[string]any); ok {
			v = command["shell"]
			if v == nil {
				v = command["args"]
			}
		}
		texts[key] = fmt.Sprint(v)
	}
	return texts
}

func union(a, b map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// edit quotes a short edit, and counts the lines of a longer one.
func edit(old, now string) string {
	var lines []string
	count := map[byte]int{}
	for _, hunk := range diff.Between(old, now, 0) {
		for _, line := range hunk.Lines {
			count[line.Op]++
			if line.Op != ' ' && strings.TrimSpace(line.Text) != "" {
				lines = append(lines, fmt.Sprintf("%q", string(line.Op)+plain.Clip(line.Text, 60)))
			}
		}
	}
	if len(lines) == 1 || len(lines) == 2 {
		return strings.Join(lines, " ")
	}
	return fmt.Sprintf("%s added and %d removed", plain.Count(count['+'], "line"), count['-'])
}
