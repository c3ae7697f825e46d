package inspect_test

import (
	"encoding/json"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/server/inspect"
	"github.com/fray/fray/world"
)

func TestAFrameHasObjectsAndZonesUpToItsLimit(t *testing.T) {
	s := newSite(t, inspect.Config{MaxObjects: 1})
	at := fray.Place{Pos: fray.Vec3{X: 3, Y: -4}, Heading: 90, World: 6}
	for range 2 {
		_, err := s.World.Objects.Create(world.ObjectOrder{Type: 7, Place: at, Pickup: true})
		must(t, err)
		id, err := s.World.Zones.Create(world.ZoneOrder{Type: 2, Region: fray.Box(at, fray.Vec3{X: 1, Y: 2, Z: 3})})
		must(t, err)
		must(t, s.World.Zones.Change(id, fray.Box(at, fray.Vec3{X: 1, Y: 2}), time.Hour))
	}
	var answer *httptest.ResponseRecorder
	s.ticking(func() { answer = s.get("/frame.json") })
	var got map[string]json.RawMessage
	must(t, json.Unmarshal(answer.Body.Bytes(), &got))
	const place = `"x":3,"y":-4,"heading":90,"world":6`
	const box = `"shape":"box","width":1,"length":2,` + place
	for key, want := range map[string]string{
		"objectCount": "2", "zoneCount": "2",
		"objects": `[{"type":7,"pickup":true,` + place + `}]`,
		"zones":   `[{"id":1,"type":2,` + box + `,"target":{` + box + `}}]`,
	} {
		if string(got[key]) != want {
			t.Errorf("%s is %s, want %s", key, got[key], want)
		}
	}
}
