package udp

import (
	"errors"
	"syscall"
)

// WebAssembly has no UDP. This file lets the packages that import this one
// build there, for use with another transport.

const (
	errAddrInUse = syscall.EADDRINUSE
	errTooLong   = syscall.EMSGSIZE
)

func receiveBuffer(uintptr) (int, error) { return 0, errors.ErrUnsupported }
