package project_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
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
	"world/record":   {"world"},
	"server":         {"world", "wire/link"},
	"wire/ws":        {"wire/link"},
	"server/inspect": {"server/hub", "world/record"},
	"server/hub":     {"server"},
	"server/ticket":  {"server"},
	"server/cluster": {"server/hub"},
	"server/agones":  {"server/hub"},
	"server/metrics": {"server/hub"},
	"client":         {"wire/link"},
	"client/c":       {"client", "wire/ws"},
	"client/js":      nil,
	"luaapi":         {"world"},
	"fraytest":       {"server/hub", "client"},
}

// owners lists the packages that bring in each third-party module. Any other
// package may link it only through one of them.
var owners = map[string][]string{
	"github.com/Shopify/go-lua":       {"luaapi"},
	"github.com/coder/websocket":      {"wire/ws"},
	"github.com/flynn/noise":          {"wire/link"},
	"github.com/golang-jwt/jwt/v5":    {"server/ticket"},
	"github.com/google/go-cmp":        {"fraytest"},
	"github.com/pelletier/go-toml/v2": {"examples/dedicated"},
	"golang.org/x/crypto":             {"wire/link"},
	"golang.org/x/exp":                {"wire"},
	"golang.org/x/sys":                {"wire/link", "internal/udp"},
	"golang.org/x/text":               {"world"},

	// NATS's client, and what it needs.
	"github.com/nats-io/nats.go":    {"server/cluster"},
	"github.com/nats-io/nkeys":      {"server/cluster"},
	"github.com/nats-io/nuid":       {"server/cluster"},
	"github.com/klauspost/compress": {"server/cluster"},

	// NATS's server, and what it needs.
	"github.com/nats-io/nats-server/v2":         {"examples/matches"},
	"github.com/nats-io/jwt/v2":                 {"examples/matches"},
	"github.com/antithesishq/antithesis-sdk-go": {"examples/matches"},
	"github.com/minio/highwayhash":              {"examples/matches"},
	"golang.org/x/time":                         {"examples/matches"},

	// Prometheus's client, and what it needs.
	"github.com/prometheus/client_golang": {"server/metrics"},
	"github.com/prometheus/client_model":  {"server/metrics"},
	"github.com/prometheus/common":        {"server/metrics"},
	"github.com/prometheus/procfs":        {"server/metrics"},
	"github.com/beorn7/perks":             {"server/metrics"},
	"github.com/cespare/xxhash/v2":        {"server/metrics"},
	"github.com/munnerz/goautoneg":        {"server/metrics"},
	"google.golang.org/protobuf":          {"server/metrics"},

	// SQLite, and what it needs.
	"modernc.org/sqlite":               {"examples/dedicated"},
	"modernc.org/libc":                 {"examples/dedicated"},
	"modernc.org/mathutil":             {"examples/dedicated"},
	"modernc.org/memory":               {"examples/dedicated"},
	"github.com/dustin/go-humanize":    {"examples/dedicated"},
	"github.com/google/uuid":           {"examples/dedicated"},
	"github.com/remyoudompheng/bigfft": {"examples/dedicated"},
}

type goPackage struct {
	ImportPath    string
	Module        struct{ Path string } // empty in the standard library
	Imports, Deps []string
}

