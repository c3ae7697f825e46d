package main

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A peer is one way to serve the workload. Each is a file that adds itself to
// peers in an init function. Its two ends run in separate processes, whose exit
// is all the cleaning up they need.
type peer struct {
	// listen opens a server on loopback, and returns the address to dial.
	listen func(w workload) (s server, addr string, err error)
	// dial returns client number index, from 0, once it is ready to play.
	dial func(ctx context.Context, w workload, addr string, index int) (client, error)
}

type server interface {
	// serve runs the tick loop until ctx ends.
	serve(ctx context.Context) error
	// traffic returns the totals so far. It is called from another goroutine.
	traffic() traffic
}

type client interface {
	// step is called once a tick. It sends the client's input, and returns how
	// many of the server's updates have arrived since the last step.
	step(now time.Time) (updates int, err error)
}

var peers = map[string]peer{}

// subject is the peer that the others are compared with. It runs first in each
// round, so that they can move the datagram sizes that it moved.
const subject = "fray"

// stillSubject names the subject's trials in which four in five stand still.
const stillSubject = "fray-still"

// peerNames lists the peers in the order that they run and are reported in.
func peerNames() []string {
	return slices.DeleteFunc([]string{subject, "floor", "udpconn", "quic", "kcp", "websocket"},
		func(name string) bool { return peers[name].listen == nil })
}

// loopback is where every server listens.
const loopback = "127.0.0.1:0"

// socketBuffer is what every UDP server asks for, unless its library does.
const socketBuffer = 4 << 20

type workload struct {
	Clients int
	Rush    int // further clients, who all dial as the window opens
	Rate    int // ticks a second
	In, Out int // bytes in a datagram to and from the server

	MostlyStill bool // four in five of Fray's players stand still
}

func (w workload) tick() time.Duration { return time.Second / time.Duration(w.Rate) }

// traffic is what a server has done since it started.
type traffic struct {
	Ticks             int64
	In, Out           int64 // datagrams
	BytesIn, BytesOut int64

	// Only Fray times its ticks. The quantiles cover the last 1,024.
	LateTicks        int64
	TickP99, TickMax time.Duration
}

// meter gives a server that embeds it its traffic method.
type meter struct {
	ticks, in, out, bytesIn, bytesOut atomic.Int64
}

func (m *meter) received(datagrams, bytes int) {
	m.in.Add(int64(datagrams))
	m.bytesIn.Add(int64(bytes))
}

// ticked counts a tick that sent this many datagrams of one size.
func (m *meter) ticked(datagrams, size int) {
	m.ticks.Add(1)
	m.out.Add(int64(datagrams))
	m.bytesOut.Add(int64(datagrams * size))
}

func (m *meter) traffic() traffic {
	return traffic{Ticks: m.ticks.Load(), In: m.in.Load(), Out: m.out.Load(), BytesIn: m.bytesIn.Load(), BytesOut: m.bytesOut.Load()}
}

// every calls f once a period until it fails or ctx ends.
func every(ctx context.Context, period time.Duration, f func() error) error {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
			if err := f(); err != nil {
				return err
			}
		}
	}
}

// audience is the clients of a server that accepts them off the tick. Nobody
// leaves during a trial.
type audience[C any] struct {
	meter
	mu      sync.Mutex
	members []C
}

func (a *audience[C]) add(member C) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.members = append(a.members, member)
}

// broadcast runs the tick loop, which hands every member an update to send.
// Beside it runs accept, and the first of them to fail ends it.
func (a *audience[C]) broadcast(ctx context.Context, w workload, accept func() error, send func(C, []byte) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	go func() { fail(accept()) }()
	update := make([]byte, w.Out)
	return every(ctx, w.tick(), func() error {
		a.mu.Lock()
		members := a.members
		a.mu.Unlock()
		for _, member := range members {
			if err := send(member, update); err != nil {
				return err
			}
		}
		a.ticked(len(members), w.Out)
		return nil
	})
}

// readingClient is a client whose library only has a read that blocks.
type readingClient struct {
	send    func() error
	updates atomic.Int64
}

// newReadingClient calls read until it fails, which send will soon do too.
func newReadingClient(send, read func() error) *readingClient {
	c := &readingClient{send: send}
	go func() {
		for read() == nil {
			c.updates.Add(1)
		}
	}()
	return c
}

func (c *readingClient) step(time.Time) (int, error) { return int(c.updates.Swap(0)), c.send() }
