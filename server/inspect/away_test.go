package inspect_test

import (
	"testing"
	"time"

	"github.com/fray/fray"
	"github.com/fray/fray/server/inspect"
	"github.com/fray/fray/world"
)

func TestAPlayerWhoIsAwayIsMarked(t *testing.T) {
	s := newSite(t, inspect.Config{})
	ann := s.Spawn("Ann", fray.Vec3{})
	s.Spawn("Bob", fray.Vec3{})
	must(t, s.World.Input.Disconnect(ann.ID(), world.LeaveTimeout, time.Minute))
	if got := s.frame().Characters; !got[0].Away || got[1].Away {
		t.Errorf("the characters are %+v", got)
	}
}
