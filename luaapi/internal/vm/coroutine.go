package vm

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"weak"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/peek"
)

const (
	maxCoroutines  = 10_000 // started and not finished
	maxResumeDepth = 200
	startCost      = 200 // instructions
	resumeCost     = 20
)

type status string

const (
	suspended status = "suspended"
	running   status = "running"
	normal    status = "normal"
	dead      status = "dead"
)

var errDiscarded = errors.New("the coroutine was stopped")

// coroutine is a Lua thread: a state of its own that shares the globals, run by a goroutine.
//
// A script holds a handle, an idle state whose only value is the coroutine. The goroutine does
// not hold the handle, so a coroutine that the script has dropped can be found and stopped.
type coroutine struct {
	handle   weak.Pointer[lua.State]
	function peek.Value
	status   status
	state    *lua.State   // nil before the start and after the end
	passed   []peek.Value // by resume, yield or return
	failure  *failure
	entries  int // calls from Go under way, which cannot be suspended
	depth    int // of resumes

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
	stop   func()
}

func (r *Runtime) coroutineLibrary() library {
	return library{
		"create": func(l *lua.State) int { return results(l, r.newCoroutine(l)) },
		"resume": func(l *lua.State) int {
			co := r.checkCoroutine(l, 1)
			handle := peek.At(l, 1)
			defer runtime.KeepAlive(handle)
			l.Remove(1)
			if f := r.resume(l, co); f != nil {
				return r.caught(l, f)
			}
			return succeeded(l)
		},
		"running": func(l *lua.State) int {
			if r.running == r.main {
				return results(l, r.main.state, true)
			}
			return results(l, r.running.handle.Value(), false)
		},
		"status": func(l *lua.State) int { return results(l, string(r.checkCoroutine(l, 1).status)) },
		"wrap":   r.wrap,
		"yield":  r.yield,
	}
}

func (r *Runtime) newCoroutine(l *lua.State) *lua.State {
	function := CheckFunc(l, 1).value
	r.spend(l, startCost)
	handle := lua.NewState()
	handle.PushLightUserData(&coroutine{handle: weak.Make(handle), function: function, status: suspended})
	return handle
}

func (r *Runtime) checkCoroutine(l *lua.State, n int) *coroutine {
	handle := l.ToThread(n)
	if handle == r.main.state {
		return r.main
	}
	var co *coroutine
	if handle != nil {
		co, _ = peek.At(handle, 1).(*coroutine)
	}
	if co == nil {
		ArgError(l, n, "coroutine expected")
	}
	return co
}

func (r *Runtime) wrap(l *lua.State) int {
	handle := r.newCoroutine(l)
	l.PushGoFunction(func(l *lua.State) int {
		defer runtime.KeepAlive(handle)
		if f := r.resume(l, peek.At(handle, 1).(*coroutine)); f != nil {
			passed := *f
			passed.inHook = false
			if text, ok := asString(f.value); ok && f.fatal == nil {
				passed.value = position(peek.Running(l).Caller(), false) + text
			}
			raise(l, &passed)
		}
		return l.Top()
	})
	return 1
}

// resume passes the stack of l to co, and replaces it by what co yields or returns.
func (r *Runtime) resume(l *lua.State, co *coroutine) *failure {
	r.spend(l, resumeCost)
	caller := r.running
	switch {
	case co.status == dead:
		return &failure{value: "cannot resume dead coroutine"}
	case co.status != suspended:
		return &failure{value: "cannot resume non-suspended coroutine"}
	case caller.depth == maxResumeDepth:
		return &failure{value: "C stack overflow"}
	case co.state == nil:
		r.start(l, co)
	}
	co.send(l)
	r.running, caller.status, co.status, co.depth = co, normal, running, caller.depth+1
	_, yielded := co.resume()
	r.running, caller.status, co.status = caller, running, suspended
	if !yielded {
		r.discard(co)
	}
	if co.failure != nil {
		return co.failure
	}
	co.receive(l)
	return nil
}

// send moves the stack of l to co.passed.
func (co *coroutine) send(l *lua.State) {
	co.passed = append(co.passed[:0], peek.Values(l)...)
	l.SetTop(0)
}

// receive moves co.passed to the stack of l.
func (co *coroutine) receive(l *lua.State) {
	reserve(l, len(co.passed))
	results(l, co.passed...)
	co.passed = slices.Delete(co.passed, 0, len(co.passed))
}

func (r *Runtime) start(l *lua.State, co *coroutine) {
	r.makeRoom(l)
	co.state = sibling(l)
	r.watch(co.state)
	r.started[co] = struct{}{}
	co.resume, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		co.yield = yield
		a := attempt{traced: true, body: func(l *lua.State) {
			l.PushLightUserData(co.function)
			co.receive(l)
			callAll(l)
			co.send(l)
		}}
		a.run(co.state, 0)
		co.failure = a.failure
	})
}

// makeRoom stops the coroutines that the script has dropped, if there are too many.
func (r *Runtime) makeRoom(l *lua.State) {
	if len(r.started) < maxCoroutines {
		return
	}
	r.spend(l, maxCoroutines*resumeCost)
	runtime.GC()
	for co := range r.started {
		if co.handle.Value() == nil {
			r.discard(co)
		}
	}
	if len(r.started) >= maxCoroutines {
		Errorf(l, "too many unfinished coroutines (the limit is %d)", maxCoroutines)
	}
}

// sibling returns a new state with the registry, and so the globals, and the string metatable of l.
func sibling(l *lua.State) *lua.State {
	s := lua.NewState()
	l.PushValue(lua.RegistryIndex)
	s.PushLightUserData(pop(l))
	s.Replace(lua.RegistryIndex)
	if l.PushString(""); l.MetaTable(-1) {
		results(s, "", pop(l))
		s.SetMetaTable(1)
		s.SetTop(0)
	}
	l.Pop(1)
	return s
}

// discard ends the goroutine of a coroutine that is suspended or finished. No Lua code runs.
func (r *Runtime) discard(co *coroutine) {
	co.stop()
	delete(r.started, co)
	co.status, co.state, co.function = dead, nil, nil
	co.resume, co.yield, co.stop = nil, nil, nil
}

func (r *Runtime) yield(l *lua.State) int {
	co := r.running
	switch {
	case co == r.main:
		raise(l, &failure{value: "attempt to yield from outside a coroutine"})
	case co.entries > 0:
		raise(l, &failure{value: "attempt to yield across a C-call boundary"})
	}
	co.send(l)
	if !co.yield(struct{}{}) {
		raise(l, &failure{value: errDiscarded.Error(), fatal: errDiscarded, traceback: "stack traceback:"})
	}
	co.receive(l)
	return l.Top()
}
