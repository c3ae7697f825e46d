// Package cache asks the processor for memory before it is needed.
//
// A server sleeps between ticks, and wakes to find each client's state evicted.
// Serving the clients one by one then waits for memory some twenty times for
// each. Asking for that of a whole batch first lets the waits overlap. Nothing
// here changes a result, and on processors other than amd64 it does nothing.
package cache

import (
	"reflect"
	"unsafe"
)

// Fetch asks for all of *p, unless p is nil.
func Fetch[T any](p *T) {
	if p != nil {
		prefetch(unsafe.Pointer(p), unsafe.Sizeof(*p))
	}
}

// FetchSlice asks for the elements of s, and the one that would be appended.
func FetchSlice[T any](s []T) {
	const most = 512 // bytes; beyond that the processor sees what is coming
	if p := unsafe.SliceData(s); cap(s) > 0 {
		prefetch(unsafe.Pointer(p), min(uintptr(min(len(s)+1, cap(s)))*unsafe.Sizeof(*p), most))
	}
}

// FetchOpaque asks for what v points to, for a type that another package hides.
func FetchOpaque(v any) {
	if p := reflect.ValueOf(v); p.Kind() == reflect.Pointer {
		prefetch(p.UnsafePointer(), p.Type().Elem().Size())
	}
}
