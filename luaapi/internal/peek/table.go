package peek

import (
	"reflect"
	"slices"
	"unsafe"

	lua "github.com/Shopify/go-lua"
)

var (
	tableType  = sampleType((*lua.State).NewTable)
	tableArray = find[[]Value](tableType.Elem(), "array")
	tableHash  = find[map[Value]Value](tableType.Elem(), "hash")
	tableMeta  = find[unsafe.Pointer](tableType.Elem(), "metaTable")
	tableOrder = find[[]Value](tableType.Elem(), "iterationKeys")
)

// Table is the inside of a Lua table.
type Table struct{ p unsafe.Pointer }

// AsTable reports whether v is a table.
func AsTable(v Value) (Table, bool) {
	if reflect.TypeOf(v) != tableType {
		return Table{}, false
	}
	return Table{reflect.ValueOf(v).UnsafePointer()}, true
}

// Array returns the values of the keys from 1 up. Some may be nil.
func (t Table) Array() []Value { return *tableArray.of(t.p) }

// Hash returns all other entries. Add to it only through [Table.Insert].
func (t Table) Hash() map[Value]Value { return *tableHash.of(t.p) }

// Meta returns the metatable.
func (t Table) Meta() (Table, bool) {
	meta := *tableMeta.of(t.p)
	return Table{meta}, meta != nil
}

// Insert sets a key beyond the array to a value that is not nil, and never grows the array.
func (t Table) Insert(key float64, v Value) {
	hash := t.Hash()
	size := len(hash)
	if hash[key] = v; len(hash) != size {
		*tableOrder.of(t.p) = nil
	}
}

// Memo returns the value given to [Table.SetMemo], unless a key has been added to the hash since.
func (t Table) Memo() any {
	if order := *tableOrder.of(t.p); len(order) > 0 {
		return order[len(order)-1]
	}
	return nil
}

// SetMemo stores memo behind go-lua's own list of the hash's keys, which go-lua drops when a key
// is added. It passes over an entry that is no key, so [lua.State.Next] goes on working.
func (t Table) SetMemo(keys []Value, memo any) {
	*tableOrder.of(t.p) = slices.Concat(keys, []Value{memo})
}
