package browser_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	markupName = "<b>x</b>"
	markupLine = "<img src=x onerror=alert(1)>"
	noMarkup   = `document.querySelector("#hud :is(b, img), aside :is(b, img), main :is(b, img)") == null`
)

// The one bot is Ann, on the red team.
func TestAPlayerKillsABotAndTheInspectorShowsIt(t *testing.T) {
	path := findChromium(t)
	t.Parallel()
	browser := startChromium(t, path)
	site, stop := startDeathmatch(t, "-bots", "1")

	game := browser.open(strings.Replace(site, "127.0.0.1", insecureHost, 1) + "play/")
	game.waitFor(says("#problem", "WebCrypto") + ` && document.querySelector("#play").disabled`)
	game.close()

	inspector := browser.open(site)
	game = openGame(browser, site)
	join(game, "Ann", "blue")
	game.waitFor(says("#problem", "The name was refused"))

	join(game, markupName, "blue")
	shootUntil(game, says("#feed", markupName+" killed Ann"))
	game.press("Enter")
	game.write(markupLine)
	game.press("Enter")
	game.waitFor(says("#chat", markupName+": "+markupLine) + " && " + noMarkup)

	// A hit ends a carry, so he comes back as Ann's teammate.
	game.click("#leave")
	join(game, "Bob", "red")
	walkToABody(game)
	game.press("E")
	game.waitFor(`me().carrying`)

	// The grab plays out while his tab is hidden.
	inspector.show()
	game.waitFor(`document.hidden`)
	inspector.waitFor(says("#deaths", markupName+" killed Ann (rifle"))
	inspector.waitFor(says("#chat", markupName+": "+markupLine) + " && " + noMarkup)
	game.waitFor(`me().status.carryPhase == 2`)
	inspector.close()
	game.show()

	game.waitFor(says("#notice", "put the body down"))
	read[bool](game, `watchFor("CarryEnd")`)
	game.press("E")
	game.waitFor(`seen.CarryEnd?.reason == "put down" && !me().carrying`)

	stop()
	game.waitFor(says("#problem", "shutting down"))
}

// startDeathmatch builds and runs the example, and waits until a bot has joined.
// It returns the inspector's URL, and a function that interrupts the server.
func startDeathmatch(t *testing.T, args ...string) (site string, stop func()) {
	dependOn(t, "../deathmatch", "../bot", "../../server/inspect", "../../server/inspect/page", "../../wire/ws")
	program := filepath.Join(t.TempDir(), "deathmatch")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../deathmatch").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	cmd := exec.CommandContext(t.Context(), program, append(args, "-addr", "127.0.0.1:0", "-http", "127.0.0.1:0", "-for", "5m")...)
	cmd.Stderr = os.Stderr
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it, if stop did not

	// What it prints later is too little to fill the pipe.
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Watch at "); ok {
			site = url
		} else if site != "" && strings.Contains(lines.Text(), " joined ") {
			return site, func() { must(t, cmd.Process.Signal(os.Interrupt)) }
		}
	}
	t.Fatal("deathmatch ended before it had printed its URL and a bot had joined")
	return "", nil
}

// eyes defines functions that tell the test what a player would see on the canvas.
const eyes = `import("./game/main.js").then((main) => {
	const others = () => [...main.client.session.view];
	const offset = (who) => {
		const [to, from] = [main.client.session.poseOf(who).position, me().position];
		return { x: to.x - from.x, y: to.y - from.y, away: Math.hypot(to.x - from.x, to.y - from.y) };
	};
	const nearest = (all) => all.map(offset).sort((a, b) => a.away - b.away)[0];

	window.me = () => main.client?.session.self;
	window.seen = {};
	window.watchFor = (type) => main.client.session.on(type, (message) => (seen[type] = message));
	window.nearestBody = () => nearest(others().filter((who) => who.sort == 2));
	// Where the nearest enemy is on the page, or a point on the way to him.
	window.crosshair = () => {
		const { x, y } = nearest(others().filter((who) => !who.status.dead && who.status.team != me().status.team)) ?? { x: 0, y: 5 };
		const share = Math.min(1, 30 / Math.abs(x), 15 / Math.abs(y));
		return main.canvas.toScreen({ x: me().position.x + x * share, y: me().position.y + y * share });
	};
	return true;
})`

func openGame(browser *chromium, site string) *tab {
	game := browser.open(site + "play")
	read[bool](game, eyes)
	return game
}

// join fills in the lobby's form. The page has put the focus on the name, and selected it.
func join(game *tab, name, team string) {
	game.waitFor(`document.activeElement.id == "name"`)
	game.write(name)
	game.click("#team-" + team)
	game.click("#play")
}

func shootUntil(game *tab, condition string) {
	game.waitFor(says("#rounds", "120"))
	aim := read[point](game, "crosshair()")
	game.mouse("mousePressed", aim)
	game.until(condition, func() {
		aim = read[point](game, "crosshair()")
		game.mouse("mouseMoved", aim)
	})
	game.mouse("mouseReleased", aim)
}

func walkToABody(game *tab) {
	game.waitFor(`me()?.alive && nearestBody()`)
	held := map[string]bool{}
	steer := func(toward point) {
		for key, down := range map[string]bool{"W": toward.Y > 1, "A": toward.X < -1, "S": toward.Y < -1, "D": toward.X > 1} {
			if held[key] != down {
				held[key] = down
				game.hold(key, down)
			}
		}
	}
	// On a slow machine he may run past it before the keys are let go.
	const there = `nearestBody()?.away < 2.5`
	game.until(there, func() {
		game.until(there, func() { steer(read[point](game, "nearestBody()")) })
		steer(point{})
	})
}
