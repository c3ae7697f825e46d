package peek

import (
	"reflect"
	"unsafe"

	lua "github.com/Shopify/go-lua"
)

type localVariable struct {
	name           string
	startPC, endPC int
}

var (
	frameFunction = find[int](stateFrame.target(), "function")
	frameCaller   = find[unsafe.Pointer](stateFrame.target(), "previous")
	frameLua      = find[unsafe.Pointer](stateFrame.target(), "luaCallInfo")
	frameStatus   = find[uint8](stateFrame.target(), "callStatus")
	luaRegisters  = find[[]Value](frameLua.target(), "frame")
	luaNextPC     = find[int](frameLua.target(), "savedPC")

	closureType      = sampleType(func(l *lua.State) { _ = lua.LoadString(l, "return") })
	closurePrototype = find[unsafe.Pointer](closureType.Elem(), "prototype")

	prototypeCode      = find[[]uint32](closurePrototype.target(), "code")
	prototypeConstants = find[[]Value](closurePrototype.target(), "constants")
	prototypeLines     = find[[]int32](closurePrototype.target(), "lineInfo")
	prototypeLocals    = find[[]localVariable](closurePrototype.target(), "localVariables")
	prototypeSource    = find[string](closurePrototype.target(), "source")
	prototypeFirstLine = find[int](closurePrototype.target(), "lineDefined")
)

// Frame is a function call that is under way. The zero Frame is none.
type Frame struct {
	l *lua.State
	p unsafe.Pointer
}

func frameAt(l *lua.State, p unsafe.Pointer) Frame {
	if *frameCaller.of(p) == nil { // The state's base, which runs no function.
		return Frame{}
	}
	return Frame{l, p}
}

// Running returns the innermost frame of l.
func Running(l *lua.State) Frame { return frameAt(l, *stateFrame.of(unsafe.Pointer(l))) }

// Exists reports whether f is a frame.
func (f Frame) Exists() bool { return f.p != nil }

// Caller returns the frame that called f.
func (f Frame) Caller() Frame {
	if !f.Exists() {
		return f
	}
	return frameAt(f.l, *frameCaller.of(f.p))
}

// Function returns the function that runs in f.
func (f Frame) Function() Value { return stack(f.l)[*frameFunction.of(f.p)] }

// TailCalled reports whether f has replaced the frame that called it.
func (f Frame) TailCalled() bool {
	const tailStatus = 1 << 6
	return *frameStatus.of(f.p)&tailStatus != 0
}

// IsLua reports whether f runs a Lua function. The methods below need one.
func (f Frame) IsLua() bool {
	return f.Exists() && *frameLua.of(f.p) != nil && reflect.TypeOf(f.Function()) == closureType
}

func (f Frame) prototype() unsafe.Pointer {
	return *closurePrototype.of(reflect.ValueOf(f.Function()).UnsafePointer())
}

func (f Frame) pc() int { return max(*luaNextPC.of(*frameLua.of(f.p))-1, 0) }

// Source returns the name of the chunk and the line at which the function starts: 0 for the chunk itself.
func (f Frame) Source() (chunk string, line int) {
	return *prototypeSource.of(f.prototype()), *prototypeFirstLine.of(f.prototype())
}

// Line returns the line of the last instruction begun, or with upcoming that of the next one.
func (f Frame) Line(upcoming bool) int {
	lines, pc := *prototypeLines.of(f.prototype()), f.pc()
	if upcoming {
		pc = *luaNextPC.of(*frameLua.of(f.p))
	}
	if pc >= len(lines) {
		return 0
	}
	return int(lines[pc])
}

// Instruction returns the current instruction.
func (f Frame) Instruction() uint32 { return (*prototypeCode.of(f.prototype()))[f.pc()] }

// Operand returns a constant or a register.
func (f Frame) Operand(index int, constant bool) Value {
	if constant {
		return (*prototypeConstants.of(f.prototype()))[index]
	}
	return (*luaRegisters.of(*frameLua.of(f.p)))[index]
}

// Note returns the name of the local variable whose scope starts and ends at the current instruction.
func (f Frame) Note() string {
	pc := f.pc()
	for _, v := range *prototypeLocals.of(f.prototype()) {
		if v.startPC == pc && v.endPC == pc {
			return v.name
		}
	}
	return ""
}
