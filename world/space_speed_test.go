package world_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/world"
)

// town is 10,000 NPCs on 4 km², of whom 1,000 walk.
type town struct {
	*world.World
	random *rand.Rand
	npcs   []fray.ID
}

func newTown(b *testing.B) *town {
	w, err := world.New(world.Config{})
	if err != nil {
		b.Fatal(err)
	}
	w.OnError(func(err error) { b.Fatal(err) })
	t := &town{World: w, random: rand.New(rand.NewPCG(1, 2))}
	for i := range 10_000 {
		id, err := w.NPCs.Create(world.NPC{Place: t.place()})
		if t.npcs = append(t.npcs, id); err == nil && i%10 == 0 {
			err = w.NPCs.Walk(id, t.place().Pos, 0)
		}
		w.ReportError(err)
	}
	return t
}

func (t *town) place() fray.Place {
	return fray.Place{Pos: fray.Vec3{X: t.random.Float32(), Y: t.random.Float32()}.Scale(2000)}
}

func (t *town) addObjects() (ids []fray.ID) {
	for range 10_000 {
		id, err := t.Objects.Create(world.ObjectOrder{Place: t.place()})
		t.ReportError(err)
		ids = append(ids, id)
	}
	return ids
}

func BenchmarkTown(b *testing.B) {
	for _, c := range []struct {
		name string
		add  func(*town)
	}{
		{"bare", func(*town) {}},
		{"objects", func(t *town) { t.addObjects() }},
		{"small-zones", func(t *town) {
			for range 10_000 {
				_, err := t.Zones.Create(world.ZoneOrder{Region: fray.Sphere(t.place(), 3)})
				t.ReportError(err)
			}
		}},
		{"storm", func(t *town) {
			centre := fray.Place{Pos: fray.Vec3{X: 1000, Y: 1000}}
			id, err := t.Zones.Create(world.ZoneOrder{Region: fray.Cylinder(centre, 1200, 0)})
			t.ReportError(err)
			t.ReportError(t.Zones.Change(id, fray.Cylinder(centre, 100, 0), time.Hour))
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			t := newTown(b)
			c.add(t)
			t.Advance(time.Second)
			for b.Loop() {
				t.Advance(time.Second / 30)
			}
		})
	}
}

func BenchmarkAMoveAndAQuery(b *testing.B) {
	t := newTown(b)
	ids := t.addObjects()
	for i := 0; b.Loop(); i++ {
		to := t.place()
		t.ReportError(t.Objects.Teleport(ids[i%len(ids)], to))
		found := 0
		for range t.Objects.Near(to, 2) {
			found++
		}
		if found == 0 {
			b.Fatal("the object is not found where it was put")
		}
	}
}
