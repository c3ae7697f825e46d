package combat

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/refuse"
)

// Limits on a weapon.
const (
	maxHitsPerUse = 256
	maxWeaponTime = 10 * time.Minute // of a flight, and of drawing
)

// Falloff weakens a weapon with distance. The zero value is none.
type Falloff struct {
	// The damage is whole up to Start metres, and falls evenly from there to End.
	Start, End float32
	// Least is the share that is left at End and beyond, from 0 to 1.
	Least float32
}

// Parts holds a multiplier for each body part, as in Parts{fray.Head: 2}. A
// part that is left at 0 counts once.
type Parts [fray.Head + 1]float32

// DamageAt returns what one hit does before armour, at a distance in metres
// from the attacker or, for a weapon with a radius, from the centre of its area.
func (w *Weapon) DamageAt(distance float32, part fray.BodyPart) float32 {
	amount := w.Damage
	if f := &w.Falloff; distance > f.Start && f.End > f.Start {
		amount *= 1 - (1-f.Least)*min((distance-f.Start)/(f.End-f.Start), 1)
	}
	if int(part) < len(w.Parts) && w.Parts[part] != 0 {
		amount *= w.Parts[part]
	}
	return amount
}

func (w *Weapon) hitsPerUse() int { return max(w.Pellets, 1) * max(w.Victims, 1) }

func (w *Weapon) flies() bool { return w.Speed > 0 || w.Flight > 0 }

// timeToCover is how long a projectile needs for a distance. Without a Speed it is 0.
func (w *Weapon) timeToCover(metres float32) time.Duration {
	if w.Speed == 0 || metres <= 0 {
		return 0
	}
	return time.Duration(min(float64(metres)/float64(w.Speed), maxWeaponTime.Seconds()) * float64(time.Second))
}

// longestFlight is the most time that a projectile takes for a distance.
func (w *Weapon) longestFlight(metres float32) time.Duration {
	return cmp.Or(w.Flight, w.timeToCover(metres))
}

func (w *Weapon) checkBallistics() error {
	f := w.Falloff
	err := cmp.Or(
		refuse.UnlessAmount("Speed", w.Speed), checkShare("Pierce", w.Pierce), checkShare("Falloff.Least", f.Least),
		refuse.UnlessAmount("Falloff.Start", f.Start), refuse.UnlessAmount("Falloff.End", f.End),
	)
	for _, factor := range w.Parts {
		err = cmp.Or(err, refuse.UnlessAmount("multiplier in Parts", factor), refuse.UnlessAmount("Damage times Parts", w.Damage*factor))
	}
	switch {
	case err != nil:
		return err
	case f != Falloff{} && f.End <= f.Start:
		return errors.New("its Falloff.End must lie beyond its Falloff.Start")
	case min(w.Pellets, w.Victims) < 0 || max(w.Pellets, w.Victims) > maxHitsPerUse || w.hitsPerUse() > maxHitsPerUse:
		return fmt.Errorf("its Pellets and Victims cannot be negative, and can make %d hits at most", maxHitsPerUse)
	case w.Radius > 0 && w.hitsPerUse() > 1:
		return errors.New("it has a Radius, and so hurts everyone within it; leave Pellets and Victims unset")
	case min(w.Flight, w.Draw) < 0 || max(w.Flight, w.Draw) > maxWeaponTime:
		return fmt.Errorf("its Flight and Draw must be from 0 to %v", maxWeaponTime)
	case w.Speed > 0 && w.timeToCover(w.Range) >= maxWeaponTime:
		return fmt.Errorf("its Speed must cover its Range within %v", maxWeaponTime)
	case w.Flight > 0 && w.Flight < w.timeToCover(w.Range):
		return errors.New("its Flight is too short to cover its Range at its Speed")
	}
	return nil
}

func checkShare(what string, v float32) error {
	if v >= 0 && v <= 1 {
		return nil
	}
	return fmt.Errorf("its %s must be a share from 0 to 1, not %v", what, v)
}
