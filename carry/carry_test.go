package carry_test

import (
	"strings"
	"testing"

	"github.com/fray/fray"
	"github.com/fray/fray/carry"
)

func TestEveryCallRefusesAStranger(t *testing.T) {
	h := newHost(t, carry.Config{})
	h.bodies[fray.ID{}] = &carry.Body{} // nobody is refused even if the host answers for him
	for _, id := range []fray.ID{fray.IDOf(99), {}} {
		h.refused(fray.ErrUnknown,
			h.KnockOut(h.now, id, 0), h.Wake(id), h.MayAct(id), h.Begin(h.now, id, carry.Riding, 0), h.End(id, carry.Riding),
			h.Start(h.now, carry.Order{Carrier: id, Body: ann}), h.Start(h.now, carry.Order{Carrier: ann, Body: id}),
			h.Stop(h.now, carry.Stop{Who: id}), h.PutDown(h.now, id, nil), h.FailGrab(h.now, id), h.SetGrabbable(id, false))
	}
	h.events()
	same(t, h.Len(), 0)
}

func TestBacklogRefusesStartsButNeverEnds(t *testing.T) {
	h := carrying(t, carry.PhaseCarry)
	for range 1 << 15 {
		h.ok(h.KnockOut(h.now, cat, 0), h.Wake(cat))
	}
	h.ok(h.Stop(h.now, carry.Stop{Who: ann, Immediate: true}))
	h.refused(fray.ErrBacklog, h.KnockOut(h.now, cat, 0), h.start())
	same(t, h.Status(hans), carry.Status{})
}

func TestBadConfigIsRejectedByFieldName(t *testing.T) {
	for field, cfg := range map[string]carry.Config{
		"GrabTime": {GrabTime: -1}, "PutTime": {PutTime: -1}, "LongestCarry": {LongestCarry: -1},
		"Bounds": {Bounds: fray.Bounds{Min: east(1)}}, "Activities": {Activities: map[carry.Activity]carry.ActivityRule{"": {}}},
	} {
		if _, err := carry.New(&host{}, cfg); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("bad %s gave %v", field, err)
		}
	}
	if _, err := carry.New(nil, carry.Config{}); err == nil {
		t.Error("a nil host was accepted")
	}
}
