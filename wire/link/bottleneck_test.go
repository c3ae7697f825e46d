package link_test

import (
	"time"

	"github.com/fray/fray/wire"
	"github.com/fray/fray/wire/link"
)

const (
	kbit      = 1000 / 8 // bytes a second
	udpHeader = 28
	fullRate  = 512 << 10 // of a server's connection on a clear link
)

// stream is a game's traffic over a link whose one direction may be narrow.
type stream struct {
	*network
	sender, receiver *end
	traffic

	bandwidth, queue int           // bytes a second, or 0 for no limit; bytes
	largest          int           // datagram that passes, or 0 for any
	behind           time.Duration // how far a sending server's clock is
	freeAt           time.Time
	ticks, sent      int
	seen             tally
}

// traffic is what the two ends offer.
type traffic struct {
	snapshots   int  // a tick, of up to 1,161 bytes each
	ignoresRoom bool // they are always that long
	small       int  // reliable messages of 40 bytes a tick
	bulk        bool // long reliable messages, without end
	quiet       bool // the receiver sends nothing of its own
	uplink      bool // the client is the sender
}

// tally is what happened in one call of play.
type tally struct {
	snapshots, snapshotBytes, reliableBytes int
	worstDelay, worstGap                    time.Duration // of snapshots
	lowestRate                              int
	lastAt                                  time.Time
}

// newStream starts with the handshake, and sends from the first datagram after it.
func newStream(t tester, seed uint64, offered traffic, w weather) *stream {
	s := &stream{network: newNetwork(t, seed, link.ListenConfig{}), traffic: offered}
	s.weather = w
	s.receiver = s.dial(clientAddr, link.DialConfig{})
	s.until("the connection", 10*time.Second, func() bool { return len(s.accepted) > 0 })
	if s.sender = s.accepted[0]; s.uplink {
		s.sender, s.receiver = s.receiver, s.sender
	}
	if !s.quiet {
		s.receiver.unreliable = []link.Message{frameOf("a frame, or a small snapshot")}
	}
	s.lose = s.bottleneck
	return s
}

// bottleneck is a queue that drops what does not fit, ahead of the weather.
func (s *stream) bottleneck(p packet) (taken bool) {
	if p.up != s.uplink {
		return false
	}
	if s.largest > 0 && len(p.Data) > s.largest {
		return true
	}
	if s.bandwidth == 0 {
		return false
	}
	timeFor := func(bytes int) time.Duration { return time.Duration(bytes) * time.Second / time.Duration(s.bandwidth) }
	wait := max(0, s.freeAt.Sub(s.now)) + timeFor(len(p.Data)+udpHeader)
	if wait <= timeFor(s.queue) {
		s.freeAt = s.now.Add(wait)
		if s.rand.Float64() >= s.weather.loss {
			p.at = s.freeAt.Add(s.weather.delay + time.Duration(s.rand.Float64()*float64(s.weather.jitter)))
			s.flying = append(s.flying, p)
		}
	}
	return true
}

func (s *stream) narrow(bandwidth, queue int) { s.bandwidth, s.queue = bandwidth, queue }

func (s *stream) send(size int) {
	s.t.Helper()
	check(s.t, s.sender.Send(kindChat, make([]byte, size)))
	s.sent++
}

func (s *stream) bySendersClock(f func()) {
	s.now = s.now.Add(-s.behind)
	f()
	s.now = s.now.Add(s.behind)
}

// deliver hands an end what has arrived for it.
func (s *stream) deliver(e *end) {
	up := !e.addr.IsValid()
	for _, p := range s.arrivals(up) {
		if up {
			s.bySendersClock(func() { _, _ = s.toServer(p.Datagram) })
		} else {
			_ = s.toClient(e, p.Datagram)
		}
	}
}

func (s *stream) stepSender() {
	s.t.Helper()
	s.deliver(s.sender)
	now := s.now.Add(-s.behind)
	for range s.small {
		s.send(40)
	}
	if s.bulk && s.sender.Backlog() < 100<<10 {
		s.send(8 << 10)
	}
	var snapshots []link.Message
	room, budget := s.sender.Room(now), s.sender.Budget(now)
	for i := range s.snapshots {
		size := min(budget, link.MaxUnreliable)
		if s.ignoresRoom {
			size = link.MaxUnreliable
		} else if i == 0 && room >= 200 {
			size = room
		}
		if size >= 100 {
			body := make([]byte, size)
			le.PutUint64(body, uint64(s.now.Sub(epoch)))
			snapshots, budget = append(snapshots, link.Message{Kind: kindFrame, Body: body}), budget-size-4
		}
	}
	var sent []link.Datagram
	s.bySendersClock(func() { sent = s.flush(s.sender, snapshots...) })
	s.post(s.uplink, sent)
	if !s.ignoresRoom {
		want(s.t, "messages withheld though within the budget", s.sender.Stats().Withheld, 0)
	}
	s.seen.lowestRate = min(s.seen.lowestRate, s.sender.Rate())
}

func (s *stream) stepReceiver() {
	s.deliver(s.receiver)
	for _, m := range s.receiver.got {
		if m.Reliable {
			s.seen.reliableBytes += len(m.Body)
			s.sent--
			continue
		}
		s.seen.snapshots++
		s.seen.snapshotBytes += len(m.Body)
		s.seen.worstDelay = max(s.seen.worstDelay, s.now.Sub(epoch)-time.Duration(le.Uint64(m.Body)))
		s.seen.worstGap, s.seen.lastAt = max(s.seen.worstGap, s.now.Sub(s.seen.lastAt)), s.now
	}
	s.receiver.got, s.sender.got = nil, nil
	s.post(!s.uplink, s.flush(s.receiver, s.receiver.unreliable...))
}

// play steps both ends at every tick.
func (s *stream) play(d time.Duration) tally {
	s.t.Helper()
	return s.playEvery(d, 1, 1)
}

// playEvery steps each end once in so many ticks, or not at all for 0.
func (s *stream) playEvery(d time.Duration, sender, receiver int) tally {
	s.t.Helper()
	s.seen = tally{lowestRate: s.sender.Rate(), lastAt: s.now}
	for end := s.now.Add(d); s.now.Before(end); s.ticks++ {
		s.now = s.now.Add(s.interval)
		if receiver > 0 && s.ticks%receiver == 0 {
			s.stepReceiver()
		}
		if sender > 0 && s.ticks%sender == 0 {
			s.stepSender()
		}
	}
	s.seen.worstGap = max(s.seen.worstGap, s.now.Sub(s.seen.lastAt))
	return s.seen
}

// use returns the share of the bandwidth that delivered messages in that time.
func (s *stream) use(seen tally, d time.Duration) float64 {
	return float64(seen.snapshotBytes+seen.reliableBytes) / d.Seconds() / float64(s.bandwidth)
}

// finish stops the reliable traffic, and checks that all of it arrives.
func (s *stream) finish() {
	s.t.Helper()
	s.small, s.bulk = 0, false
	for start := s.now; s.sent > 0; s.play(time.Second) {
		if s.now.Sub(start) > time.Minute {
			s.t.Fatalf("%d reliable messages have not arrived: %v", s.sent, s.sender.Err())
		}
	}
	check(s.t, s.sender.Err())
	check(s.t, s.receiver.Err())
}

func reasonOf(e *end) wire.Disconnect {
	reason, _ := e.Err().(*wire.Disconnect) //nolint:errorlint // Err documents its type.
	if reason == nil {
		return wire.Disconnect{}
	}
	return *reason
}
