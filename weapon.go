package fray

import "github.com/fray/fray/internal/enum"

// Weapon is an entry in the host's weapon catalog.
type Weapon uint16

// NoWeapon stands where no weapon was involved. No catalog may use it.
const NoWeapon Weapon = 255

// BodyPart is where a hit landed, from 0 to 9. The host may give 1 and 2 a
// meaning of its own.
type BodyPart uint8

// The body parts.
const (
	NoPart   BodyPart = 0
	Torso    BodyPart = 3
	Groin    BodyPart = 4
	LeftArm  BodyPart = 5
	RightArm BodyPart = 6
	LeftLeg  BodyPart = 7
	RightLeg BodyPart = 8
	Head     BodyPart = 9
)

// String names the body part.
func (p BodyPart) String() string {
	return enum.Name(p, "body", "1", "2", "torso", "groin", "left arm", "right arm", "left leg", "right leg", "head")
}

// HitType says how a hit was dealt. Where a type is asked for, zero means the
// one that goes with the weapon.
type HitType uint8

// The types of hit.
const (
	HitSwing HitType = iota + 1
	HitPunch
	HitProjectile
	HitShot
	HitSpell
	HitExplosion
	HitOverTime
	HitFall
	HitOther
)

// String names the type.
func (t HitType) String() string {
	return enum.Name(t, "none", "swing", "punch", "projectile", "shot", "spell", "explosion", "over time", "fall", "other")
}
