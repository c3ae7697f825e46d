// Deathmatch is a team deathmatch server, with bots that join it as real
// clients. It prints a kill feed, and a scoreboard at the end or on Ctrl-C.
//
//	go run ./examples/deathmatch -bots 8 -for 15s
//
// The game itself is in mode.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/fray/fray/examples/bot"
	"github.com/fray/fray/server"
)

func main() {
	o, err := parseOptions(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "deathmatch:", err)
		os.Exit(1)
	}
}

// run serves one match, until ctx ends or its time is up.
func run(ctx context.Context, o options, out io.Writer) error {
	socket, err := server.ListenUDP(o.addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%s is in use: stop the other server, or pick another port with -addr", o.addr)
	} else if err != nil {
		return fmt.Errorf("-addr: %w", err)
	}
	defer socket.Close() //nolint:errcheck // the match is over by then
	fmt.Fprintf(out, "Serving on UDP %v with %d bots and %v damage\n", socket.Addr(), o.bots, o.damage)

	m, err := newMatch(o.seed, func(line string) { fmt.Fprintln(out, line) })
	if err != nil {
		return err
	}
	srv, err := server.New(m.w, server.Config{Damage: o.damage})
	if err != nil {
		return err
	}

	if o.length > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.length)
		defer cancel()
	}
	stopBots := startBots(o, socket.Addr())
	err = errors.Join(srv.Serve(ctx, socket), stopBots())
	fmt.Fprintf(out, "\n%s\n%s\n", m.scoreboard(), refusals(srv.Stats()))
	return err
}

// startBots has the bots play until stop is called, which returns what went wrong.
func startBots(o options, addr netip.AddrPort) (stop func() error) {
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), addr.Port())
	}
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error)
	go func() { result <- bot.Run(ctx, addr.String(), squad(o.bots, o.seed)...) }()
	return func() error {
		cancel()
		return <-result
	}
}

// squad describes n bots, each of which asks for the smaller team.
func squad(n int, seed uint64) []bot.Config {
	bots := make([]bot.Config, n)
	for i := range bots {
		bots[i] = bot.Config{Name: bot.Name(i), Say: []string{"/team"}, Bounds: arena, Seed: seed*maxBots + uint64(i)}
	}
	return bots
}

// refusals sums up the input that the rules did not allow. Honest players have
// a little: what was on its way as somebody died.
func refusals(stats server.Stats) string {
	var counts []string
	for _, reason := range slices.Sorted(maps.Keys(stats.Refusals)) {
		counts = append(counts, fmt.Sprintf("%s %d", reason, stats.Refusals[reason]))
	}
	if len(counts) == 0 {
		return "Refused input: none"
	}
	return "Refused input: " + strings.Join(counts, ", ")
}
