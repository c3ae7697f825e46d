package udp

import (
	"context"
	"net/netip"
)

// DialPortable is Dial as it is on systems other than Linux.
func DialPortable(ctx context.Context, addr string) (*Socket, netip.AddrPort, error) {
	return dial(ctx, addr, newPortable)
}
