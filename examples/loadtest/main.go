// Loadtest plays many moving, fighting clients against a server of yours, and
// says how well it served them.
//
//	go run ./examples/deathmatch -bots 0 &
//	go run ./examples/loadtest -clients 200 -for 30s
//
// It exits with status 1 if a client could not join or was disconnected.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"
)

type options struct {
	addr    string
	clients int
	lasts   time.Duration
	ramp    time.Duration
	say     string
	seed    uint64
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "loadtest:", err)
		os.Exit(1)
	}
}

func parse(args []string, usage io.Writer) (options, error) {
	const maxClients = 10_000
	var o options
	flags := flag.NewFlagSet("loadtest", flag.ContinueOnError)
	flags.SetOutput(usage)
	flags.StringVar(&o.addr, "addr", "127.0.0.1:7777", "the server's UDP `address`")
	flags.IntVar(&o.clients, "clients", 100, "how many clients, each on a socket of its own")
	flags.DurationVar(&o.lasts, "for", 30*time.Second, "how long to run, joining included")
	flags.DurationVar(&o.ramp, "ramp", 0, "the time over which the clients dial (default: all at once)")
	flags.StringVar(&o.say, "say", "/team", "a `line` that each says on joining, such as a command to spawn")
	flags.Uint64Var(&o.seed, "seed", 1, "decides the clients' choices")
	switch err := flags.Parse(args); {
	case err != nil:
		return o, err
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case o.clients < 1 || o.clients > maxClients:
		return o, fmt.Errorf("-clients is %d; it must be from 1 to %d", o.clients, maxClients)
	case o.lasts <= 0:
		return o, fmt.Errorf("-for is %v; it must be above 0", o.lasts)
	case o.ramp < 0 || o.ramp >= o.lasts:
		return o, fmt.Errorf("-ramp is %v; it must be from 0 to under -for (%v)", o.ramp, o.lasts)
	}
	return o, nil
}

// run writes a line of progress each second, and the summary to out.
func run(ctx context.Context, args []string, out, progress io.Writer) error {
	o, err := parse(args, progress)
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, o.lasts)
	defer stop()

	start, t := time.Now(), new(tally)
	var clients sync.WaitGroup
	for n := range o.clients {
		clients.Go(func() { t.finish(play(ctx, o, n, t)) })
	}
	done := make(chan struct{})
	go func() {
		clients.Wait()
		close(done)
	}()
	for second := time.Tick(time.Second); ; {
		select {
		case <-second:
			t.printProgress(progress, time.Since(start), o.clients)
		case <-done:
			return t.printSummary(out, time.Since(start), o.clients)
		}
	}
}
