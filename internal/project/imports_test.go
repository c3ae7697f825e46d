package project_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	module = "github.com/fray/fray"
	root   = "../.."
)

// layers lists what each public package may import, beyond the root and
// whatever those may import.
var layers = map[string][]string{
	".":              nil,
	"roster":         nil,
	"spawn":          nil,
	"combat":         nil,
	"carry":          nil,
	"wire":           nil,
	"wire/link":      {"wire"},
	"world":          {"roster", "spawn", "combat", "carry"},
	"server":         {"world", "wire/link"},
	"wire/ws":        {"wire/link"},
	"server/inspect": {"server"},
	"client":         {"wire/link"},
	"luaapi":         {"world"},
	"fraytest":       {"server", "client"},
}

type goPackage struct {
	ImportPath    string
	Standard      bool
	Imports, Deps []string
}

var listPackages = sync.OnceValues(func() (map[string]goPackage, error) {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Standard,Imports,Deps", "./...")
	list.Dir = root
	out, err := list.Output()
	packages := map[string]goPackage{}
	for dec := json.NewDecoder(bytes.NewReader(out)); err == nil && dec.More(); {
		var p goPackage
		err = dec.Decode(&p)
		packages[short(p.ImportPath)] = p
	}
	return packages, err
})

func packages(t *testing.T) map[string]goPackage {
	t.Helper()
	packages, err := listPackages()
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func ours(path string) bool { return strings.HasPrefix(path, module) }

// short names one of our packages by its folder.
func short(path string) string {
	if path == module {
		return "."
	}
	return strings.TrimPrefix(path, module+"/")
}

func internal(name string) bool { return slices.Contains(strings.Split(name, "/"), "internal") }

func example(name string) bool { return strings.HasPrefix(name, "examples/") }

func mayImport(from, to string) bool {
	return to == "." || slices.ContainsFunc(layers[from], func(via string) bool { return via == to || mayImport(via, to) })
}

func TestEveryPublicPackageHasItsLayer(t *testing.T) {
	var public []string
	for name, p := range packages(t) {
		if ours(p.ImportPath) && !internal(name) && !example(name) {
			public = append(public, name)
		}
	}
	slices.Sort(public)
	if want := slices.Sorted(maps.Keys(layers)); !slices.Equal(public, want) {
		t.Errorf("the public packages are %v, want %v", public, want)
	}
}

func TestAPackageReachesOnlyTheLayersBelowIt(t *testing.T) {
	for name := range layers {
		// Deps has what comes in through an internal package, too.
		for _, dep := range packages(t)[name].Deps {
			if ours(dep) && !internal(short(dep)) && !mayImport(name, short(dep)) {
				t.Errorf("%s pulls in %s", name, short(dep))
			}
		}
	}
}

func TestAnExampleImportsOnlyWhatAUserCan(t *testing.T) {
	for name, p := range packages(t) {
		for _, imported := range p.Imports {
			if example(name) && ours(imported) && internal(short(imported)) {
				t.Errorf("%s imports %s", name, short(imported))
			}
		}
	}
}

func TestOnlyItsOwnerPullsInLuaOrWebSocket(t *testing.T) {
	for dep, owner := range map[string]string{"github.com/Shopify/go-lua": "luaapi", "github.com/coder/websocket": "wire/ws"} {
		for name := range layers {
			if pulls := slices.Contains(packages(t)[name].Deps, dep); pulls != (name == owner) {
				t.Errorf("%s pulls in %s: %t", name, dep, pulls)
			}
		}
	}
}

func TestTheWorldAndItsRulesLinkNoThirdPartyCode(t *testing.T) {
	all := packages(t)
	for _, dep := range all["world"].Deps {
		if !ours(dep) && !all[dep].Standard {
			t.Errorf("world or a package under it pulls in %s", dep)
		}
	}
}
