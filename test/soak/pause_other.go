//go:build !unix

package main

import "errors"

var errNoPause = errors.New("stopping a process needs a Unix system")

func (c *child) pause() error { return errNoPause }

func (c *child) resume() error { return errNoPause }
