package cache

import "unsafe"

// prefetch never faults, whatever the address.
//
//go:noescape
func prefetch(p unsafe.Pointer, size uintptr)
