package wire_test

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

var update = flag.Bool("update", false, "add the samples that the file of additions lacks")

const (
	firstFile     = "testdata/v1/messages.json"
	additionsFile = "testdata/v1/additions.json"
)

// samples returns a message of every kind, in every shape that it has had.
func samples(t testing.TB) []wire.Message {
	all := firstSamples(t)
	for _, a := range additions() {
		all = append(all, a.message)
	}
	return all
}

// firstSamples returns the messages of the first release, with no field left at
// zero but for a flag or two.
func firstSamples(t testing.TB) []wire.Message {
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

func readGolden(t *testing.T, file string) (list []golden) {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &list)
	}
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func named(name string) func(golden) bool { return func(g golden) bool { return g.Name == name } }

func checkGolden(t *testing.T, list []golden, name string, m wire.Message) {
	t.Helper()
	i := slices.IndexFunc(list, named(name))
	if i < 0 {
		t.Fatalf("%s has no golden bytes: run go test ./wire -update", name)
	}
	g := list[i]
	if got := hex.EncodeToString(encode(t, m)); got != g.Hex || m.Kind() != wire.Kind(g.Kind) || wire.Reliable(m) != g.Reliable {
		t.Errorf("%v (reliable %t) encodes as %s, want %+v", m.Kind(), wire.Reliable(m), got, g)
	}
	body, _ := hex.DecodeString(g.Hex)
	got := wire.New(m.Kind())
	if err := wire.Decode(body, got); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(m, got); diff != "" {
		t.Errorf("%s decodes differently (-want +got):\n%s", name, diff)
	}
}

func TestEveryMessageKeepsItsVersion1BytesKindAndLane(t *testing.T) {
	list := readGolden(t, firstFile)
	for _, m := range firstSamples(t) {
		checkGolden(t, list, m.Kind().String(), m)
	}
}

func TestEveryAdditionKeepsItsBytesKindAndLane(t *testing.T) {
	list := readGolden(t, additionsFile)
	for _, a := range additions() {
		// An update only ever adds: what is in the file may have been released.
		if m := a.message; *update && !slices.ContainsFunc(list, named(a.name)) {
			value, _ := json.Marshal(m)
			list = append(list, golden{a.name, uint8(m.Kind()), wire.Reliable(m), hex.EncodeToString(encode(t, m)), value})
			data, _ := json.MarshalIndent(list, "", " ")
			if err := os.WriteFile(additionsFile, append(data, '\n'), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		checkGolden(t, list, a.name, a.message)
	}
}

func TestAReusedMessageKeepsNothingOfTheLast(t *testing.T) {
	for _, next := range samples(t) {
		for _, reused := range samples(t) {
			if reused.Kind() != next.Kind() {
				continue
			}
			if err := wire.Decode(encode(t, next), reused); err != nil || !cmp.Equal(next, reused) {
				t.Errorf("%+v decodes as %+v, %v", next, reused, err)
			}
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
