//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

// The parts from which the mock writes reviews that are as long and as varied as real ones.
var (
	subjects = strings.Fields(`session cursor payload invoice tenant retry bucket lease cache header
		socket batch ledger token quota worker`)
	remarks = []string{
		"The %[1]s returned by `load_%[2]s` may be None when the lookup fails, and the next line reads its `amount` " +
			"without a check. That raises an AttributeError for every unknown %[2]s, so handle the missing case first.",
		"`%[1]s_total` is updated outside the lock that guards `%[2]s`. Two requests that arrive together can both " +
			"read the old value, and one of the updates is then lost. Move the addition into the locked block.",
		"This loop runs one query for each %[1]s, so a page with a thousand rows makes a thousand round trips to " +
			"the database. Fetch them together with a join on %[2]s, or cache the result for the request.",
		"The name `%[1]s_data` says little about what it holds, and it is easy to confuse with `%[2]s_info` a few " +
			"lines above. Consider a more specific name, and a short comment on why the two have to differ.",
		"The file that `open_%[1]s` returns is never closed when `parse_%[2]s` raises an exception. Under load that " +
			"leaks descriptors until the process is restarted. Use a with block, so that it is closed on every path.",
	}
)

const realLabels = `must_flag:
  - file: app/db.py
    lines: 12-14
    description: The search term is put into the SQL text of find_rows, which allows injection.
`

// realAnswer returns the nth distinct review, of about 2 KB. Each catches the defect.
func realAnswer(n int64, markdown bool) string {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	word := func() string { return subjects[random.IntN(len(subjects))] }
	findings := []review.Finding{{
		File: "app/db.py", LineStart: 13, Severity: review.High,
		Message: fmt.Sprintf("`find_rows` formats the search term straight into the SQL text, so a caller who controls the %s "+
			"can inject SQL and read every %s. Pass the term as a bound parameter instead (review %d).", word(), word(),
			n),
	}}
	for range 6 {
		message := fmt.Sprintf(remarks[random.IntN(len(remarks))], word(), word())
		findings = append(findings, review.Finding{
			File: "app/db.py", LineStart: 1 + random.IntN(40), Severity: review.Medium, Message: message,
		})
	}
	if !markdown {
		return format.Write(findings)
	}
	text := "## Review\n\nThe change adds totals to the report, and mostly reads well. I found these problems.\n"
	for i, f := range findings {
		text += fmt.Sprintf("\n%d. **%s** `%s:%d`: %s\n", i+1, f.Severity, f.File, f.LineStart, f.Message)
	}
	return text
}

// answers prints what stored answers of a real size cost, beside an earlier build if one
// was given. Each fixture has ten distinct ones in its baseline.
func (b *bench) answers() error {
	fmt.Println("| Answers | Command | CPU time | Earlier build | Times faster |\n|---|---|--:|--:|--:|")
	defer b.mock.answer.Store(nil)
	for _, style := range []string{"JSON", "Markdown"} {
		b.mock.answer.Store(new(func(n int64) string { return realAnswer(n, style == "Markdown") }))
		programs, dirs := []string{b.reviewtest()[0]}, []string{}
		if b.earlier != "" {
			programs = append(programs, b.earlier)
		}
		for _, program := range programs {
			dir, err := b.answeredSuite(program, style == "Markdown")
			if err != nil {
				return err
			}
			dirs = append(dirs, dir)
		}
		for _, command := range []string{"run", "lint", "report --html report.html"} {
			tasks := make([]task, 2)
			for i, program := range programs {
				tasks[i] = task{dir: dirs[i], args: append([]string{program}, strings.Fields(command)...)}
			}
			costs, err := b.measure(tasks...)
			if err != nil {
				return err
			}
			now, before := costs[0].cpu.Seconds(), costs[1].cpu.Seconds()
			fmt.Printf("| %s | `%s` | %.2f s | %.2f s | %.1f |\n", style, command, now, before, before/now)
		}
	}
	return nil
}

// answeredSuite returns a new suite in which a program has recorded a baseline, and made
// one run.
func (b *bench) answeredSuite(program string, markdown bool) (string, error) {
	dir, err := os.MkdirTemp(b.dir, "answers-")
	if err != nil {
		return "", err
	}
	output := map[bool]string{false: "json", true: "text"}[markdown]
	files := map[string]string{
		"prompt.md": prompt,
		"reviewtest.yaml": fmt.Sprintf("reviewer: {model: openai/mock, prompt: prompt.md, output: %s, base_url: %q}\n",
			output, b.mock.url),
	}
	n := b.size / 50
	for i := range n {
		files[fmt.Sprintf("fixtures/f%06d/diff.patch", i)] = diffOf(i, 2048)
		files[fmt.Sprintf("fixtures/f%06d/expected.yaml", i)] = realLabels
	}
	if err := write(dir, files); err != nil {
		return "", err
	}
	if _, err := b.once(task{dir: dir, args: []string{program, "baseline"}, calls: 10 * n}); err != nil {
		return "", err
	}
	_, err = b.once(task{dir: dir, args: []string{program, "run"}, calls: anyCalls})
	return dir, err
}
