package world_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

func punch(attacker, victim fray.ID) combat.Claim {
	return combat.Claim{Attacker: attacker, Life: 1, Victim: victim, Weapon: combat.Fists}
}

func TestAClaimSpendsARoundAndTellsBothParties(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Combat.Give(ann, combat.Rifle, 2))
	g.forget()
	g.ok(g.Input.Claim(combat.Claim{Attacker: ann, Life: 1, Victim: bob, Weapon: combat.Rifle}))
	g.want("hit Bob by Ann: 25")
	g.wantEffects("Item to Ann", "Hit to Bob, also Ann", "Vitals to Bob")
	last, _ := g.Combat.LastDamage(bob)
	equal(g, "last damage", last.Weapon, combat.Rifle)
	g.ok(g.Combat.Take(ann, combat.Rifle), g.Combat.Heal(bob, 10))
	equal(g, "health", g.get(bob).Health, 85)
}

func TestAClaimIsJudgedWhereTheVictimWasButNotAcrossATeleport(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.Advance(200 * time.Millisecond)
	g.ok(g.move(bob, 6))
	claim := punch(ann, bob)
	g.refused(g.Input.Claim(claim), fray.ErrTooFar)
	claim.Delay = 200 * time.Millisecond
	g.ok(g.Input.Claim(claim), g.Teleport(bob, at(7)))
	g.refused(g.Input.Claim(claim), fray.ErrTooFar)
}

func TestTheResolvedWayTakesNoVictimsWord(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Input.SetWay(world.Resolved))
	g.refused(g.Input.SetWay(9), fray.ErrBadValue)
	equal(g, "way", g.Input.Way().String(), "resolved")
	g.refused(g.Input.Report(combat.Report{Victim: bob, Life: 1, Attacker: ann, Health: 5}), combat.ErrWrongWay)
	g.wantEffects("Refused to Bob", "Vitals to Bob")
	g.refused(g.Input.ReportDeath(combat.DeathReport{Victim: bob, Life: 1}), combat.ErrWrongWay)
	g.Combat.Filter(func(h world.Hit) world.Verdict { return world.Replace(h.Health - 10) })
	g.forget()
	g.ok(g.fall(bob, 10))
	g.wantEffects("Vitals to Bob")
	g.ok(g.fall(bob, 30))
	g.want("hit Bob by nobody: 20")
	equal(g, "count", g.Input.Refusals()[combat.ErrWrongWay], 2)
}

func TestTheReportedWayTakesClaimsOnlyOnNPCs(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.ok(g.Input.SetWay(world.Reported))
	g.refused(g.Input.Claim(punch(ann, bob)), combat.ErrWrongWay)
	g.ok(g.Input.Claim(punch(ann, g.npc("Guard", 1))))
	g.want("refused Ann's claim: wrong way", "hit Guard by Ann: 5")
}

func TestAReportWaitsForItsShotAndPassesNoFilter(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.Combat.Filter(func(world.Hit) world.Verdict { return world.Cancel() })
	report := combat.Report{Victim: bob, Life: 1, Attacker: ann, Health: 100}
	g.ok(g.Input.Report(report))
	g.Advance(time.Second)
	g.want("refused Bob's report: no cause")
	g.wantEffects("Refused to Bob", "Vitals to Bob")
	g.ok(g.Input.Report(report), g.Input.ReportDeath(combat.DeathReport{Victim: bob, Life: 1}))
	g.want()
	g.ok(g.Input.Shoot(combat.Shot{Attacker: ann, Life: 1}))
	g.want("shot by Ann", "hit Bob by Ann: 100", "death Bob by Ann")
	g.wantEffects("Shot to viewers of Ann", "Hit to Bob, also Ann", "Vitals to Bob",
		"Status to Bob and viewers", "Death to Bob and viewers, also Ann", "Warp to Bob")
}

func TestALethalReportIsADeathWhateverComesNext(t *testing.T) {
	for name, next := range map[string]func(*game, fray.ID) error{
		"wait":    func(g *game, _ fray.ID) error { g.Advance(time.Second); return nil },
		"quit":    func(g *game, id fray.ID) error { return g.Input.Leave(id, world.LeaveQuit) },
		"respawn": func(g *game, id fray.ID) error { return g.Spawns.Respawn(id, nil) },
		"recall":  func(g *game, id fray.ID) error { return g.Spawns.Recall(id) },
	} {
		g, ann, _ := duel(t, world.Config{})
		g.ok(g.fall(ann, 100))
		g.want("hit Ann by nobody: 100")
		g.ok(next(g, ann))
		g.Advance(0)
		equal(g, name, slices.Index(g.log, "death Ann by nobody"), 0)
	}
}

