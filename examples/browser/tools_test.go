package browser_test

import (
	"os"
	"os/exec"
	"testing"
)

// findTool returns the program that an environment variable names, or else the
// first of some names that is on the PATH. Where there is none it skips the
// test, or fails it if FRAY_REQUIRE_TOOLS is 1.
func findTool(t *testing.T, variable string, names ...string) string {
	t.Helper()
	if path := os.Getenv(variable); path != "" {
		return path
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	giveUp := t.Skipf
	if os.Getenv("FRAY_REQUIRE_TOOLS") == "1" {
		giveUp = t.Fatalf
	}
	giveUp("%s is not on the PATH, and %s is not set", names[0], variable)
	return ""
}

// dependOn tells go test of folders that only another process reads, so that it
// does not reuse a cached result once a file in them has changed.
func dependOn(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		_, err := os.ReadDir(dir)
		must(t, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
