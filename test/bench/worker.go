package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"
)

// A worker is this program, started again with roleVariable set. It reads a job
// from its input, and answers with a reply once it is ready. It then reads a cue
// to measure, and answers with a second reply a window later. If it fails, its
// reply has the reason. It exits when its input closes, so it cannot outlive its parent.
const (
	roleVariable = "FRAY_BENCH_ROLE"
	serverRole   = "server"
	clientsRole  = "clients"
)

// joinInterval spaces the clients' arrivals.
const joinInterval = 2 * time.Millisecond

type job struct {
	Peer           string
	Workload       workload
	Warmup, Window time.Duration
	Profile        string // where the server writes a CPU profile, if anywhere
	Addr           string // what the clients dial
	Yield          bool   // the clients run at a low priority
}

type reply struct {
	Failure    string
	Addr       string        // where the server listens
	Start, End sample        // of the window
	Memory     int64         // bytes that serving the clients takes
	Rush       time.Duration // until the last of the rush had joined
}

type sample struct {
	Clock, CPU time.Duration
	Machine    time.Duration // the CPU time of all processes
	Traffic    traffic       // the clients fill in only In
}

// work plays one role in one trial, and tells the parent if that fails.
func work(role string, in io.Reader, out io.Writer) error {
	replies := json.NewEncoder(out)
	if err := play(role, in, replies); err != nil {
		return replies.Encode(reply{Failure: err.Error()})
	}
	return nil
}

func play(role string, in io.Reader, replies *json.Encoder) error {
	var j job
	orders := json.NewDecoder(in)
	if err := orders.Decode(&j); err != nil {
		return fmt.Errorf("read the job: %w", err)
	}
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	cue := make(chan struct{})
	go func() {
		if orders.Decode(&struct{}{}) == nil {
			close(cue)
			_, _ = io.Copy(io.Discard, in)
		}
		stop(nil)
	}()

	var r reply
	var count func() traffic
	idle := memoryInUse()
	if role == serverRole {
		s, addr, err := peers[j.Peer].listen(j.Workload)
		if err != nil {
			return err
		}
		go func() { stop(s.serve(ctx)) }()
		r.Addr, count = addr, s.traffic
	} else {
		j.Profile = ""
		updates := startClients(ctx, j, crowd{count: j.Workload.Clients, interval: joinInterval}, stop)
		count = func() traffic { return traffic{In: updates.Load()} }
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := replies.Encode(r); err != nil {
		return err
	}

	select {
	case <-cue:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	var rush sync.WaitGroup
	if role == clientsRole && j.Workload.Rush > 0 {
		rush.Go(func() {
			start := time.Now()
			startClients(ctx, j, crowd{first: j.Workload.Clients, count: j.Workload.Rush}, stop)
			r.Rush = time.Since(start)
		})
	}
	var err error
	if r.Start, r.End, err = measure(ctx, j, count); err != nil {
		return err
	}
	rush.Wait()
	if role == serverRole {
		r.Memory = memoryInUse() - idle
	}
	if err := replies.Encode(r); err != nil {
		return err
	}
	<-ctx.Done() // the other end may still be measuring
	return nil
}

// measure samples the start and the end of the window.
func measure(ctx context.Context, j job, count func() traffic) (start, end sample, err error) {
	if j.Profile != "" {
		var file *os.File
		if file, err = os.Create(j.Profile); err != nil {
			return start, end, err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return start, end, err
		}
		defer pprof.StopCPUProfile()
	}
	epoch := time.Now()
	take := func() (sample, error) {
		var usage syscall.Rusage
		err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return sample{time.Since(epoch), time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), machineCPU(), count()}, err
	}
	if start, err = take(); err != nil {
		return start, end, err
	}
	sleep(ctx, j.Window)
	end, err = take()
	return start, end, errors.Join(err, context.Cause(ctx))
}

func memoryInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

// sleep returns early if ctx ends.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
