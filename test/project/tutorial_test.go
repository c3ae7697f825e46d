package project_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray/test/chromium"
)

var (
	tutorialPage = filepath.Join(root, "docs", "tutorial.md")

	// A file is the block after a sentence that ends in its name and a colon.
	tutorialFile   = regexp.MustCompile("(?ms)`(\\w+\\.\\w+)`:\n\n```\\w+\n(.*?)^```$")
	tutorialEdit   = regexp.MustCompile("In `([^`]+)`, change `([^`]+)` to `([^`]+)`")
	tutorialOutput = regexp.MustCompile("(?ms)^```text\n(.*?)\n```$")
	tutorialStep   = regexp.MustCompile(`(?m)^## \d\. `)
	tutorialReplay = regexp.MustCompile(`go test -run '(/seed=\d+\$)'`)
	defaultAddress = regexp.MustCompile(`flag.String\("addr", "([^"]+)"`)
)

// stepWest holds the left arrow for 200 ms. The page times it, so that on a slow
// machine too the player cannot walk past the coin in one step.
const stepWest = `(async () => {
	const frame = () => new Promise(requestAnimationFrame);
	dispatchEvent(new KeyboardEvent("keydown", { code: "ArrowLeft" }));
	for (const start = await frame(); (await frame()) < start + 200; );
	return dispatchEvent(new KeyboardEvent("keyup", { code: "ArrowLeft" }));
})()`

// keepNews lists each line that the page shows, since the answer to one more press
// of Space may replace a line before the test has looked.
const keepNews = `(() => {
	window.shownNews = [];
	const news = document.querySelector("#news");
	const keep = (changes) => changes.forEach((change) => change.addedNodes.forEach((line) => news.checkVisibility() && shownNews.push(line.textContent)));
	new MutationObserver(keep).observe(news, { childList: true });
	return true;
})()`

// showsAll is whether the canvas has a salmon, a gold and a white dot where the players and the coin start.
// It reads a copy, as the browser complains of many reads of the canvas itself.
const showsAll = `(() => {
	const copy = new OffscreenCanvas(600, 400).getContext("2d", { willReadFrequently: true });
	copy.drawImage(document.querySelector("canvas"), 0, 0);
	const colours = [140, 300, 460].map((x) => copy.getImageData(x, 200, 1, 1).data.slice(0, 3).join());
	return colours.sort().join(" ") === "250,128,114 255,215,0 255,255,255";
})()`

// TestTheTutorialWorks follows the page, step by step, in a module of its own.
func TestTheTutorialWorks(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds programs, and the race detector would not reach into them")
	}
	steps := tutorialStep.Split(manual(t)[tutorialPage], -1)[1:]
	if len(steps) != 5 {
		t.Fatalf("the page has %d steps, and this test follows 5", len(steps))
	}
	r := newReader(t)

	promised := r.follow(steps[0])
	expect(t, steps[0], "go mod edit -replace "+module+"=../fray\n") // as newReader has done
	url, _ := r.serve()
	expect(t, "Play at http://"+find(t, defaultAddress, steps[0])+"/", promised) // that port may be taken here

	joined := r.follow(steps[1])
	if page := get(t, url); !strings.Contains(page, "<canvas") {
		t.Errorf("the server's page is %q", page)
	}
	get(t, url+"fray/index.js")

	refusal := r.follow(steps[2])
	t.Run("in a browser", func(t *testing.T) {
		program := chromium.Find(t)
		url, printed := reader{t, r.dir}.serve()
		browser := chromium.Start(t, program)
		ann := browser.Open(url + "?name=Ann")
		first := printed()
		bob := browser.Open(url + "?name=Bob")
		expect(t, first+"\n"+printed(), joined)

		bob.WaitFor(showsAll)
		bob.Until(chromium.Says("#news", refusal), func() { bob.Press("Space") })
		chromium.Read[bool](bob, keepNews)
		bob.Until(`shownNews.some((line) => line.includes("Bob takes a coin."))`, func() {
			chromium.Read[bool](bob, stepWest)
			bob.Press("Space")
		})
		ann.WaitFor(chromium.Says("#news", "Bob takes a coin."))
	})

	promised = r.follow(steps[3])
	write(t, filepath.Join(r.dir, "round_test.go"), read(t, filepath.Join("testdata", "round_test.go")))
	out, err := r.goCommand("test").CombinedOutput()
	if err != nil {
		t.Fatalf("the game's test: %v\n%s", err, out)
	}
	expect(t, string(out), promised)

	promised = r.follow(steps[4])
	out, _ = r.goCommand("test", "-v").CombinedOutput()
	expect(t, string(out), promised)
	expect(t, string(out), "--- PASS: TestOnlyOne") // only some seeds show the bug
	out, _ = r.goCommand("test", "-run", find(t, tutorialReplay, steps[4])).CombinedOutput()
	expect(t, string(out), promised)

	test := filepath.Join(r.dir, "game_test.go")
	write(t, test, strings.Replace(read(t, test), "Loss: 0.2", "Loss: 0", 1))
	r.run("test", "-run", "OnlyOne")
}

