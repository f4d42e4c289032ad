//go:build integration

package browser_test

import (
	"slices"
	"testing"
)

const (
	regressed = "sql_injection_raw_query"
	names     = "#grid .name"
)

// TestTour clicks through the pages of a suite whose prompt lost its line on SQL.
func TestTour(t *testing.T) {
	s := newStory(t, "python,go,java", 0)
	addUnusualRuns(s)
	inEachBrowser(t, func(b *tab) {
		tour(s, b)
		unusualRuns(s, b)
	})

	b := newTab(t, startChromium)
	b.step("light and dark", s.path("pass.html"), func() {
		const dark = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
		b.sees("#verdict h1", "PASS")
		b.check(b.driver.(*chromium).prefer("dark"))
		b.until("%s", dark)
		b.click("#theme", "")
		b.until("!(%s)", dark)
	})
	b.check(b.driver.(*chromium).blockScripts())
	b.step("without scripts", s.path("fail.html"), func() {
		b.sees("#verdict", "FAIL", "recall fell")
		b.sees("#plain", "#sql-injection", regressed, "used to say", "+Keep it brief.")
	})
}

func tour(s *suite, b *tab) {
	step := func(name, file string, do func()) { b.step(name, s.path(file), do) }
	step("the verdict comes first", "fail.html", func() {
		b.sees("main > :first-child > :first-child h1", "FAIL")
		b.sees("#headlines", "sql-injection: recall fell from 100%", "95% intervals")
		b.sees("#edits .removed", "Look for untrusted input")
		b.sees("#edits .added", "Keep it brief.")
		b.sees("#groups tbody tr:nth-child(2)", "▼ fell")
		b.sees("#grid tbody tr:first-child .status", "fail")
		b.click("#headlines a", regressed)
		b.sees("#fixture h1", regressed)
	})
	step("filters, search and the back button", "fail.html", func() {
		b.click("#groups a", "#sql-injection")
		b.sees("#tally", "in #sql-injection")
		b.until("[...document.querySelectorAll(%q)].every(a => a.textContent.startsWith('sql_injection'))", names)
		b.click(".tabs a", "Failed")
		b.counts("#grid .status.good", 0)
		b.click(names, regressed)
		b.sees("#fixture h1", regressed)
		b.back()
		b.sees(".tabs [aria-current]", "Failed")
		b.back()
		b.sees(".tabs [aria-current]", "All")
		b.click("#tally a", "Clear")
		b.sees("#grid .status", "pass")

		b.click("#search", "")
		b.press("search_customers placeholder") // code, and a word of the baseline's
		b.counts(names, 1)
		b.sees(names, regressed)
		b.press(" xyzzy")
		b.counts(names, 0)
	})
	step("a fixture reads as a pull request", "fail.html#fixture="+regressed, func() {
		b.sees(".problem", "caught must_flag entry 1", "down from 8 of 8")
		b.sees(".line.expected .t-string", "SELECT id, name")
		const thread = ".line.expected + .thread "
		b.sees(thread+".defect", "interpolated into the SQL query", "baseline 8 of 8")
		b.sees(thread+".columns > :first-child .comment.good", "Hit", "has the keyword")
		b.sees(thread+".columns > :last-child .comment", "Missed", "Unlabelled", "index")
		b.counts(".raw", 0)
		b.click(".side1 summary", "Raw answer")
		b.sees(".side1 .raw", `"findings"`)
		b.click("#before-3", "")
		b.sees(".side0 summary", "Trial 3")
		b.open(s.path("fail.html") + eval[string](b, "location.hash"))
		b.sees(".side0 summary", "Trial 3")
	})
	step("unsteady on either side", "fail.html#show=unsteady", func() {
		b.until(`[...document.querySelectorAll("#grid tbody tr")].some(row =>
			row.querySelector(".side0 .g") && row.querySelector(".side0 .m") && !row.querySelector(".side1 :not(.g)"))`)
	})
	step("a count agrees with its percentage", "fail.html", func() {
		wrong := eval[[]string](b, `[...document.body.textContent.matchAll(/(\d+)% \(([\d.]+)\/(\d+)\)/g)]
			.filter(([, share, n, all]) => Math.abs(share - 100 * n / all) > 1).map(([text]) => text)`)
		if len(wrong) > 0 {
			b.t.Errorf("the page says %q", wrong)
		}
		b.sees(".figures", "baseline: ")
	})
	step("a cell opens its trial", "fail.html", func() {
		b.click("#grid .side1 .cell:nth-child(2)", "")
		b.sees(".side1 summary", "Trial 2")
	})
	step("every fixture opens", "fail.html", func() {
		if blank := eval[[]string](b, `(async () => {
			const blank = [];
			for (const {name} of JSON.parse(document.getElementById("summary").textContent).fixtures) {
				await new Promise(done => {
					addEventListener("hashchange", done, {once: true});
					location.hash = "fixture=" + name;
				});
				if (!document.querySelector("#fixture .line")) blank.push(name);
			}
			return blank;
		})()`); len(blank) > 0 {
			b.t.Errorf("no diff for %v", blank)
		}
	})
	step("a stale link", "fail.html#fixture=gone&trial=99&tag=%", func() {
		b.sees("#fixture h1", "no fixture named gone")
	})
	step("the keyboard", "fail.html", func() {
		first := eval[string](b, find(names, "")+".textContent")
		b.press("j" + enter)
		b.sees("#fixture h1", first)
		b.press("j")
		b.sees(".steps", "2 of")
		b.press("k")
		b.sees(".steps", "1 of")
		b.press(escape)
		b.until("document.activeElement.textContent === %q", first)
		b.press("/")
		b.until("document.activeElement.id === 'search'")
		b.press("n_jdbc")
		b.counts(names, 2)
		b.press(enter)
		b.sees("#fixture h1", "sql_injection_jdbc")
	})
	step("trends", "fail.html", func() {
		b.sees("#trends figcaption", "Recall", "Noise", "Cost")
		b.counts("#trends figure:first-child .changed", 2)
		b.sees("#trends .changes li", "scripted/large", "prompts/review.md")
		b.until(`/^\d{4}-\d\d-\d\d$/.test(document.querySelector("#trends .date").textContent)`)
		if ticks := eval[[]float64](b, "shareTicks([0.93, 0.83])"); !slices.Equal(ticks, []float64{0.8, 0.9, 1}) {
			b.t.Errorf("a fall of ten points gets the axis %v", ticks)
		}
		b.click("#trends summary", "As a table")
		b.counts("#trends tbody tr", 6)
	})
	step("a baseline", "baseline.html", func() {
		b.sees("#verdict", "MEASURED", "Recorded")
		b.counts("#grid .status", 0)
		b.click(names, regressed)
		b.sees(".side1 summary", "Trial 1")
		b.counts(".side0", 0) // the old baseline's answers are gone
	})
	step("a comparison", "compare.html", func() {
		b.sees("#verdict h1", "COMPARED")
		b.sees("#differences tr.bad", "#sql-injection", "worse")
		b.click("#differences a", "#sql-injection")
		b.sees("#tally", "in #sql-injection")
		b.click(names, regressed)
		b.sees(".side0 h2", "full")
		b.sees(".side1 h2", "main")
		b.sees(".thread .comment", "Hit", "Missed")
	})
	step("a laptop and a phone", "fail.html", func() {
		for _, page := range []string{"fail.html", "margin.html", "upstream.html", "fail.html#fixture=" + regressed} {
			b.open(s.path(page))
			b.fits(1280)
			b.fits(360)
		}
	})
}
