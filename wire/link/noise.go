package link

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"errors"
	"io"

	"github.com/flynn/noise"

	"github.com/fray/fray/wire"
)

// session is what a handshake agrees on, as one end sees it.
type session struct {
	token      uint64
	seal, open [keySize]byte
}

// ownKeys gives the noise package X25519 over keys that are already made. Its
// own function derives the public key again at each use, which doubles the
// cost of a handshake.
type ownKeys struct{ static, ephemeral Key }

func (k ownKeys) GenerateKeypair(io.Reader) (noise.DHKey, error) { return k.ephemeral.pair(), nil }
func (ownKeys) DHLen() int                                       { return keySize }
func (ownKeys) DHName() string                                   { return "25519" }

func (k ownKeys) DH(secret, public []byte) ([]byte, error) {
	peer, err := ecdh.X25519().NewPublicKey(public)
	if err != nil {
		return nil, err
	}
	if ephemeral := k.ephemeral.private(); bytes.Equal(secret, ephemeral.Bytes()) {
		return ephemeral.ECDH(peer)
	}
	return k.static.private().ECDH(peer)
}

func (k Key) pair() noise.DHKey {
	if k.IsZero() {
		return noise.DHKey{}
	}
	return noise.DHKey{Private: k.private().Bytes(), Public: k.private().PublicKey().Bytes()}
}

// handshake starts Noise NX. The end without a static key is the client.
func (k ownKeys) handshake() (*noise.HandshakeState, error) {
	return noise.NewHandshakeState(noise.Config{
		CipherSuite:   noise.NewCipherSuite(k, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:       noise.HandshakeNX,
		Initiator:     k.static.IsZero(),
		Prologue:      append([]byte(magic), wire.Version),
		StaticKeypair: k.static.pair(),
	})
}

// writeWelcome is the server's half: it appends the second Noise message to b.
func (k ownKeys) writeWelcome(b []byte, client PublicKey, token uint64) ([]byte, session, error) {
	state, err := k.handshake()
	if err != nil {
		return nil, session{}, err
	}
	if _, _, _, err := state.ReadMessage(nil, client[:]); err != nil {
		return nil, session{}, err
	}
	b, up, down, err := state.WriteMessage(b, le.AppendUint64(nil, token))
	if err != nil {
		return nil, session{}, err
	}
	return b, session{token: token, seal: down.UnsafeKey(), open: up.UnsafeKey()}, nil
}

// readWelcome is the client's half. It starts afresh each time, because a
// forged message leaves a Noise state unable to read the real one.
func (k ownKeys) readWelcome(message []byte) (session, PublicKey, error) {
	state, err := k.handshake()
	if err != nil {
		return session{}, PublicKey{}, err
	}
	if _, _, _, err := state.WriteMessage(nil, nil); err != nil {
		return session{}, PublicKey{}, err
	}
	token, up, down, err := state.ReadMessage(nil, message)
	if err != nil {
		return session{}, PublicKey{}, err
	}
	return session{token: le.Uint64(token), seal: up.UnsafeKey(), open: down.UnsafeKey()}, PublicKey(state.PeerStatic()), nil
}

// ciphers makes the session's AES-GCM pair. Noise's own wrapper would allocate
// for every datagram.
func (s session) ciphers() (seal, open cipher.AEAD, err error) {
	seal, sealErr := newGCM(s.seal)
	open, openErr := newGCM(s.open)
	return seal, open, errors.Join(sealErr, openErr)
}

func newGCM(key [keySize]byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCM(block)
}
