package wire_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/fray/fray"
	"github.com/fray/fray/wire"
)

// fixedSamples leaves out Custom and Part, whose bodies are whatever they are given.
func fixedSamples(t testing.TB) []wire.Message {
	return slices.DeleteFunc(samples(t), func(m wire.Message) bool { return m.Kind() >= wire.KindCustom || m.Kind() == wire.KindPart })
}

// leaves calls visit with each field of a message that is not a struct.
func leaves(v reflect.Value, path string, visit func(path string, v reflect.Value)) {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
		visit(path, v)
		return
	}
	for i := range v.NumField() {
		leaves(v.Field(i), path+"."+v.Type().Field(i).Name, visit)
	}
}

var notFinite = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}

func TestABodyCutShortAnywhereIsRefused(t *testing.T) {
	for _, m := range fixedSamples(t) {
		body := encode(t, m)
		for n := range body {
			// Cut where a group of appended fields begins, it is an older peer's message.
			older := wire.New(m.Kind())
			err := wire.Decode(body[:n], older)
			if err == nil && bytes.HasPrefix(body[:n], encode(t, older)) {
				continue
			}
			if !errors.Is(err, wire.ErrTruncated) {
				t.Errorf("%v cut to %d of %d bytes: %v", m.Kind(), n, len(body), err)
			}
		}
	}
}

func TestFieldsAppendedByALaterVersionAreSkipped(t *testing.T) {
	for _, m := range fixedSamples(t) {
		got := wire.New(m.Kind())
		// The zeros stand for the appended fields that this version knows, and the sample leaves out.
		if err := wire.Decode(slices.Concat(encode(t, m), make([]byte, 64), []byte{0xff, 0xff, 7}), got); err != nil || !cmp.Equal(m, got) {
			t.Errorf("%v with more fields: %+v, %v", m.Kind(), got, err)
		}
	}
}

func TestFieldsAppendedToASightingAreSkipped(t *testing.T) {
	want := wire.Sighting{Slot: 9, Pose: wire.Pose{Weapon: 4}}
	one, _ := wire.Sightings(nil).Append(&want)
	longer := append(slices.Clone(one), 0xff, 0xff)
	longer[0] += 2
	var snapshot wire.Snapshot
	if err := wire.Decode(encode(t, &wire.Snapshot{Sightings: append(longer, one...)}), &snapshot); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]wire.Sighting{want, want}, slices.Collect(snapshot.Sightings.All())); diff != "" {
		t.Error(diff)
	}
}

func TestNoNumberThatIsNotFiniteIsEncoded(t *testing.T) {
	for _, m := range samples(t) {
		leaves(reflect.ValueOf(m), m.Kind().String(), func(path string, v reflect.Value) {
			if !v.CanFloat() {
				return
			}
			defer v.SetFloat(v.Float())
			for _, bad := range notFinite {
				v.SetFloat(bad)
				if buf, err := wire.Append([]byte("kept"), m); !errors.Is(err, wire.ErrNotFinite) || string(buf) != "kept" {
					t.Errorf("%s = %v: %q, %v", path, bad, buf, err)
				}
			}
		})
	}
}

func TestNoNumberThatIsNotFiniteIsDecoded(t *testing.T) {
	// Writing the value over every offset reaches each number, wherever it lies.
	for _, m := range fixedSamples(t) {
		body := encode(t, m)
		for at := range len(body) - 3 {
			for _, bad := range notFinite {
				forged, got := slices.Clone(body), wire.New(m.Kind())
				binary.LittleEndian.PutUint32(forged[at:], math.Float32bits(float32(bad)))
				if wire.Decode(forged, got) == nil {
					checkSound(t, got)
				}
			}
		}
	}
}

// checkSound checks what a decoded message promises: it can be encoded again,
// and so holds only finite numbers and valid text.
func checkSound(t *testing.T, m wire.Message) {
	t.Helper()
	leaves(reflect.ValueOf(m), m.Kind().String(), func(path string, v reflect.Value) {
		if v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)) {
			t.Errorf("%s decoded as %v", path, v.Float())
		}
	})
	if snapshot, ok := m.(*wire.Snapshot); ok {
		for s := range snapshot.Sightings.All() {
			if _, err := wire.Sightings(nil).Append(&s); err != nil {
				t.Error(err)
			}
		}
	}
	again := wire.New(m.Kind())
	if err := wire.Decode(encode(t, m), again); err != nil || !cmp.Equal(m, again) {
		t.Errorf("%+v came back as %+v, %v", m, again, err)
	}
}

func TestBadValuesAreRefusedWithTheirCause(t *testing.T) {
	huge := binary.AppendUvarint(nil, math.MaxUint64)
	appear := encode(t, &wire.Appear{Look: fray.Look{Variant: 1}})
	for name, c := range map[string]struct {
		kind wire.Kind
		body []byte
		want error
	}{
		"number too wide":       {wire.KindRecall, binary.AppendUvarint(nil, 1<<32), wire.ErrRange},
		"endless varint":        {wire.KindRecall, bytes.Repeat([]byte{0xff}, 11), wire.ErrRange},
		"time beyond Duration":  {wire.KindServerKeepalive, huge, wire.ErrRange},
		"length beyond body":    {wire.KindSay, huge, wire.ErrTruncated},
		"count beyond body":     {wire.KindAppear, slices.Concat(appear[:len(appear)-1], huge), wire.ErrTruncated},
		"text that is no UTF-8": {wire.KindSay, []byte{1, 0xff}, wire.ErrText},
		"variant 0":             {wire.KindSpawnPlayer, make([]byte, 30), wire.ErrRange},
		"half a sighting":       {wire.KindSnapshot, []byte{0, 2, 1, 0}, wire.ErrTruncated},
	} {
		if err := wire.Decode(c.body, wire.New(c.kind)); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.kind.String()) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
	for name, m := range map[string]wire.Message{
		"too much extra": &wire.Frame{Pose: wire.Pose{Extra: make([]byte, fray.MaxExtra+1)}},
		"negative time":  &wire.ServerKeepalive{Time: -time.Second},
		"variant 0":      &wire.SpawnPlayer{},
		"topic too high": &wire.Custom{Topic: fray.MaxTopic + 1},
		"body too long":  &wire.Raw{Body: make([]byte, wire.MaxMessage+1)},
	} {
		if _, err := wire.Append(nil, m); !errors.Is(err, wire.ErrRange) {
			t.Errorf("encoding %s: %v", name, err)
		}
	}
}

