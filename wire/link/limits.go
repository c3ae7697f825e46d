package link

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/fray/fray/wire"
)

// Limits bounds one connection. A zero field takes its default.
type Limits struct {
	// Timeout ends a connection whose peer is silent, or a handshake that has
	// not finished, with [wire.CodeTimeout]. A peer that talks but
	// acknowledges nothing for one and a half times as long is dropped with
	// [wire.CodeSlow]. The default is 10 s.
	Timeout time.Duration
	// InputRate is how many datagrams a second the peer may send; a message
	// counts as a further eighth of one. Four seconds' worth may come at
	// once. The excess is discarded, and a peer that keeps it up is dropped
	// with [wire.CodeFlooding]. The default is 400 for a listener's
	// connections and 4,000 for a dialled one.
	InputRate int
	// OutputRate is how many bytes a second each lane may send, a quarter of
	// a second's worth at once. Beyond it reliable messages wait and
	// unreliable ones are discarded. The default is 256 KiB for a listener's
	// connections and 128 KiB for a dialled one. A congested link gets less:
	// see [Conn.Rate].
	OutputRate int
	// MaxBacklog is the most that [Conn.Backlog] may reach before the
	// connection ends with [wire.CodeSlow]. The default is 512 KiB.
	MaxBacklog int
}

const (
	defaultTimeout    = 10 * time.Second
	defaultMaxBacklog = 512 << 10
	acceptInputRate   = 400
	acceptOutputRate  = 256 << 10
	dialInputRate     = 4000
	dialOutputRate    = 128 << 10

	messagesPerDatagram = 8 // how many messages cost as much as a datagram
	maxKeepalive        = 500 * time.Millisecond
)

// policy is Limits in the form that a connection uses. A listener's
// connections share one.
type policy struct {
	timeout, keepalive time.Duration
	input              rate    // datagrams
	strikes            rate    // throttled datagrams that are forgiven
	output             rate    // bytes
	fullRate           float64 // bytes a second in both lanes
	maxBacklog         int
	rand               io.Reader // a listener's
}

func (l Limits) policy(inputRate, outputRate int) (*policy, error) {
	if err := errors.Join(
		checkRange("Limits.Timeout", l.Timeout, 10*time.Millisecond, 24*time.Hour),
		checkRange("Limits.InputRate", l.InputRate, 10, 1_000_000),
		checkRange("Limits.OutputRate", l.OutputRate, 8<<10, 64<<20),
		checkRange("Limits.MaxBacklog", l.MaxBacklog, 2*wire.MaxMessage, 16<<20),
	); err != nil {
		return nil, err
	}
	timeout, input := cmp.Or(l.Timeout, defaultTimeout), cmp.Or(l.InputRate, inputRate)
	return &policy{
		timeout:    timeout,
		keepalive:  min(maxKeepalive, timeout/10),
		input:      perSecond(input, 4*time.Second),
		strikes:    perSecond(input/10, 20*time.Second),
		output:     perSecond(cmp.Or(l.OutputRate, outputRate), time.Second/4),
		fullRate:   2 * float64(cmp.Or(l.OutputRate, outputRate)),
		maxBacklog: cmp.Or(l.MaxBacklog, defaultMaxBacklog),
	}, nil
}

func checkRange[T int | time.Duration](field string, value, least, most T) error {
	if value != 0 && (value < least || value > most) {
		return fmt.Errorf("link: %s is %v: want %v to %v, or 0 for the default", field, value, least, most)
	}
	return nil
}

// rate is a speed limit: each unit takes cost to earn, and up to burst of
// earnings can be saved.
type rate struct{ cost, burst time.Duration }

func perSecond(units int, burst time.Duration) rate {
	cost := time.Second / time.Duration(units)
	return rate{cost, max(cost, burst)}
}

// budget is a token bucket, kept as the time at which it is full again. The
// zero value is full.
type budget struct{ fullAt time.Duration }

func (b budget) allows(now time.Duration, r rate, units int) bool {
	return max(b.fullAt, now)+r.cost*time.Duration(units) <= now+r.burst
}

// left returns how many units the budget has.
func (b budget) left(now time.Duration, r rate) int {
	return int((now + r.burst - max(b.fullAt, now)) / r.cost)
}

func (b *budget) spend(now, cost time.Duration) { b.fullAt = max(b.fullAt, now) + cost }

// take spends units if the budget has them.
func (b *budget) take(now time.Duration, r rate, units int) bool {
	if !b.allows(now, r, units) {
		return false
	}
	b.spend(now, r.cost*time.Duration(units))
	return true
}
