package udp

import (
	"context"
	"net"
	"net/netip"
)

// DialPortable is Dial as it is on systems other than Linux.
func DialPortable(ctx context.Context, addr string) (*Socket, netip.AddrPort, error) {
	return dial(ctx, addr, newPortable)
}

// ListenIPv4 is Listen on ":0" as it is on a machine without IPv6.
func ListenIPv4() (*Socket, error) { return open("udp4", &net.UDPAddr{}, serverRole, newNative) }