// find returns what the one group of a pattern matches in a step.
func find(t *testing.T, pattern *regexp.Regexp, step string) string {
	t.Helper()
	match := pattern.FindStringSubmatch(step)
	if match == nil {
		t.Fatalf("nothing matches %s in this step: %.40s", pattern, step)
	}
	return match[1]
}

// reader is someone who follows the tutorial in a folder.
type reader struct {
	t   *testing.T
	dir string
}

// newReader makes the module. It starts from Fray's own requirements, since
// go mod tidy could need the network, and so shares all that is compiled already.
func newReader(t *testing.T) reader {
	r := reader{t, t.TempDir()}
	checkout, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		write(t, filepath.Join(r.dir, name), read(t, filepath.Join(root, name)))
	}
	r.run("mod", "edit", "-module=example.com/coins", "-require="+module+"@v0.0.0", "-replace="+module+"="+checkout)
	packages(t) // so that the result depends on their code
	dependOn(t, "client/js/src")
	return r
}

// follow saves and edits the files of a step, and returns what it says the reader will see.
func (r reader) follow(step string) string {
	r.t.Helper()
	for _, file := range tutorialFile.FindAllStringSubmatch(step, -1) {
		write(r.t, filepath.Join(r.dir, file[1]), file[2])
	}
	for _, edit := range tutorialEdit.FindAllStringSubmatch(step, -1) {
		file := filepath.Join(r.dir, edit[1])
		write(r.t, file, strings.Replace(read(r.t, file), edit[2], edit[3], 1))
	}
	output := tutorialOutput.FindStringSubmatch(step)
	if output == nil {
		r.t.Fatalf("this step shows no result: %.40s", step)
	}
	return output[1]
}

// serve runs the game until the test ends. Each call of printed waits for its next line.
func (r reader) serve() (url string, printed func() string) {
	r.t.Helper()
	program := filepath.Join(r.t.TempDir(), "coins.exe") // Windows needs the suffix
	r.run("build", "-buildvcs=false", "-o", program)
	game := exec.CommandContext(r.t.Context(), program, "-addr", "127.0.0.1:0")
	game.Dir, game.Stderr = r.dir, r.t.Output()
	stdout, err := game.StdoutPipe()
	if err == nil {
		err = game.Start()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = game.Wait() }) // it has been killed

	lines := bufio.NewScanner(stdout)
	printed = func() string {
		r.t.Helper()
		defer time.AfterFunc(time.Minute, func() { _ = game.Process.Kill() }).Stop()
		if !lines.Scan() {
			r.t.Fatal("the game printed no further line")
		}
		return lines.Text()
	}
	url, ok := strings.CutPrefix(printed(), "Play at ")
	if !ok {
		r.t.Fatalf("the game's first line is %q", url)
	}
	return url, printed
}

func (r reader) goCommand(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), "go", args...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), "GOWORK=off", "FRAY_SEED=")
	return cmd
}

func (r reader) run(args ...string) {
	r.t.Helper()
	if out, err := r.goCommand(args...).CombinedOutput(); err != nil {
		r.t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

func expect(t *testing.T, got, promised string) {
	t.Helper()
	if !strings.Contains(got, promised) {
		t.Errorf("the tutorial promises %q, and the reader sees:\n%s", promised, got)
	}
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v", url, response.Status, err)
	}
	return string(body)
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
