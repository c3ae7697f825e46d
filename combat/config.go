package combat

import (
	"cmp"
	"fmt"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/internal/setting"
)

// Config holds a system's settings. The zero value works.
type Config struct {
	// Weapons is the catalog. Default [DefaultWeapons].
	Weapons []Weapon
	// FriendlyFire lets teammates hurt each other.
	FriendlyFire bool
	// Sight reports whether nothing stands between an attacker and the point
	// where he saw his victim. It must change nothing. Default: always.
	Sight func(from fray.Place, to fray.Vec3) bool
	// Bounds holds every place.
	Bounds fray.Bounds

	// FullHealth is what a life starts with. Default 100.
	FullHealth float32
	// MaxHealth is the most health, and the most armour, that anyone has. Default 200.
	MaxHealth float32
	// MaxLoss is the most that one report may lose. Default twice MaxHealth.
	MaxLoss float32
	// Slack is added to every range, reach and radius. Default 2 m.
	Slack float32

	// ShotLifetime is how long a shot can be the cause of a hit. Default 1.5 s.
	ShotLifetime time.Duration
	// ShotBurst is how far a shot may come ahead of its weapon's rate, which
	// lets bunched packets pass. Default 500 ms.
	ShotBurst time.Duration
	// ShotWait is how long a report waits for a shot that it overtook. Default 500 ms.
	ShotWait time.Duration
	// DeathWait is how long a lethal report waits for the death report. Default 1 s.
	DeathWait time.Duration
	// MaxRewind is how far back a claim is judged. Default 500 ms.
	MaxRewind time.Duration
	// MaxOutage is the longest that a silent connection may have held up a use,
	// a claim or a report, and have it count as if it had come in time. Default 2 s.
	MaxOutage time.Duration
	// TradeWindow is how long someone whom a claim has felled can still attack,
	// as their client has yet to hear of it. Default 0: only in calls that pass
	// the same time, which is to say in the same tick.
	TradeWindow time.Duration

	// StealthReach is the reach of a stealth kill, before Slack. Default 1 m.
	StealthReach float32
	// StealthInterval is the least time between an attacker's stealth kills. Default 2 s.
	StealthInterval time.Duration
	// StealthLifetime is how long a stealth kill stays pending. Default 5 s.
	StealthLifetime time.Duration
	// VehicleLifetime is how long a vehicle killer record lasts. Default 5 s.
	VehicleLifetime time.Duration
	// MaxDamageAge is how old damage may be and still earn a kill or an
	// assist. Default: any age within the life.
	MaxDamageAge time.Duration
	// BlameTime makes each hit a [System.Blame] of its attacker for that long.
	// Default 0: a fall is nobody's doing.
	BlameTime time.Duration

	// Downed has lethal hits lay out in place of killing. Default: off.
	Downed DownedRules
	// Evidence fills in the [Evidence] of each claimed or reported hit.
	Evidence bool
}

func (c *Config) fill() (catalog, error) {
	if c.Weapons == nil {
		c.Weapons = DefaultWeapons()
	}
	weapons, catalogErr := newCatalog(c.Weapons)
	err := setting.First("combat",
		catalogErr,
		setting.Bounds(c.Bounds),
		setting.Fill("FullHealth", &c.FullHealth, 100),
		setting.Fill("MaxHealth", &c.MaxHealth, 200),
		setting.Fill("Slack", &c.Slack, 2),
		setting.Fill("ShotLifetime", &c.ShotLifetime, 1500*time.Millisecond),
		setting.Fill("ShotBurst", &c.ShotBurst, 500*time.Millisecond),
		setting.Fill("ShotWait", &c.ShotWait, 500*time.Millisecond),
		setting.Fill("DeathWait", &c.DeathWait, time.Second),
		setting.Fill("MaxRewind", &c.MaxRewind, 500*time.Millisecond),
		setting.FillUpTo("MaxOutage", &c.MaxOutage, 2*time.Second, time.Minute),
		setting.Fill("TradeWindow", &c.TradeWindow, 0),
		setting.Fill("BlameTime", &c.BlameTime, 0),
		setting.Fill("StealthReach", &c.StealthReach, 1),
		setting.Fill("StealthInterval", &c.StealthInterval, 2*time.Second),
		setting.Fill("StealthLifetime", &c.StealthLifetime, 5*time.Second),
		setting.Fill("VehicleLifetime", &c.VehicleLifetime, 5*time.Second),
		setting.Fill("MaxDamageAge", &c.MaxDamageAge, 0),
	)
	if err != nil {
		return nil, err
	}
	if c.FullHealth > c.MaxHealth {
		return nil, fmt.Errorf("combat: Config.FullHealth is %v, above Config.MaxHealth (%v)", c.FullHealth, c.MaxHealth)
	}
	return weapons, cmp.Or(c.Downed.fill(c), setting.First("combat", setting.Fill("MaxLoss", &c.MaxLoss, 2*c.MaxHealth)))
}
