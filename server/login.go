package server

import (
	"cmp"
	"context"
	"net/netip"

	"github.com/fray/fray/server/internal/gate"
	"github.com/fray/fray/server/internal/match"
)

// Login is a client's request to play. Nothing in it is checked yet.
type Login struct {
	Name       string // valid UTF-8, up to 1 KiB
	Credential []byte // up to 8 KiB; empty for a guest
	Addr       netip.AddrPort
}

// Account is who a client has proved to be.
type Account struct {
	// ID is empty for a guest. A second login with one ID replaces the first player or,
	// with [Config.ResumeWindow], takes them over.
	ID string
	// Name, if set, replaces the name that he asked for.
	Name string
	// Data is whatever else the login found out, such as a saved game. It comes
	// back in [world.Connect] or [world.Resume].
	Data any
}

// guardLogin returns the host's login for the gate, with a panic as its error.
func guardLogin(login func(context.Context, Login) (Account, error)) func(context.Context, gate.Login) (gate.Account, error) {
	if login == nil {
		return nil
	}
	return func(ctx context.Context, request gate.Login) (gate.Account, error) {
		var account Account
		var err error
		panicked := match.Catch("Config.Login", func() { account, err = login(ctx, Login(request)) })
		return gate.Account(account), cmp.Or(panicked, err)
	}
}
