// Package annotations renders a report as the workflow commands that GitHub Actions
// shows on the lines of a pull request.
package annotations

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// GitHub drops what a step has beyond 10 annotations of a level, and cuts a message
// at 4,096 characters.
const (
	perLevel    = 10
	maxLines    = 10
	lineLength  = 400
	titleLength = 200
)

// listedHeadlines leaves most of the errors to the fixtures.
const listedHeadlines = 3

// An annotation holds its texts unescaped.
type annotation struct {
	title string
	lines []string
	// file is a path from the suite's folder, or "". The line is that of at, or
	// else line.
	file string
	line int
	at   yamlfile.Path
}

// Write writes the annotations for r if env is that of GitHub Actions, and
// otherwise nothing.
func Write(w io.Writer, r *report.Report, env environ.Env) error {
	if env.Get("GITHUB_ACTIONS") != "true" {
		return nil
	}
	var out strings.Builder
	repo := repositoryOf(r.Dir, env.Get("GITHUB_WORKSPACE"))
	emit := func(level string, all []annotation) {
		if len(all) > perLevel {
			rest := fmt.Sprintf("and %d more, which --html and --json show", len(all)-(perLevel-1))
			all = append(all[:perLevel-1], annotation{title: "more", lines: []string{rest}})
		}
		for _, a := range all {
			out.WriteString(a.command(level, repo))
		}
	}
	failed, errored := problems(r)
	emit("error", append(headlines(r), failed...))
	emit("warning", slices.Concat(edits(r.Against), upstream(r), errored))
	_, err := io.WriteString(w, out.String())
	return err
}

// headlines tells why the run is not a pass. A regression goes on the edited prompt.
func headlines(r *report.Report) []annotation {
	if r.Verdict != report.Fail && r.Verdict != report.Inconclusive {
		return nil
	}
	var all []annotation
	for _, headline := range r.Headlines[:min(len(r.Headlines), listedHeadlines)] {
		a := annotation{title: string(r.Verdict), lines: []string{headline}}
		if slices.ContainsFunc(r.Regressions, func(s report.Shift) bool { return s.Summary == headline }) {
			a.title = "regression"
			if len(r.Edited) > 0 {
				a.file, a.line = r.Edited[0].File, r.Edited[0].Lines.Start
			}
			for _, change := range r.Changes {
				a.lines = append(a.lines, "changed: "+change)
			}
		}
		all = append(all, a)
	}
	return all
}

// problems puts each on its label. Every fixture's first comes before any second,
// and fixtures that ended in the same error share one.
func problems(r *report.Report) (failed, errored []annotation) {
	var later []annotation
	told := map[string]bool{}
	for i := range r.Fixtures {
		f := &r.Fixtures[i]
		for k, p := range f.Problems {
			a := annotation{
				title: f.Name, lines: []string{p.Summary},
				file: fixture.Folder + "/" + f.Name + "/" + fixture.LabelsFile, line: 1, at: p.At,
			}
			for _, fact := range p.Facts() {
				a.lines = append(a.lines, fact.Label+": "+fact.Text)
			}
			switch why := strings.Join(a.lines, "\n"); {
			case f.Status == report.Failed && k == 0:
				failed = append(failed, a)
			case f.Status == report.Failed:
				later = append(later, a)
			case f.Status == report.Errored && !told[why]:
				told[why] = true
				errored = append(errored, a)
			}
		}
	}
	return append(failed, later...), errored
}

// upstream tells the losses that fail nothing because the control has them too.
func upstream(r *report.Report) []annotation {
	var all []annotation
	for _, s := range report.Headlined(r.Upstream) {
		all = append(all, annotation{title: "a loss upstream", lines: []string{s.Summary}})
	}
	return all
}

func edits(against *report.Against) []annotation {
	if against == nil {
		return nil
	}
	var all []annotation
	if against.Unchecked != "" {
		all = append(all, annotation{title: "not checked", lines: []string{against.Warning()}})
	}
	for _, e := range against.Edits {
		all = append(all, annotation{
			title: "this change edits the suite", lines: []string{e.String()}, file: e.File, line: e.Line,
		})
	}
	return all
}

// command returns one line, whatever the texts hold.
func (a *annotation) command(level string, repo repository) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace

	var properties string
	if file, line := repo.locate(a); file != "" {
		properties = fmt.Sprintf("file=%s,line=%d,", property(file), line)
	}
	properties += "title=" + property(plain.Clip("reviewtest: "+a.title, titleLength))
	lines := make([]string, min(len(a.lines), maxLines))
	for i := range lines {
		lines[i] = plain.Clip(a.lines[i], lineLength)
	}
	return fmt.Sprintf("::%s %s::%s\n", level, properties, message.Replace(strings.Join(lines, "\n")))
}
