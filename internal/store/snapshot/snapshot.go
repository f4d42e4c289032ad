// Package snapshot records what a reviewer was at one moment, so that answers
// can be cached by it and a later run can say what has changed.
package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A Snapshot is stored in run logs and baselines, so its JSON names are
// permanent. It holds no value of env or headers.
type Snapshot struct {
	// ID identifies all that the reviewer's answers depend on.
	ID       string          `json:"id"`
	Settings config.Reviewer `json:"settings"`
	// Prompt and UserPrompt are the texts of those files.
	Prompt     string `json:"prompt,omitempty"`
	UserPrompt string `json:"user_prompt,omitempty"`
	// Files gives the git blob id of each watched file, by its slash-separated
	// path from the suite's folder.
	Files map[string]string `json:"files,omitempty"`
	// Env names the entries of env and headers, and EnvDigest is one hash over
	// their values, less the secrets and places that they take from the environment.
	Env       []string `json:"env,omitempty"`
	EnvDigest string   `json:"env_digest,omitempty"`
	// Models are the names that the provider reported, once it has been called.
	Models []string `json:"models,omitempty"`

	// CacheKey is ID, and more where the reviewer names things that only this
	// machine has. Those must end a cached answer, yet not keep shards from merging.
	// It is "" if answers are not to be cached.
	CacheKey string `json:"-"`
}

// Take records the reviewer r of the suite in dir.
func Take(dir string, r *config.Reviewer, env environ.Env, secrets *redact.Redactor) (*Snapshot, error) {
	s := &Snapshot{}
	settings, err := json.Marshal(r)
	if err == nil {
		err = json.Unmarshal([]byte(secrets.Text(string(settings))), &s.Settings)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record the reviewer's settings: %w", err)
	}
	for text, path := range map[*string]string{&s.Prompt: r.Prompt, &s.UserPrompt: r.UserPrompt} {
		if path == "" {
			continue
		}
		*text, err = textfile.Read(config.Path(dir, path), yamlfile.MaxSize)
		if err != nil {
			return nil, err
		}
		*text = secrets.Text(strings.ToValidUTF8(strings.ReplaceAll(*text, "\r\n", "\n"), "\uFFFD"))
	}
	s.Files, err = blobs(dir, r)
	if err != nil {
		return nil, err
	}

	// Neither a new key nor another machine makes a new reviewer.
	env = inherited(r, env)
	var values []string
	resolve := func(name, value string) {
		for _, ref := range environ.References(value) {
			if !redact.IsSecret(name) && !redact.IsSecret(ref) && !slices.Contains(places, ref) {
				values = append(values, ref, secrets.Text(env.Get(ref)))
			}
		}
	}
	for _, vars := range []map[string]string{r.Env, r.Headers} {
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			s.Env, values = append(s.Env, name), append(values, name, vars[name])
			resolve(name, vars[name])
		}
	}
	resolve("", r.URL+r.BaseURL)
	if len(values) > 0 {
		s.EnvDigest = digest(values)
	}

	// How answers are read, and where the key is kept, change no answer.
	essence := *s
	essence.Settings.Format, essence.Settings.Watch, essence.Settings.APIKeyEnv = "", nil, ""
	s.ID = digest(essence)
	if s.cacheable() {
		s.CacheKey = s.ID
		if things := local(dir, r, env); len(things) > 0 {
			s.CacheKey += "-" + digest(things)
		}
	}
	return s, nil
}

func digest(v any) string {
	data, _ := json.Marshal(v) // strings and settings that have been marshalled once
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// cacheable reports whether the snapshot holds all that the reviewer depends on,
// and its answers cost enough to be worth keeping.
func (s *Snapshot) cacheable() bool {
	switch s.Settings.Kind() {
	case config.KindModel:
		return true
	case config.KindCommand, config.KindPython, config.KindURL, config.KindGitHubBot:
		return len(s.Settings.Watch) > 0
	}
	return false
}

// Label says in a few words what the reviewer is.
func (s *Snapshot) Label() string {
	switch r := &s.Settings; r.Kind() {
	case config.KindModel:
		return r.Model.Model
	case config.KindCommand:
		return "command " + r.Command.Shell + strings.Join(r.Command.Args, " ")
	case config.KindGitHubBot:
		return "GitHub bot " + r.GitHubBot.Shell + strings.Join(r.GitHubBot.Args, " ")
	case config.KindPython:
		return "python " + r.Python
	case config.KindURL:
		return r.URL
	case config.KindRecorded:
		return "answers recorded in " + r.Recorded
	case config.KindBuiltin:
		return "built-in patterns (rules, not an LLM)"
	}
	return "a Go function"
}
