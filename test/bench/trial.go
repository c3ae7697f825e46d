package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// setupTimeout bounds everything in a trial besides its warm-up and window.
const setupTimeout = time.Minute

// result is what one trial measured.
type result struct {
	micros                    float64 // of the server's CPU, per client per tick
	memory                    float64 // bytes per client
	deliveredIn, deliveredOut float64 // 1 is everything
	bytesIn, bytesOut         float64 // in the mean datagram
	bytesPerTick              float64 // out, per client
	lateTicks                 int64
	tickP99, tickMax, rush    time.Duration
	otherWork                 float64 // cores
	disturbance               string  // empty unless the figures are in doubt
}

// trial runs one peer once.
func trial(ctx context.Context, j job) (result, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, setupTimeout+j.Warmup+j.Window, errors.New("timed out"))
	defer cancel()

	server, ready, err := startWorker(ctx, serverRole, j)
	if err != nil {
		return result{}, err
	}
	defer server.stop()
	j.Addr = ready.Addr
	clients, _, err := startWorker(ctx, clientsRole, j)
	if err != nil {
		return result{}, err
	}
	defer clients.stop()

	sleep(ctx, j.Warmup)
	// A worker that cannot take its cue has ended, and its reply says why.
	_, _ = server.orders.Encode(struct{}{}), clients.orders.Encode(struct{}{})
	served, err := server.read(ctx)
	if err != nil {
		return result{}, err
	}
	played, err := clients.read(ctx)
	if err != nil {
		return result{}, err
	}
	return summarize(j.Workload, served, played)
}

func summarize(w workload, served, played reply) (result, error) {
	start, end := served.Start.Traffic, served.End.Traffic
	ticks, in, out := end.Ticks-start.Ticks, end.In-start.In, end.Out-start.Out
	if ticks == 0 || in == 0 || out == 0 {
		return result{}, fmt.Errorf("in the window the server ran %d ticks, received %d datagrams and sent %d", ticks, in, out)
	}
	clients := float64(w.Clients)
	delivered := func(r reply) float64 {
		due := clients * float64(w.Rate) * (r.End.Clock - r.Start.Clock).Seconds()
		return float64(r.End.Traffic.In-r.Start.Traffic.In) / due
	}
	return result{
		micros:       float64((served.End.CPU - served.Start.CPU).Microseconds()) / clients / float64(ticks),
		memory:       float64(served.Memory) / clients,
		deliveredIn:  delivered(served),
		deliveredOut: delivered(played),
		bytesIn:      float64(end.BytesIn-start.BytesIn) / float64(in),
		bytesOut:     float64(end.BytesOut-start.BytesOut) / float64(out),
		bytesPerTick: float64(end.BytesOut-start.BytesOut) / clients / float64(ticks),
		otherWork:    otherWork(served, played),
		lateTicks:    end.LateTicks - start.LateTicks,
		tickP99:      end.TickP99,
		tickMax:      end.TickMax,
		rush:         played.Rush,
	}, nil
}

// worker is the parent's end of a process that runs [work].
type worker struct {
	role    string
	process *exec.Cmd
	input   io.Closer
	orders  *json.Encoder
	replies *json.Decoder
}

// startWorker returns once the worker is ready. It is killed if ctx ends.
func startWorker(ctx context.Context, role string, j job) (*worker, reply, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, reply{}, err
	}
	process := exec.CommandContext(ctx, self)
	process.Env = append(os.Environ(), roleVariable+"="+role)
	process.Stderr = os.Stderr
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a group reaches all its threads
	input, inErr := process.StdinPipe()
	output, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, reply{}, err
	}
	if err := process.Start(); err != nil {
		return nil, reply{}, err
	}
	w := &worker{role, process, input, json.NewEncoder(input), json.NewDecoder(output)}
	var ready reply
	if err = errors.Join(w.yieldToServer(j), w.orders.Encode(j)); err == nil {
		ready, err = w.read(ctx)
	}
	if err != nil {
		w.stop()
		return nil, reply{}, err
	}
	return w, ready, nil
}

// yieldToServer lowers the priority of the clients. Real ones are on other
// machines, and do not take the server's core in the middle of a tick.
func (w *worker) yieldToServer(j job) error {
	const nice = 19
	if w.role != clientsRole || !j.Yield {
		return nil
	}
	return syscall.Setpriority(syscall.PRIO_PGRP, w.process.Process.Pid, nice)
}

func (w *worker) read(ctx context.Context) (reply, error) {
	var r reply
	if err := w.replies.Decode(&r); err != nil {
		return r, fmt.Errorf("no answer from the %s: %w", w.role, cmp.Or(context.Cause(ctx), err))
	}
	if r.Failure != "" {
		return r, fmt.Errorf("the %s failed: %s", w.role, r.Failure)
	}
	return r, nil
}

// stop waits for the process to exit.
func (w *worker) stop() {
	_ = w.input.Close()
	_ = w.process.Wait()
}
