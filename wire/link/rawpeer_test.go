package link_test

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"io"
	"net/netip"
	"slices"

	"github.com/flynn/noise"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

// The frame types of docs/wire.md.
const (
	frameUnreliable = iota + 1
	frameLast
	framePart
	frameHeld
	frameChallenge
	frameResponse
	frameClose
	frameClosed
)

// rawPeer is a second client, written from docs/wire.md on the stock Noise
// suite. It sends whatever a test tells it to.
type rawPeer struct {
	n          *network
	addr       netip.AddrPort
	token      []byte
	keys       [2][32]byte // to the server, and from it
	seal, open cipher.AEAD
	sequence   uint32
	ack        uint16
}

func hello(from netip.AddrPort, key, cookie []byte) link.Datagram {
	b := make([]byte, 128)
	copy(b, slices.Concat([]byte("\x01FRAY\x01"), key, cookie))
	return link.Datagram{Addr: from, Data: b}
}

func (n *network) randomKey() []byte {
	key := make([]byte, 32)
	_, _ = n.source.Read(key)
	return key
}

// answer sends a hello that must be answered, and returns the answer's body.
func (n *network) answer(d link.Datagram, wantType byte) []byte {
	n.t.Helper()
	answers, _ := n.toServer(d)
	want(n.t, "answers", len(answers), 1)
	want(n.t, "type of the answer", answers[0].Data[0], wantType)
	want(n.t, "address of the answer", answers[0].Addr, d.Addr)
	return answers[0].Data[9:]
}

// provenHello returns a hello with a good cookie.
func (n *network) provenHello(from netip.AddrPort, key []byte) link.Datagram {
	n.t.Helper()
	return hello(from, key, n.answer(hello(from, key, nil), 2))
}

func gcm(t tester, state *noise.CipherState) cipher.AEAD {
	key := state.UnsafeKey()
	block, err := aes.NewCipher(key[:])
	check(t, err)
	aead, err := cipher.NewGCM(block)
	check(t, err)
	return aead
}

// halfOpen does the key exchange and no more.
func (n *network) halfOpen(from netip.AddrPort) *rawPeer {
	n.t.Helper()
	return n.halfOpenWith(from, n.source)
}

func (n *network) halfOpenWith(from netip.AddrPort, random io.Reader) *rawPeer {
	n.t.Helper()
	state, err := noise.NewHandshakeState(noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:     noise.HandshakeNX, Initiator: true, Prologue: []byte("FRAY\x01"), Random: random,
	})
	check(n.t, err)
	key, _, _, err := state.WriteMessage(nil, nil)
	check(n.t, err)
	token, up, down, err := state.ReadMessage(nil, n.answer(n.provenHello(from, key), 4))
	check(n.t, err)
	return &rawPeer{n: n, addr: from, token: token, keys: [2][32]byte{up.UnsafeKey(), down.UnsafeKey()}, seal: gcm(n.t, up), open: gcm(n.t, down)}
}

func (n *network) rawConnect(from netip.AddrPort) (peer *rawPeer, server *end) {
	n.t.Helper()
	peer = n.halfOpen(from)
	check(n.t, peer.send())
	return peer, n.accepted[len(n.accepted)-1]
}

func nonce(sequence uint32) []byte {
	return binary.BigEndian.AppendUint32(make([]byte, 8), sequence)
}

func (p *rawPeer) sealed(sequence uint32, plain []byte) link.Datagram {
	header := le.AppendUint32(append([]byte{5}, p.token...), sequence)
	return link.Datagram{Addr: p.addr, Data: p.seal.Seal(slices.Clone(header), nonce(sequence), plain, header)}
}

func (p *rawPeer) datagram(frames ...[]byte) link.Datagram {
	p.sequence++
	return p.sealed(p.sequence-1, append(le.AppendUint16(make([]byte, 4), p.ack), slices.Concat(frames...)...))
}

func (p *rawPeer) send(frames ...[]byte) error { return p.n.deliver(p.datagram(frames...)) }

// plaintext opens a datagram from the server.
func (p *rawPeer) plaintext(d link.Datagram) []byte {
	p.n.t.Helper()
	plain, err := p.open.Open(nil, nonce(le.Uint32(d.Data[9:])), d.Data[13:], d.Data[:13])
	check(p.n.t, err)
	return plain
}

func frame(frameType byte, payload []byte) []byte {
	return append(binary.AppendUvarint([]byte{frameType}, uint64(len(payload))), payload...)
}

func unreliable(kind wire.Kind, body string) []byte {
	return frame(frameUnreliable, append([]byte{byte(kind)}, body...))
}

func segment(frameType byte, number int, kind wire.Kind, body string) []byte {
	return frame(frameType, append(append(le.AppendUint16(nil, uint16(number)), byte(kind)), body...))
}
