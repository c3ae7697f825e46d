package fraytest

import (
	"errors"
	"fmt"
)

// Run calls play with a [T] for use outside a test, as by a program that
// simulates a match. It returns what would have failed a test, once the
// harnesses have shut down. As in a test, a fatal failure ends play, and must
// come from its goroutine. What is only logged is dropped.
func Run(play func(T)) (err error) {
	t := &standalone{}
	defer func() { err = errors.Join(t.failures...) }()
	defer t.cleanUp()
	t.call(func() { play(t) })
	return nil
}

type standalone struct {
	failures []error
	cleanups []func()
}

// fatal is the panic by which Fatalf unwinds the stack.
type fatal struct{}

func (*standalone) Helper()             {}
func (*standalone) Logf(string, ...any) {}
func (t *standalone) Failed() bool      { return len(t.failures) > 0 }
func (t *standalone) Cleanup(fn func()) { t.cleanups = append(t.cleanups, fn) }

func (t *standalone) Errorf(format string, args ...any) {
	t.failures = append(t.failures, fmt.Errorf(format, args...))
}

func (t *standalone) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	panic(fatal{})
}

// call runs fn to its end or to a Fatalf.
func (t *standalone) call(fn func()) {
	defer func() {
		if cause := recover(); cause != nil && cause != (fatal{}) {
			panic(cause)
		}
	}()
	fn()
}

func (t *standalone) cleanUp() {
	for len(t.cleanups) > 0 {
		last := len(t.cleanups) - 1
		fn := t.cleanups[last]
		t.cleanups = t.cleanups[:last]
		t.call(fn)
	}
}
