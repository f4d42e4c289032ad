package snapshot

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// places are the variables that say where things are on one machine.
var places = []string{
	"HOME", "USERPROFILE", "PWD", "TMPDIR", "PATH", "PYTHONPATH", "NODE_PATH", "VIRTUAL_ENV",
	"GITHUB_WORKSPACE", "RUNNER_TEMP", "CI_PROJECT_DIR",
}

var (
	// standInVariable matches what the stand-in for GitHub sets for a bot.
	standInVariable = regexp.MustCompile(`(?i)^((GITHUB|GH|ACTIONS|RUNNER)_|PR_NUMBER$)`)
	// jobVariable matches what a shell or a CI system says about the machine and the job.
	jobVariable = regexp.MustCompile(`^(CI|USER|USERNAME|LOGNAME|HOSTNAME|SHELL|SHLVL|TERM|LANG|BUILD_(ID|NUMBER)|` +
		`GITHUB_(ACTIONS?|ACTOR|API_URL|BASE_REF|ENV|EVENT|GRAPHQL_URL|HEAD_REF|JOB|OUTPUT|PATH|REF|REPOSITORY|RUN|` +
		`SERVER_URL|SHA|STEP_SUMMARY|WORKFLOW)(_\w+)?|RUNNER_(ARCH|DEBUG|NAME|OS|TOOL_CACHE)|GITLAB_(CI|USER_\w+)|` +
		`CI_(API|BUILDS|COMMIT|DEFAULT|JOB|MERGE_REQUEST|NODE|PIPELINE|PROJECT|RUNNER|SERVER)_(\w+_)?` +
		`(URL|DIR|SHA|BRANCH|NAME|SLUG|ID|IID|INDEX|TOTAL|SOURCE|PATH|HOST|TITLE)|CI_JOB_TOKEN)$`)
	loopback = regexp.MustCompile(`\b(localhost|127\.0\.0\.1):\d`)
)

// IsOfMachine reports whether a shell or a CI system sets a variable by itself.
func IsOfMachine(name string) bool {
	return slices.Contains(places, name) || jobVariable.MatchString(name)
}

// IsOfStandIn reports whether r gets a variable from the stand-in for GitHub, and never from
// the real environment.
func IsOfStandIn(r *config.Reviewer, name string) bool {
	return r.Kind() == config.KindGitHubBot && standInVariable.MatchString(name)
}

// inherited returns the part of env that can reach r, with the suite's folder as
// the current one. A GitHub bot sees the stand-in's job, never the real one.
func inherited(r *config.Reviewer, env environ.Env) environ.Env {
	env = slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return IsOfStandIn(r, name)
	})
	return append(env, "REVIEWTEST_SUITE=.")
}

// recordVariables fills in Env, EnvDigest and Variables, and adds to Local.
func (s *Snapshot) recordVariables(r *config.Reviewer, env environ.Env, secrets *redact.Redactor) {
	// portable returns what every machine may know of a variable that an entry refers to.
	portable := func(entry, name string, ofMachine bool) string {
		value := env.Get(name)
		switch kind := max(redact.KindOf(entry, value), redact.KindOf(name, value)); {
		case value == "", kind == redact.Credential, name == "REVIEWTEST_SUITE":
		case kind != redact.Doubtful && !ofMachine && !IsOfMachine(name):
			return secrets.Text(value)
		case s.Local == nil: // only Variables is wanted, and slowDigest is costly
		case kind == redact.Doubtful:
			s.Local["$"+name] = slowDigest(name, value)
		default:
			s.Local["$"+name] = digest(secrets.Text(value))
		}
		return ""
	}
	for _, entries := range []map[string]string{r.Env, r.Headers} {
		for _, entry := range slices.Sorted(maps.Keys(entries)) {
			written, parts := entries[entry], []string{""}
			switch redact.KindOf(entry, written) {
			case redact.Setting:
				parts[0] = secrets.Text(written)
			case redact.Doubtful:
				parts[0] = written // no more secret than the configuration file that has it
			}
			for _, name := range environ.References(written) {
				if value := portable(entry, name, false); value != "" {
					parts = append(parts, value)
				}
			}
			s.Env, s.Variables[entry] = append(s.Env, entry), digest(parts)
		}
	}
	record := func(name string, ofMachine bool) {
		if value := portable("", name, ofMachine); value != "" {
			s.Variables["$"+name] = digest(value)
		}
	}
	for _, name := range environ.References(r.URL + r.BaseURL) {
		record(name, false)
	}
	for _, name := range append(Variables(r), r.URLEnv()) {
		if _, given := r.Env[name]; !given && name != "" {
			value := env.Get(name)
			record(name, filepath.IsAbs(value) || strings.HasPrefix(value, "~") || loopback.MatchString(value))
		}
	}
	if len(s.Variables) > 0 {
		s.EnvDigest = digest(s.Variables)
	}
}

// unredactedVariables returns hashes that must never be stored, since they are of secrets too.
func unredactedVariables(r *config.Reviewer, env environ.Env) map[string]string {
	s := Snapshot{Variables: map[string]string{}}
	s.recordVariables(r, env, &redact.Redactor{})
	return s.Variables
}

// slowDigest is for a value that may be a password. CI keeps logs and the cache where pull
// requests can read them, so a guess is made costly, and too short a hash to be confirmed.
func slowDigest(name, value string) string {
	sum, _ := pbkdf2.Key(sha256.New, value, []byte("reviewtest variable "+name), 50_000, 3) // the sizes are valid
	return hex.EncodeToString(sum)
}
