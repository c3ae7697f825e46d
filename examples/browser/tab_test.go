package browser_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// tab is a page of a chromium. A test acts on it only by keys and the mouse.
type tab struct {
	*chromium
	target, session string
}

// point is a place on the page, in CSS pixels.
type point struct{ X, Y float64 }

// open loads a page in a new tab, which hides the others.
func (c *chromium) open(url string) *tab {
	var created struct{ TargetID string }
	c.call("", "Target.createTarget", object{"url": "about:blank"}, &created)
	var attached struct{ SessionID string }
	c.call("", "Target.attachToTarget", object{"targetId": created.TargetID, "flatten": true}, &attached)
	p := &tab{chromium: c, target: created.TargetID, session: attached.SessionID}
	for _, domain := range []string{"Runtime", "Log", "Page"} {
		p.do(domain+".enable", object{})
	}
	p.do("Page.navigate", object{"url": url})
	p.waitFor(`location.href != "about:blank" && document.readyState == "complete"`)
	return p
}

func (p *tab) do(method string, params object) {
	p.t.Helper()
	p.call(p.session, method, params, nil)
}

func (p *tab) show() { p.do("Page.bringToFront", object{}) }

func (p *tab) close() { p.call("", "Target.closeTarget", object{"targetId": p.target}, nil) }

// read returns the value of a JavaScript expression.
func read[T any](p *tab, expression string) T {
	p.t.Helper()
	var answer struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}
	p.call(p.session, "Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer)
	if answer.ExceptionDetails != nil {
		p.t.Fatalf("%s: %s", expression, answer.ExceptionDetails)
	}
	return answer.Result.Value
}

// until repeats an action until a JavaScript expression is true.
func (p *tab) until(condition string, action func()) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !read[bool](p, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) || len(p.complaints) > 0 {
			p.t.Fatalf("gave up waiting for %s. The page says:\n%s", condition, read[string](p, "document.body.innerText"))
		}
		action()
	}
}

func (p *tab) waitFor(condition string) {
	p.t.Helper()
	p.until(condition, func() {})
}

// says returns the condition that an element is shown and has some text.
func says(selector, text string) string {
	return fmt.Sprintf(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector)
}

// mouse sends mouseMoved, or mousePressed or mouseReleased of the left button.
func (p *tab) mouse(event string, at point) {
	params := object{"type": event, "x": at.X, "y": at.Y}
	if event != "mouseMoved" {
		params["button"], params["clickCount"] = "left", 1
	}
	p.do("Input.dispatchMouseEvent", params)
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.waitFor(fmt.Sprintf(`(e => e.checkVisibility() && !e.disabled)(document.querySelector(%q))`, selector))
	at := read[point](p, fmt.Sprintf(
		`(r => ({x: r.x + r.width/2, y: r.y + r.height/2}))(document.querySelector(%q).getBoundingClientRect())`, selector))
	p.mouse("mousePressed", at)
	p.mouse("mouseReleased", at)
}

// hold presses or releases a key, which is "Enter" or a capital letter.
func (p *tab) hold(key string, down bool) {
	params := object{"type": "keyUp", "code": "Key" + key, "key": strings.ToLower(key)}
	if key == "Enter" {
		params = object{"type": "keyUp", "code": key, "key": key, "text": "\r", "windowsVirtualKeyCode": 13}
	}
	if down {
		params["type"] = "keyDown"
	}
	p.do("Input.dispatchKeyEvent", params)
}

func (p *tab) press(key string) {
	p.hold(key, true)
	p.hold(key, false)
}

// write types into whatever has the focus.
func (p *tab) write(text string) { p.do("Input.insertText", object{"text": text}) }
