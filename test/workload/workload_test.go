package workload_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/test/check"
	"github.com/fray/fray/test/workload"
	"github.com/fray/fray/world"
)

func TestEveryoneRunsOrOneInFiveAndOneInTenFires(t *testing.T) {
	const players = 20
	for mostlyStill, wantRunners := range map[bool]int{false: players, true: players / 5} {
		w, err := workload.NewWorld(players, workload.Spread)
		check.NoError(t, err)
		h := fraytest.New(t, w, fraytest.Config{})
		w.Combat.Filter(func(world.Hit) world.Verdict { return world.Block() }) // a respawn would count as a move
		for i := range players {
			c := h.Dial(client.Config{Name: fmt.Sprint("p", i)})
			p := workload.Player{Client: c.Client, MostlyStill: mostlyStill}
			c.OnStep = func(now time.Time) { check.NoError(t, p.Play(now)) }
		}
		h.Advance(2 * time.Second)
		before := map[fray.ID]fray.Place{}
		for c := range w.Players() {
			before[c.ID] = c.Place
		}
		h.Advance(time.Second)
		runners, shooters := 0, map[fray.ID]bool{}
		for c := range w.Players() {
			if c.Place != before[c.ID] {
				runners++
			}
		}
		for _, shot := range fraytest.Events[world.Shot](h) {
			shooters[shot.Attacker] = true
		}
		check.Equal(t, "players, runners and shooters", []int{len(before), runners, len(shooters)}, []int{players, wantRunners, players / 10})
	}
}
