//go:build integration

package browser_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/reviewtest/reviewtest/integration/rig"
)

// preferences turn Firefox's background networking off. The tests' network has only
// loopback in any case.
const preferences = `
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.malware.enabled", false);
user_pref("browser.safebrowsing.phishing.enabled", false);
user_pref("browser.search.update", false);
user_pref("browser.startup.page", 0);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.getAddons.cache.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("toolkit.telemetry.enabled", false);
`

const origin = "http://127.0.0.1"

type object = map[string]any

// firefox speaks the few commands of WebDriver BiDi that the tests need. Debian has no
// geckodriver, and Firefox itself serves this protocol.
type firefox struct {
	socket *websocket.Conn
	fault  func(string)
	// tab is the ID of the browsing context, and sent that of the last command.
	tab  string
	sent int
}

func startFirefox(t *testing.T, fault func(string)) driver {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	profile := t.TempDir()
	check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o666))
	cmd := exec.Command(rig.Tool(t, "browser/firefox"), "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.Env, cmd.SysProcAttr = rig.Env(t), &syscall.SysProcAttr{Setpgid: true}
	check(cmd.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // with its content processes
		_ = cmd.Wait()
	})

	port, err := listeningPort(profile)
	check(err)
	f := &firefox{fault: fault}
	f.socket, err = websocket.Dial(fmt.Sprintf("ws://127.0.0.1:%d/session", port), "", origin)
	check(err)
	t.Cleanup(func() { f.socket.Close() })
	check(f.call("session.new", object{"capabilities": object{}}, nil))
	var created struct{ Context string }
	check(f.call("browsingContext.create", object{"type": "tab"}, &created))
	f.tab = created.Context
	events := []string{"log.entryAdded", "browsingContext.userPromptOpened", "network.beforeRequestSent"}
	check(f.call("session.subscribe", object{"events": events, "contexts": []string{f.tab}}, nil))
	return f
}

// listeningPort waits for Firefox to write its port into the profile.
func listeningPort(profile string) (int, error) {
	for start := time.Now(); time.Since(start) < 4*patience; time.Sleep(50 * time.Millisecond) {
		var server struct {
			Port int `json:"ws_port"`
		}
		data, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		if err == nil && json.Unmarshal(data, &server) == nil {
			return server.Port, nil
		}
	}
	return 0, errors.New("Firefox did not start to listen")
}

// call sends a command and decodes its result, which may be nil. The events that come
// before the result are faults, but for the loading of the page itself.
func (f *firefox) call(method string, params object, result any) error {
	f.sent++
	err := errors.Join(f.socket.SetDeadline(time.Now().Add(4*patience)),
		websocket.JSON.Send(f.socket, object{"id": f.sent, "method": method, "params": params}))
	for err == nil {
		var reply struct {
			Type, Method, Message string
			Params, Result        json.RawMessage
		}
		err = websocket.JSON.Receive(f.socket, &reply)
		switch {
		case reply.Type == "error":
			err = errors.New(reply.Message)
		case reply.Type == "success" && result == nil:
			return nil
		case reply.Type == "success":
			return json.Unmarshal(reply.Result, result)
		case reply.Type == "event" && !loadsThePage(reply.Params):
			f.fault(reply.Method + " " + string(reply.Params))
		}
	}
	return fmt.Errorf("%s: %w", method, err)
}

func loadsThePage(event json.RawMessage) bool {
	var e struct{ Request struct{ URL string } }
	_ = json.Unmarshal(event, &e) // any other event has no URL
	// Firefox loads a font of its own from a data: address.
	return strings.HasPrefix(e.Request.URL, "file:") || strings.HasPrefix(e.Request.URL, "data:")
}

func (f *firefox) navigate(url string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefox) reload() error {
	return f.call("browsingContext.reload", object{"context": f.tab, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	params := object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": true}
	err := f.call("script.evaluate", params, &outcome)
	if outcome.ExceptionDetails != nil {
		err = errors.New(outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value, err
}

func (f *firefox) perform(device string, actions ...object) error {
	source := object{"type": device, "id": device, "actions": actions}
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{source}}, nil)
}

func (f *firefox) click(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(enter, "\ue006", escape, "\ue00c").Replace(keys) {
		for _, motion := range []string{"keyDown", "keyUp"} {
			actions = append(actions, object{"type": motion, "value": string(key)})
		}
	}
	return f.perform("key", actions...)
}

func (f *firefox) resize(width, height int) error {
	viewport := object{"width": width, "height": height}
	return f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": viewport}, nil)
}

func (f *firefox) screenshot() ([]byte, error) {
	var shot struct{ Data []byte }
	err := f.call("browsingContext.captureScreenshot", object{"context": f.tab}, &shot)
	return shot.Data, err
}
