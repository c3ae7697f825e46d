package wire

import (
	"time"

	"github.com/fray/fray"
)

// RequestSpawn is what a client in PreSpawn keeps sending until it is granted.
type RequestSpawn struct {
	Life fray.Life // 0, or that of the last [Recall]
}

// Kind returns [KindRequestSpawn].
func (*RequestSpawn) Kind() Kind { return KindRequestSpawn }

func (m *RequestSpawn) fields(c codec) codec {
	number(&c, &m.Life)
	return c
}

// SpawnPlayer grants the spawn that ends PreSpawn. It answers each request.
type SpawnPlayer struct {
	Life  fray.Life
	Warp  uint32 // for the frames that follow
	Look  fray.Look
	Place fray.Place
}

// Kind returns [KindSpawnPlayer].
func (*SpawnPlayer) Kind() Kind { return KindSpawnPlayer }

func (m *SpawnPlayer) fields(c codec) codec {
	number(&c, &m.Life)
	number(&c, &m.Warp)
	c.look(&m.Look)
	c.place(&m.Place)
	return c
}

// RespawnPlayer grants a later life, with an empty inventory.
type RespawnPlayer SpawnPlayer

// Kind returns [KindRespawnPlayer].
func (*RespawnPlayer) Kind() Kind { return KindRespawnPlayer }

func (m *RespawnPlayer) fields(c codec) codec { return (*SpawnPlayer)(m).fields(c) }

// PlayerSpawned says that a player or an NPC in view has begun a new life.
type PlayerSpawned struct {
	ID    fray.ID
	Time  time.Duration
	Life  fray.Life
	Look  fray.Look
	Place fray.Place
	Jumps uint8 // as in [Sighting]
}

// Kind returns [KindPlayerSpawned].
func (*PlayerSpawned) Kind() Kind { return KindPlayerSpawned }

func (m *PlayerSpawned) fields(c codec) codec {
	c.id(&m.ID)
	c.millis(&m.Time)
	number(&c, &m.Life)
	c.look(&m.Look)
	c.place(&m.Place)
	number(&c, &m.Jumps)
	return c
}

// Recall sends the player back to PreSpawn, with an empty inventory.
type Recall struct {
	Life fray.Life // the one that it ends
}

// Kind returns [KindRecall].
func (*Recall) Kind() Kind { return KindRecall }

func (m *Recall) fields(c codec) codec {
	number(&c, &m.Life)
	return c
}
