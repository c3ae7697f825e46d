//go:build unix

package udp

import "syscall"

const (
	errAddrInUse = syscall.EADDRINUSE
	errTooLong   = syscall.EMSGSIZE
)

func receiveBuffer(fd uintptr) (int, error) {
	return syscall.GetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF)
}
