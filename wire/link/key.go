package link

import (
	"crypto/ecdh"
	cryptorand "crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
)

const (
	keySize        = 32
	keyFileTitle   = "fray server key v"
	keyFileVersion = "1"
)

// Key is a server's long-term identity, an X25519 key pair. The zero value is
// no key. Only [Key.MarshalText] reveals the secret: fmt, log/slog and
// encoding/json show the public half.
type Key struct {
	// A func, because fmt can print any other unexported field by reflection.
	private func() *ecdh.PrivateKey
}

// GenerateKey makes a key from 32 bytes of rand, or of crypto/rand if rand is nil.
func GenerateKey(rand io.Reader) (Key, error) {
	// ecdh's own GenerateKey ignores the reader that it is given.
	var secret [keySize]byte
	if _, err := io.ReadFull(orSystemRand(rand), secret[:]); err != nil {
		return Key{}, fmt.Errorf("link: generating a key: %w", err)
	}
	return newKey(secret)
}

func orSystemRand(rand io.Reader) io.Reader {
	if rand == nil {
		return cryptorand.Reader
	}
	return rand
}

func newKey(secret [keySize]byte) (Key, error) {
	private, err := ecdh.X25519().NewPrivateKey(secret[:])
	if err != nil {
		return Key{}, fmt.Errorf("link: making a key: %w", err)
	}
	return Key{func() *ecdh.PrivateKey { return private }}, nil
}

// IsZero reports whether k is no key.
func (k Key) IsZero() bool { return k.private == nil }

// Public returns the half that clients pin.
func (k Key) Public() PublicKey {
	if k.IsZero() {
		return PublicKey{}
	}
	return PublicKey(k.private().PublicKey().Bytes())
}

// String names the key by its public half.
func (k Key) String() string {
	if k.IsZero() {
		return "no key"
	}
	return "secret key of " + k.Public().String()
}

// LogValue keeps the secret out of logs.
func (k Key) LogValue() slog.Value { return slog.StringValue(k.String()) }

// MarshalJSON keeps the secret out of JSON, and so out of a log of a struct
// that holds a key. It gives [Key.String], which cannot be read back.
func (k Key) MarshalJSON() ([]byte, error) { return json.Marshal(k.String()) }

// MarshalText returns the contents of a key file, secret included.
func (k Key) MarshalText() ([]byte, error) {
	if k.IsZero() {
		return nil, errors.New("link: the zero Key cannot be saved")
	}
	return fmt.Appendf(nil, "%s%s\n# Keep this file private. Give clients the public key to pin.\npublic %s\nsecret %x\n",
		keyFileTitle, keyFileVersion, k.Public(), k.private().Bytes()), nil
}

// UnmarshalText reads a key file. It allows a byte order mark, CRLF, blank
// lines and # comments. Its errors never quote the file.
func (k *Key) UnmarshalText(text []byte) error {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	const title = keyFileTitle + keyFileVersion
	switch {
	case len(lines) == 0 || !strings.HasPrefix(lines[0], keyFileTitle):
		return fmt.Errorf("link: not a key file: it must begin with %q", title)
	case lines[0] != title:
		return fmt.Errorf("link: the key file is of another version: this program reads %q", title)
	case len(lines) != 3:
		return errors.New("link: the key file must have one public line and then one secret line")
	}
	public, err := keyFileField(lines[1], "public")
	if err != nil {
		return err
	}
	secret, err := keyFileField(lines[2], "secret")
	if err != nil {
		return err
	}
	key, err := newKey(secret)
	if err != nil {
		return err
	}
	if key.Public() != public {
		return errors.New("link: the key file is damaged: its public key does not match its secret")
	}
	*k = key
	return nil
}

func keyFileField(line, name string) ([keySize]byte, error) {
	digits, named := strings.CutPrefix(line, name+" ")
	key, ok := decodeKey(digits)
	if !named || !ok {
		return key, fmt.Errorf("link: the key file needs a line of %q and 64 hexadecimal digits", name)
	}
	return key, nil
}

func decodeKey(digits string) (key [keySize]byte, ok bool) {
	b, err := hex.DecodeString(digits)
	if err != nil || len(b) != keySize {
		return key, false
	}
	return [keySize]byte(b), true
}

// PublicKey identifies a server. The zero value is no key, and pins nothing.
type PublicKey [keySize]byte

// ParsePublicKey reads 64 hexadecimal digits, with any space around them. It
// never returns the zero key without an error, so a typo cannot switch a pin off.
func ParsePublicKey(s string) (PublicKey, error) {
	key, ok := decodeKey(strings.TrimSpace(s))
	if !ok || PublicKey(key).IsZero() {
		return PublicKey{}, errors.New("link: a public key is 64 hexadecimal digits, not all zero")
	}
	return key, nil
}

// IsZero reports whether p is no key.
func (p PublicKey) IsZero() bool { return p == PublicKey{} }

// String returns 64 hexadecimal digits, or nothing for the zero key.
func (p PublicKey) String() string {
	if p.IsZero() {
		return ""
	}
	return hex.EncodeToString(p[:])
}

// MarshalText returns [PublicKey.String].
func (p PublicKey) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText is [ParsePublicKey], except that empty text is the zero key.
func (p *PublicKey) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*p = PublicKey{}
		return nil
	}
	key, err := ParsePublicKey(string(text))
	if err == nil {
		*p = key
	}
	return err
}
