package link_test

import (
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

// A client and a server talk with no sockets: the loop carries their
// datagrams, as a [link.Transport] would.
func Example() {
	const chat wire.Kind = 200
	clientAddr := netip.MustParseAddrPort("192.0.2.1:50000")
	now := time.Now()

	listener, err := link.NewListener(now, link.ListenConfig{})
	if err != nil {
		log.Fatal(err)
	}
	client, err := link.Dial(now, netip.MustParseAddrPort("192.0.2.2:7777"), link.DialConfig{Pin: listener.PublicKey()})
	if err != nil {
		log.Fatal(err)
	}
	if err := client.Send(chat, []byte("hello")); err != nil {
		log.Fatal(err)
	}

	var up, down link.Batch
	var accepted *link.Conn
	for ; !client.Done(); now = now.Add(33 * time.Millisecond) {
		for _, d := range down.Datagrams() {
			if client.Receive(now, d) == nil {
				for _, m := range client.Messages() {
					fmt.Printf("client got %q\n", m.Body)
				}
			}
		}
		down.Reset()
		_ = client.Flush(now, &up) // fails only for an unreliable message that is too long

		for _, d := range up.Datagrams() {
			d.Addr = clientAddr
			conn, _ := listener.Receive(now, d, &down) // an error is a datagram to count and forget
			if conn == nil {
				continue
			}
			accepted = conn
			for _, m := range conn.Messages() {
				fmt.Printf("server got %q\n", m.Body)
				_ = conn.Send(chat, []byte("we are closed")) // fails once the connection has ended
				conn.Close(now, wire.Disconnect{Code: wire.CodeShutdown, Text: "back at six"})
			}
		}
		up.Reset()
		if accepted != nil {
			_ = accepted.Flush(now, &down)
		}
		listener.Advance(now)
	}
	fmt.Println(client.Err())
	// Output:
	// server got "hello"
	// client got "we are closed"
	// shutdown: "back at six"
}
