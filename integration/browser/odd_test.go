//go:build integration

package browser_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

const recorded = "reviewer: {recorded: answers}\n"

// add writes a fixture, with a diff unless patch is "", and its recorded answers.
func (s *suite) add(name, patch, labels string, answers ...string) {
	s.write("fixtures/"+name+"/expected.yaml", labels)
	if patch != "" {
		s.write("fixtures/"+name+"/diff.patch", patch)
	}
	for i, answer := range answers {
		s.write(fmt.Sprintf("answers/%s/%d.json", name, i+1), answer)
	}
}

// creation returns a patch that creates a file.
func creation(path string, lines ...string) string {
	return fmt.Sprintf("--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n+%s\n", path, len(lines), strings.Join(lines, "\n+"))
}

func answer(findings ...review.Finding) string { return format.Write(findings) }

func TestTextStaysText(t *testing.T) {
	const (
		markup = `"'><img src=x onerror=window.ran=1><svg onload=window.ran=1>`
		attack = `</script></title></style><script>window.ran=1</script><!--<script>` + markup +
			`[a](javascript:window.ran=1) %s`
		name = markup + " #&q=%zz"
		file = markup + ".js"
	)
	quoted, _ := json.Marshal(attack)
	labels := strings.ReplaceAll(`title: @
body: @
tags: [@, __proto__]
must_flag: [{id: @, category: @, description: @, keywords: [absent]}]
must_not_flag: [{keywords: [@]}]
`, "@", string(quoted))
	s := newSuite(t)
	s.write("reviewtest.yaml", recorded)
	s.add(name, creation(file, attack, "reversed \u202e text \x1b[2J"), labels,
		answer(
			review.Finding{File: file, LineStart: 1,
				Message: attack + "\n```html\n" + attack + "\n```\n**" + attack + "** `" + attack + "`"},
			review.Finding{File: attack, Category: attack, Message: "elsewhere"}),
		`{"findings": [{"message": `+attack)
	s.add("constructor", "", "must_flag: [{keywords: [x]}]\n", answer())
	s.run(1, "run", "--trials", "2", "--html", "page.html")

	b := newTab(t, startChromium)
	inert := func() {
		t.Helper()
		b.until("window.ran === undefined")
		b.counts("img, main svg, a[href]:not([href^='#']), [onerror], [onload]", 0)
		b.until("document.querySelectorAll('script:not([type]), style').length === 2")
	}
	b.open(s.path("page.html"))
	b.sees("#headlines", markup)
	b.click("#groups a", "#"+attack)
	b.sees("#tally", attack)
	inert()
	b.click(names, name)
	b.sees("#fixture h1", name)
	b.click("#trial-1", "")
	for _, selector := range []string{".request", ".chip", ".defect", ".line", ".comment .prose", ".comment pre",
		".comment code", ".comment header"} {
		b.sees(selector, attack)
	}
	b.sees(".file > summary", file)
	b.sees(".line", "reversed ‹U+202E› text")
	inert()
	b.click("#trial-2", "")
	b.sees(".trials .notice", "Invalid answer")
	b.click(".answer summary", "")
	b.sees(".raw", attack)
	inert()
	for _, key := range []string{"fixture", "q", "category"} {
		b.open(s.path("page.html") + "#" + key + "=" + url.QueryEscape(attack))
		inert()
	}

	// Were text ever to become markup, the policy would still stop it.
	if faults := b.takeFaults(); len(faults) > 0 {
		t.Fatal(faults)
	}
	if eval[bool](b, "(() => { try { document.body.innerHTML = '<b>'; return true } catch { return false } })()") {
		t.Error("the page lets a script write markup")
	}
	eval[bool](b, `new Promise(done => {
		addEventListener("securitypolicyviolation", e => e.effectiveDirective === "img-src" && done(true));
		new Image().src = "absent.png";
	})`)
	b.open(s.path("page.html"))
	b.takeFaults() // the two refusals
}

