package vm

import (
	"cmp"
	"fmt"
	"strconv"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/number"
	"github.com/fray/fray/luaapi/internal/peek"
)

// ArgError raises "file:line: bad argument #n to 'function' (problem)". It does not return.
func ArgError(l *lua.State, n int, problem string) {
	frame := peek.Running(l)
	name, method := calledAs(frame)
	if name == "" && frame.Exists() {
		name = globalName(l, frame.Function())
	}
	Errorf(l, "%s", argumentError(cmp.Or(name, "?"), method, n, problem))
}

func argumentError(name string, method bool, n int, problem string) string {
	if method {
		if n--; n == 0 {
			return fmt.Sprintf("calling '%s' on bad self (%s)", name, problem)
		}
	}
	return fmt.Sprintf("bad argument #%d to '%s' (%s)", n, name, problem)
}

// globalName returns the shortest name such as print or string.rep under which f is found, or "".
func globalName(l *lua.State, f peek.Value) (best string) {
	const maxLibrary = 256 // A larger table is data.
	consider := func(name string) {
		if best == "" || cmp.Or(len(name)-len(best), cmp.Compare(name, best)) < 0 {
			best = name
		}
	}
	for key, value := range globals(l).Hash() {
		name, named := key.(string)
		if named && value == f {
			consider(name)
		} else if library, ok := peek.AsTable(value); named && ok && len(library.Hash()) <= maxLibrary {
			for key, value := range library.Hash() {
				if member, ok := key.(string); ok && value == f {
					consider(name + "." + member)
				}
			}
		}
	}
	return best
}

// TypeError raises the [ArgError] "want expected, got type". It does not return.
func TypeError(l *lua.State, n int, want string) {
	ArgError(l, n, want+" expected, got "+l.TypeOf(n).String())
}

// CheckType raises a [TypeError] unless argument n has the given type.
func CheckType(l *lua.State, n int, want lua.Type) {
	if l.TypeOf(n) != want {
		TypeError(l, n, want.String())
	}
}

// CheckNumber returns argument n, a number or a numeric string. It may be NaN or infinite.
func CheckNumber(l *lua.State, n int) float64 {
	value, ok := asNumber(peek.At(l, n))
	if !ok {
		TypeError(l, n, "number")
	}
	return value
}

// CheckInteger is like [CheckNumber], and drops the fraction. A number too large for an int becomes
// a very large one, and NaN a very negative one.
func CheckInteger(l *lua.State, n int) int { return number.Int(CheckNumber(l, n)) }

// CheckString returns argument n, a string or a number.
func CheckString(l *lua.State, n int) string {
	value, ok := asString(peek.At(l, n))
	if !ok {
		TypeError(l, n, "string")
	}
	return value
}

// CheckFunc returns argument n, a function.
func CheckFunc(l *lua.State, n int) Func {
	CheckType(l, n, lua.TypeFunction)
	return Func{peek.At(l, n)}
}

// ToString returns the value at an index as tostring would. It may run a __tostring metamethod,
// and so may raise an error.
func (r *Runtime) ToString(l *lua.State, index int) string {
	text, ok := asString(r.toString(l, peek.At(l, index)))
	if !ok {
		Errorf(l, "'__tostring' must return a string")
	}
	return text
}

func (r *Runtime) toString(l *lua.State, value peek.Value) peek.Value {
	if handler := metamethod(l, value, "__tostring"); handler != nil {
		return call(l, handler, value)
	}
	switch value := value.(type) {
	case nil:
		return "nil"
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return number.Format(value)
	case string:
		return value
	}
	return fmt.Sprintf("%s: 0x%08x", typeOf(l, value), r.identities.of(value))
}

func checkAny(l *lua.State, n int) {
	if l.Top() < n {
		ArgError(l, n, "value expected")
	}
}

func checkTable(l *lua.State, n int) peek.Table {
	table, ok := peek.AsTable(peek.At(l, n))
	if !ok {
		TypeError(l, n, "table")
	}
	return table
}

func optInteger(l *lua.State, n, fallback int) int {
	if peek.At(l, n) == nil {
		return fallback
	}
	return CheckInteger(l, n)
}

func optString(l *lua.State, n int, fallback string) string {
	if peek.At(l, n) == nil {
		return fallback
	}
	return CheckString(l, n)
}