func TestTheLargestSightingFitsMaxSighting(t *testing.T) {
	s := wire.Sighting{Slot: math.MaxUint32, Jumps: 255, Pose: wire.Pose{Weapon: math.MaxUint16, Extra: make([]byte, fray.MaxExtra)}}
	if list, err := wire.Sightings(nil).Append(&s); err != nil || len(list) > wire.MaxSighting {
		t.Errorf("%d bytes, %v", len(list), err)
	}
}

func TestASpawnHeadingTravelsInRadians(t *testing.T) {
	body := encode(t, &wire.SpawnPlayer{Look: fray.Look{Variant: 1}, Place: fray.Place{Heading: 180}})
	if got := math.Float32frombits(binary.LittleEndian.Uint32(body[16:])); got != math.Pi {
		t.Errorf("180 degrees travel as %v", got)
	}
}

func TestOnlyACustomMessagePicksItsLane(t *testing.T) {
	if wire.Reliable(&wire.Custom{Unreliable: true}) || wire.Reliable(&wire.Raw{As: wire.KindFrame}) || !wire.Reliable(&wire.Raw{As: 99}) {
		t.Error("a message took the wrong lane")
	}
}

func TestThePerTickMessagesAllocateNothing(t *testing.T) {
	buf := make([]byte, 0, wire.MaxDatagram)
	for _, m := range samples(t) {
		if !slices.Contains([]wire.Kind{wire.KindFrame, wire.KindSnapshot, wire.KindLeanSnapshot, wire.KindAck}, m.Kind()) {
			continue
		}
		into := wire.New(m.Kind())
		allocs := testing.AllocsPerRun(100, func() {
			if body, err := wire.Append(buf, m); err != nil || wire.Decode(body, into) != nil {
				t.Fatal("the round trip failed")
			}
		})
		if allocs != 0 {
			t.Errorf("%v allocates %v times", m.Kind(), allocs)
		}
	}
}

func TestADisconnectNamesItsCodeAndQuotesItsText(t *testing.T) {
	var err error = &wire.Disconnect{Code: wire.CodeKicked, Text: "bye\x1b[2J"}
	if !errors.Is(err, wire.CodeKicked) || err.Error() != `kicked: "bye\x1b[2J"` {
		t.Error(err)
	}
	if got := (&wire.Disconnect{Code: 200}).Error(); got != "code 200" {
		t.Error(got)
	}
}

func TestAnyValuesSurviveTheRoundTrip(t *testing.T) {
	seedRapid(t)
	kinds := fixedSamples(t)
	rapid.Check(t, func(rt *rapid.T) {
		for _, sample := range kinds {
			m := wire.New(sample.Kind())
			leaves(reflect.ValueOf(m), "", func(path string, v reflect.Value) { draw(rt, path, v) })
			body, err := wire.Append(nil, m)
			got := wire.New(m.Kind())
			if err != nil || wire.Decode(body, got) != nil || !cmp.Equal(m, got) {
				rt.Fatalf("%+v came back as %+v, %v", m, got, err)
			}
		}
	})
}

// draw gives a field any value that the wire can hold exactly.
func draw(t *rapid.T, path string, v reflect.Value) {
	switch {
	case strings.HasSuffix(path, "Heading"):
		v.SetFloat(float64(rapid.IntRange(0, 63).Draw(t, path)) * 360 / 64)
	case strings.HasSuffix(path, "Variant"):
		v.SetUint(rapid.Uint64Range(1, 255).Draw(t, path))
	case strings.HasSuffix(path, "Extra"), strings.HasSuffix(path, "Credential"):
		v.SetBytes(rapid.SliceOfN(rapid.Byte(), 1, fray.MaxExtra).Draw(t, path))
	case v.CanFloat():
		v.SetFloat(float64(rapid.Float32().Draw(t, path)))
	case v.CanUint():
		v.SetUint(rapid.Uint64Range(0, 1<<v.Type().Bits()-1).Draw(t, path))
	case v.CanInt():
		v.SetInt(rapid.Int64Range(0, 1<<40).Draw(t, path) * int64(time.Millisecond))
	case v.Kind() == reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, path))
	case v.Kind() == reflect.String:
		v.SetString(rapid.String().Draw(t, path))
	}
}

func FuzzDecode(f *testing.F) {
	for _, m := range samples(f) {
		f.Add(uint8(m.Kind()), encode(f, m))
	}
	f.Fuzz(func(t *testing.T, kind uint8, body []byte) {
		if m := wire.New(wire.Kind(kind)); m != nil && len(body) <= wire.MaxMessage && wire.Decode(body, m) == nil {
			checkSound(t, m)
		}
	})
}

// seedRapid makes the run repeatable, unless a seed was asked for.
func seedRapid(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}
