// Package ticket lets a backend say who may play, with no call from the server
// back to it. The backend signs a short-lived [Ticket], the client sends it as
// its credential, and [Checker.Login] is the server's Config.Login.
//
// A ticket is a JSON Web Token signed with Ed25519, so a backend in any language
// can mint one. docs/tickets.md lists its claims.
package ticket

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/fray/fray/internal/limit"
)

const (
	// version is that of the claim set. Claims may be added without a new one.
	version = 1
	maxID   = 128 // bytes
)

// Ticket is a backend's word that an account may join a server, once.
type Ticket struct {
	// Account is who the player is. It is required.
	Account string
	// Name, if set, replaces the name that the client asks for.
	Name string
	// Server names the server, or group of servers, that may take the ticket. It
	// is required.
	Server string
	// Match, if set, names the match that the ticket is for.
	Match string
	// Expires is required, and is rounded down to a second.
	Expires time.Time
	// ID tells one ticket from another, in up to 128 bytes. Default: a random one.
	ID string
	// Data is JSON of the backend's own. The player can read it, but not change it.
	Data json.RawMessage
}

// claims is a ticket as JSON.
type claims struct {
	Version int `json:"fray"`
	jwt.RegisteredClaims
	Name  string          `json:"name,omitempty"`
	Match string          `json:"match,omitempty"`
	Data  json.RawMessage `json:"data,omitempty"`
}

// Sign returns a ticket as the credential for a client. It fails for a ticket that
// lacks a required field, or that is longer than a server takes (8 KiB).
func Sign(key ed25519.PrivateKey, t Ticket) ([]byte, error) {
	if t.ID == "" {
		t.ID = rand.Text()
	}
	if err := t.check(); err != nil {
		return nil, fmt.Errorf("ticket: %w", err)
	}
	if len(key) != ed25519.PrivateKeySize {
		return nil, fmt.Errorf("ticket: the private key has %d bytes, not %d", len(key), ed25519.PrivateKeySize)
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, &claims{
		Version: version, Name: t.Name, Match: t.Match, Data: t.Data,
		RegisteredClaims: jwt.RegisteredClaims{
			Subject: t.Account, Audience: jwt.ClaimStrings{t.Server}, ExpiresAt: jwt.NewNumericDate(t.Expires), ID: t.ID,
		},
	}).SignedString(key)
	switch {
	case err != nil:
		return nil, fmt.Errorf("ticket: %w", err)
	case len(token) > limit.Credential:
		return nil, fmt.Errorf("ticket: it has %d bytes when signed (%d at most)", len(token), limit.Credential)
	}
	return []byte(token), nil
}

func (t *Ticket) check() error {
	switch {
	case t.Account == "":
		return errors.New("Ticket.Account (the claim sub) is empty")
	case t.Server == "":
		return errors.New("Ticket.Server (the claim aud) is empty")
	case t.Expires.IsZero():
		return errors.New("Ticket.Expires (the claim exp) is not set")
	case t.ID == "" || len(t.ID) > maxID:
		return fmt.Errorf("Ticket.ID (the claim jti) has %d bytes; it must have 1 to %d", len(t.ID), maxID)
	case len(t.Data) > 0 && !json.Valid(t.Data):
		return errors.New("Ticket.Data is not JSON")
	}
	return nil
}
