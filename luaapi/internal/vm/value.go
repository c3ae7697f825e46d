package vm

import (
	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/number"
	"github.com/fray/fray/luaapi/internal/peek"
)

func asNumber(value peek.Value) (float64, bool) {
	if s, ok := value.(string); ok {
		return number.Parse(s)
	}
	n, ok := value.(float64)
	return n, ok
}

func asString(value peek.Value) (string, bool) {
	if n, ok := value.(float64); ok {
		return number.Format(n), true
	}
	s, ok := value.(string)
	return s, ok
}

func truthy(value peek.Value) bool { return value != nil && value != false }

// results pushes a few Lua values and returns their count.
func results(l *lua.State, values ...peek.Value) int {
	for _, value := range values {
		l.PushLightUserData(value)
	}
	return len(values)
}

// reserve makes room for n values, and for the few that any Go function may push.
func reserve(l *lua.State, n int) {
	if !l.CheckStack(n + lua.MinStack) {
		Errorf(l, "stack overflow")
	}
}

func pop(l *lua.State) peek.Value {
	value := peek.At(l, -1)
	l.Pop(1)
	return value
}

// call calls a function and returns its first result.
func call(l *lua.State, function peek.Value, arguments ...peek.Value) peek.Value {
	l.PushLightUserData(function)
	l.Call(results(l, arguments...), 1)
	return pop(l)
}

func typeOf(l *lua.State, value peek.Value) lua.Type {
	l.PushLightUserData(value)
	defer l.Pop(1)
	if t := l.TypeOf(-1); t != lua.TypeNone {
		return t
	}
	return lua.TypeLightUserData
}

func metamethod(l *lua.State, value peek.Value, event string) peek.Value {
	l.PushLightUserData(value)
	defer l.Pop(1)
	if !l.MetaTable(-1) {
		return nil
	}
	meta, _ := peek.AsTable(pop(l))
	return meta.Hash()[event]
}

func functionValue(l *lua.State, f lua.Function) peek.Value {
	l.PushGoFunction(f)
	return pop(l)
}

// item returns table[i] without metamethods.
func item(table peek.Table, i int) peek.Value {
	if array := table.Array(); 0 < i && i <= len(array) {
		return array[i-1]
	}
	return table.Hash()[float64(i)]
}

// rawGet returns table[key] without metamethods.
func rawGet(table peek.Table, key peek.Value) peek.Value {
	if i, ok := wholeNumber(key); ok {
		return item(table, i)
	}
	return table.Hash()[key]
}

func wholeNumber(value peek.Value) (int, bool) {
	n, ok := value.(float64)
	i := number.Int(n)
	return i, ok && float64(i) == n
}
