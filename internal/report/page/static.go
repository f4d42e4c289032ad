package page

import (
	"html"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// This file holds what shows without scripts, as in Jenkins and in previews.

// verdictWord returns the page's heading.
func verdictWord(r *report.Report) string {
	switch {
	case r.Verdict != report.Measured:
		return strings.ToUpper(string(r.Verdict))
	case r.Other != nil:
		return "COMPARED"
	}
	return "MEASURED"
}

// headlines returns at least one sentence, which a measured report may lack.
func headlines(r *report.Report) []string {
	if len(r.Headlines) > 0 {
		return r.Headlines
	}
	all := r.Suite()
	text := plain.Count(all.Trials, "review") + " of " + plain.Count(all.Fixtures, "fixture")
	if all.Recall.Total > 0 {
		text += ", with a recall of " + all.Recall.String()
	}
	return []string{text}
}

func (w *writer) head(r *report.Report, policy string) {
	w.markup(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="` + policy + `">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
`)
	w.markup("<title>%s: %s · reviewtest</title>\n", verdictWord(r), plain.Clip(headlines(r)[0], 100))
}

func (w *writer) body(r *report.Report, edits []file) {
	who := r.Reviewer.String()
	if r.Other != nil {
		who = r.Other.Reviewer.String() + " → " + who
	}
	w.markup(`<header id="bar">
<a class="brand" href="#all"><svg id="logo" viewBox="0 0 20 20" aria-hidden="true">
<rect width="20" height="20" rx="5"/><path d="M5 6h6M5 10h3M9 13l2.5 2.5 4.5-6"/></svg>reviewtest</a>
<span class="who">%s</span>
<time>%s</time>
</header>
<main>
<div id="overview">
<section id="verdict" class="%s">
<h1>%s</h1>
<ul id="headlines">
`, who, r.Started.UTC().Format("2 Jan 2006, 15:04 UTC"), string(r.Verdict), verdictWord(r))
	for _, headline := range headlines(r) {
		w.markup("<li><p>%s</p></li>\n", headline)
	}
	w.markup("</ul>\n</section>\n<div id=\"plain\" class=\"card\">\n")
	w.markup("<p>Fixtures' diffs, comments and trends need scripts. " +
		"If this viewer blocks them, download the file and open it.</p>\n")
	if warning := r.Against.Warning(); warning != "" {
		w.markup("<p>%s</p>\n", warning)
		for _, edit := range r.Against.Edits {
			w.markup("<p>%s</p>\n", edit.String())
		}
	}
	for _, note := range r.Notes {
		w.markup("<p>Note: %s</p>\n", note)
	}
	for _, s := range report.Headlined(r.Upstream) {
		w.markup("<p>Upstream: %s</p>\n", s.Summary)
	}
	for _, step := range r.Next {
		w.markup("<p>%s: <code>%s</code></p>\n", step.Why, step.Command)
	}
	w.edits(r, edits)
	w.groups(r)
	w.failures(r)
	w.markup("</div>\n</div>\n</main>\n")
}

func (w *writer) groups(r *report.Report) {
	w.markup("<h2>Recall</h2>\n<table>\n<tr><th>category or #tag<th>fixtures<th>%s<th>%s\n",
		r.Sides().Before, r.Sides().After)
	for _, g := range r.Groups {
		w.markup("<tr><td>%s<td>%s<td>%s<td>%s\n",
			g.Title(), strconv.Itoa(g.Fixtures), g.Before.String(), g.Recall.String())
	}
	w.markup("</table>\n")
}

func (w *writer) edits(r *report.Report, edits []file) {
	for _, change := range r.Changes {
		w.markup("<p>Changed: %s</p>\n", change)
	}
	for _, edit := range edits {
		w.markup("<details><summary>%s %s</summary>\n", edit.Path, edit.Note)
		for _, h := range edit.Hunks {
			w.markup("<pre class=\"raw\">" + html.EscapeString(plain.Text(strings.Join(h.Lines, "\n"))) + "</pre>\n")
		}
		w.markup("</details>\n")
	}
}

func (w *writer) failures(r *report.Report) {
	const listed = 100
	failed, errored := r.Troubles()
	troubles := append(failed, errored...)
	for _, t := range troubles[:min(len(troubles), listed)] {
		w.markup("<h2>%s: %s</h2>\n", statusOf(t.Fixture), plain.List(t.Names, 8))
		for _, p := range problemsOf(t.Fixture) {
			w.markup("<p>%s</p>\n<ul>\n", p.Summary)
			for _, fact := range p.Facts {
				w.markup("<li>%s: %s</li>\n", fact[0], fact[1])
			}
			w.markup("</ul>\n")
		}
	}
	if len(troubles) > listed {
		w.markup("<p>and %s more</p>\n", strconv.Itoa(len(troubles)-listed))
	}
}
