// Soak runs a server in a child process for ten minutes, on loopback UDP, under
// players who keep joining, fighting, quitting and vanishing. Once it stops the
// server for longer than the timeout. It fails unless heap and goroutines stay
// flat, nobody is dropped, the ticks keep their pace and the server ends empty.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	tickRate      = 30
	serverTimeout = 10 * time.Second
	stallTime     = 15 * time.Second
	// windDown is the most that the server may take to empty after the crowd has gone.
	windDown = 3 * serverTimeout
)

func main() {
	length := flag.Duration("time", 10*time.Minute, "how long to play, from 2m to 24h")
	players := flag.Int("players", 40, "how many play at once, from 2 to 500")
	child := flag.Bool("child", false, "be the server; the soak sets this itself")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	switch {
	case *length < 2*time.Minute || *length > 24*time.Hour:
		err = fmt.Errorf("-time is %v; it must be from 2m to 24h", *length)
	case *players < 2 || *players > 500:
		err = fmt.Errorf("-players is %d; it must be from 2 to 500", *players)
	case *child:
		err = serve(ctx, *length+2*windDown)
	default:
		err = soak(ctx, *length, *players)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func soak(ctx context.Context, length time.Duration, players int) error {
	server, err := startChild(length)
	if err != nil {
		return err
	}
	defer server.kill()
	crowd := newCrowd(server.addr, players)
	defer crowd.leave()

	// The stall comes early, so that the buffers that it grows are part of the baseline.
	stallAt, resumeAt := time.After(length/10), (<-chan time.Time)(nil)
	end, giveUp := time.After(length), time.After(length+windDown)
	ticker := time.NewTicker(time.Second / tickRate)
	defer ticker.Stop()
	var run result
	fmt.Println("  time  players  joins  deaths  heap KiB  goroutines")
	for playing := true; err == nil; {
		select {
		case <-ticker.C:
			if playing {
				err = crowd.step(time.Now())
			}
		case <-stallAt:
			fmt.Printf("stopping the server for %v\n", stallTime)
			resumeAt, err = time.After(stallTime), server.pause()
		case <-resumeAt:
			err = server.resume()
		case <-end:
			playing = false
			crowd.leave()
		case s, ok := <-server.samples:
			switch {
			case !ok:
				err = errors.New("the server ended early")
			case playing:
				if run.samples = append(run.samples, s); len(run.samples)%30 == 1 {
					fmt.Println(s)
				}
			case s.Connections == 0:
				fmt.Println(s)
				run.last, run.vanished = s, crowd.vanished
				return run.judge(os.Stdout)
			}
		case <-giveUp:
			err = fmt.Errorf("the server still has connections %v after everyone left", windDown)
		case <-ctx.Done():
			err = errors.New("interrupted")
		}
	}
	return err
}
