package wire_test

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

var update = flag.Bool("update", false, "add the samples that the golden file lacks")

const goldenFile = "testdata/v1/messages.json"

// samples returns a message of every kind, with no field left at zero but for
// a flag or two.
func samples(t testing.TB) []wire.Message {
	ann, bob := fray.ID{Slot: 3, Gen: 1}, fray.ID{Slot: 300, Gen: 70_000}
	pos := fray.Vec3{X: 1.5, Y: -2000.25, Z: 13}
	place := fray.Place{Pos: pos, Heading: 90, Interior: 5, World: 1000}
	pose := wire.Pose{Pos: pos, Heading: 270, Weapon: 31, Extra: []byte{1, 2, 3}}
	look := fray.Look{Skin: 287, Variant: 2}
	at := 90*time.Second + 250*time.Millisecond
	status := wire.Status{ID: bob, Team: 2, KnockedOut: true, Invulnerable: true, Carrying: bob, CarriedBy: ann, CarryPhase: wire.PhasePut, Speed: 2.5}
	var sightings wire.Sightings
	for _, s := range []wire.Sighting{{Slot: 300, Jumps: 200, Pose: pose}, {Slot: 3, Jumps: 1, Pose: wire.Pose{Heading: 45}}} {
		var err error
		if sightings, err = sightings.Append(&s); err != nil {
			t.Fatal(err)
		}
	}
	return []wire.Message{
		&wire.ClientHello{Name: "Žofie", Credential: []byte("secret"), Capabilities: wire.CanCarry},
		&wire.ServerHello{Player: ann, Name: "Žofie", Reported: true, TickRate: 30, ViewDelay: 100 * time.Millisecond, Time: at},
		&wire.ServerKeepalive{Time: at},
		&wire.RequestSpawn{Life: 2},
		&wire.SpawnPlayer{Life: 1, Warp: 4, Look: look, Place: place},
		&wire.RespawnPlayer{Life: 2, Warp: 130, Look: look, Place: place},
		&wire.PlayerSpawned{ID: bob, Time: at, Life: 2, Look: look, Place: place, Jumps: 200},
		&wire.Recall{Life: 2},
		&wire.Frame{Warp: 130, Pace: 2, Pose: pose},
		&wire.Snapshot{Time: at, Sightings: sightings},
		&wire.Teleport{Warp: 131, Place: place},
		&wire.Pace{Serial: 2, Speed: 3},
		&wire.Appear{
			Status: status, Time: at, Sort: fray.Corpse, Name: "Bob", Owner: ann, Life: 1, Look: look, Place: place, Jumps: 7,
			State: []wire.Entry{{Key: "carry", Value: "no"}, {Key: "hat", Value: "red"}},
		},
		&wire.Vanish{ID: bob},
		&status,
		&wire.Shoot{Life: 2, Weapon: 31, Aim: pos},
		&wire.Shot{Attacker: bob, Weapon: 31, Aim: pos},
		&wire.Claim{Life: 2, Victim: bob, VictimLife: 9, Weapon: 4, Part: fray.Torso, Seen: at, Stealth: true},
		&wire.DamageReport{Life: 2, Seq: 17, Attacker: bob, Weapon: 31, Part: fray.Head, Health: 12.5, Armour: 20},
		&wire.DeathReport{Life: 2, Pose: pose},
		&wire.Hit{Victim: ann, Attacker: bob, Weapon: 31, Part: fray.Head, Type: fray.HitShot, Health: 12.5, Armour: 20, Lethal: true},
		&wire.Stealth{Attacker: ann, Victim: bob, Weapon: 4},
		&wire.Death{Victim: ann, Killer: bob, Weapon: fray.NoWeapon, Part: fray.Head},
		&wire.Vitals{Life: 2, Settled: 17, Health: 87.5, Armour: 30},
		&wire.Item{Weapon: 31, Ammo: 900, Held: true},
		&wire.Grab{Life: 2, Body: bob},
		&wire.PutDown{Life: 2, Placed: true, Pos: pos, Heading: 180},
		&wire.CarryEnd{Carrier: ann, Body: bob, Reason: "put down", Rest: place},
		&wire.Say{Text: "/team red"},
		&wire.Chat{From: bob, Name: "Bob", Color: 0xff8000ff, Text: "dobrý den"},
		&wire.State{Of: bob, Key: "hat", Value: "red"},
		&wire.Baseline{TimeOfDay: 13 * time.Hour, Weather: 130},
		&wire.Refused{Action: "grab", Reason: fray.ErrTooFar, Sentence: "Bob is too far away."},
		&wire.Custom{Topic: 5, Data: []byte{0, 255}},
	}
}

type golden struct {
	Name     string          `json:"name"`
	Kind     uint8           `json:"kind"`
	Reliable bool            `json:"reliable"`
	Hex      string          `json:"hex"`
	Value    json.RawMessage `json:"value"`
}

func encode(t testing.TB, m wire.Message) []byte {
	t.Helper()
	body, err := wire.Append(nil, m)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

// readGolden only ever adds to the file: what is in it has been released.
func readGolden(t *testing.T) map[wire.Kind]golden {
	var list []golden
	if data, err := os.ReadFile(goldenFile); err == nil {
		if err := json.Unmarshal(data, &list); err != nil {
			t.Fatal(err)
		}
	}
	byKind := map[wire.Kind]golden{}
	for _, g := range list {
		byKind[wire.Kind(g.Kind)] = g
	}
	if !*update {
		return byKind
	}
	for _, m := range samples(t) {
		if _, ok := byKind[m.Kind()]; !ok {
			value, _ := json.Marshal(m)
			byKind[m.Kind()] = golden{m.Kind().String(), uint8(m.Kind()), wire.Reliable(m), hex.EncodeToString(encode(t, m)), value}
			list = append(list, byKind[m.Kind()])
		}
	}
	data, _ := json.MarshalIndent(list, "", " ")
	if err := os.WriteFile(goldenFile, append(data, '\n'), 0o644); err != nil {
		t.Fatal(err)
	}
	return byKind
}

func TestEveryMessageKeepsItsVersion1BytesKindAndLane(t *testing.T) {
	goldens := readGolden(t)
	for _, m := range samples(t) {
		g := goldens[m.Kind()]
		if got := hex.EncodeToString(encode(t, m)); got != g.Hex || m.Kind().String() != g.Name || wire.Reliable(m) != g.Reliable {
			t.Errorf("%v (reliable %t) encodes as %s, want %+v", m.Kind(), wire.Reliable(m), got, g)
		}
		body, _ := hex.DecodeString(g.Hex)
		got := wire.New(m.Kind())
		if err := wire.Decode(body, got); err != nil {
			t.Error(err)
		}
		if diff := cmp.Diff(m, got); diff != "" {
			t.Errorf("%v decodes differently (-want +got):\n%s", m.Kind(), diff)
		}
	}
}

func TestEveryKindHasASample(t *testing.T) {
	var sampled wire.KindSet
	for _, m := range samples(t) {
		sampled.Add(m.Kind())
	}
	for k := range wire.KindCustom {
		if known := wire.New(k) != nil; known != sampled.Has(k) {
			t.Errorf("%v: known is %t, but sampled is %t", k, known, sampled.Has(k))
		}
	}
}
