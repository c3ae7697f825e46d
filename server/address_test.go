package server_test

import (
	"net/netip"
	"testing"
	"time"

	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

// wireEnd is one end of a perfect in-memory line.
type wireEnd struct {
	addr  netip.AddrPort
	other *wireEnd
	inbox []link.Datagram
}

func (e *wireEnd) Receive() ([]link.Datagram, error) {
	taken := e.inbox
	e.inbox = nil
	return taken, nil
}

func (e *wireEnd) Send(batch []link.Datagram) error {
	for _, d := range batch {
		e.other.inbox = append(e.other.inbox, link.Datagram{Addr: e.addr, Data: append([]byte(nil), d.Data...)})
	}
	return nil
}

// joinFrom gives a client an address and a transport of its own, and lets it try to join.
func joinFrom(t *testing.T, h *fraytest.Harness, ip string, cfg client.Config) *client.Client {
	t.Helper()
	near, far := &wireEnd{addr: netip.AddrPortFrom(netip.MustParseAddr(ip), 1)}, &wireEnd{addr: h.Addr()}
	near.other, far.other, cfg.TrustAnyServer = far, near, true
	noError(t, h.Server.Attach(far))
	c, err := client.New(h.Now(), near, h.Addr(), cfg)
	noError(t, err)
	h.RunUntil("the client has its answer", func() bool { return c.Step(h.Now()) != nil || c.Joined() })
	return c
}

func TestOnlySoManyPlayersComeFromOneAddress(t *testing.T) {
	h := harnessWith(t, server.Config{MaxPerAddress: 2, Login: byCredential})
	join := func(ip, name string, want error) *client.Client {
		t.Helper()
		c := joinFrom(t, h, ip, client.Config{Name: name, Credential: []byte(name)})
		wantError(t, c.Err(), want)
		return c
	}
	join("192.0.2.1", "Ann", nil)
	bob := join("::ffff:192.0.2.1", "Bob", nil)
	wantEqual(t, "the refusal", join("192.0.2.1", "Cleo", wire.CodeFull).Err().Error(), `server full: "Too many players come from your address (2 at most)."`)
	join("192.0.2.2", "Cleo", nil)
	join("192.0.2.1", "Ann", nil) // in place of herself
	join("192.0.2.1", "Cleo", wire.CodeFull)
	noError(t, bob.Close())
	join("192.0.2.1", "Dev", nil)

	join("2001:db8::1", "Eve", nil)
	join("2001:db8::ffff:2", "Finn", nil)
	join("2001:db8::3", "Gus", wire.CodeFull)
	join("2001:db8:0:1::3", "Gus", nil)
}

func TestAPlayerCountsWhereTheyJoinedUntilTheyLeave(t *testing.T) {
	h := harnessWith(t, server.Config{MaxPerAddress: 1, ResumeWindow: window})
	ann := joinFrom(t, h, "192.0.2.1", client.Config{Name: "Ann"})
	joinFrom(t, h, "192.0.2.2", client.Config{Name: "Bob"})
	h.Advance(11 * time.Second)
	wantError(t, joinFrom(t, h, "192.0.2.1", client.Config{Name: "Cleo"}).Err(), wire.CodeFull)
	wantEqual(t, "Ann, from Bob's address and over another transport", joinFrom(t, h, "192.0.2.2", client.Config{Secret: ann.Secret()}).Self().ID, ann.Self().ID)
	wantError(t, joinFrom(t, h, "192.0.2.1", client.Config{Name: "Cleo"}).Err(), wire.CodeFull)
	h.Advance(time.Minute)
	noError(t, joinFrom(t, h, "192.0.2.1", client.Config{Name: "Cleo"}).Err())
}
