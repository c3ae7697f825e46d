package luaapi

import (
	"math"
	"reflect"

	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray"
	"github.com/fray/fray/luaapi/internal/vm"
)

// push pushes Go values as a style has them.
func (s *script) push(l *lua.State, style Style, values []any) {
	const spare = 4 // for making an object
	if !l.CheckStack(len(values) + spare) {
		vm.Errorf(l, "stack overflow")
	}
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			l.PushNil()
		case fray.ID:
			s.pushCharacter(l, style, v)
		case []byte:
			l.PushString(string(v))
		case fray.Team:
			pushTeam(l, style, v)
		default:
			pushPlain(l, reflect.ValueOf(value))
		}
	}
}

func pushPlain(l *lua.State, v reflect.Value) {
	switch {
	case v.CanUint():
		l.PushNumber(float64(v.Uint()))
	case v.CanInt():
		l.PushNumber(float64(v.Int()))
	case v.Kind() == reflect.Float32:
		l.PushNumber(widen(float32(v.Float())))
	case v.Kind() == reflect.Float64:
		l.PushNumber(v.Float())
	case v.Kind() == reflect.String:
		l.PushString(v.String())
	case v.Kind() == reflect.Bool:
		l.PushBoolean(v.Bool())
	default:
		vm.Errorf(l, "Lua cannot take a Go value of type %v", v.Type())
	}
}

// canPush reports whether push takes a value.
func canPush(value any) bool {
	switch value.(type) {
	case nil, fray.ID, []byte:
		return true
	}
	v := reflect.ValueOf(value)
	return v.CanUint() || v.CanInt() || v.CanFloat() || v.Kind() == reflect.String || v.Kind() == reflect.Bool
}

// widen returns the shortest decimal that stands for f, so that a script that
// sets 2.4 reads back 2.4 and not 2.4000000953674.
func widen(f float32) float64 {
	if f == 0 {
		return 0 // never -0
	}
	for scale := 1.0; scale <= 1e15; scale *= 10 {
		if short := math.Round(float64(f)*scale) / scale; float32(short) == f {
			return short
		}
	}
	return float64(f)
}

func pushNone(l *lua.State, style Style) {
	if style == Globals {
		l.PushInteger(-1)
	} else {
		l.PushNil()
	}
}

// pushCharacter pushes none for someone who is gone, as his slot may be another's by now.
func (s *script) pushCharacter(l *lua.State, style Style, id fray.ID) {
	switch {
	case !id.IsZero() && s.w.Objects.InSlot(id.Slot) == id:
		l.PushInteger(int(id.Slot))
	case id.IsZero() || s.w.InSlot(id.Slot) != id:
		pushNone(l, style)
	case style == Objects:
		s.pushObject(l, id)
	default:
		l.PushInteger(int(id.Slot))
	}
}

func pushTeam(l *lua.State, style Style, team fray.Team) {
	switch team {
	case fray.NoTeam:
		pushNone(l, style)
	case teamZero:
		l.PushInteger(0)
	default:
		l.PushInteger(int(team))
	}
}

// pushTable pushes a table of named values.
func (s *script) pushTable(l *lua.State, fields map[string]any) {
	l.CreateTable(0, len(fields))
	for name, value := range fields {
		s.push(l, Globals, []any{value})
		l.SetField(-2, name)
	}
}
