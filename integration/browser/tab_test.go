//go:build integration

// Package browser_test uses the HTML report in headless Chromium and Firefox, as a
// person would.
package browser_test

import (
	"encoding/json"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// patience is how long a page may take to come to a state, on a busy machine.
const patience = 30 * time.Second

// The keys that are no letters.
const (
	enter  = "\r"
	escape = "\x1b"
)

// A driver works one tab of a browser.
type driver interface {
	navigate(url string) error
	reload() error
	// evaluate awaits an expression whose value is a string.
	evaluate(expression string) (string, error)
	click(x, y float64) error
	press(keys string) error
	resize(width, height int) error
	// screenshot returns a PNG.
	screenshot() ([]byte, error)
}

// A tab fails its test if the page logs anything, throws, opens a dialog, or
// asks for anything but itself.
type tab struct {
	t      *testing.T
	driver driver

	mu     sync.Mutex
	faults []string
}

// A browser starts a driver, which tells fault what a page must not do.
type browser func(t *testing.T, fault func(string)) driver

func newTab(t *testing.T, start browser) *tab {
	t.Helper()
	b := &tab{t: t}
	t.Cleanup(func() {
		for _, fault := range b.takeFaults() {
			t.Error(fault)
		}
	})
	b.driver = start(t, func(fault string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.faults = append(b.faults, fmt.Sprintf("%.1500s", fault))
	})
	b.resize(1280, 900)
	return b
}

// inEachBrowser runs a subtest in each.
func inEachBrowser(t *testing.T, test func(b *tab)) {
	t.Run("chromium", func(t *testing.T) { test(newTab(t, startChromium)) })
	t.Run("firefox", func(t *testing.T) { test(newTab(t, startFirefox)) })
}

// step runs a subtest on a page that is opened afresh.
func (b *tab) step(name, path string, do func()) {
	parent := b.t
	parent.Run(name, func(t *testing.T) {
		b.t = t
		defer func() { b.t = parent }()
		b.resize(1280, 900)
		b.open(path)
		do()
		b.keep()
	})
}

func (b *tab) takeFaults() (faults []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	faults, b.faults = b.faults, nil
	return faults
}

func (b *tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// open loads a file afresh. Its path may end in a "#" and a route.
func (b *tab) open(path string) {
	b.t.Helper()
	b.check(b.driver.navigate("about:blank"))
	b.check(b.driver.navigate("file://" + path))
}

func (b *tab) resize(width, height int) {
	b.t.Helper()
	b.check(b.driver.resize(width, height))
}

func eval[T any](b *tab, expression string) (value T) {
	b.t.Helper()
	text, err := b.driver.evaluate("(async () => JSON.stringify(await (" + expression + ")))()")
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// until waits for an expression to be true.
func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	for start := time.Now(); !eval[bool](b, "!!("+expression+")"); time.Sleep(20 * time.Millisecond) {
		if faults := b.takeFaults(); len(faults) > 0 || time.Since(start) > patience {
			b.t.Fatalf("never true: %s\nfaults: %s\nthe page says:\n%.3000s", expression, faults,
				eval[string](b, "document.body.innerText"))
		}
	}
}

// find is an expression for the first visible match of selector that has text.
func find(selector, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf("[...document.querySelectorAll(%q)]"+
		".find(e => e.checkVisibility() && e.textContent.includes(%s))",
		selector, quoted)
}

// sees waits for each text to show in a match of selector.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until("%s", find(selector, text))
	}
}

// counts waits for selector to have n visible matches.
func (b *tab) counts(selector string, n int) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length === %d", selector, n)
}

// click uses the mouse on the first visible match of selector that has text.
func (b *tab) click(selector, text string) {
	b.t.Helper()
	b.sees(selector, text)
	// An earlier step may still redraw the page, so the match has to stay in place
	// for two frames before it is clicked.
	const frames = "await new Promise(done => " +
		"requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))));"
	at := eval[[2]float64](b, `(async () => {
		for (let tries = 0, last = ""; tries < 300; tries++) {
			const e = `+find(selector, text)+`;
			e?.scrollIntoView({block: "center"});
			`+frames+`
			const box = e?.getClientRects()[0];
			const at = box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
			if (box && String(at) === last) return at;
			last = String(at);
		}
		throw new Error("the match never came to rest");
	})()`)
	b.check(b.driver.click(at[0], at[1]))
	eval[bool](b, "(async () => {"+frames+" return true})()")
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.check(b.driver.press(keys))
}

func (b *tab) back() {
	b.t.Helper()
	eval[bool](b, "history.back(), true")
}

// fits fails if the page is wider than a window of the given width, or if a heading is
// cut or runs out of its box.
func (b *tab) fits(width int) {
	b.t.Helper()
	b.resize(width, 740)
	address := eval[string](b, "location.href")
	if got := eval[int](b, "document.documentElement.scrollWidth"); got > width {
		b.t.Errorf("%s is %d pixels wide, in a window of %d", address, got, width)
	}
	clipped := eval[[]string](b, `[...document.querySelectorAll("h1, h2, th, dt, .who")]
		.filter(e => e.checkVisibility() && e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)`)
	if len(clipped) > 0 {
		b.t.Errorf("%s clips %q, in a window of %d", address, clipped, width)
	}
}
