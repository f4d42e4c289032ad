package patterns

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/review"
)

// A rule is one entry of rules.yaml, whose header gives the meaning of the keys.
type rule struct {
	ID        string          `yaml:"id"`
	Category  string          `yaml:"category"`
	Group     string          `yaml:"group"`
	Severity  review.Severity `yaml:"severity"`
	Languages []string        `yaml:"languages"`
	SkipTests bool            `yaml:"skip_tests"`
	Message   string          `yaml:"message"`
	Find      *pattern        `yaml:"find"`
	Inside    *pattern        `yaml:"inside"`
	After     *pattern        `yaml:"after"`
	Declared  *pattern        `yaml:"declared"`
	Overruled *pattern        `yaml:"overruled"`
	Assigned  *pattern        `yaml:"assigned"`
	Until     *expr           `yaml:"until"`
}

// A pattern picks out parts of a statement.
type pattern struct {
	Match  *expr `yaml:"match"`
	With   *expr `yaml:"with"`
	Unless *expr `yaml:"unless"`
	Except *expr `yaml:"except"`
	Stop   *expr `yaml:"stop"`
}

// A hit is one match of a pattern: its offsets in the statement, and the text
// of the groups called "name" and "result", where there are any.
type hit struct {
	start, end   int
	name, result string
}

func parseRules(data []byte) ([]*rule, error) {
	var rules []*rule
	if err := yaml.Load(data, &rules, yaml.WithKnownFields()); err != nil {
		return nil, err
	}
	var errs []error
	for i, r := range rules {
		if err := r.check(); err != nil {
			errs = append(errs, fmt.Errorf("rule %d: %w", i+1, err))
		}
	}
	return rules, errors.Join(errs...)
}

func (r *rule) check() error {
	if r == nil || r.ID == "" || r.Message == "" || r.Find == nil {
		return errors.New("incomplete; give it id, message and find")
	}
	for _, p := range []*pattern{r.Find, r.Inside, r.After, r.Declared, r.Overruled, r.Assigned} {
		if p != nil && p.Match == nil {
			return fmt.Errorf("%s has a pattern without match; add one", r.ID)
		}
	}
	for _, p := range []*pattern{r.Declared, r.Overruled, r.Assigned} {
		if p != nil && (p.Match.SubexpIndex("name") < 0 || r.Find.Match.SubexpIndex("name") < 0) {
			return fmt.Errorf("%s follows a name; put (?P<name>...) in both of its patterns", r.ID)
		}
	}
	for _, language := range r.Languages {
		if !knownLanguage(language) {
			return fmt.Errorf("%s has the unknown language %q; use one that the built-in rules list", r.ID, language)
		}
	}
	return nil
}

// covers reports whether the rule applies to a file.
func (r *rule) covers(src *source) bool {
	return (len(r.Languages) == 0 || slices.Contains(r.Languages, src.language)) && (!r.SkipTests || !src.test)
}

// possible reports whether p could match some part of text, given in lower case.
func (p *pattern) possible(lower string) bool {
	return p.Match.possible(lower) && (p.With == nil || p.With.possible(lower))
}

// hits returns the matches of p in s, from left to right.
func (p *pattern) hits(s *statement) []hit {
	if !p.possible(s.lower) || p.With != nil && !p.With.MatchString(s.text) {
		return nil
	}
	text := s.text
	if p.Stop != nil {
		if at := p.Stop.FindStringIndex(text); at != nil {
			text = text[:at[1]]
		}
	}
	matches := p.Match.FindAllStringSubmatchIndex(text, -1)
	if len(matches) == 0 || p.Unless.matches(s) {
		return nil
	}
	var hits []hit
	for _, m := range matches {
		if p.Except != nil && p.Except.MatchString(s.text[m[0]:m[1]]) {
			continue
		}
		hits = append(hits, hit{m[0], m[1], p.Match.group("name", text, m), p.Match.group("result", text, m)})
	}
	return hits
}

func (r *rule) message(h hit) string { return strings.ReplaceAll(r.Message, "{name}", h.name) }
