package main

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"time"
)

// child is the server's process. It writes JSON: its address, then samples.
type child struct {
	cmd     *exec.Cmd
	addr    netip.AddrPort
	samples chan sample // closed when the process ends
}

func startChild(length time.Duration) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &child{cmd: exec.Command(self, "-child", "-time", length.String()), samples: make(chan sample)}
	c.cmd.Stderr = os.Stderr
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	in := json.NewDecoder(stdout)
	if err := in.Decode(&c.addr); err != nil {
		c.kill()
		return nil, fmt.Errorf("reading the server's address: %w", err)
	}
	go func() {
		defer close(c.samples)
		for {
			var s sample
			if in.Decode(&s) != nil {
				return
			}
			c.samples <- s
		}
	}()
	return c, nil
}

// kill ends the process, even while it is paused.
func (c *child) kill() {
	_ = c.cmd.Process.Kill() // it may have ended by itself
	_ = c.cmd.Wait()         // which only says that it was killed
}
