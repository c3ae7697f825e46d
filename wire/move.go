package wire

import (
	"github.com/fray/fray"
)

// Pose is the part of a character that can change every tick.
type Pose struct {
	Pos     fray.Vec3
	Heading float32 // degrees; travels in 65,536ths of a turn
	Weapon  fray.Weapon
	Extra   []byte // up to [fray.MaxExtra] bytes of the host's own
}

// Frame is a living player's pose.
type Frame struct {
	Warp uint32 // of the last grant or [Teleport] that the client has
	Pace uint32 // the Serial of the last [Pace] that it has
	Pose Pose
}

// Kind returns [KindFrame].
func (*Frame) Kind() Kind { return KindFrame }

func (m *Frame) fields(c codec) codec {
	number(&c, &m.Warp)
	number(&c, &m.Pace)
	c.pose(&m.Pose)
	return c
}

// Teleport puts the player somewhere, by the host's order or as a correction.
type Teleport struct {
	Warp  uint32 // one that is not above the client's is old
	Place fray.Place
}

// Kind returns [KindTeleport].
func (*Teleport) Kind() Kind { return KindTeleport }

func (m *Teleport) fields(c codec) codec {
	number(&c, &m.Warp)
	c.place(&m.Place)
	return c
}

// Pace is the player's speed limit.
type Pace struct {
	Serial uint32
	Speed  float32 // metres a second
}

// Kind returns [KindPace].
func (*Pace) Kind() Kind { return KindPace }

func (m *Pace) fields(c codec) codec {
	number(&c, &m.Serial)
	c.float(&m.Speed)
	return c
}
