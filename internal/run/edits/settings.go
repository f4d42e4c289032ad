package edits

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// endpointKeys are reverted together if the API changed, so that no key is ever
// sent to a host that it was not meant for.
var endpointKeys = []string{"model", "base_url", "api_key_env"}

// KeepModel gives the old reviewer today's model in place of one that does not
// answer, so that the other edits can be tried. It reports whether the two differed.
func (o *Old) KeepModel(today *config.Reviewer, why string) bool {
	was := o.Settings.Model
	if was.Model == "" || today.Model.Model == "" || was.Model == today.Model.Model && was.BaseURL == today.BaseURL {
		return false
	}
	copyKeys(&o.Settings, today, endpointKeys)
	const untried = "the model changed, but that of %s no longer answers, so the other edits were tried on today's (%s)"
	o.untried = append(o.untried, fmt.Sprintf(untried, o.Name, plain.Clip(why, 200)))
	return true
}

func (s *Set) addSettings(cur Current, old *Old) {
	doc := yamlfile.Read(filepath.Join(cur.Suite.Dir, config.FileName), &config.Config{})
	path := yamlfile.Path{"reviewers", cur.Name}
	if cur.Suite.Config.Reviewer != nil {
		path = yamlfile.Path{"reviewer"}
	}
	lineOf := func(keys ...any) int { return doc.At(path.With(keys...), "").Line }

	was, is := snapshot.Values(&old.Settings), snapshot.Values(cur.Settings)
	for _, keys := range s.changedKeys(&old.Settings, was, is) {
		var lines []string
		for _, key := range keys {
			lines = append(lines, change(key, was[key], is[key])...)
		}
		if slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(was[key], redact.Mark) }) {
			const untried = " changed, but the old value held a secret, which is not stored; " +
				"try --against with a revision"
			s.Untried = append(s.Untried, strings.Join(keys, ", ")+untried)
			continue
		}
		s.add(edit{file: config.FileName, line: lineOf(keys[0]), lines: lines, revert: func(v *mirror.Variant) {
			copyKeys(&v.Settings, &old.Settings, keys)
			// Another model or program has another price. Today's is the best guess for an unknown one.
			if slices.Contains(keys, old.Settings.Kind()) {
				v.Settings.Price = cmp.Or(old.Settings.Price, v.Settings.Price)
			}
			for key, text := range map[string]string{"prompt": old.prompt, "user_prompt": old.userPrompt} {
				if slices.Contains(keys, key) && was[key] != "" {
					v.Files[mirror.FileName(cur.Suite.Dir, was[key])] = mirror.File{Text: text}
				}
			}
			if old.hasEnv && slices.Contains(keys, "url") {
				v.Settings.Headers = old.Settings.Headers
			}
		}})
	}

	if !old.hasEnv {
		return
	}
	if old.Settings.URL == cur.Settings.URL && !maps.Equal(old.Settings.Headers, cur.Settings.Headers) {
		revert := func(v *mirror.Variant) { v.Settings.Headers = old.Settings.Headers }
		s.add(edit{file: config.FileName, line: lineOf("headers"), text: "(a change to headers)", revert: revert})
	}
	for _, name := range differing(old.Settings.Env, cur.Settings.Env) {
		value, had := old.Settings.Env[name]
		now := cur.Settings.Env[name]
		if now != "" && redact.KindOf(name, now) == redact.Credential {
			continue // a new key is not a new reviewer
		}
		lines := change(name, value, now)
		if max(redact.KindOf(name, value), redact.KindOf(name, now)) != redact.Setting {
			lines = change(name, redact.Mark, "")
		}
		s.add(edit{file: config.FileName, line: lineOf("env", name), lines: lines, revert: func(v *mirror.Variant) {
			env := map[string]string{}
			maps.Copy(env, v.Settings.Env)
			env[name] = value
			if !had {
				delete(env, name)
			}
			v.Settings.Env = env
		}})
	}
}

// changedKeys returns the keys of each edit to the stored settings.
func (s *Set) changedKeys(old *config.Reviewer, was, is map[string]string) (groups [][]string) {
	keys := slices.DeleteFunc(differing(was, is), func(key string) bool {
		renamed := (key == "prompt" || key == "user_prompt") && was[key] != "" && is[key] != ""
		return key == "watch" || renamed || was[key] == s.secrets.Text(is[key])
	})
	if old.Kind() != s.today.Kind() {
		return [][]string{keys}
	}
	provider := func(model string) string {
		name, _, _ := strings.Cut(model, "/")
		return name
	}
	moved := provider(was["model"]) != provider(is["model"]) || slices.Contains(keys, "base_url")
	var endpoint []string
	for _, key := range keys {
		if moved && slices.Contains(endpointKeys, key) {
			endpoint = append(endpoint, key)
		} else if key != "api_key_env" {
			groups = append(groups, []string{key})
		}
	}
	if endpoint != nil {
		groups = append(groups, endpoint)
	}
	return groups
}

// differing returns the sorted keys whose values are not the same in both.
func differing(a, b map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return a[key] == b[key] })
}

func change(key, was, is string) (lines []string) {
	if was != "" {
		lines = append(lines, fmt.Sprintf("-%s: %s", key, was))
	}
	if is != "" {
		lines = append(lines, fmt.Sprintf("+%s: %s", key, is))
	}
	return lines
}

// copyKeys goes by the fields' tags, so that a new setting needs no code here.
func copyKeys(to, from *config.Reviewer, keys []string) {
	var walk func(to, from reflect.Value)
	walk = func(to, from reflect.Value) {
		for i := range to.NumField() {
			if field := to.Type().Field(i); field.Anonymous {
				walk(to.Field(i), from.Field(i))
			} else if slices.Contains(keys, field.Tag.Get("yaml")) {
				to.Field(i).Set(from.Field(i))
			}
		}
	}
	walk(reflect.ValueOf(to).Elem(), reflect.ValueOf(from).Elem())
}
