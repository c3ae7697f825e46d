package udp

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"

	"golang.org/x/sys/unix"
)

// sockaddr has the layout of the kernel's sockaddr_in6. A sockaddr_in shares
// its first three fields.
type sockaddr struct {
	family uint16
	port   [2]byte // big-endian
	ip4    [4]byte // the flow label in a sockaddr_in6
	ip6    [16]byte
	scope  uint32
}

func (s *sockaddr) get(z *zones) netip.AddrPort {
	ip := netip.AddrFrom4(s.ip4)
	if s.family == unix.AF_INET6 {
		ip = netip.AddrFrom16(s.ip6).Unmap()
		if s.scope != 0 {
			ip = ip.WithZone(z.name(s.scope))
		}
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(s.port[:]))
}

// set stores addr in the form that a socket of the given family takes, and
// reports whether there is one.
func (s *sockaddr) set(addr netip.AddrPort, ipv6 bool, z *zones) bool {
	switch ip := addr.Addr().Unmap(); {
	case ipv6 && ip.IsValid():
		*s = sockaddr{family: unix.AF_INET6, ip6: ip.As16()}
		if zone := ip.Zone(); zone != "" {
			s.scope = z.index(zone)
		}
	case ip.Is4():
		*s = sockaddr{family: unix.AF_INET, ip4: ip.As4()}
	default:
		return false
	}
	binary.BigEndian.PutUint16(s.port[:], addr.Port())
	return true
}

// zones remembers the network interfaces of link-local addresses, which the
// kernel knows by index and package net by name. Asking the system is slow.
type zones []zone

type zone struct {
	index uint32
	name  string
}

const maxZones = 64

func (z *zones) name(index uint32) string {
	for _, known := range *z {
		if known.index == index {
			return known.name
		}
	}
	name := strconv.FormatUint(uint64(index), 10)
	if found, err := net.InterfaceByIndex(int(index)); err == nil {
		name = found.Name
	}
	z.remember(zone{index, name})
	return name
}

// index returns 0 for an unknown name.
func (z *zones) index(name string) uint32 {
	for _, known := range *z {
		if known.name == name {
			return known.index
		}
	}
	if index, err := strconv.ParseUint(name, 10, 32); err == nil {
		return uint32(index)
	}
	var index uint32
	if found, err := net.InterfaceByName(name); err == nil {
		index = uint32(found.Index)
	}
	z.remember(zone{index, name})
	return index
}

func (z *zones) remember(found zone) {
	if len(*z) == maxZones {
		*z = (*z)[:0]
	}
	*z = append(*z, found)
}
