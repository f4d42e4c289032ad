//go:build integration

// Package browser_test uses the HTML report in headless Chromium, as a person would.
package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/reviewtest/reviewtest/integration/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// patience is how long a page may take to come to a state, on a busy machine.
const patience = 30 * time.Second

// A tab fails its test if the page logs anything, throws, opens a dialog, or
// asks for anything but itself.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

func newTab(t *testing.T) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(rig.Tool(t, "browser/chromium")), chromedp.NoInheritEnv, chromedp.Env(rig.Env(t)...), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	b := &tab{t: t}
	b.ctx, _ = chromedp.NewContext(ctx, chromedp.WithListener(b.note))
	t.Cleanup(func() {
		_ = chromedp.Cancel(b.ctx) // stopBrowser ends one that would not close
		stopBrowser()
		for _, fault := range b.takeFaults() {
			t.Error(fault)
		}
	})
	b.do(chromedp.EmulateViewport(1280, 900))
	return b
}

func (b *tab) note(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Type == network.ResourceTypeDocument && strings.HasPrefix(e.Request.URL, "file:") || e.Request.URL == "data:," {
			return
		}
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *log.EventEntryAdded, *page.EventJavascriptDialogOpening:
	default:
		return
	}
	text, _ := json.Marshal(event)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, fmt.Sprintf("%T %.1500s", event, text))
}

func (b *tab) takeFaults() (faults []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	faults, b.faults = b.faults, nil
	return faults
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// open loads a file afresh. Its path may end in a "#" and a route.
func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+path))
}

func eval[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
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
			b.t.Fatalf("never true: %s\nfaults: %s\nthe page says:\n%.3000s", expression, faults, eval[string](b, "document.body.innerText"))
		}
	}
}

// find is an expression for the first visible match of selector that has text.
func find(selector, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && e.textContent.includes(%s))", selector, quoted)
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
	const frames = "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))));"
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
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	eval[bool](b, "(async () => {"+frames+" return true})()")
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *tab) back() {
	b.t.Helper()
	eval[bool](b, "history.back(), true")
}

// prefer sets the system's colour scheme.
func (b *tab) prefer(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatal(err)
	}
}

// fits fails if the page is wider than a window of the given width.
func (b *tab) fits(width int) {
	b.t.Helper()
	if got := eval[int](b, "document.documentElement.scrollWidth"); got > width {
		b.t.Errorf("%s is %d pixels wide, in a window of %d", eval[string](b, "location.hash"), got, width)
	}
}
