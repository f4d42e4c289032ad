package format

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

func isSARIF(v *tree.Value) bool {
	return v.Has("runs") && (v.Get("runs").First().Has("tool", "results") || v.Has("$schema") || strings.HasPrefix(v.Str("version"), "2."))
}

func readSARIF(v *tree.Value) (r Review, err error) {
	if !v.Has("runs") {
		return r, cmp.Or(reportedError(v, true), wrongShape(v, `SARIF with "runs"`))
	}
	if len(v.Get("runs").Items()) == 0 {
		return r, failure("the SARIF log has no run")
	}
	r.lack(category)
	size := 0
	for _, run := range v.Get("runs").Items() {
		if err := sarifFailure(run); err != nil {
			return r, err
		}
		s := newSARIFRun(run)
		for i, result := range run.Get("results").Items() {
			if !sarifReports(result) {
				continue
			}
			f := s.finding(result)
			if f.Message == "" {
				return r, invalidf("SARIF result %d has no message", i+1)
			}
			if size += len(f.Message) + len(f.File) + len(f.Category); size > maxText {
				return r, tooLong()
			}
			if r.Findings = append(r.Findings, f); len(r.Findings) > MaxFindings {
				return r, tooMany()
			}
		}
	}
	return r, nil
}

func sarifFailure(run *tree.Value) error {
	for _, invocation := range run.Get("invocations").Items() {
		if invocation.Get("executionSuccessful").Is(false) {
			note := invocation.Get("toolExecutionNotifications", "toolConfigurationNotifications").First()
			return failure(note.Get("message").Str("text"), invocation.Str("exitCodeDescription"), "executionSuccessful is false")
		}
	}
	switch results := run.Get("results"); {
	case run.Kind() != tree.Object:
		return invalidf("a SARIF run is %v; expected an object", run.Kind())
	case results == nil:
		return failure("the SARIF run has no results, so the analysis never ran")
	case results.Kind() != tree.List:
		return invalidf("the SARIF results are %v; expected a list", results.Kind())
	}
	return nil
}

// sarifReports reports whether a result is a problem that a user would be shown.
func sarifReports(result *tree.Value) bool {
	kind := result.Str("kind")
	return kind != "pass" && kind != "notApplicable" && result.Str("baselineState") != "absent" &&
		!slices.ContainsFunc(result.Get("suppressions").Items(), func(s *tree.Value) bool {
			return s.Str("status") != "rejected" && s.Str("status") != "underReview"
		})
}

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
			if c.rules = append(c.rules, rule); s.byID[rule.id] == nil && rule.id != "" {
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
	if rule, ok := element(c.rules, cmp.Or(ref.Get("index"), result.Get("ruleIndex"))); ok && (s.byID[id] == nil || rule.id == id) {
		return rule, c
	}
	parent, _, _ := strings.Cut(id, "/")
	return cmp.Or(s.byID[id], s.byID[parent], &sarifRule{id: id}), c
}

func (s *sarifRun) finding(result *tree.Value) review.Finding {
	rule, component := s.rule(result.Get("rule"), result)
	m, properties := result.Get("message"), result.Get("properties")
	text := cmp.Or(m.Str("text", "markdown"), m.Text(), rule.messages[m.Str("id")], component.messages[m.Str("id")], rule.description)
	f := review.Finding{Message: sarifExpand(text, m.Get("arguments").Items())}

	tags := append(properties.Get("tags").Strings(), rule.cwes...)
	for _, taxon := range result.Get("taxa").Items() {
		tags = append(tags, sarifTaxon(taxon))
	}
	tags = append(append(tags, cwes(properties.Get("cwe"))...), field.Head(rule.id, 100))
	if f.Category = strings.Join(field.CWEs(strings.Join(tags, " ")), ", "); f.Category == "" {
		f.Category = field.Join(", ", append([]string{properties.Str("category"), rule.id}, rule.labels...)...)
	}

	level := result.Str("level")
	if kind := result.Str("kind"); level == "" && kind != "" && kind != "fail" {
		level = "none"
	}
	level = cmp.Or(level, s.overrides[rule], rule.level, "warning")
	f.Severity = cmp.Or(securitySeverity(properties), rule.severity, field.Severity(properties.Str("severity", "issue_severity")), field.Severity(level))

	for _, location := range result.Get("locations").Items() {
		if physical := location.Get("physicalLocation"); physical != nil {
			f.File = s.path(physical.Get("artifactLocation"))
			f.LineStart, f.LineEnd = physical.At("region", "startLine").Int(), physical.At("region", "endLine").Int()
			break
		}
	}
	return f
}

// sarifExpand fills in "{0}" from the arguments.
func sarifExpand(text string, arguments []*tree.Value) string {
	if len(arguments) == 0 {
		return text
	}
	var b strings.Builder
	for text != "" && b.Len() <= maxText {
		digits, _, closed := strings.Cut(field.Head(text[1:], 5), "}")
		n, err := -1, error(nil)
		if text[0] == '{' && closed {
			n, err = strconv.Atoi(digits)
		}
		switch {
		case strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "}}"):
			b.WriteByte(text[0])
			text = text[2:]
		case err == nil && 0 <= n && n < len(arguments):
			b.WriteString(cmp.Or(arguments[n].Text(), `""`))
			text = text[len(digits)+2:]
		default:
			b.WriteByte(text[0])
			text = text[1:]
		}
	}
	return b.String()
}

// path resolves an artifact's location. It stops short of a base that is
// absolute, which is where the repository happened to be checked out.
func (s *sarifRun) path(location *tree.Value) string {
	at := newSARIFURI(location)
	if artifact, ok := element(s.artifacts, location.Get("index")); ok && at.uri == "" {
		at = artifact
	}
	isAbsolute := func(uri string) bool {
		return strings.HasPrefix(uri, "/") || strings.Contains(field.Head(uri, 12), ":")
	}
	path := at.uri
	for range 8 {
		if at = s.bases[at.base]; at.uri == "" || path == "" || isAbsolute(path) || isAbsolute(at.uri) {
			break
		}
		path = strings.TrimSuffix(at.uri, "/") + "/" + path
	}
	if rest, ok := strings.CutPrefix(path, "file:"); ok {
		path = strings.TrimPrefix(strings.TrimPrefix(rest, "//"), "localhost")
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = strings.ToValidUTF8(decoded, "\uFFFD")
	}
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:] // a drive letter
	}
	return path
}
