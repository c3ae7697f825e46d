package link_test

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fray/fray/wire/link"
)

// TestMain fixes rapid's seed. -rapid.seed on the command line still wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestReplayWindowMatchesASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		peer := newNetwork(t, 1, link.ListenConfig{}).halfOpen(clientAddr)
		seen, highest := map[int64]bool{}, int64(-1)
		at := rapid.SampledFrom([]int64{0, 1<<16 - 50, 1<<31 - 50, 1<<32 - 1000}).Draw(t, "start")
		step := rapid.OneOf(rapid.Int64Range(-3, 3), rapid.Int64Range(-300, 300), rapid.SampledFrom([]int64{-257, -256, -255, 64, 255, 256, 257}))
		for _, step := range rapid.SliceOfN(step, 50, 300).Draw(t, "steps") {
			at = min(max(0, max(at, highest)+step), 1<<32-1)
			d := peer.sealed(uint32(at), make([]byte, 6))
			var verdict error
			switch {
			case seen[at] || at <= highest-256:
				verdict = link.DropReplayed
			case step%5 == 0:
				d.Data[len(d.Data)-1] ^= 1
				verdict = link.DropForged
			default:
				seen[at], highest = true, max(highest, at)
			}
			wantErr(t, peer.n.deliver(d), verdict)
		}
	})
}

func TestReliableLaneIsOrderedAndExactlyOnceInAnyWeather(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, client, server := connected(t, rapid.Uint64().Draw(t, "seed"))
		if rapid.IntRange(0, 9).Draw(t, "wrap") == 5 {
			nearWrap(n, client, server)
		}
		n.interval = rapid.SampledFrom([]time.Duration{time.Second / 144, tick, time.Second / 10}).Draw(t, "interval")
		n.weather = weather{
			loss:        rapid.Float64Range(0, 0.35).Draw(t, "loss"),
			duplication: rapid.Float64Range(0, 0.5).Draw(t, "duplication"),
			jitter:      time.Duration(rapid.IntRange(0, 400).Draw(t, "jitter")) * time.Millisecond,
		}
		ends, sent := [2]*end{client, server}, [2][]string{}
		size := rapid.OneOf(rapid.IntRange(0, 140), rapid.IntRange(0, 5000))
		for _, size := range rapid.SliceOfN(size, 30, 100).Draw(t, "sizes") {
			body := make([]byte, size)
			_, _ = n.source.Read(body)
			from := n.rand.IntN(2)
			check(t, ends[from].Send(kindChat, body))
			sent[from] = append(sent[from], string(body))
			n.run(time.Duration(n.rand.IntN(3)) * n.interval)
		}
		n.until("the acknowledgements", time.Minute, func() bool { return client.Backlog()+server.Backlog() == 0 })
		n.run(time.Second)
		want(t, "the server got them", slices.Equal(server.reliable(), sent[0]), true)
		want(t, "the client got them", slices.Equal(client.reliable(), sent[1]), true)
	})
}

// nearWrap uses up all but ten of the server's segment numbers.
func nearWrap(n *network, client, server *end) {
	for left := 1<<16 - 10; left > 0 || server.Backlog() > 0; n.step() {
		for ; left > 0 && server.Backlog() < 5000; left-- {
			if err := server.Send(kindShot, nil); err != nil {
				n.t.Fatalf("%v", err)
			}
		}
		client.got = client.got[:0]
	}
	client.got = nil
}
