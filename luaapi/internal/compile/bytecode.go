package compile

import (
	bin "encoding/binary"
	"math"
	"math/bits"
)

type opcode uint32

// The instruction set of Lua 5.2. The blanks are instructions that the generator does without.
const (
	opMove opcode = iota
	opLoadConstant
	_
	opLoadBool
	opLoadNil
	opGetUpvalue
	opGetTableUp
	opGetTable
	opSetTableUp
	opSetUpvalue
	opSetTable
	opNewTable
	opSelf
	opAdd
	opSubtract
	opMultiply
	opDivide
	_
	_
	opNegate
	opNot
	opLength
	_
	opJump
	opEqual
	opLess
	opLessOrEqual
	opTest
	_
	opCall
	opTailCall
	opReturn
	opForLoop
	opForPrepare
	opIteratorCall
	opIteratorLoop
	opSetList
	opClosure
	opVarargs
	opExtraArgument
)

// An instruction holds, from its lowest bit: the opcode, A, C and B. Bx spans C and B.
const (
	shiftA, shiftC, shiftB = 6, 14, 23

	maxA         = 1<<8 - 1
	maxC         = 1<<9 - 1
	maxBx        = 1<<18 - 1
	maxJump      = maxBx >> 1
	constantBit  = 1 << 8 // in B or C: a constant, not a register
	maxRegisters = 250
	maxUpvalues  = 255
	listBatch    = 50 // items that one opSetList stores
)

// FirstOperand decodes the first operand of an arithmetic instruction.
func FirstOperand(instruction uint32) (index int, constant bool) {
	b := int(instruction >> shiftB)
	return b &^ constantBit, b&constantBit != 0
}

// IsCall reports whether an instruction calls a function itself, not through a metamethod.
func IsCall(instruction uint32) bool {
	op := opcode(instruction & (1<<shiftA - 1))
	return op == opCall || op == opTailCall || op == opIteratorCall
}

// sizeHint rounds n up to the small floating-point form that opNewTable takes.
func sizeHint(n int) int {
	if n < 8 {
		return n
	}
	exponent := 1
	for ; n >= 16; exponent++ {
		n = (n + 1) / 2
	}
	return exponent<<3 | (n - 8)
}

// writer builds a binary chunk in the machine's own byte order and word size, as go-lua expects.
type writer []byte

func dump(main *generator, name string) []byte {
	littleEndian := bin.NativeEndian.AppendUint16(nil, 1)[0]
	w := writer("\x1bLua\x52\x00")
	w = append(w, littleEndian, 4, bits.UintSize/8, 4, 8, 0)
	w = append(w, "\x19\x93\r\n\x1a\n"...)
	w.function(main, "="+name)
	return w
}

func (w *writer) int(n int) { *w = bin.NativeEndian.AppendUint32(*w, uint32(n)) }

func (w *writer) bytes(b ...byte) { *w = append(*w, b...) }

func (w *writer) bool(b bool) { w.bytes(byte(bit(b))) }

func (w *writer) string(s string) {
	if bits.UintSize == 32 {
		w.int(len(s) + 1)
	} else {
		*w = bin.NativeEndian.AppendUint64(*w, uint64(len(s)+1))
	}
	*w = append(append(*w, s...), 0)
}

func (w *writer) constant(value any) {
	const nilTag, boolTag, numberTag, stringTag = 0, 1, 3, 4
	switch value := value.(type) {
	case nil:
		w.bytes(nilTag)
	case bool:
		w.bytes(boolTag)
		w.bool(value)
	case float64:
		w.bytes(numberTag)
		*w = bin.NativeEndian.AppendUint64(*w, math.Float64bits(value))
	case string:
		w.bytes(stringTag)
		w.string(value)
	}
}

func list[T any](w *writer, items []T, write func(T)) {
	w.int(len(items))
	for _, item := range items {
		write(item)
	}
}

func (w *writer) function(g *generator, source string) {
	w.int(g.function.line)
	w.int(g.function.lastLine)
	w.bytes(byte(len(g.function.parameters) - g.skipped))
	w.bool(g.function.variadic)
	w.bytes(byte(g.frameSize))
	list(w, g.code, func(i uint32) { w.int(int(i)) })
	list(w, g.constants, w.constant)
	list(w, g.inner, func(inner *generator) { w.function(inner, source) })
	list(w, g.upvalues, func(u upvalue) {
		w.bool(u.inRegister)
		w.bytes(byte(u.index))
	})
	w.string(source)
	list(w, g.lines, w.int)
	list(w, g.sites, func(s site) {
		w.string(s.text)
		w.int(s.pc)
		w.int(s.pc)
	})
	list(w, g.upvalues, func(u upvalue) { w.string(u.variable.name) })
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
