package udp

import "golang.org/x/sys/windows"

const (
	errAddrInUse = windows.WSAEADDRINUSE
	errTooLong   = windows.WSAEMSGSIZE
)

func receiveBuffer(fd uintptr) (int, error) {
	return windows.GetsockoptInt(windows.Handle(fd), windows.SOL_SOCKET, windows.SO_RCVBUF)
}
