package comment

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/review"
)

// PRAgentScore maps the score of a suggestion, from 1 to 10, as PR-Agent does.
func PRAgentScore(score int) review.Severity {
	switch {
	case score >= 9:
		return review.High
	case score >= 7:
		return review.Medium
	case score > 0:
		return review.Low
	}
	return 0
}

// PRAgentLabel returns a label as a category, unless it is one of those that
// PR-Agent puts on any kind of problem.
func PRAgentLabel(label string) string {
	vague := []string{"general", "possible issue", "possible bug", "critical bug", "high level"}
	if slices.Contains(vague, strings.Join(field.Words(label), " ")) {
		return ""
	}
	return label
}

// PRAgentConcern reads the "security concerns" of a review, which have no place
// of their own. ok is false if the text says that there are none.
func PRAgentConcern(text string) (f review.Finding, ok bool) {
	words := field.Words(field.Head(text, 200))
	denies := len(words) < 2 || (words[0] == "no" || words[0] == "none") && (len(words) < 3 || prose.Approves(text)) ||
		words[0] == "n"
	if denies {
		return f, false
	}
	f = prose.Describe(text)
	f.Category = field.Join(", ", "security", f.Category)
	return f, f.Message != ""
}

// IsPRAgent reports whether text holds a review or suggestions of PR-Agent.
func IsPRAgent(text string) bool {
	return containsAny(text, "PR Reviewer Guide", "<!-- pr-agent:review", "## PR Code Suggestions",
		"<!-- pr-agent:improve")
}

func prAgent(body string) (Post, bool) {
	opening := strings.TrimLeft(field.Head(body, 300), "#* \n")
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(opening, prefix) })
	}
	switch {
	case hasPrefix("Failed to generate code suggestions", "Failed to review PR"):
		return Post{Failure: "PR-Agent: " + opening}, true
	case hasPrefix("Preparing review", "Preparing suggestions", "Generating PR code suggestions"):
		return Post{Failure: "PR-Agent left its progress note and no review", Working: true}, true
	case containsAny(body, "PR Reviewer Guide", "<!-- pr-agent:review"):
		return prAgentGuide(prose.Unfence(body)), true
	case IsPRAgent(body):
		return prAgentSuggestions(prose.Unfence(body)), true
	case hasPrefix("[Persistent review]", "[Persistent suggestions]", "[PR Description]", "PR Agent Walkthrough",
		"Preparing PR description"):
		return Post{}, true
	}
	return Post{}, false
}

func plain(html string) string {
	return prose.Plain(prose.Strip(html, func(string) bool { return true }))
}

func prAgentGuide(body string) Post {
	p := Post{Done: true, Anchors: map[int]string{}}
	issuesHeading, concernsHeading, end := "Recommended focus areas for review",
		"<strong>Security concerns</strong><br><br>", "</td>"
	if !strings.Contains(body, "<table>") {
		// Without HTML, as PR-Agent writes for a local diff, sections are headings.
		concernsHeading, end = " Security concerns\n", "\n### "
	}
	issues, _ := between(body, issuesHeading, end)
	for _, issue := range splitIssues(issues) {
		f := prose.Describe(plain(strings.Replace(issue, "</a>", "\n", 1)))
		if f.Message == "" {
			continue
		}
		link := prose.Attribute(issue, "href")
		if link == "" {
			link, _ = between(issue, "**](", ")")
		}
		if place, hash := diffLink(link); hash != "" {
			f.File, f.LineStart, f.LineEnd = "", place.Start, place.End
			p.Anchors[len(p.Findings)] = hash
		} else if place.File != "" {
			f.File, f.LineStart, f.LineEnd = place.File, place.Start, place.End
		}
		p.Findings = append(p.Findings, f)
	}
	if concerns, found := between(body, concernsHeading, end); found {
		if f, ok := PRAgentConcern(plain(concerns)); ok {
			p.Findings = append(p.Findings, f)
		}
	}
	return p
}

