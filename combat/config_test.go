package combat_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fray/fray"
	"github.com/fray/fray/combat"
)

func TestNewNeedsAHost(t *testing.T) {
	if _, err := combat.New(nil, combat.Config{}); err == nil {
		t.Fatal("a nil host was accepted")
	}
}

func TestBadConfigIsRejectedByFieldName(t *testing.T) {
	for field, cfg := range map[string]combat.Config{
		"Config.Bounds":          {Bounds: fray.Bounds{Min: fray.Vec3{X: 1}}},
		"Config.FullHealth":      {FullHealth: -1},
		"above Config.MaxHealth": {FullHealth: 201},
		"Config.MaxHealth":       {MaxHealth: nan},
		"Config.MaxLoss":         {MaxLoss: -1},
		"Config.Slack":           {Slack: notFinite[1]},
		"Config.ShotLifetime":    {ShotLifetime: -1},
		"Config.ShotBurst":       {ShotBurst: -1},
		"Config.ShotWait":        {ShotWait: -1},
		"Config.DeathWait":       {DeathWait: -1},
		"Config.MaxRewind":       {MaxRewind: -1},
		"Config.StealthReach":    {StealthReach: -1},
		"Config.StealthInterval": {StealthInterval: -1},
		"Config.StealthLifetime": {StealthLifetime: -1},
		"Config.VehicleLifetime": {VehicleLifetime: -1},
		"Config.MaxDamageAge":    {MaxDamageAge: -1},
		"Config.Weapons[1]":      {Weapons: []combat.Weapon{{ID: 1, Class: combat.ClassMelee}, {ID: 1, Class: combat.ClassMelee}}},
		"no weapon":              {Weapons: []combat.Weapon{{ID: fray.NoWeapon}}},
		"Class is missing":       {Weapons: []combat.Weapon{{Name: "laser"}}},
		"Class":                  {Weapons: []combat.Weapon{{Class: 9}}},
		"Type":                   {Weapons: []combat.Weapon{{Class: combat.ClassMelee, Type: 10}}},
		"Interval":               {Weapons: []combat.Weapon{{Class: combat.ClassMelee, Interval: -1}}},
		"Lifetime":               {Weapons: []combat.Weapon{{Class: combat.ClassMelee, Lifetime: -1}}},
		"Damage":                 {Weapons: []combat.Weapon{{Class: combat.ClassMelee, Damage: nan}}},
		"Range":                  {Weapons: []combat.Weapon{{Class: combat.ClassMelee, Range: -1}}},
		"MaxLoss":                {Weapons: []combat.Weapon{{Class: combat.ClassMelee, MaxLoss: -1}}},
		"Radius":                 {Weapons: []combat.Weapon{{Class: combat.ClassMelee, Radius: -1}}},
	} {
		if s, err := combat.New(host{}, cfg); s != nil || err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("got %v, want an error about %s", err, field)
		}
	}
}

func TestDefaultCatalogHasTheWellKnownNumbers(t *testing.T) {
	a := usual(t)
	for id, name := range map[fray.Weapon]string{0: "fists", 37: "fire", 49: "vehicle", 51: "explosion", 53: "drowning", 54: "fall"} {
		w, _ := a.Weapon(id)
		same(t, w.Name, name)
	}
	_, ok := a.Weapon(fray.NoWeapon)
	same(t, ok, false)
}

func TestHostCatalogIsCopiedAndListedByID(t *testing.T) {
	weapons := []combat.Weapon{{ID: math.MaxUint16, Name: "last", Class: combat.ClassSpell}, {ID: 3, Name: "claws", Class: combat.ClassUnarmed}}
	a := newArena(t, combat.Config{Weapons: weapons})
	weapons[0].Name = "changed"
	same(t, slices.Collect(a.Weapons()), []combat.Weapon{
		{ID: 3, Name: "claws", Class: combat.ClassUnarmed, Type: fray.HitPunch},
		{ID: math.MaxUint16, Name: "last", Class: combat.ClassSpell, Type: fray.HitSpell},
	})
	for w := range a.Weapons() {
		same(t, w.ID, 3)
		break
	}
}

func TestEnumerationsHaveNames(t *testing.T) {
	same(t, fmt.Sprint(combat.ClassUnarmed, combat.ClassEnvironment, combat.EventHit, combat.EventRefused, combat.ByLastDamage, combat.ByHost),
		"unarmed environment hit refused last damage host")
}

func TestErrorsCutALongWeaponName(t *testing.T) {
	name := "\xff" + strings.Repeat("é", 1<<20)
	_, badConfig := combat.New(host{}, combat.Config{Weapons: []combat.Weapon{{Name: name}}})
	a := newArena(t, combat.Config{Weapons: []combat.Weapon{{ID: gun, Name: name, Class: combat.ClassFirearm, Range: 50, Speed: 50}}})
	for _, err := range []error{
		badConfig, a.shoot(ann, gun), errOf(a.claim(gun)),
		a.Report(a.now, combat.Report{Victim: bob, Weapon: gun, Health: 1}),
		a.AddArea(a.now, combat.Area{Author: ann, Weapon: gun}),
	} {
		if s := fmt.Sprint(err); !strings.Contains(s, "éé") || len(s) > 1024 || !utf8.ValidString(s) {
			t.Errorf("got %d bytes, %.80q; want a short sentence of UTF-8 that names the weapon", len(s), s)
		}
	}
}
