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
	return v.Has("runs") &&
		(v.Get("runs").First().Has("tool", "results") || v.Has("$schema") || strings.HasPrefix(v.Str("version"), "2."))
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
			places := s.places(result)
			if len(places) > 0 {
				f.File, f.LineStart, f.LineEnd = places[0].File, places[0].Start, places[0].End
			}
			size += len(f.Message) + len(f.Category)
			for _, p := range places {
				size += len(p.File)
			}
			if size > maxText {
				return r, tooLong()
			}
			r.add(f, field.Others(f, places))
			if len(r.Findings) > MaxFindings {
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
			return failure(note.Get("message").Str("text"), invocation.Str("exitCodeDescription"),
				"executionSuccessful is false")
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

func (s *sarifRun) finding(result *tree.Value) review.Finding {
	rule, component := s.rule(result.Get("rule"), result)
	m, properties := result.Get("message"), result.Get("properties")
	text := cmp.Or(m.Str("text", "markdown"), m.Text(), rule.messages[m.Str("id")], component.messages[m.Str("id")],
		rule.description)
	f := review.Finding{Message: sarifExpand(text, m.Get("arguments").Items())}

	tags := append(properties.Get("tags").Strings(), rule.cwes...)
	for _, taxon := range result.Get("taxa").Items() {
		tags = append(tags, sarifTaxon(taxon))
	}
	tags = append(append(tags, cwes(properties.Get("cwe"))...), field.Head(rule.id, 100))
	f.Category = strings.Join(field.CWEs(strings.Join(tags, " ")), ", ")
	if f.Category == "" {
		f.Category = field.Join(", ", append([]string{properties.Str("category"), rule.id}, rule.labels...)...)
	}

	level := result.Str("level")
	if kind := result.Str("kind"); level == "" && kind != "" && kind != "fail" {
		level = "none"
	}
	level = cmp.Or(level, s.overrides[rule], rule.level, "warning")
	f.Severity = cmp.Or(securitySeverity(properties), rule.severity,
		field.Severity(properties.Str("severity", "issue_severity")), field.Severity(level))

	return f
}

// places returns a result's locations. Its related locations only explain it.
func (s *sarifRun) places(result *tree.Value) []field.Place {
	var places []field.Place
	for _, location := range result.Get("locations").Items() {
		if physical := location.Get("physicalLocation"); physical != nil && len(places) < field.MaxPlaces {
			places = append(places, field.Place{
				File:  s.path(physical.Get("artifactLocation")),
				Start: physical.At("region", "startLine").Int(),
				End:   physical.At("region", "endLine").Int(),
			})
		}
	}
	return places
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
		at = s.bases[at.base]
		if at.uri == "" || path == "" || isAbsolute(path) || isAbsolute(at.uri) {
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
