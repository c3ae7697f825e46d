package world_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/fray/fray/combat"
	"github.com/fray/fray/world"
)

// A new notice fails this test until it is either listed, or told by tellStanding
// in the scene below.
func TestEveryNoticeThatAClientKeepsIsToldAgain(t *testing.T) {
	known := []string{
		// Past events.
		"Shot", "Hit", "Stealth", "Death", "CarryEnd", "SeatEnd", "Refused", "Message", "ChatNotice",
		// A grant has the place and the warp.
		"WarpNotice",
		// It only holds others.
		"GroupNotice",
		// Others are described as they come into view.
		"RespawnNotice", "GoneNotice",
		// Zones are told to each new connection, as they are on a change of world.
		"ZoneNotice",
		// These are not for the client.
		"DropNotice", "WeightNotice",
	}
	g, ann, bob := duel(t, world.Config{Combat: combat.Config{Downed: combat.DownedRules{BleedOut: time.Minute}}})
	g.ok(g.Combat.Give(ann, combat.Rifle, 1), g.State.Set(ann, "key", "value"), g.hurt(ann, nobody, 100), g.Spawns.Recall(bob))
	g.ok(g.Spectators.Follow(bob, ann))
	g.forget()
	g.comeBack(ann)
	g.comeBack(bob)
	for _, n := range notices[world.Notice](g) {
		known = append(known, reflect.TypeOf(n).Name())
	}

	files, err := filepath.Glob("*.go")
	g.ok(err)
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		g.ok(err)
		for _, m := range regexp.MustCompile(`(?m)^func \((\w+)\) notice\(\)`).FindAllSubmatch(source, -1) {
			if found++; !slices.Contains(known, string(m[1])) {
				t.Errorf("a client that resumes is not told %s again", m[1])
			}
		}
	}
	equal(g, "found the notices", found > 20, true)
}
