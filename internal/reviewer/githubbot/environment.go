package githubbot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// withoutGitHub returns env without what describes a real job of GitHub Actions
// and without any GitHub token, whatever its name. It also returns the names
// that held a token.
func withoutGitHub(env environ.Env) (kept environ.Env, tokenNames []string) {
	var tokens []string
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); value != "" && namesToken(name) {
			tokens = append(tokens, value)
		}
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		switch {
		case looksLikeToken(value) ||
			slices.ContainsFunc(tokens, func(token string) bool { return holds(value, token) }):
			tokenNames = append(tokenNames, name)
		case !hasAnyPrefix(strings.ToUpper(name), "GITHUB_", "GH_", "ACTIONS_", "RUNNER_"):
			kept = append(kept, pair)
		}
	}
	return kept, tokenNames
}

// namesToken is true of GH_TOKEN, INPUT_GITHUB-TOKEN and MY_GITHUB_PAT.
func namesToken(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	if len(words) < 2 {
		return false
	}
	last := words[len(words)-1]
	return (last == "TOKEN" || last == "PAT") &&
		(slices.Contains(words, "GITHUB") || slices.Contains(words, "GH") || words[0] == "ACTIONS")
}

// holds finds a token inside a value, as in an address with credentials, unless
// it is so short that it could be there by chance.
func holds(value, token string) bool {
	return value == token || len(token) >= 12 && strings.Contains(value, token)
}

func looksLikeToken(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) >= 20 && hasAnyPrefix(word, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_")
	})
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// environment returns the bot's whole environment. In the configuration's env,
// a reference to a real token gives the stand-in's.
func (b *bot) environment(job environ.Env, token string) environ.Env {
	var tokens environ.Env
	for _, name := range b.tokenNames {
		tokens = append(tokens, name+"="+token)
	}
	lookup := slices.Concat(b.env, tokens, job)
	env := slices.Concat(b.env, job, lookup.With(b.cfg.Env)[len(lookup):])

	// A proxy could not reach the stand-in. Programs differ in the name they read.
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		if hosts := cmp.Or(env.Get(name), env.Get("NO_PROXY"), env.Get("no_proxy")); hosts == "" {
			env = append(env, name+"=127.0.0.1")
		} else if hosts != "*" && !slices.Contains(strings.Split(hosts, ","), "127.0.0.1") {
			env = append(env, name+"="+hosts+",127.0.0.1")
		}
	}
	return env
}

// expandOwn replaces the references to variables that reviewtest sets. Others
// stay, for the argument may be a script in another language.
func expandOwn(arg string, env environ.Env) string {
	for _, name := range environ.References(arg) {
		value := env.Get(name)
		if value != "" && hasAnyPrefix(name, "GITHUB_", "GH_", "RUNNER_", "REVIEWTEST_SUITE", "PR_NUMBER") {
			arg = strings.ReplaceAll(arg, "${"+name+"}", value)
		}
	}
	return arg
}
