package vm_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/fray/fray/luaapi/internal/vm"
)

// script is a runtime and what it has printed.
type script struct {
	*vm.Runtime
	tb  testing.TB
	out *strings.Builder
}

func newScript(tb testing.TB, config vm.Config) script {
	tb.Helper()
	out := &strings.Builder{}
	config.Print = out
	r, err := vm.New(config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(r.Close)
	return script{r, tb, out}
}

func (s script) try(source string) error {
	chunk, err := vm.CompileSource("mode.lua", source)
	if err != nil {
		return err
	}
	return s.Run(chunk)
}

// run returns what the source prints, without the last line break.
func (s script) run(source string) string {
	s.tb.Helper()
	s.out.Reset()
	if err := s.try(source); err != nil {
		s.tb.Fatalf("%v\nafter printing %q", err, s.out)
	}
	return strings.TrimSuffix(s.out.String(), "\n")
}

func (s script) expect(source, want string) {
	s.tb.Helper()
	if got := s.run(source); got != want {
		s.tb.Errorf("%s\nprinted %q\n   want %q", source, got, want)
	}
}

func (s script) failure(source string) *vm.Error {
	s.tb.Helper()
	err := s.try(source)
	e, ok := errors.AsType[*vm.Error](err)
	if !ok {
		s.tb.Fatalf("%s\ngave %v, want a script error", source, err)
	}
	return e
}

func (s script) global(name string) vm.Func {
	s.tb.Helper()
	f, ok := s.Global(name)
	if !ok {
		s.tb.Fatalf("no function %s", name)
	}
	return f
}
