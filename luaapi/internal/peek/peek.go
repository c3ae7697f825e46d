// Package peek reaches the parts of go-lua that its API hides: the keys of a table, the raw values
// on a stack, and the instruction that a frame is at. It is the only package that knows go-lua's
// layout. Each field is found by name and checked by type when the program starts; see [Check].
package peek

import (
	"fmt"
	"reflect"
	"unsafe"

	lua "github.com/Shopify/go-lua"
)

// Value is a Lua value as go-lua stores it: nil, a bool, a float64, a string, or a pointer.
// [lua.State.PushLightUserData] pushes one unchanged, on any state.
type Value = any

// field locates a field of type T in one of go-lua's structs.
type field[T any] struct {
	offset uintptr
	actual reflect.Type
}

func (f field[T]) of(object unsafe.Pointer) *T { return (*T)(unsafe.Add(object, f.offset)) }

// target returns the type that the field points to or lists.
func (f field[T]) target() reflect.Type {
	if f.actual == nil {
		return nil
	}
	return f.actual.Elem()
}

var errLayout error

// Check reports whether go-lua is laid out as expected. If not, nothing else here may be called.
func Check() error { return errLayout }

func find[T any](owner reflect.Type, name string) field[T] {
	if owner != nil && owner.Kind() == reflect.Struct {
		if f, ok := owner.FieldByName(name); ok && len(f.Index) == 1 && alike(reflect.TypeFor[T](), f.Type) {
			return field[T]{f.Offset, f.Type}
		}
	}
	errLayout = fmt.Errorf("this version of go-lua is not supported: %v has no field %s of the expected type", owner, name)
	return field[T]{}
}

// alike reports whether memory of type actual can be used as type want.
func alike(want, actual reflect.Type) bool {
	switch kind := want.Kind(); {
	case kind == reflect.UnsafePointer:
		return actual.Kind() == reflect.Pointer
	case kind != actual.Kind():
		return false
	case kind == reflect.Interface:
		return actual.NumMethod() == 0
	case kind == reflect.Slice:
		return alike(want.Elem(), actual.Elem())
	case kind == reflect.Map:
		return alike(want.Key(), actual.Key()) && alike(want.Elem(), actual.Elem())
	case kind == reflect.Struct:
		same := want.NumField() == actual.NumField()
		for i := 0; same && i < want.NumField(); i++ {
			same = want.Field(i).Name == actual.Field(i).Name && alike(want.Field(i).Type, actual.Field(i).Type)
		}
		return same
	}
	return true
}

// sampleType returns the type of the value that push leaves on a new state.
func sampleType(push func(*lua.State)) reflect.Type {
	l := lua.NewState()
	push(l)
	return reflect.TypeOf(l.ToValue(-1))
}

var (
	stateType    = reflect.TypeFor[lua.State]()
	stateStack   = find[[]Value](stateType, "stack")
	stateTop     = find[int](stateType, "top")
	stateNesting = find[int](stateType, "nestedGoCallCount")
	stateFrame   = find[unsafe.Pointer](stateType, "callInfo")
)

// Height returns the number of stack slots that all the frames of l use.
func Height(l *lua.State) int { return *stateTop.of(unsafe.Pointer(l)) }

func stack(l *lua.State) []Value { return *stateStack.of(unsafe.Pointer(l)) }

// Values returns the stack of the running Go function. It is valid until the stack next grows.
func Values(l *lua.State) []Value {
	top := Height(l)
	return stack(l)[top-l.Top() : top]
}

// At returns the value at an index of the stack, or nil if there is none.
func At(l *lua.State, index int) Value {
	if index < 0 {
		return stack(l)[Height(l)+index]
	}
	if values := Values(l); index <= len(values) {
		return values[index-1]
	}
	return nil
}

// Nesting returns go-lua's count of calls from Go into l that are under way, which it limits to 200.
func Nesting(l *lua.State) *int { return stateNesting.of(unsafe.Pointer(l)) }

// Address returns the identity of a table, function, userdata or thread, else nil.
func Address(v Value) *byte {
	if r := reflect.ValueOf(v); r.Kind() == reflect.Pointer {
		return (*byte)(r.UnsafePointer())
	}
	return nil
}