// splitIssues cuts the guide's list of issues. Each opens a line with its header
// in bold, which is a link if it has a place.
func splitIssues(list string) []string {
	var issues [][]string
	isHTML := strings.HasPrefix(list, "</strong>")
	for line := range strings.Lines(strings.Replace(list, "<br><br>", "\n", 1)) {
		line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "<details>"), "<summary>")
		if strings.HasPrefix(line, "<a href=") ||
			strings.HasPrefix(line, "<strong>") && strings.Contains(line, "</strong><br>") ||
			strings.HasPrefix(line, "[**") ||
			strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && !isHTML {
			issues = append(issues, nil)
		}
		if n := len(issues); n > 0 {
			issues[n-1] = append(issues[n-1], line)
		}
	}
	var texts []string
	for _, lines := range issues {
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return texts
}

// diffLink reads ".../files#diff-HASHR12-R14", or else a link to a file.
func diffLink(link string) (p field.Place, hash string) {
	_, fragment, ok := strings.Cut(link, "#diff-")
	if !ok {
		return field.Link(link), ""
	}
	hash, lines, _ := strings.Cut(fragment, "R")
	p.Start, p.End = field.Lines(strings.ReplaceAll(lines, "R", ""))
	return p, hash
}

func prAgentSuggestions(body string) Post {
	p := Post{Done: true}
	body, _, _ = strings.Cut(body, "#### Previous suggestions")
	label := ""
	for _, row := range strings.Split(body, "<tr>")[1:] {
		cells := strings.Split(row, "<td")[1:]
		for i, cell := range cells {
			_, cell, _ = strings.Cut(cell, ">")
			cells[i], _, _ = strings.Cut(cell, "</td>")
		}
		i := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "<summary>") })
		if i < 0 {
			continue
		}
		// The first cell spans all the rows that have its label.
		if i > 0 {
			label = PRAgentLabel(plain(cells[0]))
		}
		f := prAgentSuggestion(cells[i])
		f.Category = label
		if f.Severity == 0 && i+1 < len(cells) {
			f.Severity = field.Severity(plain(cells[i+1]))
		}
		if f.Message != "" {
			p.Findings = append(p.Findings, f)
		}
	}
	return p
}

func prAgentSuggestion(cell string) (f review.Finding) {
	cell, score, _ := strings.Cut(cell, "<summary>Suggestion importance[1-10]:")
	points, _ := field.Lines(score)
	f.Severity = PRAgentScore(points)
	var message []string
	cell = strings.ReplaceAll(strings.ReplaceAll(cell, "<details>", ""), "</summary>", "\n")
	cell = strings.ReplaceAll(cell, " <br>", " ")
	for line := range strings.Lines(cell) {
		name, lines, isPlace := strings.Cut(strings.TrimSpace(line), " [")
		switch {
		case isPlace && strings.HasPrefix(name, "[") && strings.Contains(lines, "]]"):
			f.File = name[1:]
			f.LineStart, f.LineEnd = field.Lines(lines)
		case !strings.HasPrefix(line, "- [ ]"):
			message = append(message, line)
		}
	}
	f.Message = plain(strings.Join(message, ""))
	return f
}

// prAgentInline reads "**Suggestion:** text [label, importance: 8]".
func prAgentInline(body string) (f review.Finding, ok bool) {
	text, ok := strings.CutPrefix(body, "**Suggestion:** ")
	text = strings.TrimSpace(prose.Unfence(text))
	open := strings.LastIndex(text, " [")
	if !ok || open < 0 {
		return f, false
	}
	tag, _, _ := strings.Cut(text[open+2:], "]")
	label, importance, ok := strings.Cut(tag, ", importance: ")
	score, _ := strconv.Atoi(importance)
	f = review.Finding{Category: PRAgentLabel(label), Message: plain(text[:open]), Severity: PRAgentScore(score)}
	return f, ok && f.Message != ""
}
