//go:build !linux && !darwin

package ws

import "net"

// limitUnsent does nothing here, which leaves TCP's queue to the link's
// congestion control.
func limitUnsent(net.Conn) {}
