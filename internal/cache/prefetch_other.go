//go:build !amd64

package cache

import "unsafe"

func prefetch(unsafe.Pointer, uintptr) {}
