package ws_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"time"

	"github.com/fray/fray/wire/link"
	"github.com/fray/fray/wire/ws"
)

// A game hands the two transports to its server and its client. Here they
// carry one datagram by hand.
func Example() {
	server, err := ws.NewServer(ws.ServerConfig{OriginPatterns: []string{"*.example.com"}})
	if err != nil {
		log.Fatal(err)
	}
	site := httptest.NewServer(server) // or mux.Handle("/ws", server)

	conn, addr, err := ws.Dial(context.Background(), site.URL, ws.DialConfig{})
	if err != nil {
		log.Fatal(err)
	}
	if err := conn.Send([]link.Datagram{{Addr: addr, Data: []byte("hello")}}); err != nil {
		log.Fatal(err)
	}

	// Receive never blocks, so a server calls it on each tick.
	for range time.Tick(10 * time.Millisecond) {
		datagrams, err := server.Receive()
		if err != nil {
			log.Fatal(err)
		}
		if len(datagrams) > 0 {
			fmt.Printf("%s from %v\n", datagrams[0].Data, datagrams[0].Addr.Addr())
			break
		}
	}

	fmt.Println(conn.Close(), server.Close())
	site.Close()
	// Output:
	// hello from 127.0.0.1
	// <nil> <nil>
}