func TestFiltersSeeWhatArmourLeavesAndEachOthersVerdicts(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	var verdict world.Verdict
	var seen []float32
	g.Combat.Filter(func(world.Hit) world.Verdict { return verdict })
	g.Combat.Filter(func(h world.Hit) world.Verdict { seen = append(seen, h.Health); return world.Keep() })
	for _, verdict = range []world.Verdict{world.Keep(), world.Replace(1), world.Cancel(), world.Block(), world.Replace(float32(math.NaN()))} {
		g.ok(g.Combat.SetArmour(bob, 10), g.hurt(bob, ann, 30))
	}
	g.want("hit Bob by Ann: 30", "hit Bob by Ann: 11", "hit Bob by Ann: 0", "hit Bob by Ann: 30")
	equal(g, "the second filter saw 20, 1, 20", slices.Equal(seen, []float32{20, 1, 20}), true)
	g.refused(g.takeReports(1)[0], fray.ErrBadValue)
}

func TestAHitIsCheckedAgainAfterEachFilter(t *testing.T) {
	for reason, meddle := range map[fray.Reason]func(*game, fray.ID) error{
		fray.ErrDead:           func(g *game, id fray.ID) error { return g.Combat.Kill(id) },
		fray.ErrUnknown:        func(g *game, id fray.ID) error { return g.NPCs.Destroy(id) },
		fray.ErrStale:          func(g *game, id fray.ID) error { return g.Spawns.Respawn(id, nil) },
		combat.ErrInvulnerable: func(g *game, id fray.ID) error { return g.Combat.SetInvulnerable(id, true) },
	} {
		g := newGame(t, world.Config{})
		g.Combat.Filter(func(h world.Hit) world.Verdict { g.ok(meddle(g, h.Victim)); return world.Keep() })
		g.Combat.Filter(func(world.Hit) world.Verdict { panic("shown a hit that cannot land") })
		world.On(g.World, func(world.Hit) { panic("it landed") })
		g.refused(g.hurt(g.npc("Guard", 0), nobody, 5), reason)
		g.Advance(0)
	}
}

func TestAnAttackerWhomAFilterKicksGetsNoCredit(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.Combat.Filter(func(h world.Hit) world.Verdict { g.ok(g.Kick(h.Attacker, "")); return world.Replace(100) })
	g.ok(g.Input.Claim(punch(ann, bob)))
	g.want("leave Ann: kicked", "hit Bob by nobody: 100", "death Bob by nobody")
}

func TestDamageOverTimeEndsWithTheLifeWithinATick(t *testing.T) {
	g := newGame(t, world.Config{})
	guard, filtered := g.npc("Guard", 0), 0
	g.Combat.Filter(func(world.Hit) world.Verdict { filtered++; g.ok(g.Spawns.Respawn(guard, nil)); return world.Keep() })
	g.ok(g.bleed(guard, nobody, 5), g.bleed(guard, nobody, 5))
	g.Advance(3 * time.Second)
	g.want("spawn Guard life 2")
	equal(g, "filtered", filtered, 1)
}

func TestAFilterTurnsALethalBlowIntoAKnockOutAndBleedingStillKills(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	g.Combat.Filter(func(h world.Hit) world.Verdict {
		if !h.Lethal || h.Type == fray.HitOverTime {
			return world.Keep()
		}
		g.ok(g.Carries.KnockOut(h.Victim, time.Minute))
		return world.Replace(g.get(h.Victim).Health - 1)
	})
	g.ok(g.bleed(ann, nobody, 5), g.Combat.Cure(ann), g.hurt(bob, ann, 500), g.bleed(bob, ann, 5))
	g.Advance(2 * time.Second)
	g.want("knock out Bob", "hit Bob by Ann: 99", "hit Bob by Ann: 1", "wake Bob: died", "death Bob by Ann")
}

func TestKillersByStealthVehicleAreaAndHost(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	cy, di, ed := g.player("Cy", 1), g.player("Di", 1), g.player("Ed", 1)
	g.ok(g.Combat.Give(ann, combat.Knife, 0),
		g.Input.ClaimStealth(combat.Claim{Attacker: ann, Life: 1, Victim: bob, Weapon: combat.Knife}), g.hurt(bob, nobody, 100))
	g.want("stealth Bob by Ann", "hit Bob by nobody: 100", "death Bob by Ann")
	g.ok(g.Combat.SetVehicleKiller(cy, ann, combat.Rifle), g.hurt(cy, nobody, 100))
	g.want("hit Cy by nobody: 100", "death Cy by Ann")
	g.ok(g.Combat.AddArea(combat.Area{Author: ann, Weapon: combat.Grenade}),
		g.Input.Report(combat.Report{Victim: di, Life: 1, Attacker: ann, Weapon: combat.Explosion, Health: 100}))
	g.Advance(time.Second)
	g.want("hit Di by Ann: 100", "death Di by Ann")
	g.ok(g.hurt(ed, ann, 1), g.Combat.SetHealth(ed, 0))
	g.want("hit Ed by Ann: 1", "death Ed by nobody")
}

