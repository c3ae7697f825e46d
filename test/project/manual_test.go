package project_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	fenced  = regexp.MustCompile("(?s)```.*?```")
	inline  = regexp.MustCompile("`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^)#:]*)(#[^)]*)?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// manual returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	pages := map[string]string{}
	for _, file := range append(files, filepath.Join(root, "README.md"), filepath.Join(root, "CONTRIBUTING.md")) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		pages[file] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

// asFile returns a snippet that is a whole file as it is. Any other is taken
// for the body of a function that has a world and two IDs.
func asFile(snippet string) string {
	if regexp.MustCompile(`(?m)^package `).MatchString(snippet) {
		return snippet
	}
	body := "func _(w *world.World, id, other fray.ID) error {\n{\n" + snippet + "}\nreturn nil\n}\n"
	candidates := map[string]string{"fray": module, "lua": "github.com/Shopify/go-lua"}
	for name := range layers {
		candidates[path.Base(name)] = module + "/" + name
	}
	for _, std := range []string{"context", "crypto/ed25519", "errors", "fmt", "log", "log/slog", "net/http", "os", "strings", "time"} {
		candidates[path.Base(std)] = std
	}
	delete(candidates, ".")
	delete(candidates, "c") // a program, and a common name for a variable
	file, code := "package snippet\n", regexp.MustCompile(`//.*|"[^"]*"`).ReplaceAllString(body, "")
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		if regexp.MustCompile(`(^|[^\w.])` + name + `\.[A-Z]`).MatchString(code) {
			file += fmt.Sprintf("import %s %q\n", name, candidates[name])
		}
	}
	return file + body
}

func TestTheManualsGoCompiles(t *testing.T) {
	// An overlay puts each snippet in the module without touching the checkout.
	here, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	tmp, overlay, args := t.TempDir(), map[string]string{}, []string(nil)
	for page, text := range manual(t) {
		if page == tutorialPage {
			continue // its files need each other, and its own test builds them
		}
		for i, block := range goBlock.FindAllStringSubmatch(text, -1) {
			name := fmt.Sprintf("%s%d", strings.TrimSuffix(filepath.Base(page), ".md"), i+1)
			overlay[filepath.Join(here, name, "snippet.go")] = write(t, filepath.Join(tmp, name+".go"), asFile(block[1]))
			args = append(args, "./"+name)
		}
	}
	if len(args) < 2 {
		t.Fatal("the manual has next to no Go")
	}
	config, _ := json.Marshal(map[string]map[string]string{"Replace": overlay})
	args = append([]string{"build", "-overlay", write(t, filepath.Join(tmp, "overlay.json"), string(config))}, args...)
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func write(t *testing.T, file, text string) string {
	t.Helper()
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for page, text := range pages {
		for _, m := range link.FindAllStringSubmatch(inline.ReplaceAllString(fenced.ReplaceAllString(text, ""), ""), -1) {
			target := page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil || (m[2] != "" && !slices.Contains(anchors(pages[target]), m[2])) {
				t.Errorf("%s links to %s%s", page, m[1], m[2])
			}
		}
	}
}

func anchors(page string) []string {
	var list []string
	for _, m := range heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(m[1]), "")
		list = append(list, "#"+strings.ReplaceAll(words, " ", "-"))
	}
	return list
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := manual(t)
	readme := filepath.Join(root, "README.md")
	for page := range pages {
		if page != readme && !strings.Contains(pages[readme], "("+strings.TrimPrefix(filepath.ToSlash(page), root+"/")+")") {
			t.Errorf("the README does not link to %s", page)
		}
	}
}