func TestOddFixtures(t *testing.T) {
	s := newSuite(t)
	s.write("reviewtest.yaml", recorded)
	const leak = "must_flag: [{file: a.py, lines: %d, keywords: [leak]}]\n"
	hit := func(line int) review.Finding {
		return review.Finding{File: "./a.py", LineStart: line, Message: "A leak."}
	}
	s.add("no/diff", "", fmt.Sprintf(leak, 2), answer(hit(2)))
	s.add("crlf", creation("a.py", "one\r", "two\r"), fmt.Sprintf(leak, 2), answer(hit(2)))
	s.add("placeless", creation("a.py", "one", "two"), "must_flag: [{keywords: [leak]}]\n", answer(hit(1),
		review.Finding{Message: "No place."},
		review.Finding{File: "other.py", LineStart: 1, Message: "Another file."},
		review.Finding{File: "a.py", LineStart: 90, Message: "Past the diff."}))
	lines := make([]string, 50_000)
	for i := range lines {
		lines[i] = fmt.Sprintf("line_%d = open()", i+1)
	}
	lines[0] = strings.Repeat("wide", 10_000)
	s.add("huge", creation("a.py", lines...), fmt.Sprintf(leak, 40_000),
		answer(hit(40_000), review.Finding{Message: strings.Repeat("long ", 200_000)}))
	s.add("unanswered", creation("a.py", "one"), fmt.Sprintf(leak, 1))
	s.run(3, "run", "--html", "page.html")

	b := newTab(t, startChromium)
	visit := func(name string) { b.open(s.path("page.html") + "#fixture=" + name) }
	b.open(s.path("page.html"))
	b.sees("#verdict", "INCONCLUSIVE", "no answer for 1 of 5 fixtures")
	b.counts("#trends, #grid .side0", 0)

	visit("no/diff")
	b.sees("#fixture", "has no diff")
	b.sees(".thread .comment.good", "A leak.")

	visit("crlf")
	b.until("document.querySelector('.line.expected code').textContent === 'two'")
	b.sees(".line.expected + .thread", "A leak.")

	visit("placeless")
	b.sees("section.file .thread", "No place.", "Another file.", "By the comment at a.py:1")
	b.sees(".file > summary + .thread", "Past the diff.")
	b.sees(".line + .thread", "A leak.")

	visit("huge")
	b.sees(".notice", "too large to show whole")
	b.sees(".line.expected", "line_40000 =")
	b.sees(".line.expected + .thread", "A leak.")
	b.sees(".comment", "more bytes left out")
	b.fits(360)

	visit("unanswered")
	b.sees(".problem", "no answer")
	b.sees(".defect", "entry 1")

	s.run(0, "run", "crlf", "--shard", "1/2", "--html", "1.html")
	s.run(0, "run", "crlf", "--shard", "2/2", "--html", "2.html") // one of the two is empty
	for _, shard := range []string{"1", "2"} {
		b.open(s.path(shard + ".html"))
		b.sees("#headlines", "shard "+shard+"/2")
		b.sees("#grid", "Fixtures")
	}
}

func TestTheReaderKeepsTheirPlace(t *testing.T) {
	s := newSuite(t)
	s.write("reviewtest.yaml", recorded)
	for i := range 200 {
		s.add(fmt.Sprintf("f%03d", i), creation("a.py", strings.Fields(strings.Repeat("x ", 80))...),
			"must_flag: [{keywords: [leak]}]\n", answer(review.Finding{Message: fmt.Sprintf("leak of handle_%d.", i)}))
	}
	s.run(0, "run", "--html", "page.html")
	page := s.path("page.html")
	const gridTop = "document.querySelector('#grid .scroller').scrollTop"
	inEachBrowser(t, func(b *tab) {
		b.step("a long list comes in pages", page, func() {
			b.counts(names, 40)
			eval[bool](b, "document.querySelector('#grid .more').scrollIntoView(), true")
			b.counts(names, 80)
		})
		b.step("Esc after j", page+"#fixture=f150", func() {
			b.press("jj" + escape)
			b.until("document.activeElement.textContent === 'f152'")
			b.until(`(box => document.elementFromPoint(box.x + 5, box.y + 5))(
				document.activeElement.getBoundingClientRect()) === document.activeElement`)
		})
		b.step("/ in a fixture", page+"#fixture=f150&q=handle_15", func() {
			b.press("/")
			b.until("document.activeElement.id === 'search' && document.activeElement.value === 'handle_15'")
			b.press(escape)
			b.until("document.activeElement.id !== 'search'")
			b.counts(names, 11)
		})
		b.step("Back and reload", page, func() {
			eval[int](b, gridTop+" = 300")
			b.click("#search", "")
			b.press("handle_199." + enter)
			b.sees("#fixture h1", "f199")
			b.click("#theme", "")
			eval[bool](b, "scrollTo(0, 500), true")
			b.check(b.driver.reload())
			b.until("scrollY === 500 && document.documentElement.dataset.theme === 'dark'")
			b.back()
			b.until("document.getElementById('search').value === 'handle_199.'")
			b.counts(names, 1)
			b.back()
			b.until("document.getElementById('search').value === '' && %s === 300", gridTop)
		})
	})
}
