package wire_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// everyForm returns a list with a change of each form.
func everyForm() (list wire.Changes) {
	pose := wire.Pose{Pos: fray.Vec3{X: 1.5, Y: -2000.25, Z: 13.01}, Heading: 271, Weapon: 31, Extra: []byte{1, 2, 3}}
	for _, change := range []wire.Change{
		{Tag: 0, Form: wire.FormLevel, Age: 5}, {Tag: 1, Form: wire.FormStep, Age: wire.MaxAge, Gear: true}, {Tag: 2, Form: wire.FormStride},
		{Tag: 300, Form: wire.FormWhole, Age: 16, Jumps: 200}, {Tag: 4, Form: wire.FormRest, Jumps: 1}, {Tag: 5, Form: wire.FormGear},
	} {
		change.Pose = pose
		list, _ = list.Append(&change) // the golden bytes would show a failure
	}
	return list
}

func TestAShortFormIsCompletedFromAnyPlaceWithinItsReach(t *testing.T) {
	seedRapid(t)
	reach := map[wire.Form][3]int64{wire.FormLevel: {127, 127, 0}, wire.FormStep: {127, 127, 127}, wire.FormStride: {1023, 1023, 511}}
	rapid.Check(t, func(t *rapid.T) {
		coordinate := rapid.Float32Range(-100_000, 100_000)
		pose := wire.Pose{
			Pos:     fray.Vec3{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y"), Z: coordinate.Draw(t, "z")},
			Heading: rapid.Float32Range(0, 360).Draw(t, "heading"),
		}
		form := rapid.SampledFrom([]wire.Form{wire.FormLevel, wire.FormStep, wire.FormStride}).Draw(t, "form")
		var last [3]float32
		for axis, cell := range wire.CellOf(pose.Pos) {
			last[axis] = float32(cell+rapid.Int64Range(-reach[form][axis], reach[form][axis]).Draw(t, "moved")) / 64
		}
		list, err := wire.Changes(nil).Append(&wire.Change{Form: form, Pose: pose})
		if err != nil {
			t.Fatal(err)
		}
		got := slices.Collect(list.All())[0]
		pos := got.Position(fray.Vec3{X: last[0], Y: last[1], Z: last[2]})
		turn := math.Abs(float64(fray.NormalHeading(got.Pose.Heading-pose.Heading+180) - 180))
		if pos.Dist(pose.Pos) > 0.014 || turn > 1.41 {
			t.Fatalf("%+v came back as %v, facing %v", pose, pos, got.Pose.Heading)
		}
	})
}

func TestABadChangeIsRefused(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		change wire.Change
		want   error
	}{
		{wire.Change{Form: wire.FormGear + 1}, wire.ErrRange}, {wire.Change{Age: wire.MaxAge + 1}, wire.ErrRange},
		{wire.Change{Gear: true, Pose: wire.Pose{Extra: make([]byte, fray.MaxExtra+1)}}, wire.ErrRange},
		{wire.Change{Pose: wire.Pose{Heading: nan}}, wire.ErrNotFinite}, {wire.Change{Pose: wire.Pose{Pos: fray.Vec3{Z: nan}}}, wire.ErrNotFinite},
		{wire.Change{Form: wire.FormRest, Pose: wire.Pose{Heading: nan}}, wire.ErrNotFinite},
	} {
		if list, err := wire.Changes("kept").Append(&c.change); !errors.Is(err, c.want) || string(list) != "kept" {
			t.Errorf("%+v: %q, %v", c.change, list, err)
		}
	}
	for changes, want := range map[string]error{"\x00\x00\x00\x01": wire.ErrTruncated, "\x00\x03\x03\x00\x00": wire.ErrRange, "\x00\x03\xfd\x00\x00": wire.ErrRange} {
		if err := wire.Decode(encode(t, &wire.LeanSnapshot{Changes: wire.Changes(changes)}), new(wire.LeanSnapshot)); !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", changes, err, want)
		}
	}
}

func TestTheLargestChangeFitsMaxSighting(t *testing.T) {
	change := wire.Change{Tag: math.MaxUint32, Form: wire.FormWhole, Jumps: 255, Pose: wire.Pose{Weapon: math.MaxUint16, Extra: make([]byte, fray.MaxExtra)}}
	const tag = 5
	if list, err := wire.Changes(nil).Append(&change); err != nil || len(list)-tag > wire.MaxSighting {
		t.Errorf("%d bytes, %v", len(list), err)
	}
}

func TestAnAgeCanCoverFourTicksAndAnEighthOfASecond(t *testing.T) {
	for rate, want := range map[int]time.Duration{10: 6250 * time.Microsecond, 20: 3125 * time.Microsecond, 60: 2 * time.Millisecond} {
		if got := wire.AgeUnit(rate); got != want {
			t.Errorf("at %d Hz the unit is %v, want %v", rate, got, want)
		}
	}
}

func FuzzLeanSnapshot(f *testing.F) {
	f.Add([]byte(everyForm()), float32(1.5))
	f.Fuzz(func(t *testing.T, changes []byte, from float32) {
		var m wire.LeanSnapshot
		last := fray.Vec3{X: from, Y: -from}
		if len(changes) > wire.MaxDatagram || !last.Finite() || wire.Decode(encode(t, &wire.LeanSnapshot{Changes: changes}), &m) != nil {
			return
		}
		for change := range m.Changes.All() {
			if last = change.Position(last); !last.Finite() {
				t.Fatalf("%+v leads to %v", change, last)
			}
			if _, err := wire.Changes(nil).Append(&change); err != nil {
				t.Fatalf("%+v: %v", change, err)
			}
		}
	})
}
