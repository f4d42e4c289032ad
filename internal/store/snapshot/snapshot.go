// Package snapshot is the one definition of a reviewer's identity. It records what a
// reviewer was at one moment, so that answers can be cached by it, a run can be resumed,
// and a later run can say what has changed.
//
// An identity has two parts. The portable part is the same on every machine that has the
// same commit and settings, and is committed with a baseline. The local part is what only
// one machine has, and what may be secret. A credential is in neither.
package snapshot

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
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
	// ID is a hash of the portable part. To compare with a stored snapshot, use Is: an
	// earlier release may have given the same reviewer another ID.
	ID       string          `json:"id"`
	Settings config.Reviewer `json:"settings"`
	// Prompt and UserPrompt are the texts of those files.
	Prompt     string `json:"prompt,omitempty"`
	UserPrompt string `json:"user_prompt,omitempty"`
	// Files gives the git blob id of each file that the reviewer depends on, by its
	// slash-separated path from the suite's folder.
	Files map[string]string `json:"files,omitempty"`
	// Env names the entries of env and headers, and EnvDigest is one hash over Variables.
	Env       []string `json:"env,omitempty"`
	EnvDigest string   `json:"env_digest,omitempty"`
	// Models are the names that the provider reported, once it has been called.
	Models []string `json:"models,omitempty"`
	// Price is no part of the identity. It serves once the suite has moved on to another model.
	Price config.Price `json:"price,omitzero"`

	// Method numbers the way in which the snapshot was taken. It is 0 in those of the first
	// release, which have none of the three fields below.
	Method int `json:"method,omitempty"`
	// Variables gives a hash of each value that is no secret: by its name for an entry of
	// env or headers, and by $NAME for a variable on the command line or in an address.
	Variables map[string]string `json:"variables,omitempty"`
	// Found lists those of Files that the settings name or import, and that are no scripts.
	Found []string `json:"found,omitempty"`
	// Outputs lists what the settings name, but the reviewer has been seen to write.
	Outputs []string `json:"outputs,omitempty"`

	// Local may go into a run log, but never into a baseline.
	Local Local `json:"-"`
	// CacheKey is a hash of both parts, or "" if answers are not to be cached.
	CacheKey string `json:"-"`

	// The fields below are not set in a snapshot that was read from a file.

	// suite is the absolute path of the user's own suite, even for a variant.
	suite string
	// unwatched lists those of Files that watch does not match.
	unwatched []string
	// oldEnvDigests are what the first release would have stored as EnvDigest.
	oldEnvDigests []string
	// unredacted is what Variables would be if no secret were removed from a value.
	unredacted map[string]string
	// stamps says when each file or folder that the settings name was last written.
	stamps map[string]string
}

// method is the Method of the snapshots that Take returns.
const method = 1

// Local is the local part of an identity: a hash for the name of each variable and file.
type Local map[string]string

// Take records the reviewer r of the suite in dir.
func Take(dir string, r *config.Reviewer, env environ.Env, secrets *redact.Redactor) (*Snapshot, error) {
	return take(&Snapshot{}, dir, r, env, secrets)
}

// Variant is Take for a variant r of the reviewer, whose files are in a temporary copy of the
// suite in dir. It gets the identity that it would have in the suite itself. Its watch may
// list all of s.Files.
func (s *Snapshot) Variant(
	dir string, r *config.Reviewer, env environ.Env, secrets *redact.Redactor,
) (*Snapshot, error) {
	return take(s, dir, r, env, secrets)
}

func take(
	original *Snapshot, dir string, r *config.Reviewer, env environ.Env, secrets *redact.Redactor,
) (*Snapshot, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Method: method, Variables: map[string]string{}, Local: Local{}, suite: cmp.Or(original.suite, dir)}
	s.Price = r.Price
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
	if err := s.recordFiles(dir, r, original); err != nil {
		return nil, err
	}
	env = inherited(r, env)
	s.recordVariables(r, env, secrets)
	s.unredacted = unredactedVariables(r, env)
	s.oldEnvDigests = oldEnvDigests(r, env, secrets)
	env = append(env.With(r.Env), "PWD=.")
	maps.Copy(s.Local, localFiles(dir, r, env, s))
	s.stamps = stamps(dir, r, env)

	essence := Snapshot{
		Settings: s.Settings, Prompt: s.Prompt, UserPrompt: s.UserPrompt, Files: s.Files,
		Env: s.Env, EnvDigest: s.EnvDigest,
	}
	essence.Settings = essential(essence.Settings)
	s.ID = digest(essence)
	if s.cacheable() {
		s.CacheKey = s.ID
		if len(s.Local) > 0 {
			s.CacheKey += "-" + digest(s.Local)
		}
	}
	return s, nil
}

// essential returns the settings that can change an answer. How answers are read, and where
// the key is kept, cannot.
func essential(r config.Reviewer) config.Reviewer {
	r.Format, r.Watch, r.APIKeyEnv = "", nil, ""
	return r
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
	case config.KindCommand, config.KindPython, config.KindURL, config.KindGitHubBot, config.KindHosted:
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
	case config.KindHosted:
		return r.Bot + " on " + r.Hosted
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
