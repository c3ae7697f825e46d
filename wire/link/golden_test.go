package link_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

const goldenSession = "testdata/v1/session.json"

// session is the golden file. Bytes are in hexadecimal.
type session struct {
	ServerSecret          string           `json:"serverSecret"`
	ServerPublic          string           `json:"serverPublic"`
	ServerEphemeralSecret string           `json:"serverEphemeralSecret"`
	ClientEphemeralSecret string           `json:"clientEphemeralSecret"`
	Token                 string           `json:"token"`
	ClientToServerKey     string           `json:"clientToServerKey"`
	ServerToClientKey     string           `json:"serverToClientKey"`
	Datagrams             []goldenDatagram `json:"datagrams"`
}

type goldenDatagram struct {
	About     string `json:"about"`
	From      string `json:"from"`
	AtMs      int64  `json:"atMs"`
	Bytes     string `json:"bytes"`
	Plaintext string `json:"plaintext,omitempty"`
}

func countFrom(first byte, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = first + byte(i)
	}
	return b
}

// recorder plays a session datagram by datagram, and opens each sealed one
// with keys that the stock Noise suite derived.
type recorder struct {
	session
	n    *network
	peer *rawPeer
}

func (r *recorder) record(about, from string, d link.Datagram) link.Datagram {
	g := goldenDatagram{About: about, From: from, AtMs: r.n.now.Sub(epoch).Milliseconds(), Bytes: hex.EncodeToString(d.Data)}
	if d.Data[0] == 5 {
		reader := *r.peer
		if from == "client" {
			reader.open = reader.seal
		}
		g.Plaintext = hex.EncodeToString(reader.plaintext(d))
	}
	r.Datagrams = append(r.Datagrams, g)
	r.n.now = r.n.now.Add(10 * time.Millisecond)
	return d
}

func (r *recorder) up(about string, d link.Datagram) []link.Datagram {
	answers, _ := r.n.toServer(r.record(about, "client", d))
	return answers
}

func (r *recorder) down(about string, d link.Datagram) {
	check(r.n.t, r.n.toClient(r.n.clients[0], r.record(about, "server", d)))
}

func playGoldenSession(t *testing.T) session {
	cookieSecret, serverEphemeral, token, challenge := countFrom(0x20, 32), countFrom(0x40, 32), countFrom(0xa0, 8), countFrom(0xc0, 8)
	clientEphemeral := countFrom(0x60, 32)
	listen := func() *network {
		return newNetwork(t, 1, link.ListenConfig{Key: fixtureKey(t), Rand: bytes.NewReader(slices.Concat(cookieSecret, serverEphemeral, token, challenge))})
	}
	n, peer := listen(), listen().halfOpenWith(clientAddr, bytes.NewReader(clientEphemeral))
	r := recorder{n: n, peer: peer, session: session{
		ServerSecret: fixtureSecret, ServerPublic: fixturePublic, Token: hex.EncodeToString(token),
		ServerEphemeralSecret: hex.EncodeToString(serverEphemeral), ClientEphemeralSecret: hex.EncodeToString(clientEphemeral),
		ClientToServerKey: hex.EncodeToString(peer.keys[0][:]), ServerToClientKey: hex.EncodeToString(peer.keys[1][:]),
	}}
	client := n.dial(clientAddr, link.DialConfig{Rand: bytes.NewReader(clientEphemeral)})

	first := n.flush(client)[0]
	future := copyOf(first)
	future.Data[5] = 2
	r.record("refusal of that version, not delivered", "server", r.up("hello in version 2", future)[0])
	r.down("cookie", r.up("hello", first)[0])
	r.down("welcome", r.up("hello with the cookie", n.flush(client)[0])[0])

	check(t, client.Send(kindChat, []byte("hello")))
	r.up(`reliable kind 200 "hello"`, n.flush(client)[0])
	server := n.accepted[0]
	check(t, server.Send(kindChat, []byte("hi")))
	r.down(`unreliable kind 3 "one", reliable kind 200 "hi"`, n.flush(server, frameOf("one"))[0])
	r.down(`unreliable kind 3 "two", and "hi" riding along`, n.flush(server, frameOf("two"))[0])
	r.up("acknowledgement", n.flush(client)[0])

	check(t, server.Send(kindChat, []byte(strings.Repeat("abc", 400))))
	parts := n.flush(server)
	r.down(`end of reliable kind 200, "abc" 400 times, ahead of its start`, parts[1])
	r.up("bitmap of held segments", n.flush(client)[0])
	r.down("start of that message", parts[0])

	n.move(client, otherAddr)
	r.up(`unreliable kind 3 "moved here", from a new address`, n.flush(client, frameOf("moved here"))[0])
	r.down("challenge", n.flush(server)[0])
	r.up("response", n.flush(client)[0])
	want(t, "address", server.Addr(), otherAddr)

	server.Close(n.now, wire.Disconnect{Code: wire.CodeKicked, Text: "bye"})
	r.down(`close: kicked, "bye"`, n.flush(server)[0])
	r.up("closed", n.flush(client)[0])
	want(t, "messages", len(client.got), 4)
	return r.session
}

func TestGoldenSession(t *testing.T) {
	got := playGoldenSession(t)
	var golden session
	check(t, json.Unmarshal(readFile(t, goldenSession), &golden))
	if diff := cmp.Diff(golden, got); diff != "" {
		t.Errorf("the bytes of version 1 changed (-golden +got):\n%s", diff)
	}
}
