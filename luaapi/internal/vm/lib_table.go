package vm

import (
	lua "github.com/Shopify/go-lua"

	"github.com/fray/fray/luaapi/internal/number"
	"github.com/fray/fray/luaapi/internal/peek"
)

func (r *Runtime) tableLibrary() library {
	return library{
		"concat": r.concat,
		"insert": r.insert,
		"maxn":   r.maxIndex,
		"pack":   pack,
		"remove": r.remove,
		"sort":   r.sort,
		"unpack": r.unpack,
	}
}

// list is the table in argument 1, read and written without metamethods.
type list struct {
	l     *lua.State
	table peek.Table
}

func checkList(l *lua.State) list { return list{l, checkTable(l, 1)} }

func (t list) get(i int) peek.Value { return item(t.table, i) }

func (t list) set(i int, value peek.Value) {
	if array := t.table.Array(); 0 < i && i <= len(array) {
		array[i-1] = value
		return
	}
	t.l.PushLightUserData(value)
	t.l.RawSetInt(1, i)
}

// length does honour __len.
func (t list) length() int {
	t.l.Length(1)
	n, ok := asNumber(pop(t.l))
	if !ok {
		Errorf(t.l, "object length is not a number")
	}
	return number.Int(n)
}

// last returns argument n, or else the length.
func (t list) last(n int) int {
	if peek.At(t.l, n) == nil {
		return t.length()
	}
	return CheckInteger(t.l, n)
}

// move copies count items, and may overlap.
func (r *Runtime) move(t list, to, from, count int) {
	const itemsPerStep = 64
	if array := t.table.Array(); count > 0 && max(to, from)+count-1 <= len(array) {
		r.spend(t.l, count/itemsPerStep)
		copy(array[to-1:], array[from-1:from-1+count])
		return
	}
	for i := range count {
		if to > from {
			i = count - 1 - i
		}
		r.spend(t.l, 1)
		t.set(to+i, t.get(from+i))
	}
}

func (r *Runtime) insert(l *lua.State) int {
	t := checkList(l)
	end := t.length() + 1
	position := end
	switch l.Top() {
	case 2:
	case 3:
		if position = CheckInteger(l, 2); position < 1 || position > end {
			ArgError(l, 2, "position out of bounds")
		}
		r.move(t, position+1, position, end-position)
	default:
		Errorf(l, "wrong number of arguments to 'insert'")
	}
	t.set(position, peek.At(l, -1))
	return 0
}

func (r *Runtime) remove(l *lua.State) int {
	t := checkList(l)
	size := t.length()
	position := optInteger(l, 2, size)
	if position != size && (position < 1 || position > size+1) {
		ArgError(l, 1, "position out of bounds")
	}
	removed := t.get(position)
	r.move(t, position, position+1, size-position)
	t.set(max(position, size), nil)
	return results(l, removed)
}

func (r *Runtime) concat(l *lua.State) int {
	separator := optString(l, 2, "")
	t := checkList(l)
	var values []peek.Value
	for i, last := optInteger(l, 3, 1), t.last(4); i <= last; i++ {
		value := t.get(i)
		if !isText(value) {
			Errorf(l, "invalid value (%s) at index %d in table for 'concat'", typeOf(l, value), i)
		}
		values = append(values, value)
	}
	return results(l, r.join(l, values, separator))
}

func (r *Runtime) maxIndex(l *lua.State) int {
	table, highest := checkTable(l, 1), 0.0
	r.spend(l, len(table.Array())+len(table.Hash()))
	for i, value := range table.Array() {
		if value != nil {
			highest = float64(i + 1)
		}
	}
	for key := range table.Hash() {
		n, _ := key.(float64)
		highest = max(highest, n)
	}
	return results(l, highest)
}

func pack(l *lua.State) int {
	count := l.Top()
	l.CreateTable(count, 1)
	table, _ := peek.AsTable(peek.At(l, -1))
	copy(table.Array(), peek.Values(l))
	l.PushInteger(count)
	l.SetField(-2, "n")
	return 1
}

func (r *Runtime) unpack(l *lua.State) int {
	t := checkList(l)
	first := optInteger(l, 2, 1)
	count := max(t.last(3)-first+1, 0)
	if count > maxStack || !l.CheckStack(count) {
		Errorf(l, "too many results to unpack")
	}
	r.spend(l, count/4)
	for i := range count {
		l.PushLightUserData(t.get(first + i))
	}
	return count
}

func (r *Runtime) sort(l *lua.State) int {
	t := checkList(l)
	size, order := t.length(), peek.At(l, 2)
	if order != nil {
		CheckType(l, 2, lua.TypeFunction)
	}
	sorter{t, func(a, b peek.Value) bool {
		if r.spend(l, 1); order != nil {
			return truthy(call(l, order, a, b))
		}
		return lessThan(l, a, b)
	}}.sort(1, size)
	return 0
}

// lessThan is the < operator.
func lessThan(l *lua.State, a, b peek.Value) bool {
	switch a := a.(type) {
	case float64:
		if b, ok := b.(float64); ok {
			return a < b
		}
	case string:
		if b, ok := b.(string); ok {
			return a < b
		}
	}
	handler := binaryMetamethod(l, a, b, "__lt")
	if handler == nil {
		left, right := typeOf(l, a).String(), typeOf(l, b).String()
		if left == right {
			raise(l, &failure{value: "attempt to compare two " + left + " values"})
		}
		raise(l, &failure{value: "attempt to compare " + left + " with " + right})
	}
	return truthy(call(l, handler, a, b))
}

// sorter is a median-of-three quicksort. It compares and swaps in the same order
// as Lua's own, so that items which tie end up in the same places.
type sorter struct {
	list
	less func(a, b peek.Value) bool
}

func (s sorter) swap(i, j int) {
	a, b := s.get(i), s.get(j)
	s.set(i, b)
	s.set(j, a)
}

// arrange swaps two items if they are out of order.
func (s sorter) arrange(i, j int) (swapped bool) {
	if swapped = s.less(s.get(j), s.get(i)); swapped {
		s.swap(i, j)
	}
	return swapped
}

func (s sorter) sort(low, high int) {
	for low < high {
		if s.arrange(low, high); high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		// Recursing into the smaller part keeps the stack shallow.
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

// partition returns where the item at middle ends up.
func (s sorter) partition(low, middle, high int) int {
	pivot := s.get(middle)
	s.swap(middle, high-1)
	for i, j := low+1, high-2; ; i, j = i+1, j-1 {
		for ; s.less(s.get(i), pivot); i++ {
			s.require(i < high)
		}
		for ; s.less(pivot, s.get(j)); j-- {
			s.require(j > low)
		}
		if j < i {
			s.swap(high-1, i)
			return i
		}
		s.swap(i, j)
	}
}

func (s sorter) require(consistent bool) {
	if !consistent {
		Errorf(s.l, "invalid order function for sorting")
	}
}
