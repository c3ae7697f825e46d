package link_test

import (
	"testing"
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

func TestADetachedConnectionIsFoundByItsTokenAndNoLongerByItsListener(t *testing.T) {
	n, client, server := connected(t, 1)
	n.listener.Detach(server.Conn)
	n.listener.Detach(server.Conn)
	want(t, "connections held", n.listener.Len(), 0)

	check(t, client.Send(kindFrame, []byte("reliable")))
	d := n.flush(client, frameOf("unreliable"))[0]
	token, ok := link.TokenOf(d.Data)
	want(t, "the token", ok && token == server.Token(), true)
	_, err := n.listener.Receive(n.now, copyOf(d), new(link.Batch))
	wantErr(t, err, link.DropUnknownToken)

	messages, err := server.ReceiveInto(n.now, copyOf(d), nil)
	check(t, err)
	want(t, "the messages", string(messages[0].Body)+" "+string(messages[1].Body), "unreliable reliable")
	_, err = server.ReceiveInto(n.now, copyOf(d), messages)
	wantErr(t, err, link.DropReplayed)
	for _, foreign := range [][]byte{nil, d.Data[:9], make([]byte, 128)} {
		_, err = server.ReceiveInto(n.now, link.Datagram{Data: foreign}, messages)
		wantErr(t, err, link.DropUnknownToken)
	}
}

func TestAMessageCountsAsAcknowledgedOnceThePeerHasAllOfIt(t *testing.T) {
	n, client, _ := connected(t, 1)
	check(t, client.Send(kindFrame, nil))
	check(t, client.Send(kindFrame, make([]byte, wire.MaxMessage)))
	want(t, "queued", client.Stats().MessagesQueued, 2)
	n.until("some is acknowledged", time.Second, func() bool { return client.Backlog() < wire.MaxMessage })
	want(t, "acknowledged at first", client.Stats().MessagesAcknowledged, 1)
	n.until("all is acknowledged", 5*time.Second, func() bool { return client.Backlog() == 0 })
	want(t, "acknowledged in the end", client.Stats().MessagesAcknowledged, 2)
}