func TestAHitMarksAFightForBothParties(t *testing.T) {
	for _, off := range []bool{false, true} {
		g, ann, bob := duel(t, world.Config{NoFights: off})
		fighting := func(id fray.ID) bool { return slices.Contains(g.Carries.Activities(id), carry.Fighting) }
		g.ok(g.hurt(bob, ann, 1))
		g.Advance(10*time.Second - 1)
		equal(g, "fighting", [2]bool{fighting(ann), fighting(bob)}, [2]bool{!off, !off})
		g.Advance(1)
		equal(g, "fighting after 10 s", fighting(ann) || fighting(bob), false)
	}
}

func TestTheCatalogCanBeRead(t *testing.T) {
	g := newGame(t, world.Config{Combat: combat.Config{Weapons: []combat.Weapon{{ID: 3, Name: "stick", Class: combat.ClassMelee}}}})
	stick, _ := g.Combat.Weapon(3)
	equal(g, "name", stick.Name, "stick")
	equal(g, "weapons", len(slices.Collect(g.Combat.Weapons())), 1)
}

func TestAWorldStartsOutResolvingDamage(t *testing.T) {
	w, err := world.New(world.Config{})
	if err != nil || w.Input.Way() != world.Resolved {
		t.Errorf("the way is %v, %v", w.Input.Way(), err)
	}
}

func TestOnlyTheSpawnedWithHealthAreAlive(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	cy, err := g.Input.Join(world.Newcomer{Name: "Cy"})
	g.ok(err, g.Combat.Kill(bob))
	for id, want := range map[fray.ID]bool{ann: true, bob: false, cy: false} {
		c, _ := g.Character(id)
		equal(g, c.Name+" is alive", c.Alive(), want)
	}
}

func TestADeathTellsItsVictimHisVitalsOnce(t *testing.T) {
	for name, kill := range map[string]func(*game, fray.ID) error{
		"a blow":    func(g *game, id fray.ID) error { return g.hurt(id, nobody, 100) },
		"a request": func(g *game, id fray.ID) error { return g.fall(id, 100) },
		"a kill":    func(g *game, id fray.ID) error { return g.Combat.Kill(id) },
		"no health": func(g *game, id fray.ID) error { return g.Combat.SetHealth(id, 0) },
	} {
		g, ann, _ := duel(t, world.Config{})
		g.ok(g.Input.SetWay(world.Resolved), kill(g, ann))
		equal(g, "vitals after "+name, len(notices[world.VitalsNotice](g)), 1)
	}
}

func TestEveryRefusedReportIsAnsweredWithTheServersHealth(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	report := combat.Report{Victim: bob, Life: 1, Attacker: ann, Health: 5}
	g.ok(g.Input.Report(report), g.Input.Report(report), g.Combat.SetHealth(bob, 70))
	g.forget()
	g.Advance(time.Second)
	g.wantEffects("Refused to Bob", "Vitals to Bob", "Refused to Bob", "Vitals to Bob")
}

func TestAReportOfArmourThatTheServerDoesNotKnowIsAnswered(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.ok(g.Input.Report(combat.Report{Victim: ann, Life: 1, Weapon: combat.Fall, Armour: 5}))
	g.wantEffects("Hit to Ann", "Vitals to Ann")
}

func TestTheFilterSeesEveryTypeOfHit(t *testing.T) {
	g, ann, bob := duel(t, world.Config{})
	var seen, dealt []fray.HitType
	g.Combat.Filter(func(h world.Hit) world.Verdict { seen = append(seen, h.Type); return world.Cancel() })
	for hit := fray.HitSwing; hit <= fray.HitOther; hit++ {
		dealt = append(dealt, hit)
		g.ok(g.Combat.Deal(combat.Damage{Victim: bob, Attacker: ann, Weapon: fray.NoWeapon, Type: hit, Amount: 500}))
	}
	g.want()
	equal(g, "it saw all nine", len(seen) == 9 && slices.Equal(seen, dealt), true)
}

func TestARefusalIsRaisedWithItsFigures(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	far := g.player("Far", 10)
	var got []world.Refused
	world.On(g.World, func(e world.Refused) { e.Refusal.Sentence = ""; got = append(got, e) })
	g.refused(g.Input.Claim(punch(ann, far)), fray.ErrTooFar)
	g.refused(g.fall(ann, 401), combat.ErrTooMuch)
	equal(g, "refusals", [2]world.Refused(got), [2]world.Refused{
		{Who: ann, Action: world.ActionClaim, Other: far, Weapon: combat.Fists, Refusal: fray.Refusal{Reason: fray.ErrTooFar, Got: 10, Limit: 3.5}},
		{Who: ann, Action: world.ActionReport, Weapon: combat.Fall, Refusal: fray.Refusal{Reason: combat.ErrTooMuch, Got: 401, Limit: 400}},
	})
}
