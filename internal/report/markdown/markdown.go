// Package markdown renders a report for a job summary or a pull request's comment:
// the verdict first, and never more than GitHub accepts.
package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/markup"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// The most items of a list, and of one that a reader must not miss.
const (
	listed      = 10
	listedEdits = 25
)

var signs = map[report.Verdict]string{
	report.Pass: "✅", report.Fail: "❌", report.Inconclusive: "⚠️", report.Measured: "📊",
}

// Write writes r in at most MaxBytes.
func Write(w io.Writer, r *report.Report) error {
	p := &page{}
	verdict(p, r)
	against(p, r.Against)
	if r.Other == nil {
		shifts(p, "Gains", r.Gains)
		shifts(p, "Losses upstream, which the baseline's reviewer has too", r.Upstream)
		shifts(p, "Losses that are not gated", r.Ungated)
		shifts(p, "Unproven losses", r.Suspicions)
		list(p, "Changed since the baseline", r.Changes, listed, text)
		groups(p, r)
		if line := r.GuessLine(); line != "" {
			p.block("%s", text(line))
		}
	} else {
		differences(p, r)
		list(p, "From A to B", r.Changes, listed, text)
		sides(p, r)
	}
	failures(p, r)
	list(p, "Notes", r.Notes, listed, text)
	list(p, "Next", r.Next, listed, func(s report.Step) string {
		// A clipped command is of no use, so a long one is left out whole.
		return text(s.Why) + ": " + markup.Code(s.Command)
	})
	if r.Other == nil {
		footer := fmt.Sprintf("%s: %s. %s", name(r.Reviewer.String()), r.Spending(), r.PrecisionLine())
		p.block("<sub>%s</sub>", strings.TrimSpace(footer))
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func verdict(p *page, r *report.Report) {
	title := strings.ToUpper(string(r.Verdict))
	if r.Other != nil && r.Verdict == report.Measured {
		title = "comparison"
	} else if r.Other == nil && r.Reviewer.Name != "default" {
		title += " for " + name(r.Reviewer.Name)
	}
	p.block("## %s reviewtest: %s", signs[r.Verdict], title)

	proven := map[string]report.Shift{}
	for _, s := range report.Headlined(r.Regressions) {
		proven[s.Summary] = s
	}
	list(p, "", r.Headlines, listed, func(headline string) string {
		s, ok := proven[headline]
		if !ok {
			return text(headline)
		}
		line := "**" + text(headline) + "**"
		if s.Amount == nil {
			line += "\n  - " + s.Intervals()
		}
		if s.Scope != gate.ScopeFixture && len(s.Fixtures) > 0 {
			line += "\n  - in " + names(s.Fixtures)
		}
		return line
	})
}

func against(p *page, a *report.Against) {
	if a.Warning() == "" {
		return
	}
	p.block("> [!WARNING]\n> %s", text(a.Warning()))
	line := func(e report.Edit) string { return "> - " + name(e.File) + ": " + text(e.Summary) }
	if left := fit(p, a.Edits, listedEdits, line); left > 0 {
		p.WriteString("> - " + more(left) + "\n")
	}
}

func shifts(p *page, title string, shifts []report.Shift) {
	list(p, title, report.Headlined(shifts), listed, func(s report.Shift) string { return text(s.Summary) })
}

func failures(p *page, r *report.Report) {
	failed, errored := r.Troubles()
	lost := 0
	for _, t := range errored {
		lost += len(t.Names)
	}
	fold(p, plain.Count(len(failed), "fixture")+" failed", failed)
	fold(p, plain.Count(lost, "fixture")+" had no result", errored)
}

// fold lists failures behind a summary, which is open if they are few.
func fold(p *page, summary string, failures []report.Trouble) {
	const few, listedProblems = 2, 3
	if len(failures) == 0 {
		return
	}
	state := ""
	if len(failures) <= few {
		state = " open"
	}
	p.block("<details%s><summary>%s</summary>", state, summary)
	list(p, "", failures, listed, func(t report.Trouble) string {
		f, lines := t.Fixture, []string{names(t.Names)}
		for _, problem := range f.Problems[:min(len(f.Problems), listedProblems)] {
			lines = append(lines, "  - "+text(problem.Summary))
			for _, fact := range problem.Facts() {
				lines = append(lines, "    - *"+fact.Label+":* "+text(fact.Text))
			}
		}
		if left := len(f.Problems) - listedProblems; left > 0 {
			lines = append(lines, "  - "+more(left))
		}
		return strings.Join(lines, "\n")
	})
	p.block("</details>")
}
