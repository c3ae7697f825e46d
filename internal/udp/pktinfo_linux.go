package udp

import (
	"net/netip"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pktinfo holds the control messages that name a datagram's local address. It
// has room for two, since IPv4 on an IPv6 socket comes with one of each family.
// Its type aligns it as the kernel expects.
type pktinfo [pktinfoSize / 8]uint64

const pktinfoSize = 2*unix.SizeofCmsghdr + 24 + 16 // the two payloads, padded

// askForPktinfo makes the socket say which address each datagram came to.
func askForPktinfo(fd int, ipv6 bool) error {
	err := unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
	if err == nil && ipv6 {
		err = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
	}
	return os.NewSyscallError("setsockopt", err)
}

// message returns the header and the payload of the control message at an offset.
func (p *pktinfo) message(at int) (*unix.Cmsghdr, unsafe.Pointer) {
	header := unsafe.Add(unsafe.Pointer(p), at)
	return (*unix.Cmsghdr)(header), unsafe.Add(header, unix.SizeofCmsghdr)
}

// get returns the address to answer from, given how many bytes the kernel
// wrote, or the zero address if there is none.
func (p *pktinfo) get(size int, z *zones) netip.Addr {
	for at := 0; at+unix.CmsgLen(unix.SizeofInet4Pktinfo) <= size; {
		header, payload := p.message(at)
		switch {
		case header.Level == unix.IPPROTO_IP && header.Type == unix.IP_PKTINFO:
			// Spec_dst is an address of ours even if the datagram was a broadcast.
			return netip.AddrFrom4((*unix.Inet4Pktinfo)(payload).Spec_dst)
		case header.Level == unix.IPPROTO_IPV6 && header.Type == unix.IPV6_PKTINFO:
			info := (*unix.Inet6Pktinfo)(payload)
			if ip := netip.AddrFrom16(info.Addr); !ip.Is4In6() && !ip.IsMulticast() {
				if ip.IsLinkLocalUnicast() {
					return ip.WithZone(z.name(info.Ifindex))
				}
				return ip
			}
		}
		at += unix.CmsgSpace(int(header.Len) - unix.SizeofCmsghdr)
	}
	return netip.Addr{}
}

// set asks for a datagram to leave from local, and returns the bytes used: none
// for the zero address.
func (p *pktinfo) set(local netip.Addr, z *zones) int {
	header, payload := p.message(0)
	var size int
	switch local = local.Unmap(); {
	case local.Is4():
		header.Level, header.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*(*unix.Inet4Pktinfo)(payload) = unix.Inet4Pktinfo{Spec_dst: local.As4()}
	case local.Is6():
		header.Level, header.Type, size = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.SizeofInet6Pktinfo
		info := unix.Inet6Pktinfo{Addr: local.As16()}
		if zone := local.Zone(); zone != "" {
			info.Ifindex = z.index(zone)
		}
		*(*unix.Inet6Pktinfo)(payload) = info
	default:
		return 0
	}
	header.SetLen(unix.CmsgLen(size))
	return unix.CmsgSpace(size)
}
