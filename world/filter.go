package world

import (
	"github.com/fray/fray"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/internal/refuse"
)

// Verdict is a damage filter's answer. The zero value keeps the hit as it is.
type Verdict struct {
	replace, scale, block bool
	value                 float32 // the health, or the factor
}

// Keep leaves a hit as it is.
func Keep() Verdict { return Verdict{} }

// Scale multiplies a hit's damage before armour, as a headshot or a buff does. 0
// or less cancels it.
func Scale(factor float32) Verdict { return Verdict{scale: true, value: factor} }

// Replace sets the health that a hit takes, after armour. 0 or less cancels it.
func Replace(health float32) Verdict { return Verdict{replace: true, value: health} }

// Cancel undoes a hit whole, armour included. It raises nothing.
func Cancel() Verdict { return Replace(0) }

// Block turns a hit into one that takes nothing and earns nothing, but is raised.
func Block() Verdict { return Verdict{block: true} }

// Filter has fn judge every resolved hit before anything changes. The hit's
// Health is what the armour leaves over, and may be more than the victim has.
// Reported hits do not pass through it.
//
// Each filter sees the verdict of those before it, and none sees a hit that is
// blocked, cancelled or can no longer land. A filter may call anything; the hit
// is checked again afterwards. One that panics keeps the hit.
func (c *Combat) Filter(fn func(Hit) Verdict) (remove func()) { return c.filters.add(fn) }

// land takes a checked blow through the filters and commits it.
func (c *Combat) land(blow combat.Blow) error {
	w := c.w
	if err := w.bus.checkDepth(); err != nil {
		return err
	}
	blow.At = w.now
	life := w.entry(blow.Victim).life
	for _, filter := range c.filters.list {
		if blow.Blocked || !w.canBeHurt(blow.Victim, life) {
			break
		}
		var v Verdict
		w.bus.guard("a damage filter", func() { v = (*filter)(Hit(blow.Hit)) })
		switch {
		case v.block:
			blow.Blocked = true
		case !v.replace && !v.scale:
		case v.value <= 0:
			return nil
		case refuse.UnlessAmount("", v.value) != nil:
			w.ReportError(refuse.UnlessAmount("damage filter's answer", v.value))
		case v.scale:
			blow.Scale(v.value)
		default:
			vitals, _ := w.combat.Status(blow.Victim)
			blow.Health, blow.Lethal = v.value, v.value >= vitals.Health
		}
	}
	err := w.combat.Commit(w.now, blow)
	w.settle()
	return err
}

// canBeHurt reports whether id is still in that life, alive and vulnerable.
func (w *World) canBeHurt(id fray.ID, life fray.Life) bool {
	e := w.entry(id)
	vitals, _ := w.combat.Status(id)
	return e != nil && e.inWorld() && e.life == life && vitals.Health > 0 && !vitals.Invulnerable
}
