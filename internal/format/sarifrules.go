package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// A sarifRule holds what results take from their rule, worked out once.
type sarifRule struct {
	id, level, description string
	cwes, labels           []string
	severity               review.Severity // from security-severity
	messages               map[string]string
}

// A sarifComponent is the driver or one of its extensions.
type sarifComponent struct {
	rules    []*sarifRule
	messages map[string]string
}

// A sarifRun indexes what results refer to, so that each is read in constant time.
type sarifRun struct {
	components []sarifComponent // the driver comes first
	byID       map[string]*sarifRule
	overrides  map[*sarifRule]string
	artifacts  []sarifURI
	bases      map[string]sarifURI
}

type sarifURI struct{ uri, base string }

func newSARIFURI(v *tree.Value) sarifURI {
	return sarifURI{v.Str("uri"), field.Head(v.Str("uriBaseId"), 200)}
}

func newSARIFRun(run *tree.Value) *sarifRun {
	s := &sarifRun{byID: map[string]*sarifRule{}, overrides: map[*sarifRule]string{}, bases: map[string]sarifURI{}}
	for _, v := range append([]*tree.Value{run.At("tool", "driver")}, run.At("tool", "extensions").Items()...) {
		c := sarifComponent{messages: sarifMessages(v.Get("globalMessageStrings"))}
		for _, item := range v.Get("rules").Items() {
			rule := newSARIFRule(item)
			c.rules = append(c.rules, rule)
			if s.byID[rule.id] == nil && rule.id != "" {
				s.byID[rule.id] = rule
			}
		}
		s.components = append(s.components, c)
	}
	for _, invocation := range run.Get("invocations").Items() {
		for _, o := range invocation.Get("ruleConfigurationOverrides").Items() {
			rule, _ := s.rule(o.Get("descriptor"), nil)
			s.overrides[rule] = o.Get("configuration").Str("level")
		}
	}
	for _, artifact := range run.Get("artifacts").Items() {
		s.artifacts = append(s.artifacts, newSARIFURI(artifact.Get("location")))
	}
	for _, base := range run.Get("originalUriBaseIds").Members() {
		s.bases[base.Key()] = newSARIFURI(base)
	}
	return s
}

func newSARIFRule(v *tree.Value) *sarifRule {
	properties := v.Get("properties")
	tags := properties.Get("tags").Strings()
	rule := &sarifRule{
		id:          v.Str("id"),
		level:       v.Get("defaultConfiguration").Str("level"),
		description: v.Get("shortDescription", "fullDescription").Str("text"),
		severity:    securitySeverity(properties),
		messages:    sarifMessages(v.Get("messageStrings")),
	}
	rule.labels = []string{cmp.Or(v.Str("name"), properties.Str("name")), properties.Str("category")}
	// Ruff marks its security rules only by the linter that they come from.
	if rule.severity != 0 || slices.Contains(tags, "security") || properties.Str("kind") == "flake8-bandit" {
		rule.labels = append(rule.labels, "security")
	}
	for _, relationship := range v.Get("relationships").Items() {
		tags = append(tags, sarifTaxon(relationship.Get("target")))
	}
	rule.cwes = field.CWEs(strings.Join(append(tags, cwes(properties.Get("cwe"))...), " "))
	return rule
}

func sarifMessages(v *tree.Value) map[string]string {
	if v == nil {
		return nil
	}
	messages := map[string]string{}
	for _, m := range v.Members() {
		messages[m.Key()] = m.Str("text")
	}
	return messages
}

// sarifTaxon returns a taxon's id in a form that shows whether it is a CWE.
func sarifTaxon(v *tree.Value) string {
	return v.Get("toolComponent").Str("name") + "-" + v.Get("id").Text()
}

// securitySeverity maps a score from 0 to 10 to the bands of CVSS.
func securitySeverity(properties *tree.Value) review.Severity {
	switch score := properties.Get("security-severity").Float(); {
	case score >= 9:
		return review.Critical
	case score >= 7:
		return review.High
	case score >= 4:
		return review.Medium
	case score > 0:
		return review.Low
	}
	return 0
}

// element returns the element that a SARIF index names. An absent index is -1.
func element[T any](list []T, index *tree.Value) (e T, ok bool) {
	if i := index.Int(); index.Kind() == tree.Number && 0 <= i && i < len(list) {
		return list[i], true
	}
	return e, false
}

// rule follows a reference, or a result's own ruleIndex and ruleId.
func (s *sarifRun) rule(ref, result *tree.Value) (*sarifRule, sarifComponent) {
	c, ok := element(s.components[1:], ref.At("toolComponent", "index"))
	if !ok {
		c = s.components[0]
	}
	id := cmp.Or(result.Str("ruleId"), ref.Str("id"))
	rule, ok := element(c.rules, cmp.Or(ref.Get("index"), result.Get("ruleIndex")))
	if ok && (s.byID[id] == nil || rule.id == id) {
		return rule, c
	}
	parent, _, _ := strings.Cut(id, "/")
	return cmp.Or(s.byID[id], s.byID[parent], &sarifRule{id: id}), c
}