var listPackages = sync.OnceValues(func() (map[string]goPackage, error) {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Module,Imports,Deps", "./...")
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
	for folder, p := range packages {
		if ours(p.ImportPath) {
			dependOn(t, folder)
		}
	}
	return packages
}

// dependOn opens a folder that only other processes read. That keeps go test
// from reusing a result once a file in it has changed.
func dependOn(t *testing.T, folder string) {
	t.Helper()
	if _, err := os.ReadDir(filepath.Join(root, folder)); err != nil {
		t.Fatal(err)
	}
}

func ours(path string) bool { return strings.HasPrefix(path, module) }

// short names one of our packages by its folder.
func short(path string) string {
	if path == module {
		return "."
	}
	return strings.TrimPrefix(path, module+"/")
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

func internal(name string) bool { return slices.Contains(strings.Split(name, "/"), "internal") }

func public(name string) bool {
	return !internal(name) && !within(name, "examples") && !within(name, "test")
}

func mayImport(from, to string) bool {
	return to == "." || slices.ContainsFunc(layers[from], func(via string) bool { return via == to || mayImport(via, to) })
}

func TestEveryPublicPackageHasItsLayer(t *testing.T) {
	var got []string
	for name, p := range packages(t) {
		if ours(p.ImportPath) && public(name) {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if want := slices.Sorted(maps.Keys(layers)); !slices.Equal(got, want) {
		t.Errorf("the public packages are %v, want %v", got, want)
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

func TestASharedHelperKnowsNoGameServerOrClient(t *testing.T) {
	for name, p := range packages(t) {
		if !ours(p.ImportPath) || !within(name, "internal") {
			continue
		}
		for _, dep := range p.Deps {
			if to := short(dep); ours(dep) && !within(to, "internal") && !slices.Contains([]string{".", "wire", "wire/link"}, to) {
				t.Errorf("%s pulls in %s", name, to)
			}
		}
	}
}

func TestTheGateKnowsNoWorld(t *testing.T) {
	for _, dep := range serverPart(t, "gate").Deps {
		if ours(dep) && (within(short(dep), "world") || slices.Contains(layers["world"], short(dep))) {
			t.Errorf("the gate pulls in %s", short(dep))
		}
	}
}

func TestTheReplicaKnowsNoSocket(t *testing.T) {
	for _, imported := range serverPart(t, "replica").Imports {
		if slices.Contains([]string{"wire/link", "internal/udp", "server/internal/gate"}, short(imported)) {
			t.Errorf("the replica imports %s", short(imported))
		}
	}
}

func serverPart(t *testing.T, name string) goPackage {
	t.Helper()
	p, ok := packages(t)["server/internal/"+name]
	if !ok {
		t.Fatalf("there is no server/internal/%s", name)
	}
	return p
}

func TestAnExampleImportsOnlyWhatAUserCan(t *testing.T) {
	for name, p := range packages(t) {
		for _, imported := range p.Imports {
			if to := short(imported); within(name, "examples") && ours(imported) && !public(to) && !within(to, "examples") {
				t.Errorf("%s imports %s", name, to)
			}
		}
	}
}

func TestAThirdPartyModuleIsLinkedOnlyThroughItsOwners(t *testing.T) {
	all, linked := packages(t), map[string]bool{}
	for name, p := range all {
		if !ours(p.ImportPath) {
			continue
		}
		usesOwner := func(owner string) bool {
			return name == owner || within(name, owner+"/internal") || slices.Contains(p.Deps, module+"/"+owner)
		}
		for _, dep := range p.Deps {
			from := all[dep].Module.Path
			if ours(dep) || from == "" {
				continue
			}
			linked[from] = true
			if !slices.ContainsFunc(owners[from], usesOwner) {
				t.Errorf("%s pulls in %s, which only %v may bring in", name, dep, owners[from])
			}
		}
	}
	for from := range owners {
		if !linked[from] {
			t.Errorf("%s has owners, but nothing links it", from)
		}
	}
}

func TestAServerOrAHubLinksNoNATSPrometheusOrJWT(t *testing.T) {
	for _, name := range []string{"server", "server/hub", "server/agones"} {
		deps := packages(t)[name].Deps
		if len(deps) == 0 {
			t.Errorf("there is no %s", name)
		}
		for _, dep := range deps {
			if strings.Contains(dep, "nats") || strings.Contains(dep, "prometheus") || strings.Contains(dep, "jwt") {
				t.Errorf("%s pulls in %s", name, dep)
			}
		}
	}
}

func TestTheRulesLinkNoThirdPartyCodeAndTheWorldOnlyNormalisation(t *testing.T) {
	all := packages(t)
	for name, want := range map[string][]string{
		"roster": nil, "spawn": nil, "combat": nil, "carry": nil,
		"world": {"golang.org/x/text/transform", "golang.org/x/text/unicode/norm"},
	} {
		got := slices.DeleteFunc(slices.Clone(all[name].Deps), func(dep string) bool { return ours(dep) || all[dep].Module.Path == "" })
		if !slices.Equal(got, want) {
			t.Errorf("%s pulls in %v, want %v", name, got, want)
		}
	}
}
