package wire

import (
	"time"

	"github.com/fray/fray"
)

// Shoot is the player's use of a weapon, whether it hits or not.
type Shoot struct {
	Life   fray.Life
	Weapon fray.Weapon
	Aim    fray.Vec3 // the point aimed at
}

// Kind returns [KindShoot].
func (*Shoot) Kind() Kind { return KindShoot }

func (m *Shoot) fields(c codec) codec {
	number(&c, &m.Life)
	number(&c, &m.Weapon)
	c.vec(&m.Aim)
	return c
}

// Shot is a use of a weapon by a character in view.
type Shot struct {
	Attacker fray.ID
	Weapon   fray.Weapon
	Aim      fray.Vec3
}

// Kind returns [KindShot].
func (*Shot) Kind() Kind { return KindShot }

func (m *Shot) fields(c codec) codec {
	c.id(&m.Attacker)
	number(&c, &m.Weapon)
	c.vec(&m.Aim)
	return c
}

// Claim is the player's word that he hit someone.
type Claim struct {
	Life       fray.Life
	Victim     fray.ID
	VictimLife fray.Life
	Weapon     fray.Weapon
	Part       fray.BodyPart
	Seen       time.Duration // the server's time at which he was drawing others
	Stealth    bool          // a stealth kill, not a hit
}

// Kind returns [KindClaim].
func (*Claim) Kind() Kind { return KindClaim }

func (m *Claim) fields(c codec) codec {
	number(&c, &m.Life)
	c.id(&m.Victim)
	number(&c, &m.VictimLife)
	number(&c, &m.Weapon)
	number(&c, &m.Part)
	c.millis(&m.Seen)
	c.flags(&m.Stealth)
	return c
}

// DamageReport is the player's word that he was hit.
type DamageReport struct {
	Life     fray.Life
	Seq      uint32  // from 1, rising with each report
	Attacker fray.ID // nobody if no other character is responsible
	Weapon   fray.Weapon
	Part     fray.BodyPart
	Health   float32 // lost
	Armour   float32 // lost
}

// Kind returns [KindDamageReport].
func (*DamageReport) Kind() Kind { return KindDamageReport }

func (m *DamageReport) fields(c codec) codec {
	number(&c, &m.Life)
	number(&c, &m.Seq)
	c.id(&m.Attacker)
	number(&c, &m.Weapon)
	number(&c, &m.Part)
	c.float(&m.Health)
	c.float(&m.Armour)
	return c
}

// DeathReport is the player's word that he died. It never names a killer.
type DeathReport struct {
	Life fray.Life
	Pose Pose
}

// Kind returns [KindDeathReport].
func (*DeathReport) Kind() Kind { return KindDeathReport }

func (m *DeathReport) fields(c codec) codec {
	number(&c, &m.Life)
	c.pose(&m.Pose)
	return c
}

// Hit tells its victim and its attacker of damage that counted or was blocked.
type Hit struct {
	Victim   fray.ID
	Attacker fray.ID
	Weapon   fray.Weapon
	Part     fray.BodyPart
	Type     fray.HitType
	Health   float32 // lost
	Armour   float32 // lost
	Blocked  bool
	Lethal   bool
}

// Kind returns [KindHit].
func (*Hit) Kind() Kind { return KindHit }

func (m *Hit) fields(c codec) codec {
	c.id(&m.Victim)
	c.id(&m.Attacker)
	number(&c, &m.Weapon)
	number(&c, &m.Part)
	number(&c, &m.Type)
	c.float(&m.Health)
	c.float(&m.Armour)
	c.flags(&m.Blocked, &m.Lethal)
	return c
}

// Stealth tells both parties, and those who see the victim, of a stealth kill.
type Stealth struct {
	Attacker fray.ID
	Victim   fray.ID
	Weapon   fray.Weapon
}

// Kind returns [KindStealth].
func (*Stealth) Kind() Kind { return KindStealth }

func (m *Stealth) fields(c codec) codec {
	c.id(&m.Attacker)
	c.id(&m.Victim)
	number(&c, &m.Weapon)
	return c
}

// Death tells the victim, the killer and those who see the victim of a death.
type Death struct {
	Victim fray.ID
	Killer fray.ID
	Weapon fray.Weapon
	Part   fray.BodyPart
	// Finisher is who ended the life of someone downed, or nobody. It needs [CanRevive].
	Finisher fray.ID
}

// Kind returns [KindDeath].
func (*Death) Kind() Kind { return KindDeath }

func (m *Death) fields(c codec) codec {
	c.id(&m.Victim)
	c.id(&m.Killer)
	number(&c, &m.Weapon)
	number(&c, &m.Part)
	c.appended()
	c.id(&m.Finisher)
	return c
}

// Vitals is the player's health and armour.
type Vitals struct {
	Life    fray.Life
	Settled uint32 // the Seq of the last [DamageReport] that they take account of
	Health  float32
	Armour  float32
}

// Kind returns [KindVitals].
func (*Vitals) Kind() Kind { return KindVitals }

func (m *Vitals) fields(c codec) codec {
	number(&c, &m.Life)
	number(&c, &m.Settled)
	c.float(&m.Health)
	c.float(&m.Armour)
	return c
}

// Item is a change in the player's inventory.
type Item struct {
	Weapon fray.Weapon
	Ammo   uint32
	Held   bool // false: it was taken away
}

// Kind returns [KindItem].
func (*Item) Kind() Kind { return KindItem }

func (m *Item) fields(c codec) codec {
	number(&c, &m.Weapon)
	number(&c, &m.Ammo)
	c.flags(&m.Held)
	return c
}
