//go:build linux || darwin

package ws

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxUnsent is how many bytes TCP may hold that it has yet to send. By default
// it would take megabytes, none of which can be dropped once they are stale.
const maxUnsent = 4 << 10

// limitUnsent makes writes wait while the link is slow. A stream that is not
// TCP is left as it is.
func limitUnsent(stream net.Conn) {
	conn, ok := beneathTLS(stream).(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, maxUnsent)
		})
	}
}
