package client_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/client"
	"github.com/fray/fray/fraytest"
	"github.com/fray/fray/wire"
)

func TestWhatCannotBeSentIsRefusedInASentenceThatNamesTheLimit(t *testing.T) {
	h, ann, _ := pair(t, fraytest.Config{})
	huge, nan := make([]byte, 70_000), float32(math.NaN())
	join := func(cfg client.Config) error {
		_, err := client.New(h.Now(), h.NewEndpoint().Transport(), h.Addr(), cfg)
		return err
	}
	for want, err := range map[string]error{
		"The line has 70000 characters (256 at most).":          ann.Say(string(huge)),
		"The line is not valid UTF-8.":                          ann.Say("\xff"),
		"The name has 70000 bytes (1024 at most).":              join(client.Config{Name: string(huge)}),
		"The name is not valid UTF-8.":                          join(client.Config{Name: "\xff"}),
		"The credential has 70000 bytes (8192 at most).":        join(client.Config{Credential: huge, TrustAnyServer: true}),
		"The pose's Extra has 17 bytes (16 at most).":           ann.Move(wire.Pose{Extra: huge[:17]}),
		"The position and heading must be finite.":              ann.PutDown(&fray.Place{Heading: nan}),
		"The aim must be finite.":                               ann.Shoot(0, fray.Vec3{X: nan}),
		"The amount of damage must be finite.":                  ann.Report(client.Damage{Amount: nan}),
		"Topics go up to 127, not 128.":                         ann.Send(&wire.Custom{Topic: 128}),
		"The message has 70000 bytes (65536 at most).":          ann.Send(&wire.Custom{Data: huge}),
		"The unreliable message has 2000 bytes (1000 at most).": ann.Send(&wire.Custom{Data: huge[:2000], Unreliable: true}),
	} {
		if _, ok := errors.AsType[*fray.Refusal](err); !ok || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("the error is %v, want the refusal %q", err, want)
		}
	}
	wantError(t, ann.Say(string(huge)), wire.ErrRange)
	noError(t, ann.Err())
}
