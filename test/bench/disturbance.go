package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"
)

// tolerable is the share of the machine that other work may take without
// disturbing a trial.
const tolerable = 0.1

func disturbing(cores float64) bool { return cores > tolerable*float64(runtime.NumCPU()) }

// machineCPU returns the time that all processes have run for. It is 0 on a
// system other than Linux.
func machineCPU() time.Duration {
	stat, err := os.ReadFile("/proc/stat")
	if err != nil {
		return 0
	}
	return parseMachineCPU(string(stat))
}

func parseMachineCPU(stat string) time.Duration {
	// The later columns are left out. Interrupts, and the time that a hypervisor
	// steals, rise with the trial's own datagrams and wake-ups.
	var user, nice, system int64
	if _, err := fmt.Sscanf(stat, "cpu %d %d %d", &user, &nice, &system); err != nil {
		return 0
	}
	const unit = 10 * time.Millisecond
	return time.Duration(user+nice+system) * unit
}

// machineIsBusy watches the machine for a moment, between trials.
func machineIsBusy(ctx context.Context) bool {
	start, before := time.Now(), machineCPU()
	sleep(ctx, 300*time.Millisecond)
	return disturbing(float64(machineCPU()-before) / float64(time.Since(start)))
}

// otherWork returns how many cores were busy in the window with anything but the trial.
func otherWork(served, played reply) float64 {
	own := func(r reply) float64 { return float64(r.End.CPU-r.Start.CPU) / float64(r.End.Clock-r.Start.Clock) }
	all := float64(served.End.Machine-served.Start.Machine) / float64(served.End.Clock-served.Start.Clock)
	return max(all-own(served)-own(played), 0)
}

// trialDespiteOtherWork runs a trial so that it finishes, and notes in the
// result if it was disturbed.
//
// Clients at a low priority yield to every process, not only to the server.
// Beside other work they get about 1% of a core, and time out. So on a busy
// machine they keep their priority. As it cannot be raised again, work that
// begins during a trial is met by running the trial a second time.
func trialDespiteOtherWork(ctx context.Context, j job, busy bool, trial func(context.Context, job) (result, error)) (result, error) {
	j.Yield = !busy
	r, err := trial(ctx, j)
	switch {
	case err != nil && j.Yield && ctx.Err() == nil:
		first := err
		j.Yield = false
		r, err = trial(ctx, j)
		r.disturbance = fmt.Sprintf("run again with the clients at normal priority, after: %v", first)
	case busy:
		r.disturbance = fmt.Sprintf("the machine was busy, so the clients ran at normal priority; other work took %.1f cores", r.otherWork)
	case disturbing(r.otherWork):
		r.disturbance = fmt.Sprintf("other work took %.1f cores", r.otherWork)
	}
	return r, err
}
