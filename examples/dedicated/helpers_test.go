package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// write makes a file in a new folder, and returns its path.
func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	save(t, path, content)
	return path
}

func save(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

type outcome struct {
	status   int
	out, log string
}

// execute runs the program to its end.
func execute(t *testing.T, input string, args ...string) outcome {
	t.Helper()
	var out, log buffer
	status := run(t.Context(), args, streams{strings.NewReader(input), &out, &log})
	return outcome{status, out.String(), log.String()}
}

// sim runs a script under -sim, and fails the test unless the run succeeds.
func sim(t *testing.T, script, input string, args ...string) outcome {
	t.Helper()
	got := execute(t, input, append([]string{"-sim", "-mode", write(t, "mode.lua", script)}, args...)...)
	if got.status != 0 {
		t.Fatalf("status %d:\n%s", got.status, got.log)
	}
	return got
}

// onLoopback keeps a real run away from fixed ports and from the working folder.
func onLoopback(args ...string) []string {
	return append([]string{"-addr", "127.0.0.1:0", "-http", "", "-key", ""}, args...)
}

// buffer is a stream that one goroutine writes while another reads.
type buffer struct {
	mu sync.Mutex
	b  bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.b.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.b.String()
}

// await waits for a pattern to appear, and returns its last group.
func (b *buffer) await(t *testing.T, pattern string) string {
	t.Helper()
	re := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if match := re.FindStringSubmatch(b.String()); match != nil {
			return match[len(match)-1]
		}
	}
	t.Fatalf("%s never appeared in:\n%s", pattern, b)
	return ""
}

// process is a run in the background.
type process struct {
	in       io.WriteCloser
	out, log buffer
	// interrupt is Ctrl-C. It returns the exit status.
	interrupt func() int
}

func start(t *testing.T, args ...string) *process {
	ctx, cancel := context.WithCancel(t.Context())
	in, typed := io.Pipe()
	p, status := &process{in: typed}, make(chan int)
	go func() { status <- run(ctx, args, streams{in, &p.out, &p.log}) }()
	p.interrupt = sync.OnceValue(func() int {
		cancel()
		return <-status
	})
	t.Cleanup(func() {
		p.interrupt()
		check(t, typed.Close())
	})
	return p
}
