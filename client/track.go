package client

import (
	"time"

	"github.com/fray/fray"
)

// trackLen covers the view's delay at the highest tick rate.
const trackLen = 32

// track is a ring of a character's latest poses since it last jumped.
type track struct {
	samples      [trackLen]sample
	newest, size uint8
	jumps        uint8
}

type sample struct {
	at      time.Duration // when it was made
	age     time.Duration // how much later the server had it
	pos     fray.Vec3
	heading float32
}

func (t *track) back(n uint8) *sample { return &t.samples[(t.newest-n)%trackLen] }

// add reports whether s is the newest pose so far.
func (t *track) add(s sample, jumps uint8) bool {
	switch {
	case t.size > 0 && s.at < t.back(0).at:
		return false
	case jumps != t.jumps:
		t.size, t.jumps = 0, jumps
	}
	if t.size == 0 || s.at > t.back(0).at {
		t.newest++
		t.size = min(t.size+1, trackLen)
	}
	*t.back(0) = s
	return true
}

// at interpolates. Beyond either end of the track it holds still.
func (t *track) at(when time.Duration) sample {
	after := t.back(0)
	for n := uint8(1); n < t.size && when < after.at; n++ {
		before := t.back(n)
		if before.at <= when {
			part := float32(when-before.at) / float32(after.at-before.at)
			turn := fray.NormalHeading(after.heading-before.heading+180) - 180 // the short way round
			return sample{
				at: when, age: before.age + time.Duration(float32(after.age-before.age)*part),
				pos: before.pos.Lerp(after.pos, part), heading: fray.NormalHeading(before.heading + turn*part),
			}
		}
		after = before
	}
	return *after
}
