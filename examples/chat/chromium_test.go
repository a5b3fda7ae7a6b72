package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodeishtest"
	"github.com/uvgo-dev/uvgo/nodeish/websocket"
)

// startChromium returns the WebSocket URL of a new browser's DevTools protocol.
func startChromium(t *testing.T) string {
	if !uvtest.Full() || len(uvtest.SelfArgs()) > 1 {
		t.Skip("it needs ./build.sh test --full, with no emulator")
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", "--user-data-dir=" + t.TempDir(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	cmd := exec.Command("chromium", args...)
	log := uvtest.Must(cmd.StderrPipe())
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_, _ = io.Copy(io.Discard, log) // until its children have ended too
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would block it
			return url
		}
	}
	t.Fatal("Chromium ended")
	return ""
}

// A tab is driven through the DevTools protocol. Without a session it is the browser itself.
type tab struct {
	t       *testing.T
	conn    *websocket.Conn
	session string
}

type params = map[string]any

// A result has the fields of all the answers that the test reads.
type result struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

func (b tab) call(method string, p params) result {
	b.t.Helper()
	request := params{"id": 1, "method": method, "params": p}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	require.NoError(b.t, b.conn.Send(websocket.Message{Data: uvtest.Must(json.Marshal(request))}))
	for {
		var answer struct {
			ID     int // zero for an event
			Error  json.RawMessage
			Result result
		}
		require.NoError(b.t, json.Unmarshal(uvtest.Must(b.conn.Receive().Await()).Data, &answer))
		if answer.ID != 0 {
			require.Empty(b.t, string(answer.Error)+string(answer.Result.ExceptionDetails), method)
			return answer.Result
		}
	}
}

func (b tab) open(url string) tab {
	target := b.call("Target.createTarget", params{"url": "about:blank"}).TargetID
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).SessionID
	b.call("Page.navigate", params{"url": url})
	return b
}

// evaluate returns the value of a JavaScript expression, as JSON.
func (b tab) evaluate(expression string) string {
	b.t.Helper()
	return string(b.call("Runtime.evaluate", params{"expression": expression, "awaitPromise": true, "returnByValue": true}).Result.Value)
}

// shows waits until an element that matches selector has exactly that text.
func (b tab) shows(selector, text string) {
	b.t.Helper()
	b.evaluate(fmt.Sprintf(`new Promise((resolve, reject) => {
		const check = () => [...document.querySelectorAll(%q)].some((e) => e.textContent === %q) && resolve();
		new MutationObserver(check).observe(document, { subtree: true, childList: true });
		setTimeout(() => reject(new Error(document.body.innerText)), 30000);
		check();
	})`, selector, text))
}

// enter types text and presses Enter.
func (b tab) enter(text string) {
	b.call("Page.bringToFront", params{})
	b.evaluate(`document.getElementById('line').focus()`)
	b.call("Input.insertText", params{"text": text})
	b.call("Input.dispatchKeyEvent", params{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13})
}

// photograph saves a screenshot, which go test -artifacts keeps.
func (b tab) photograph(name string) {
	b.call("Page.bringToFront", params{})
	require.NoError(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name), b.call("Page.captureScreenshot", params{}).Data, 0o600))
}

func TestTwoTabsInChromium(t *testing.T) {
	devTools := startChromium(t)
	server, page := startChat(t, "-http", "127.0.0.1:0")
	nodeishtest.Run(t, func(rt *nodeish.Runtime) {
		chromium := tab{t: t, conn: uvtest.Must(websocket.NewClient(rt, websocket.ClientOptions{}).Dial(devTools, nil).Await())}
		defer chromium.conn.Destroy(nil)
		typist, first, second := join(t, server, "typist"), chromium.open(page), chromium.open(page)

		first.shows("#status", "Connected. Pick a name to join.")
		first.enter("one")
		first.shows("#status", "Connected as one")
		second.shows("#status", "Connected. Pick a name to join.")
		second.enter("one")
		second.shows("#status", "That name is not free. Pick another.")
		second.enter("<i>二</i>")
		second.shows("#status", "Connected as <i>二</i>")

		const trick = `<img src=x onerror="document.title='broken'"><script>document.title='broken'</script> &amp; 😀`
		first.enter(trick)
		second.shows("#log p", "<one> "+trick)
		typist.hears("* one has joined", "* <i>二</i> has joined", "<one> "+trick)
		typist.says("<b>from a terminal</b>\n")
		for _, b := range []tab{first, second} {
			b.shows("#log p", "<typist> <b>from a terminal</b>")
			assert.Equal(t, `["uvgo chat",0]`, b.evaluate(`[document.title, document.querySelectorAll('#log p *, #status *').length]`))
		}
		first.photograph("connected.png")

		require.NoError(t, server.Cmd.Process.Kill())
		_ = server.Cmd.Wait()
		first.shows("#status", "Lost the server. Reconnecting…")
		second.shows("#status", "Lost the server. Reconnecting…")
		first.enter("typed meanwhile")
		first.photograph("lost.png")

		startChat(t, "-http", strings.Trim(strings.TrimPrefix(page, "http:"), "/"))
		first.shows("#status", "Connected as one")
		second.shows("#status", "Connected as <i>二</i>")
		first.enter(", and kept")
		second.shows("#log p", "<one> typed meanwhile, and kept")
	}, nodeishtest.WithRealClock(), nodeishtest.WithTimeLimit(100*time.Second))
}
