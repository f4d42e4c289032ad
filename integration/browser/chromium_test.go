//go:build integration

package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/reviewtest/reviewtest/integration/rig"
)

type chromium struct{ ctx context.Context }

func startChromium(t *testing.T, fault func(string)) driver {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(rig.Tool(t, "browser/chromium")), chromedp.NoInheritEnv, chromedp.Env(rig.Env(t)...),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	// A browser that hangs fails its own test, and not the whole package.
	ctx, cancel := context.WithTimeout(context.Background(), 20*patience)
	t.Cleanup(cancel)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if isFault(event) {
			text, _ := json.Marshal(event)
			fault(fmt.Sprintf("%T %s", event, text))
		}
	}))
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // stopBrowser ends one that would not close
		stopBrowser()
	})
	return &chromium{ctx}
}

func isFault(event any) bool {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		isPage := e.Type == network.ResourceTypeDocument && strings.HasPrefix(e.Request.URL, "file:")
		return !isPage && e.Request.URL != "data:,"
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *log.EventEntryAdded,
		*page.EventJavascriptDialogOpening:
		return true
	}
	return false
}

func (c *chromium) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }
func (c *chromium) reload() error             { return chromedp.Do(c.ctx, chromedp.Reload()) }
func (c *chromium) click(x, y float64) error  { return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y)) }

func (c *chromium) press(keys string) error {
	if keys != "/" {
		return chromedp.Do(c.ctx, chromedp.KeyEvent(keys))
	}
	// Unlike a keyboard, KeyEvent types a key even if the page prevented its default.
	params := input.DispatchKeyEventParams{Type: "keyDown", Key: keys, Text: keys}
	_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, params)
	return err
}

func (c *chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (c *chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c *chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}

// prefer sets the system's colour scheme.
func (c *chromium) prefer(scheme string) error {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	return err
}

func (c *chromium) blockScripts() error {
	params := emulation.SetScriptExecutionDisabledParams{Value: true}
	_, err := chromedp.Call(c.ctx, emulation.SetScriptExecutionDisabled, params)
	return err
}
