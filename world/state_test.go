package world_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/world"
)

func TestStateAndBaselineAreSentWhenTheyChange(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	rain := world.Baseline{Weather: 8}
	for range 2 {
		g.ok(g.State.Set(ann, "job", "cook"), g.State.SetGlobal("round", "1"), g.State.SetBaseline(rain))
	}
	g.ok(g.State.SetGlobal("round", ""))
	g.refused(g.State.SetBaseline(world.Baseline{TimeOfDay: 24 * time.Hour}), fray.ErrBadValue)
	g.wantEffects("State to Ann and viewers", "State to everyone", "Baseline to everyone", "State to everyone")
	equal(g, "job", g.State.Get(ann, "job"), "cook")
	equal(g, "round", g.State.GetGlobal("round"), "")
	equal(g, "baseline", g.State.Baseline(), rain)
}

func TestStateIsBoundedButTheServersKeyAlwaysFits(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	for _, kv := range [][2]string{{"", "v"}, {strings.Repeat("k", 65), "v"}, {"k", strings.Repeat("v", 513)}, {"k", "\xff"}} {
		g.refused(g.State.Set(ann, kv[0], kv[1]), world.ErrBadText)
	}
	for i := range 64 {
		g.ok(g.State.Set(ann, strconv.Itoa(i), "v"))
	}
	g.ok(g.Carries.SetGrabbable(ann, false), g.State.Set(ann, "0", "changed"))
	g.refused(g.State.Set(ann, "more", "v"), fray.ErrFull)
}

func TestTheCarryKeysAreTheServers(t *testing.T) {
	g, ann, _ := duel(t, world.Config{})
	g.refused(g.State.SetGlobal("carry", "x"), world.ErrReserved)
	g.refused(g.State.Set(ann, "carry", ""), world.ErrReserved)
	g.ok(g.Carries.SetGrabRules(carry.GrabRules{Enabled: true, NoNPCs: true}), g.Carries.SetGrabbable(ann, false))
	g.refused(g.Carries.SetGrabRules(carry.GrabRules{Range: -1}), fray.ErrBadValue)
	equal(g, "rules", g.State.GetGlobal("carry"), `{"range":3,"speed":2.4,"corpses":true,"players":true,"npcs":false}`)
	equal(g, "Ann's key", g.State.Get(ann, "carry"), "no")
	g.ok(g.Carries.SetGrabRules(carry.GrabRules{}), g.Carries.SetGrabbable(ann, true))
	equal(g, "both keys", g.State.GetGlobal("carry")+g.State.Get(ann, "carry"), "")
}

func TestNobodyIsNotTheWorld(t *testing.T) {
	g := newGame(t, world.Config{})
	g.ok(g.State.SetGlobal("round", "1"))
	g.refused(g.State.Set(nobody, "round", "2"), fray.ErrUnknown)
	equal(g, "nobody's and the world's", g.State.Get(nobody, "round")+"/"+g.State.GetGlobal("round"), "/1")
}
