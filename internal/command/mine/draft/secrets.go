package draft

import (
	"maps"
	"math"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A secretShape is one way to know a credential.
type secretShape struct {
	what string
	// hints are lower-case texts, of which a line must hold one to be tried.
	hints []string
	// pattern has a group, around the value, where the shape alone proves nothing.
	pattern *regexp.Regexp
}

var secretShapes = sync.OnceValue(func() []secretShape {
	shape := func(what, hints, pattern string) secretShape {
		return secretShape{what, strings.Fields(hints), regexp.MustCompile(pattern)}
	}
	return []secretShape{
		shape("a private key", "private", `-----BEGIN [A-Z ]*PRIVATE KEY`),
		shape("an AWS access key", "akia asia", `\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
		shape("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
			`\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})`),
		shape("a GitLab token", "glpat-", `\bglpat-[\w-]{20,}`),
		shape("a Slack token", "xox hooks.slack",
			`\bxox[abeprs]-[\w-]{15,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,}`),
		shape("a Stripe key", "k_live_", `\b[sr]k_live_\w{16,}`),
		shape("a Google API key", "aiza", `\bAIza[\w-]{35}`),
		shape("an API key", "sk- npm_ hf_ pypi- sg.", `\b((?:sk-|npm_|hf_|pypi-|SG\.)[\w.-]{24,})`),
		shape("a signed token", "eyj", `\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}`),
		shape("a password in a URL", "://", `://[^\s/:@]+:([^\s/@]{8,})@`),
		shape("a password or key", "secret passw pwd token key credential",
			`(?i)(?:secret|passw(?:or)?d|pwd|token|(?:api|access|private|signing)[_-]?key|`+
				`credential)\w*["']?\s*(?:=>|:=|[:=])\s*(?:["']([^\s"']{10,})["']|([\w+/=-]{16,})\s*$)`),
	}
})

// warning starts a check that no look at the labels can settle.
const warning = "Warning: "

// checkSecrets adds a check for each kind of credential that the fixture seems
// to hold. It says where, and never what.
func (d *Draft) checkSecrets() {
	places := map[string][]string{}
	scan := func(file, text string) {
		n := 0
		for line := range strings.Lines(text) {
			n++
			if what := secretIn(line); what != "" {
				places[what] = append(places[what], file+":"+strconv.Itoa(n))
			}
		}
	}
	scan(fixture.PatchFile, d.Diff)
	scan(fixture.FixFile, d.Fix)
	for _, name := range slices.Sorted(maps.Keys(d.Base)) {
		scan(path.Join(fixture.BaseFolder, name), d.Base[name].Text)
	}
	if what := secretIn(string(d.labelsFile())); what != "" {
		places[what] = append(places[what], fixture.LabelsFile)
	}
	for _, what := range slices.Sorted(maps.Keys(places)) {
		d.Check(warning+"%s seems to hold a live secret (%s). Revoke it, and put a made-up one in its place before "+
			"you commit or run this fixture.",
			plain.List(places[what], 3), what)
	}
}

// secretIn names the kind of credential in a line, or returns "".
func secretIn(line string) string {
	lower := strings.ToLower(line)
	for _, s := range secretShapes() {
		if !slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, m := range s.pattern.FindAllStringSubmatch(line, -1) {
			if len(m) == 1 || looksRandom(strings.Join(m[1:], "")) {
				return s.what
			}
		}
	}
	return ""
}

// looksRandom tells a real credential from a placeholder or a variable's name.
func looksRandom(value string) bool {
	if bare, err := url.PathUnescape(value); err == nil { // the digits of %20 are not the password's
		value = bare
	}
	lower := strings.ToLower(value)
	for _, word := range []string{"example", "dummy", "fake", "changeme", "placeholder", "your", "xxxx", "${", "{{",
		"%s", "<"} {
		if strings.Contains(lower, word) {
			return false
		}
	}
	var counts [256]float64
	for _, c := range []byte(value) {
		counts[c]++
	}
	bits := 0.0
	for _, n := range counts {
		if p := n / float64(len(value)); p > 0 {
			bits -= p * math.Log2(p)
		}
	}
	return bits >= 3 && strings.ContainsAny(value, "0123456789") && lower != strings.ToUpper(value)
}
