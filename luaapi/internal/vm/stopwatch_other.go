//go:build !unix

package vm

import "time"

// processorTime is not known here, so a stopwatch goes by the clock alone.
func processorTime() time.Duration { return 0 }
