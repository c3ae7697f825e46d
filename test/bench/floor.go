package main

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/fray/fray/internal/udp"
	"github.com/fray/fray/wire/link"
)

// The floor is what an encrypted UDP server cannot avoid: recvmmsg and sendmmsg
// on the tick, and AES-GCM with a key per client and direction. It has no
// handshake, replay window or acknowledgements.
func init() { peers["floor"] = peer{listenFloor, dialFloor} }

// A floor datagram is a nonce (the client's index and a counter), the
// ciphertext and a tag.
const (
	nonceSize   = 4 + 8
	minDatagram = nonceSize + 16
)

// channel is one direction of one client's traffic.
type channel struct {
	aead    cipher.AEAD
	index   uint32
	counter uint64
}

// newChannels derives keys that both ends know. They are not secret.
func newChannels(index uint32) (up, down channel, err error) {
	derive := func(direction string) (cipher.AEAD, error) {
		key := sha256.Sum256(fmt.Append(nil, direction, index))
		block, err := aes.NewCipher(key[:])
		if err != nil {
			return nil, err
		}
		return cipher.NewGCM(block)
	}
	up.index, down.index = index, index
	if up.aead, err = derive("up"); err == nil {
		down.aead, err = derive("down")
	}
	return up, down, err
}

// seal fills datagram, which is minDatagram bytes longer than text.
func (c *channel) seal(datagram, text []byte) {
	c.counter++
	binary.LittleEndian.PutUint32(datagram, c.index)
	binary.LittleEndian.PutUint64(datagram[4:], c.counter)
	c.aead.Seal(datagram[:nonceSize], datagram[:nonceSize], text, nil)
}

// open decrypts a datagram in place, and reports whether it was authentic.
func (c *channel) open(datagram []byte) bool {
	if len(datagram) < minDatagram {
		return false
	}
	sealed := datagram[nonceSize:]
	_, err := c.aead.Open(sealed[:0], datagram[:nonceSize], sealed, nil)
	return err == nil
}

// drain calls accept on every waiting datagram, and counts those accepted.
func drain(socket *udp.Socket, accept func(link.Datagram) bool) (datagrams, bytes int, err error) {
	for {
		batch, err := socket.Receive()
		if len(batch) == 0 {
			return datagrams, bytes, err
		}
		for _, d := range batch {
			if accept(d) {
				datagrams, bytes = datagrams+1, bytes+len(d.Data)
			}
		}
	}
}

type floorServer struct {
	meter
	socket  *udp.Socket
	w       workload
	clients []floorSession
	update  []byte
	batch   [64]link.Datagram // one system call's worth, so that it stays in the cache
}

type floorSession struct {
	addr     netip.AddrPort // zero until the client has spoken
	up, down channel
}

func listenFloor(w workload) (server, string, error) {
	s := &floorServer{w: w, clients: make([]floorSession, w.Clients), update: make([]byte, w.Out-minDatagram)}
	for i := range s.batch {
		s.batch[i].Data = make([]byte, w.Out)
	}
	var err error
	for i := range s.clients {
		if s.clients[i].up, s.clients[i].down, err = newChannels(uint32(i)); err != nil {
			return nil, "", err
		}
	}
	if s.socket, err = udp.Listen(loopback); err != nil {
		return nil, "", err
	}
	return s, s.socket.Addr().String(), nil
}

func (s *floorServer) serve(ctx context.Context) error {
	// Drain often enough for the receive buffer to stay under half full.
	const kernelOverhead = 1 << 10
	drains := 1 + 2*s.w.Clients*(s.w.In+kernelOverhead)/s.socket.ReceiveBuffer()
	turn := 0
	return every(ctx, s.w.tick()/time.Duration(drains), func() error {
		datagrams, bytes, err := drain(s.socket, s.accept)
		s.received(datagrams, bytes)
		if turn++; err != nil || turn%drains != 0 {
			return err
		}
		return s.broadcast()
	})
}

func (s *floorServer) accept(d link.Datagram) bool {
	if len(d.Data) < minDatagram {
		return false
	}
	index := binary.LittleEndian.Uint32(d.Data)
	if index >= uint32(len(s.clients)) || !s.clients[index].up.open(d.Data) {
		return false
	}
	s.clients[index].addr = d.Addr
	return true
}

func (s *floorServer) broadcast() error {
	sent := 0
	for i := range s.clients {
		c := &s.clients[i]
		if !c.addr.IsValid() {
			continue
		}
		d := &s.batch[sent%len(s.batch)]
		d.Addr = c.addr
		c.down.seal(d.Data, s.update)
		if sent++; sent%len(s.batch) == 0 {
			if err := s.socket.Send(s.batch[:]); err != nil {
				return err
			}
		}
	}
	s.ticked(sent, s.w.Out)
	return s.socket.Send(s.batch[:sent%len(s.batch)])
}

// udpClient is the client of the floor and, with no channels, of udpconn.
type udpClient struct {
	socket   *udp.Socket
	datagram [1]link.Datagram
	input    []byte
	up, down channel
}

func dialUDP(ctx context.Context, w workload, addr string) (*udpClient, error) {
	socket, server, err := udp.Dial(ctx, addr)
	if err != nil {
		return nil, err
	}
	return &udpClient{socket: socket, datagram: [1]link.Datagram{{Addr: server, Data: make([]byte, w.In)}}}, nil
}

func dialFloor(ctx context.Context, w workload, addr string, index int) (client, error) {
	c, err := dialUDP(ctx, w, addr)
	if err != nil {
		return nil, err
	}
	c.input = make([]byte, w.In-minDatagram)
	c.up, c.down, err = newChannels(uint32(index))
	return c, err
}

func (c *udpClient) step(time.Time) (int, error) {
	sealed := c.up.aead != nil
	if sealed {
		c.up.seal(c.datagram[0].Data, c.input)
	}
	updates, _, err := drain(c.socket, func(d link.Datagram) bool { return !sealed || c.down.open(d.Data) })
	return updates, errors.Join(err, c.socket.Send(c.datagram[:]))
}
