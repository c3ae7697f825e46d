package server_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
	"github.com/fray/fray/client"
	"github.com/fray/fray/combat"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/server"
	"github.com/fray/fray/spawn"
	"github.com/fray/fray/world"
)

// knowledge is the answer of every method of a client that tells of the world, so
// that one which is added is compared too. It asks about each of ids.
func knowledge(c *client.Client, ids ...fray.ID) map[string][]any {
	ofTheConnection := []string{"Stats", "Secret", "Events", "Undelivered"}
	known, v := map[string][]any{}, reflect.ValueOf(c)
	for i := range v.NumMethod() {
		name, method := v.Type().Method(i).Name, v.Method(i)
		ask := func(args ...reflect.Value) {
			for _, answer := range method.Call(args) {
				value := answer.Interface()
				if answer.Kind() == reflect.Func {
					var items []any
					for item := range answer.Seq() {
						items = append(items, item.Interface())
					}
					value = items
				}
				known[name] = append(known[name], value)
			}
		}
		switch typ := method.Type(); {
		case typ.NumOut() == 0 || typ.Out(0) == reflect.TypeFor[error]() || slices.Contains(ofTheConnection, name):
		case typ.NumIn() == 0:
			ask()
		case typ.NumIn() == 1 && typ.In(0) == reflect.TypeFor[fray.ID]():
			for _, id := range ids {
				ask(reflect.ValueOf(id))
			}
		}
	}
	return known
}

func TestAResumedClientKnowsWhatOneThatNeverDroppedKnows(t *testing.T) {
	downs := func(w *world.World, id, by fray.ID) error {
		return w.Combat.Deal(combat.Damage{Victim: id, Attacker: by, Weapon: combat.Rifle, Amount: 500})
	}
	for name, scene := range map[string]func(w *world.World, ann, bob fray.ID) error{
		"equipped": func(w *world.World, ann, bob fray.ID) error {
			return errors.Join(w.Combat.Give(ann, combat.Rifle, 7), w.Combat.Give(ann, combat.Grenade, 0), w.Combat.SetHealth(ann, 40),
				w.Combat.SetArmour(ann, 9), w.SetTeam(ann, 2), w.SetFrozen(ann, true), w.SetSpeed(ann, 3), w.Combat.SetInvulnerable(ann, true),
				w.State.Set(ann, "mine", "1"), w.State.Set(bob, "theirs", "2"), w.State.SetGlobal("round", "3"), w.State.SetGlobal("gone", ""),
				w.State.SetBaseline(world.Baseline{TimeOfDay: time.Hour, Weather: 4}))
		},
		"among objects and zones": func(w *world.World, _, _ fray.ID) error {
			_, noObject := w.Objects.Create(world.ObjectOrder{Type: 3, Pickup: true})
			_, noZone := w.Zones.Create(world.ZoneOrder{Region: fray.Sphere(fray.Place{}, 9), Shown: true})
			return errors.Join(noObject, noZone)
		},
		"elsewhere": func(w *world.World, ann, _ fray.ID) error {
			return w.Teleport(ann, fray.Place{Pos: fray.Vec3{X: 900}, Heading: 90, Interior: 2, World: 3})
		},
		"crawling": func(w *world.World, ann, _ fray.ID) error {
			return w.Carries.KnockOutWith(carry.KnockOutOrder{Who: ann, Lasts: time.Hour, Crawl: 1})
		},
		"carried": func(w *world.World, ann, bob fray.ID) error {
			return w.Carries.Start(carry.Order{Carrier: bob, Body: ann})
		},
		"carrying": func(w *world.World, ann, bob fray.ID) error {
			return w.Carries.Start(carry.Order{Carrier: ann, Body: bob})
		},
		"both downed": func(w *world.World, ann, bob fray.ID) error {
			return errors.Join(downs(w, ann, bob), downs(w, bob, fray.ID{}))
		},
		"dead": func(w *world.World, ann, _ fray.ID) error { return w.Combat.Kill(ann) },
		"respawned": func(w *world.World, ann, _ fray.ID) error {
			return w.Spawns.Respawn(ann, &spawn.Point{Pos: fray.Vec3{Y: 9}})
		},
		"recalled and respawned": func(w *world.World, ann, _ fray.ID) error {
			return errors.Join(w.Spawns.Recall(ann), w.Combat.Give(ann, combat.Rifle, 5), w.Spawns.Spawn(ann, spawn.Order{Look: fray.Look{Skin: 7}}))
		},
	} {
		play := func(meanwhile func(h *fraytest.Harness, ann *fraytest.Client, scene func()) *fraytest.Client) map[string][]any {
			w := worldWith(t, world.Config{Spawn: spawn.Config{ManualRespawn: true}, Combat: combat.Config{Downed: combat.DownedRules{BleedOut: time.Hour}}})
			h := fraytest.New(t, w, fraytest.Config{Server: server.Config{ResumeWindow: window}})
			ann, bob := h.Spawn("Ann", fray.Vec3{}), h.Spawn("Bob", fray.Vec3{X: 2})
			noError(t, errors.Join(w.State.SetGlobal("gone", "soon"), w.Combat.Give(ann.ID(), combat.Pistol, 1)))
			h.Advance(time.Second)
			ann = meanwhile(h, ann, func() { noError(t, errors.Join(w.Combat.Take(ann.ID(), combat.Pistol), scene(w, ann.ID(), bob.ID()))) })
			h.RunUntil("time is up", func() bool { return w.Uptime() > 25*time.Second })
			return knowledge(ann.Client, ann.ID(), bob.ID())
		}
		want := play(func(_ *fraytest.Harness, ann *fraytest.Client, scene func()) *fraytest.Client { scene(); return ann })
		for how, meanwhile := range map[string]func(*fraytest.Harness, *fraytest.Client, func()) *fraytest.Client{
			"a new process": func(h *fraytest.Harness, ann *fraytest.Client, scene func()) *fraytest.Client {
				scene()
				return h.Restart(ann)
			},
			"a tunnel": func(h *fraytest.Harness, ann *fraytest.Client, scene func()) *fraytest.Client {
				ann.SetNetwork(tunnel)
				scene()
				dropAndResume(h, ann, tunnel)
				return ann
			},
		} {
			sameTime := cmp.Comparer(func(a, b time.Duration) bool { return (a - b).Abs() < 50*time.Millisecond })
			if diff := cmp.Diff(want, play(meanwhile), cmpopts.EquateEmpty(), sameTime); diff != "" || len(want) < 10 {
				t.Errorf("%s, after %s (-never dropped +resumed):\n%s", name, how, diff)
			}
		}
	}
}

func TestAClientThatResumesInPreSpawnCanStillSpawn(t *testing.T) {
	h := resumable(t)
	ann := h.Spawn("Ann", fray.Vec3{})
	noError(t, errors.Join(h.World.Spawns.Recall(ann.ID()), h.World.Combat.Give(ann.ID(), combat.Rifle, 5)))
	h.Advance(time.Second)
	ann = h.Restart(ann)
	wantEqual(t, "spawned", ann.Self().Spawned, false)
	noError(t, h.World.Spawns.Spawn(ann.ID(), spawn.Order{}))
	h.WaitAlive(ann)
	wantEqual(t, "life, health, rounds", []any{ann.Self().Life, ann.Self().Health, ann.Inventory()[combat.Rifle]}, []any{fray.Life(2), float32(100), uint32(5)})
}
