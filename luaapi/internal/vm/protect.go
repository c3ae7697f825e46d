package vm

import (
	"errors"
	"fmt"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/peek"
)

// failure is a Lua error on its way up the Go stack.
type failure struct {
	value     peek.Value
	fatal     error // if set, pcall and resume pass it on
	inHook    bool  // raised between two instructions, where no Lua code may run
	place     string
	traceback string
}

func (f *failure) Error() string { return fmt.Sprint(f.value) }

func raise(l *lua.State, f *failure) {
	if l.CheckStack(1) {
		l.PushLightUserData(f.value) // where a host's own ProtectedCall looks for it
	}
	panic(f)
}

// attempt is a protected call. go-lua's own message handlers are faulty, and it lets some panics
// through, so the attempt recovers for itself, in a frame of its own inside go-lua's protection.
// At that moment the Lua stack still stands as it was at the error.
type attempt struct {
	body    func(l *lua.State)
	traced  bool               // a failure gets a place and a traceback
	onError func(l *lua.State) // runs before the stack unwinds
	failure *failure
}

// guard is the Go function of that frame.
var guard peek.Value

func init() {
	l := lua.NewState()
	l.PushGoFunction(runGuarded)
	guard = l.ToValue(-1)
}

var errUnwinding = errors.New("unwinding")

// run moves the top n values to a new stack and runs the body there. What the body
// leaves takes their place. On failure they are just removed.
func (a *attempt) run(l *lua.State, n int) (ok bool) {
	base := l.Top() - n
	if l.CheckStack(2) {
		l.PushLightUserData(guard)
		l.Insert(base + 1)
		l.PushLightUserData(a)
		if l.ProtectedCall(n+1, lua.MultipleReturns, 0) == nil {
			return true
		}
	}
	if a.failure == nil { // There was no room for the guard's frame.
		a.failure = &failure{value: "C stack overflow", place: innermostPosition(l), traceback: traceback(l, 0, false)}
	}
	l.SetTop(base)
	return false
}

func runGuarded(l *lua.State) int {
	a := peek.At(l, -1).(*attempt)
	l.Pop(1)
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		a.failure = toFailure(l, cause)
		if f := a.failure; a.traced && f.traceback == "" {
			f.place, f.traceback = innermostPosition(l), traceback(l, 0, f.inHook)
		}
		if a.onError != nil {
			a.onError(l)
		}
		panic(errUnwinding)
	}()
	*peek.Nesting(l)-- // This frame is not the script's doing.
	a.body(l)
	return l.Top()
}

func toFailure(l *lua.State, cause any) *failure {
	switch cause := cause.(type) {
	case *failure:
		return cause
	case lua.RuntimeError:
		return &failure{value: reword(peek.Running(l), string(cause))}
	case error:
		if errors.Is(cause, lua.ErrorError) {
			return &failure{value: innermostPosition(l) + "stack overflow"}
		}
	}
	return &failure{value: fmt.Sprintf("%sGo panic: %v", innermostPosition(l), cause)}
}

// callAll calls the function at the bottom of the stack with the values above it.
func callAll(l *lua.State) { l.Call(l.Top()-1, lua.MultipleReturns) }

// errorCost is what catching an error takes, in instructions.
const errorCost = 50

// caught ends a pcall or a resume that failed.
func (r *Runtime) caught(l *lua.State, f *failure) int {
	if f.fatal != nil {
		raise(l, f)
	}
	r.spend(l, errorCost)
	return results(l, false, f.value)
}

// succeeded ends a pcall or a resume whose results are on the stack.
func succeeded(l *lua.State) int {
	reserve(l, 1)
	l.PushBoolean(true)
	l.Insert(1)
	return l.Top()
}

// protect returns the attempt of a pcall. The traceback of a fatal error is taken
// here, since the stack will be gone when the error reaches Go.
func protect(onError func(l *lua.State, f *failure)) *attempt {
	a := &attempt{body: callAll}
	a.onError = func(l *lua.State) {
		switch f := a.failure; {
		case f.fatal == nil && onError != nil:
			onError(l, f)
		case errors.Is(f.fatal, ErrBudget) && f.traceback == "":
			f.traceback = traceback(l, 0, f.inHook)
		}
	}
	return a
}

func (r *Runtime) pcall(l *lua.State) int {
	checkAny(l, 1)
	if a := protect(nil); !a.run(l, l.Top()) {
		return r.caught(l, a.failure)
	}
	return succeeded(l)
}

func (r *Runtime) xpcall(l *lua.State) int {
	checkAny(l, 2)
	handler, handled := peek.At(l, 2), false
	l.Remove(2)
	a := protect(func(l *lua.State, f *failure) {
		if handled = !f.inHook && l.CheckStack(lua.MinStack); handled {
			r.handle(l, handler, f)
		}
	})
	if a.run(l, l.Top()) {
		return succeeded(l)
	}
	if !handled && a.failure.fatal == nil {
		r.handle(l, handler, a.failure)
	}
	return r.caught(l, a.failure)
}

// handle replaces the value of f by what the message handler makes of it.
// An error in the handler goes to the handler again, a few times.
func (r *Runtime) handle(l *lua.State, handler peek.Value, f *failure) {
	const tries = 20
	for range tries {
		a := protect(nil)
		a.body = func(l *lua.State) {
			results(l, handler, f.value)
			l.Call(1, 1)
		}
		if a.run(l, 0) {
			f.value = pop(l)
			return
		}
		if *f = *a.failure; f.fatal != nil {
			return
		}
	}
	f.value = "error in error handling"
}

func raiseError(l *lua.State) int {
	value, level := peek.At(l, 1), optInteger(l, 2, 1)
	if text, ok := asString(value); ok && level > 0 {
		value = position(frameAt(l, level), false) + text
	}
	raise(l, &failure{value: value})
	return 0
}
