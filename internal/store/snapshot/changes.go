package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Changes says how a reviewer differs from what it was, one line for each setting, file or
// reported model. It compares only what both snapshots could know.
func Changes(before, after *Snapshot) []string {
	changes := slices.Concat(settingChanges(before.Settings, after.Settings, before.Method != after.Method),
		contentChanges(before, after))
	if len(before.Models) > 0 &&
		slices.ContainsFunc(after.Models, func(m string) bool { return !slices.Contains(before.Models, m) }) {
		changes = append(changes,
			fmt.Sprintf("reported model: %s → %s", plain.List(before.Models, 3), plain.List(after.Models, 3)))
	}
	return changes
}

func settingChanges(before, after config.Reviewer, mixed bool) (changes []string) {
	old, now := redactedValues(&before), redactedValues(&after)
	for _, key := range union(old, now) {
		if !sameText(old[key], now[key], mixed) {
			changes = append(changes,
				fmt.Sprintf("%s: %s → %s", key, cmp.Or(old[key], "not set"), cmp.Or(now[key], "not set")))
		}
	}
	return changes
}

// contentChanges lists the changes to prompts, files and variables.
func contentChanges(before, after *Snapshot) (changes []string) {
	prompts := []string{after.Settings.Prompt, after.Settings.UserPrompt}
	for i, texts := range [][2]string{{before.Prompt, after.Prompt}, {before.UserPrompt, after.UserPrompt}} {
		if !sameText(texts[0], texts[1], before.Method != after.Method) && prompts[i] != "" {
			changes = append(changes, prompts[i]+": edited, "+edit(texts[0], texts[1]))
		}
	}
	for _, file := range union(before.Files, after.Files) {
		switch {
		case !fileChanged(before, after, file) || slices.Contains(prompts, file):
		case before.Files[file] == "":
			changes = append(changes, file+": added")
		case after.Files[file] == "":
			changes = append(changes, file+": removed")
		default:
			changes = append(changes, file+": edited")
		}
	}
	return append(changes, VariableChanges(before, after)...)
}

// fileChanged reports whether a file is known to differ between two snapshots.
func fileChanged(a, b *Snapshot, file string) bool {
	return a.Files[file] != b.Files[file] && !a.leftOut(file, b) && !b.leftOut(file, a)
}

// leftOut reports whether s would lack a file of another snapshot even if the file was there.
func (s *Snapshot) leftOut(file string, other *Snapshot) bool {
	if s.Files[file] != "" || !slices.Contains(other.Found, file) {
		return false
	}
	return s.Method < method || slices.ContainsFunc(s.Outputs, func(output string) bool {
		return strings.HasPrefix(file+"/", path.Clean(output)+"/")
	})
}

// VariableChanges is the part of Changes that is about env, headers and the variables on
// the command line. No snapshot holds their values, so such a change cannot be undone.
func VariableChanges(before, after *Snapshot) []string {
	if before.Method < method || after.Method < method {
		if !slices.Equal(before.Env, after.Env) || oldEnvDiffers(before, after) {
			return []string{"env: changed (values are not stored)"}
		}
		return nil
	}
	names := slices.DeleteFunc(union(before.Variables, after.Variables), func(name string) bool {
		return before.hasVariable(name, after) || after.hasVariable(name, before)
	})
	if len(names) == 0 {
		return nil
	}
	return []string{"env: changed " + plain.List(names, 5) + " (values are not stored)"}
}

// hasVariable reports whether s has the value that another snapshot stored for a variable. The
// other may be of a release that did not recognise a secret in it.
func (s *Snapshot) hasVariable(name string, other *Snapshot) bool {
	stored := other.Variables[name]
	return s.Variables[name] == stored || stored != "" && s.unredacted[name] == stored
}

// redactedValues is Values without the secrets that the settings show as such. The release that
// stored them may have recognised fewer.
func redactedValues(r *config.Reviewer) map[string]string {
	values, secrets := Values(r), redact.New(nil, r)
	for key, value := range values {
		values[key] = secrets.Text(value)
	}
	return values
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
