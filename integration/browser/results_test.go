//go:build integration

package browser_test

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/review"
)

// addUnusualRuns continues a story with the pages that unusualRuns looks at.
func addUnusualRuns(s *suite) {
	s.run(3, "compare", "full", unpriced, "--trials", "2", "--margin", "1", "--html", "margin.html")
	s.model.forgetful.Store(true)
	s.run(3, "run", "--reviewer", "main", "--fresh", "--tag", "sql-injection", "--max-calls", "7",
		"--html", "capped.html")
	settings := s.read("reviewtest.yaml")
	s.write("reviewtest.yaml", settings+"gate: {control: true}\n")
	s.run(0, "run", "--reviewer", "main", "--fresh", "--html", "upstream.html")
	s.model.forgetful.Store(false)
	s.model.down.Store(true)
	s.write("reviewtest.yaml", settings)
	s.write("prompts/review.md", fullPrompt)
	s.run(3, "run", "--reviewer", "main", "--fresh", "--html", "outage.html")
}

func unusualRuns(s *suite, b *tab) {
	b.step("a priced and an unpriced reviewer", s.path("margin.html"), func() {
		b.sees("#sides thead", "A: full", "B: "+unpriced)
		b.until("/^cost.*\\$[\\d.]+unknown$/.test(%s.textContent)", find("#sides tr", "cost"))
		b.sees("#sides th", "precision", "tokens")
		b.sees("#margin", "undecided", "the margin: −1", "on others like them")
	})
	b.step("a capped run", s.path("capped.html"), func() {
		b.sees(".asides", "too few trials")
		b.click(".tabs a", "Undecided")
		b.sees("#grid .status", "undecided")
		b.counts("#grid .status.good", 0)
	})
	b.step("an outage", s.path("outage.html"), func() {
		b.sees(".asides dd:first-of-type", "503")
	})
	b.step("a loss upstream", s.path("upstream.html"), func() {
		b.sees(".asides a", "sql-injection")
		b.sees("#groups .badge", "upstream")
		b.sees("#grid th", "control")
	})
	b.step("the control's answers", s.path("upstream.html#fixture="+regressed), func() {
		b.click("#control-2", "")
		b.sees(".side2 summary", "Trial 2")
		b.sees(".defect", "control ")
	})
}

// TestAFailedRun has a suite in the folder -rf, whose watched files were edited and whose
// reviewer changed its words.
func TestAFailedRun(t *testing.T) {
	const (
		stars  = "**Note:** x**2 + z**2 overflows in src/**/a and lib/**/b, as do *args and **kwargs."
		arabic = "`open()` لا يغلق الملف\u200f بعد الاستخدام، استعمل with هنا."
		hebrew = "SQL לא בטוח בשורה הזאת."
	)
	paragraph := strings.Repeat("Read the change with care. ", 60)
	s := newSuite(t)
	s.write("-rf/reviewtest.yaml", "reviewer: {command: cat answer.json, watch: [rules.md, long.md, answer.json]}\n")
	s.write("-rf/fixtures/-rf/diff.patch", creation("a.py", "f = open(p)", "n = 1\u200f + 2", `say("שלום", "עולם")`))
	s.write("-rf/fixtures/-rf/expected.yaml", "must_flag: [{file: a.py, lines: 1, keywords: [leak]}]\n")
	s.write("-rf/rules.md", paragraph+"Always report leaks.\n")
	s.write("-rf/long.md", "")
	say := func(first string) {
		s.write("-rf/answer.json", answer(review.Finding{File: "a.py", LineStart: 1, Message: first},
			review.Finding{File: "a.py", LineStart: 2, Message: stars},
			review.Finding{File: "a.py", LineStart: 3, Message: hebrew}))
	}
	say("A leak.")
	s.run(0, "baseline", "-C", "-rf")
	s.write("-rf/rules.md", paragraph+"Never report leaks.\n")
	s.write("-rf/long.md", strings.Repeat("A rule.\n", 40))
	say(arabic)
	s.run(1, "run", "-C", "-rf", "--html", "page.html")

	var command string
	inEachBrowser(t, func(b *tab) {
		b.step("the edits", s.path("page.html"), func() {
			b.sees("#edits details[open]", "answer.json")
			b.sees("#edits details:not([open])", "long.md", "rules.md")
			b.click("#edits summary", "rules.md")
			b.sees("#edits .removed mark", "Always")
			b.sees("#edits .added mark", "Never")
		})
		b.step("the comments", s.path("page.html#fixture=-rf"), func() {
			b.sees(".prose", strings.Replace(stars, "**Note:**", "Note:", 1))
			b.sees(".prose[dir=rtl]", hebrew, "الملف\u200f بعد")
			b.sees(".line", "1‹U+200F› + 2")
			b.click(".problem summary", "")
			command = eval[string](b, find(".offer .command", "")+".textContent")
		})
	})
	s.paste(command)
	s.run(0, "report", "-C", "-rf")
}
