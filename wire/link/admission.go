package link

import (
	"maps"
	"net/netip"
	"time"
)

const (
	exchangeBurst       = 40 * time.Millisecond
	socketExchangeRate  = 10
	socketExchangeBurst = 400 * time.Millisecond
	hostMemory          = 10 * time.Second // how long a host counts as returning
)

// admission shares out key exchanges. One host gets at most two thirds of
// them, one of its ports a few, and all the hosts that have had one lately five
// sixths between them, so that none of these can lock others out. Its tables
// gain entries only when an exchange is granted.
type admission struct {
	totalRate, returningRate, hostRate, socketRate rate

	total, returning budget
	hosts            map[netip.Addr]budget
	sockets          map[netip.AddrPort]budget
}

func newAdmission(exchanges int) admission {
	return admission{
		totalRate:     perSecond(exchanges, exchangeBurst),
		returningRate: perSecond(exchanges*5/6, exchangeBurst),
		hostRate:      perSecond(exchanges*2/3, exchangeBurst),
		socketRate:    perSecond(socketExchangeRate, socketExchangeBurst),
		hosts:         map[netip.Addr]budget{},
		sockets:       map[netip.AddrPort]budget{},
	}
}

// admit spends one key exchange for addr, if there is one.
func (a *admission) admit(now time.Duration, addr netip.AddrPort) bool {
	host := hostOf(addr.Addr())
	byHost, known := a.hosts[host]
	bySocket, returning := a.sockets[addr], a.returning
	if known && !returning.take(now, a.returningRate, 1) {
		return false
	}
	if !bySocket.take(now, a.socketRate, 1) || !byHost.take(now, a.hostRate, 1) || !a.total.take(now, a.totalRate, 1) {
		return false
	}
	a.hosts[host], a.sockets[addr], a.returning = byHost, bySocket, returning
	return true
}

// sweep forgets the ports whose budgets are full again, and the hosts that have stayed away.
func (a *admission) sweep(now time.Duration) {
	maps.DeleteFunc(a.hosts, func(_ netip.Addr, b budget) bool { return b.fullAt+hostMemory <= now })
	maps.DeleteFunc(a.sockets, func(_ netip.AddrPort, b budget) bool { return b.fullAt <= now })
}

// hostOf treats an IPv6 /64 as one host, since one subscriber holds all of it.
func hostOf(ip netip.Addr) netip.Addr {
	if ip = ip.Unmap(); !ip.Is6() {
		return ip
	}
	b := ip.As16()
	clear(b[8:])
	return netip.AddrFrom16(b)
}
